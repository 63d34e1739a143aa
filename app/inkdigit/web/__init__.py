"""The page, the API and the admin page, as thin blueprints."""

"""From what people send to clean ink. Knows neither Flask nor any network."""

"""gunicorn finds this in the working folder, and then serves as `inkdigit serve` does."""

from inkdigit.web.threads import GUNICORN_SETTINGS

globals().update(GUNICORN_SETTINGS)

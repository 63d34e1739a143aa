"""gunicorn finds this in the working folder, and then serves as `inkdigit serve` does."""

import sys
from pathlib import Path

# So that a checkout serves without being installed.
sys.path.insert(0, str(Path(__file__).with_name("app")))

from inkdigit.web.threads import GUNICORN_SETTINGS

globals().update(GUNICORN_SETTINGS)

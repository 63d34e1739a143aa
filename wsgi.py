"""For `gunicorn wsgi:app`."""

import os

from inkdigit import create_app
from inkdigit.settings import Settings
from inkdigit.web import metrics

settings = Settings.from_environment()
metrics.share_among_children_of(os.getppid(), settings)
app = create_app(settings)

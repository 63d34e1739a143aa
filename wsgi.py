"""For `gunicorn wsgi:app`."""

import os

from app import create_app
from app.settings import Settings
from app.web import metrics

settings = Settings.from_environment()
metrics.share_among_children_of(os.getppid(), settings)
app = create_app(settings)

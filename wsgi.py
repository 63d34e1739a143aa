"""For `gunicorn wsgi:app`."""

import os

from inkdigit import create_app
from inkdigit.settings import Settings
from inkdigit.web import listening, metrics

settings = Settings.from_environment()
metrics.share_among_children_of(os.getppid(), settings)
listening.drop_silent_clients_of_inherited_listeners()
# With --preload, the listeners do not exist until the workers are forked.
os.register_at_fork(after_in_child=listening.drop_silent_clients_of_inherited_listeners)
app = create_app(settings)

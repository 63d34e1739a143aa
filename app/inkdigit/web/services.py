"""What the routes of one web worker share."""

import os
import weakref

from flask import current_app

from inkdigit.settings import Settings
from inkdigit.store.database import Database
from inkdigit.store.live import LiveNetworks
from inkdigit.store.queue import Queue
from inkdigit.web.admission import Admission
from inkdigit.web.metrics import Metrics

KEY = "inkdigit"


class Services:
    def __init__(self, settings: Settings):
        self.settings = settings
        self.database = Database(settings)
        self.metrics = Metrics()
        self._start()
        # With gunicorn's --preload: threads, connections and interpreters do not survive a fork.
        restart = weakref.WeakMethod(self._start)
        os.register_at_fork(after_in_child=lambda: (method := restart()) and method())

    def _start(self) -> None:
        self.database.engine.dispose(close=False)
        self.queue = Queue(self.settings)
        self.admission = Admission()
        self.networks = LiveNetworks(self.database)
        self.networks.follow()

    def close(self) -> None:
        self.networks.stop()
        self.database.engine.dispose()


def current() -> Services:
    return current_app.extensions[KEY]

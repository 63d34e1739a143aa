"""What the routes of one web worker share."""

import os
import weakref

from flask import current_app

from app.settings import Settings
from app.store.database import Database
from app.store.live import LiveNetworks
from app.store.queue import Queue
from app.web.admission import Admission
from app.web.metrics import Metrics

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

"""What the routes of one web worker share."""

import os
import traceback
import weakref

from flask import current_app, request

from inkdigit.settings import Settings
from inkdigit.store.database import Database
from inkdigit.store.live import LiveNetworks
from inkdigit.store.queue import Queue
from inkdigit.web import memory
from inkdigit.web.admission import Admission, Ticket
from inkdigit.web.metrics import Metrics

KEY = "inkdigit"


class Services:
    def __init__(self, settings: Settings):
        memory.share_one_heap()
        self.settings = settings
        self.database = Database(settings)
        self.metrics = Metrics()
        self._start()
        # With gunicorn's --preload: threads, connections and interpreters do not survive a fork.
        restart = weakref.WeakMethod(self._restart)
        os.register_at_fork(after_in_child=lambda: (method := restart()) and method())

    def _start(self) -> None:
        self.queue = Queue(self.settings)
        self.admission = Admission()
        self.networks = LiveNetworks(self.database)
        self.networks.follow()

    def _restart(self) -> None:
        self.database.engine.dispose(close=False)
        self.metrics.open()
        self._start()

    def ticket(self) -> Ticket:
        return Ticket(self.admission, request.environ)

    def recover_from(self, lack_of_memory: Exception) -> None:
        traceback.clear_frames(lack_of_memory.__traceback__)  # they hold the pictures
        memory.give_back()
        self.networks.renew()
        memory.give_back()

    def close(self) -> None:
        self.networks.stop()
        self.database.engine.dispose()


def current() -> Services:
    return current_app.extensions[KEY]

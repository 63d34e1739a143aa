"""gunicorn's threaded worker, made to stop promptly and to leave less work to its main loop."""

import gc
import select
import signal
import socket
import threading
import time
from collections import deque
from contextlib import suppress
from typing import Any

from gunicorn.util import close_graceful
from gunicorn.workers.gthread import ThreadWorker

GUNICORN_SETTINGS = {
    "worker_class": f"{__name__}.Worker",
    "threads": 256,  # they start only as needed; so many, because each slow client holds one
    "keepalive": 5,
    "graceful_timeout": 3600,  # SIGTERM lets the longest document finish
}

_STACK_BYTES = 2 * 2**20  # the usual 8 MiB for each thread count against a cap on memory
_LINGER_MILLISECONDS = 20
_TURN_SECONDS = 0.005
_LASTING_SECONDS = 0.5  # 20 closings within this are brief connections, which need no balancing
_COURTESY_SECONDS = 0.0004  # for each connection held, so that the idler worker accepts first


class Worker(ThreadWorker):  # type: ignore[misc]
    def init_process(self) -> None:
        self._closings = deque([0.0], maxlen=20)
        self._turn = threading.Lock()
        threading.stack_size(_STACK_BYTES)
        super().init_process()

    def load_wsgi(self) -> None:
        super().load_wsgi()
        gc.freeze()  # spares each full collection a walk through everything that was imported

    def init_signals(self) -> None:
        super().init_signals()
        # A closing terminal signals every process of the server, and the master decides for all.
        signal.signal(signal.SIGHUP, signal.SIG_IGN)

    def is_parent_alive(self) -> bool:
        # Or an orphan would go on answering over the connections that it has.
        self.alive: bool = self.alive and super().is_parent_alive()
        return self.alive

    def set_accept_enabled(self, enabled: bool) -> None:
        super().set_accept_enabled(enabled)
        if not (enabled or self.alive):
            # The port is free for the next server while this one finishes what it accepted.
            for listener in self.sockets:
                listener.close()

    def accept(self, listener: socket.socket) -> None:
        # Lasting connections that open together would all land on whichever worker woke first.
        if time.monotonic() - self._closings[0] > _LASTING_SECONDS:
            time.sleep(_COURTESY_SECONDS * min(self.nr_conns, 8))
        super().accept(listener)

    def handle(self, connection: Any) -> Any:
        # Handing a busy connection back to the main loop costs as much as a prediction does.
        while (keep := self._handle_in_turn(connection)) is True and self._has_more(
            connection.sock
        ):
            pass
        if keep is False:
            self._closings.append(time.monotonic())
            # The main loop would wait 2 s for each silent client to hang up, and serve nobody.
            with suppress(OSError):
                close_graceful(connection.sock.dup())
                connection.sock.shutdown(socket.SHUT_RD)
        return keep

    def _handle_in_turn(self, connection: Any) -> Any:
        """Sockets, OpenCV and LiteRT let go of the interpreter lock in every call. For short
        requests, threads that pass it back and forth lose more time than they do by waiting."""
        turn = self._turn
        if not turn.acquire(timeout=_TURN_SECONDS):
            turn = threading.Lock()  # a slow request or client keeps the old one to itself
            turn.acquire()
            self._turn = turn
        try:
            return super().handle(connection)
        finally:
            turn.release()

    def _has_more(self, client: socket.socket) -> bool:
        if not self.alive or self.nr_conns > self.cfg.threads // 2:
            return False  # in a crowd, connections take turns
        watch = select.poll()
        watch.register(client, select.POLLIN)
        return bool(watch.poll(_LINGER_MILLISECONDS))

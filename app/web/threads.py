"""gunicorn's threaded worker, with less work left to its main loop."""

import select
import socket
import time
from collections import deque
from contextlib import suppress
from typing import Any

from gunicorn.util import close_graceful
from gunicorn.workers.gthread import ThreadWorker

_LINGER_MILLISECONDS = 20
_LASTING_SECONDS = 0.5  # 20 closings within this are brief connections, which need no balancing
_COURTESY_SECONDS = 0.0004  # for each connection held, so that the idler worker accepts first


class Worker(ThreadWorker):  # type: ignore[misc]
    def init_process(self) -> None:
        self._closings = deque([0.0], maxlen=20)
        super().init_process()

    def accept(self, listener: socket.socket) -> None:
        # Lasting connections that open together would all land on whichever worker woke first.
        if time.monotonic() - self._closings[0] > _LASTING_SECONDS:
            time.sleep(_COURTESY_SECONDS * min(self.nr_conns, 8))
        super().accept(listener)

    def handle(self, connection: Any) -> Any:
        # Handing a busy connection back to the main loop costs as much as a prediction does.
        while (keep := super().handle(connection)) is True and self._has_more(connection.sock):
            pass
        if keep is False:
            self._closings.append(time.monotonic())
            # The main loop would wait 2 s for each silent client to hang up, and serve nobody.
            with suppress(OSError):
                close_graceful(connection.sock.dup())
                connection.sock.shutdown(socket.SHUT_RD)
        return keep

    def _has_more(self, client: socket.socket) -> bool:
        if not self.alive or self.nr_conns > self.cfg.threads // 2:
            return False  # in a crowd, connections take turns
        watch = select.poll()
        watch.register(client, select.POLLIN)
        return bool(watch.poll(_LINGER_MILLISECONDS))

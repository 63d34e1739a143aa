"""gunicorn's threaded worker, with less work left to its main loop."""

import select
import socket
from contextlib import suppress
from typing import Any

from gunicorn.util import close_graceful
from gunicorn.workers.gthread import ThreadWorker

_LINGER_MILLISECONDS = 20


class Worker(ThreadWorker):  # type: ignore[misc]
    def handle(self, connection: Any) -> Any:
        # Handing a busy connection back to the main loop costs as much as a prediction does.
        while (keep := super().handle(connection)) is True and self._has_more(connection.sock):
            pass
        if keep is False:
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

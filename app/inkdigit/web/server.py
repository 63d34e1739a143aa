"""`inkdigit serve`: gunicorn, with the training worker as one more child."""

import os
import shutil
import socket
import struct
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter

from inkdigit.errors import UserError
from inkdigit.settings import Settings
from inkdigit.store import versions
from inkdigit.store.database import Database, UnavailableError
from inkdigit.web import factory, metrics

# Threads start only as needed. So many, because each slow client holds one.
_THREADS = 256
_SILENCE_SECONDS = 30
_RESTART_SECONDS = 2


class _Application(BaseApplication):  # type: ignore[misc]
    def __init__(self, settings: Settings, options: dict[str, Any]):
        self._settings, self._options = settings, options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        return factory.build(self._settings)


class _Master(Arbiter):  # type: ignore[misc]
    def __init__(self, application: _Application, worker_command: list[str]):
        super().__init__(application)
        self._command = worker_command
        self._worker: subprocess.Popen[bytes] | None = None
        self._started = 0.0

    def manage_workers(self) -> None:
        super().manage_workers()
        is_gone = self._worker is None or self._worker.poll() is not None
        if is_gone and time.monotonic() - self._started > _RESTART_SECONDS:
            self._worker, self._started = subprocess.Popen(self._command), time.monotonic()

    def stop(self, graceful: bool = True) -> None:
        if self._worker:
            self._worker.terminate()
        super().stop(graceful)
        if self._worker:
            try:
                self._worker.wait(_SILENCE_SECONDS)
            except subprocess.TimeoutExpired:
                self._worker.kill()


def serve(
    settings: Settings,
    host: str,
    port: int,
    workers: int,
    worker_command: list[str],
    announce: Callable[[int], None],
) -> None:
    """`announce` gets the port once it is ours."""
    listener = _listen(host, port)
    database = Database(settings)
    with suppress(UnavailableError):  # the workers keep trying, and say so
        versions.prepare(database)
    database.engine.dispose()
    is_ours = metrics.FOLDER_VARIABLE not in os.environ
    folder = metrics.share_among_children_of(os.getpid(), settings)
    announce(listener.getsockname()[1])
    options = {
        "bind": f"fd://{listener.detach()}",
        "workers": workers,
        "worker_class": "inkdigit.web.threads.Worker",
        "threads": _THREADS,
        "keepalive": 5,
        "loglevel": "warning",
        "control_socket_disable": True,  # its default path is the same for all instances
        "on_exit": lambda _: shutil.rmtree(folder, ignore_errors=True) if is_ours else None,
    }
    _Master(_Application(settings, options), worker_command).run()


def _listen(host: str, port: int) -> socket.socket:
    """Binding it ourselves gives one clear line where gunicorn would retry and log."""
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise UserError("cannot_listen", f"Cannot listen on {host} port {port}: {cause}") from None
    # Connections inherit these, which frees a thread whose client has gone silent.
    for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
        listener.setsockopt(socket.SOL_SOCKET, option, struct.pack("ll", _SILENCE_SECONDS, 0))
    return listener

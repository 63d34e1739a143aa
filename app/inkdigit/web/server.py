"""`inkdigit serve`: gunicorn, with the training worker as one more child."""

import os
import shutil
import signal
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter

from inkdigit import extras
from inkdigit.settings import Settings
from inkdigit.store import versions
from inkdigit.store.database import Database, UnavailableError
from inkdigit.store.queue import Queue
from inkdigit.web import factory, listening, metrics
from inkdigit.web.threads import GUNICORN_SETTINGS

_WORKER_STOP_SECONDS = 30
_INTERRUPT_SECONDS = 2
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

    def init_signals(self) -> None:
        is_under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
        super().init_signals()
        if is_under_nohup:
            signal.signal(signal.SIGHUP, signal.SIG_IGN)

    def handle_hup(self) -> None:
        """The terminal has closed. gunicorn would take that for a wish to reload."""
        self.handle_term()

    def manage_workers(self) -> None:
        super().manage_workers()
        is_gone = self._worker is None or self._worker.poll() is not None
        if is_gone and time.monotonic() - self._started > _RESTART_SECONDS and extras.has("train"):
            self._worker, self._started = subprocess.Popen(self._command), time.monotonic()

    def stop(self, graceful: bool = True) -> None:
        if self._worker:
            self._worker.terminate()
        if not graceful:
            self.cfg.set("graceful_timeout", _INTERRUPT_SECONDS)
        super().stop(graceful)
        if self._worker:
            try:
                self._worker.wait(_WORKER_STOP_SECONDS)
            except subprocess.TimeoutExpired:
                self._worker.kill()


def serve(
    settings: Settings,
    host: str,
    port: int,
    workers: int,
    worker_command: list[str],
    announce: Callable[[str, int], None],
) -> None:
    """`announce` gets the address and the port once they are ours."""
    listener = listening.listen(host, port)
    Queue(settings)  # a missing extra is one line here, and a traceback in a worker
    database = Database(settings)
    with suppress(UnavailableError):  # the workers keep trying, and say so
        versions.prepare(database)
    database.engine.dispose()
    is_ours = metrics.FOLDER_VARIABLE not in os.environ
    folder = metrics.share_among_children_of(os.getpid(), settings)
    announce(*listener.getsockname()[:2])
    options = GUNICORN_SETTINGS | {
        "bind": f"fd://{listener.detach()}",
        "workers": workers,
        "loglevel": "warning",
        "control_socket_disable": True,  # its default path is the same for all instances
        "on_exit": lambda _: shutil.rmtree(folder, ignore_errors=True) if is_ours else None,
    }
    _Master(_Application(settings, options), worker_command).run()

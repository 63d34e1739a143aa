"""Wakes a worker for a job, through Huey. A lost message only delays the job."""

import json
import logging
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from inkdigit import extras
from inkdigit.settings import Settings

log = logging.getLogger(__name__)


class Queue:
    def __init__(self, settings: Settings):
        self._settings = settings
        self._is_down = False
        self._outage: type[Exception] = sqlite3.Error
        if settings.queue_url.startswith("redis"):
            extras.require("redis", "A Redis queue")
            from redis import RedisError

            self._outage = RedisError

    def put(self, job: int) -> None:
        with self._forgiving():
            self._storage.enqueue(json.dumps(job).encode())

    def take(self) -> int | None:
        with self._forgiving():
            message = self._storage.dequeue()
            return int(message) if message and bytes(message).isdigit() else None
        return None

    @cached_property
    def _storage(self) -> Any:
        # Huey's storage alone: its task messages are pickles, and ours is just a number.
        from huey import storage

        url = self._settings.queue_url
        if url.startswith("redis"):
            from redis import ConnectionPool

            pool = ConnectionPool.from_url(url, socket_timeout=2, socket_connect_timeout=2)
            return storage.RedisStorage("inkdigit", blocking=False, connection_pool=pool)
        file = url.removeprefix("sqlite:///") or str(
            self._settings.writable_folder() / "queue.sqlite3"
        )
        return storage.SqliteStorage("inkdigit", filename=file)

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
            self._is_down = False
        except self._outage as error:
            if not self._is_down:
                log.warning(
                    "The queue is down (%s); workers find their jobs in the database.", error
                )
            self._is_down = True

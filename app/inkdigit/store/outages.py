"""Keeps a process going while its database is down."""

import logging
from collections.abc import Callable

from inkdigit.store import versions
from inkdigit.store.database import Database, UnavailableError

log = logging.getLogger(__name__)


class Attempts:
    """Prepares the database once it answers, and warns once for each outage."""

    def __init__(self, database: Database, meanwhile: str):
        self._database, self._meanwhile = database, meanwhile
        self._is_prepared = False
        self._problem: str | None = None

    def make(self, work: Callable[[], None]) -> None:
        try:
            if not self._is_prepared:
                versions.prepare(self._database)
                self._is_prepared = True
            work()
            self._problem = None
        except UnavailableError as error:
            if error.message != self._problem:
                log.warning("%s %s", error.message, self._meanwhile)
            self._problem = error.message

"""The live networks of one process, kept in step with the database."""

import logging
import threading
from collections.abc import Mapping
from contextlib import suppress

from sqlalchemy import Connection

from inkdigit.errors import UserError
from inkdigit.networks.catalogue import LazyNetworks
from inkdigit.networks.network import Network
from inkdigit.networks.weights import Weights
from inkdigit.settings import Settings
from inkdigit.store import versions
from inkdigit.store.database import Database, UnavailableError, revision_of
from inkdigit.store.outages import Attempts

UNKNOWN_VERSION = 0  # the package's weights, standing in for a live version that cannot be read
_POLL_SECONDS = 0.5

log = logging.getLogger(__name__)


def stored_networks(settings: Settings) -> Mapping[str, Network]:
    """What a server would answer with. This writes nothing, and so upgrades no store."""
    return _Stored(Database(settings, read_only=True))


class _StandIns(LazyNetworks):
    def load(self, name: str) -> Network:
        network = super().load(name)
        network.version = UNKNOWN_VERSION
        return network


class _Stored(_StandIns):
    def __init__(self, database: Database):
        super().__init__()
        try:
            with database.reading() as connection:
                live = versions.live_numbers(connection) if revision_of(connection) else {}
                for name, number in live.items():
                    if not versions.is_outdated(connection, Weights.load(name)):
                        self._try(connection, name, number)
        except UnavailableError as error:
            log.warning("%s The shipped weights are used.", error.message)
        database.engine.dispose()

    def _try(self, connection: Connection, name: str, number: int) -> None:
        try:
            self._loaded[name] = versions.load_network(connection, name, number)
        except UserError as error:
            log.warning("%s; the shipped weights are used", error.message)


class LiveNetworks(_StandIns):
    """Requests never wait for the database: a thread swaps networks in between them."""

    def __init__(self, database: Database):
        super().__init__()
        self._database = database
        self._attempts = Attempts(database, "Predictions go on with the weights at hand.")
        self._damaged: set[tuple[str, int]] = set()
        self._worn: set[str] = set()
        self._stopping = threading.Event()
        self.refresh()

    def refresh(self) -> None:
        self._attempts.make(self._swap_in_changes)

    def renew(self) -> None:
        """An interpreter keeps the memory of its largest input, and is unusable if it got none."""
        for name, network in list(self._loaded.items()):
            if network.version == UNKNOWN_VERSION:
                with suppress(MemoryError, RuntimeError, ValueError):
                    self._loaded[name] = self.load(name)
        self._worn = set(self._loaded)
        with suppress(MemoryError):  # the next poll tries again
            self.refresh()

    def follow(self) -> None:
        threading.Thread(target=self._poll, name="live-networks", daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()

    def _poll(self) -> None:
        while not self._stopping.wait(_POLL_SECONDS):
            try:
                self.refresh()
            except Exception:
                log.exception("Could not look for new live versions")

    def _swap_in_changes(self) -> None:
        with self._database.reading() as connection:
            for name, number in versions.live_numbers(connection).items():
                current = None if name in self._worn else self._loaded.get(name)
                if current and current.version == number or (name, number) in self._damaged:
                    continue
                try:
                    self._loaded[name] = versions.load_network(connection, name, number)
                    self._worn.discard(name)
                except UserError as error:
                    if name in self._worn and self._loaded[name].version == number:
                        continue  # it loaded before, so memory is still short
                    self._damaged.add((name, number))
                    log.error("%s; it is not served", error.message)

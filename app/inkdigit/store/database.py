"""Connections, transactions and migrations."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, Row, create_engine, exc, inspect, make_url, text

from inkdigit import extras
from inkdigit.errors import UserError
from inkdigit.settings import Settings

MIGRATIONS = Path(__file__).with_name("migrations")
WRITE_LOCK = 0x696E6B  # any number that other programs on the database do not use
LOCK_SECONDS = 20
# Shorter than a wait for the lock, so that a frozen host loses it before the others give up.
IDLE_SECONDS = 15

_FULL = "The disk is full, so this was not saved. Free some space."
_LOCKED = "The database is locked by another client, which did not let go in time."
_DAMAGED = "The database is damaged. Restore a backup."
# By SQLite's name for an error, or PostgreSQL's SQLSTATE.
_SUMMARIES = {
    "SQLITE_FULL": _FULL,
    "53100": _FULL,
    "SQLITE_BUSY": _LOCKED,
    "55P03": _LOCKED,
    "SQLITE_CORRUPT": _DAMAGED,
    "SQLITE_NOTADB": _DAMAGED,
    "XX001": _DAMAGED,
    "42501": "The database's user lacks a right. Make it the owner of the database.",
}


class UnavailableError(UserError):
    """The database cannot be used just now. Nothing of the failed transaction was kept."""

    def __init__(self, cause: BaseException):
        kind = getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None) or ""
        # This is all that visitors see: the driver's words name hosts and users.
        self.summary = _SUMMARIES.get(kind, "The database cannot be reached or written.")
        detail = " ".join(str(cause).partition("\n")[0].split())
        code = "disk_full" if self.summary == _FULL else "store_unavailable"
        super().__init__(code, f"{self.summary} ({detail})", 503)


class Database:
    def __init__(self, settings: Settings, read_only: bool = False):
        """With `read_only`, the data folder need not be writable."""
        try:
            url = make_url(settings.database_url) if settings.database_url else None
        except exc.ArgumentError, ValueError:
            raise UserError("bad_setting", "INKDIGIT_DATABASE_URL is no valid URL") from None
        self.file: Path | None = None
        if url and url.get_backend_name() != "sqlite":
            self.engine = _postgres(url)
            return
        if not (url or read_only):
            settings.writable_folder()
        self.file = Path(url.database or "").absolute() if url else settings.database_file
        self.engine = _sqlite(self.file, read_only)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        try:
            with self.engine.connect() as connection:
                if not self.file:
                    # For each transaction, since a pooler such as PgBouncer shares sessions.
                    connection.exec_driver_sql(
                        f"SET LOCAL lock_timeout = '{LOCK_SECONDS}s';"
                        f"SET LOCAL idle_in_transaction_session_timeout = '{IDLE_SECONDS}s'"
                    )
                yield connection
        except exc.IntegrityError, exc.DataError:
            raise
        except (exc.DBAPIError, exc.TimeoutError) as error:
            raise UnavailableError(getattr(error, "orig", error)) from error

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """Writers take turns on both back ends, so what one reads holds until it commits."""
        with self.reading() as connection:
            lock = "BEGIN IMMEDIATE" if self.file else f"SELECT pg_advisory_xact_lock({WRITE_LOCK})"
            connection.exec_driver_sql(lock)
            yield connection
            connection.commit()

    def migrate(self) -> None:
        """A start with nothing to migrate takes no lock, and is spared the import of Alembic."""
        if self.file:
            self._use_write_ahead_log()
        with self.reading() as connection:
            if revision_of(connection) == _revisions()[-1]:
                return
        from alembic import command, config

        with self.writing() as connection:
            settings = config.Config(attributes={"connection": connection})
            settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
            command.upgrade(settings, "head")

    def _use_write_ahead_log(self) -> None:
        # SQLite does not wait for a lock on this one statement, and hosts may start together.
        deadline = time.monotonic() + LOCK_SECONDS
        while True:
            try:
                with self.reading() as connection:
                    connection.exec_driver_sql("PRAGMA journal_mode=WAL")
                return
            except UnavailableError as error:
                if error.summary != _LOCKED or time.monotonic() > deadline:
                    raise
                time.sleep(0.05)


def revision_of(connection: Connection) -> str | None:
    """None for an empty database. A later release's is refused."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if revision and revision not in _revisions():
        message = "The database was written by a newer Inkdigit; upgrade this one."
        raise UserError("newer_store", message, 503)
    return revision


def as_dict(row: Row[*tuple[Any, ...]]) -> dict[str, Any]:
    """With plain strings for keys: msgspec refuses SQLAlchemy's subclass of them."""
    return {str(name): value for name, value in zip(row._fields, row, strict=True)}


def _revisions() -> list[str]:
    return sorted(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def _sqlite(file: Path, read_only: bool) -> Engine:
    query = {"uri": "true", "mode": "rw" if read_only else "rwc"}
    if not read_only:
        # Made here so that it is private; SQLite gives its side files the same mode.
        with suppress(OSError):
            file.touch(0o600, exist_ok=False)
    elif not os.access(file.parent, os.W_OK) and not Path(f"{file}-wal").exists():
        # SQLite cannot make its side files there. Without a log, nobody else has the file open.
        query |= {"mode": "ro", "immutable": "1"}
    url = URL.create("sqlite", database=file.as_uri(), query=query)
    options = {"timeout": LOCK_SECONDS, "isolation_level": None}
    return create_engine(url, connect_args=options, hide_parameters=True)


def _postgres(url: URL) -> Engine:
    extras.require("postgres", "A PostgreSQL database")
    return create_engine(
        url.set(drivername="postgresql+psycopg"),
        connect_args={"connect_timeout": 3, "tcp_user_timeout": 1000 * LOCK_SECONDS},
        pool_pre_ping=True,
        hide_parameters=True,
    )

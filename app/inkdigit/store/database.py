"""Connections, transactions and migrations."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Row, create_engine, exc, inspect, make_url, text

from inkdigit.errors import UserError
from inkdigit.settings import Settings

MIGRATIONS = Path(__file__).with_name("migrations")
_WRITE_LOCK = 0x696E6B  # any number that other programs on the database do not use
_PATIENCE = 20  # seconds


class UnavailableError(UserError):
    """The database cannot be used just now. Nothing of the failed transaction was kept."""


class Database:
    def __init__(self, settings: Settings):
        if settings.database_url:
            url = make_url(settings.database_url)
        else:
            settings.writable_folder()
            url = URL.create("sqlite", database=str(settings.database_file))
        self.file = url.database if url.get_backend_name() == "sqlite" else None
        options: dict[str, Any] = {"timeout": _PATIENCE, "isolation_level": None}
        if not self.file:
            url = url.set(drivername="postgresql+psycopg")
            options = {"connect_timeout": 3, "tcp_user_timeout": 1000 * _PATIENCE}
        self.engine = create_engine(
            url, connect_args=options, pool_pre_ping=True, hide_parameters=True
        )

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        try:
            with self.engine.connect() as connection:
                yield connection
        except (exc.IntegrityError, exc.ProgrammingError, exc.DataError):
            raise
        except (exc.DBAPIError, exc.TimeoutError) as error:
            raise _unavailable(error) from error

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """Writers take turns on both back ends, so what one reads holds until it commits."""
        with self.reading() as connection:
            lock = (
                "BEGIN IMMEDIATE" if self.file else f"SELECT pg_advisory_xact_lock({_WRITE_LOCK})"
            )
            connection.exec_driver_sql(lock)
            yield connection
            connection.commit()

    def migrate(self) -> None:
        known = sorted(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))
        if self.file:
            self._use_write_ahead_log()
        with self.writing() as connection:
            current = None
            if inspect(connection).has_table("alembic_version"):
                current = connection.scalar(text("SELECT version_num FROM alembic_version"))
            if current == known[-1]:
                return  # spares most starts the import of Alembic
            if current and current not in known:
                raise UserError(
                    "newer_store",
                    "The database was written by a newer Inkdigit; upgrade this one.",
                    503,
                )
            from alembic import command, config

            settings = config.Config(attributes={"connection": connection})
            settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
            command.upgrade(settings, "head")

    def back_up(self, target: Path) -> None:
        if not self.file:
            raise UserError("not_sqlite", "Back up a PostgreSQL database with pg_dump.")
        with (
            closing(sqlite3.connect(self.file)) as source,
            closing(sqlite3.connect(target)) as copy,
        ):
            source.backup(copy)

    def _use_write_ahead_log(self) -> None:
        # SQLite does not wait for a lock on this one statement, and hosts may start together.
        for tries_left in range(50, -1, -1):
            try:
                with self.reading() as connection:
                    connection.exec_driver_sql("PRAGMA journal_mode=WAL")
                return
            except UnavailableError as error:
                if not tries_left or "locked" not in str(error.__cause__):
                    raise
                time.sleep(0.05)


def as_dict(row: Row[*tuple[Any, ...]]) -> dict[str, Any]:
    """With plain strings for keys: msgspec refuses SQLAlchemy's subclass of them."""
    return {str(name): value for name, value in row._mapping.items()}


def _unavailable(error: Exception) -> UnavailableError:
    cause = getattr(error, "orig", None)
    if (
        getattr(cause, "sqlite_errorname", "") == "SQLITE_FULL"
        or getattr(cause, "sqlstate", "") == "53100"
    ):
        return UnavailableError(
            "disk_full", "The disk is full, so this was not saved. Free some space.", 503
        )
    # SQLite's words name no host or user; PostgreSQL's do, and visitors may see this.
    detail = f" ({cause})" if isinstance(cause, sqlite3.Error) else ""
    return UnavailableError(
        "store_unavailable", f"The database cannot be reached or written{detail}.", 503
    )

import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import event, text

from inkdigit.errors import UserError
from inkdigit.networks.weights import Weights, shipped_models
from inkdigit.store import jobs, tables, versions
from inkdigit.store.database import UnavailableError


def test_migrations_match_the_tables(database):
    with database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []


def test_hosts_that_start_together_set_up_once(either_setup):
    with ThreadPoolExecutor(4) as pool:
        stores = list(pool.map(versions.open_store, [either_setup] * 4))
    with stores[0].reading() as connection:
        assert connection.scalar(text("SELECT count(*) FROM versions")) == len(shipped_models())
    for store in stores:
        store.engine.dispose()


def test_a_newer_database_is_left_alone(database):
    with database.writing() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(UserError, match="newer Inkdigit"):
        database.migrate()


def test_a_failed_transaction_leaves_nothing(database):
    def create_and_fail():
        with database.writing() as connection:
            jobs.create(connection, "bpcnn", {}, None)
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        create_and_fail()
    with database.reading() as connection:
        assert jobs.queued(connection) == []


def test_a_full_disk_gives_a_clear_error_and_loses_nothing(settings):
    database = versions.open_store(settings)
    database.engine.dispose()
    # SQLite reports this limit with the same code as a full disk.
    event.listen(
        database.engine, "connect", lambda raw, _: raw.execute("PRAGMA max_page_count = 1")
    )
    with pytest.raises(UnavailableError, match="disk is full"), database.writing() as connection:
        versions.add(connection, Weights.load("deepcnn"), "trained")
    with database.reading() as connection:
        assert [row["number"] for row in versions.listing(connection, "deepcnn", None, 9)] == [1]
        assert versions.load(connection, "deepcnn", 1) == Weights.load("deepcnn")
    assert sqlite3.connect(settings.database_file).execute("PRAGMA integrity_check").fetchone() == (
        "ok",
    )

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from servers import free_port
from sqlalchemy import event, text

from inkdigit.errors import UserError
from inkdigit.networks.weights import Weights, shipped_models
from inkdigit.store import jobs, tables, versions
from inkdigit.store.database import Database, UnavailableError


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


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("inkdigit.store.database.LOCK_SECONDS", 1)


def test_a_stuck_writer_stops_no_start_and_other_writers_give_up(impatient, database, either_setup):
    with database.writing():
        other = versions.open_store(either_setup)
        with pytest.raises(UnavailableError, match="locked by another client"), other.writing():
            pass
    other.engine.dispose()


def test_postgres_takes_the_lock_from_a_frozen_host(scaled_out, monkeypatch):
    monkeypatch.setattr("inkdigit.store.database.IDLE_SECONDS", 1)
    database = Database(scaled_out)

    def freeze_while_another_writes():
        with database.writing(), database.writing() as other:
            other.execute(text("CREATE TABLE written ()"))

    with pytest.raises(UnavailableError):
        freeze_while_another_writes()
    with database.reading() as connection:
        assert connection.scalar(text("SELECT count(*) FROM written")) == 0
    database.engine.dispose()


def test_each_failure_of_postgres_is_one_line_with_its_cause(scaled_out, postgres):
    url = scaled_out.database_url
    owner = Database(scaled_out)
    with owner.writing() as connection:
        connection.execute(text("CREATE ROLE guest LOGIN"))
        connection.execute(text("REVOKE CREATE ON SCHEMA public FROM PUBLIC"))
    owner.engine.dispose()
    for wrong, cause in {
        url + "x": 'x" does not exist',
        url.replace("test@", "nobody@"): 'role "nobody" does not exist',
        url.replace("test@", "guest@"): "permission denied for schema public",
        url.replace(f":{postgres.port}/", f":{free_port()}/"): "Connection refused",
        url.replace(f":{postgres.port}/", ":port/"): "no valid URL",
    }.items():
        with pytest.raises(UserError, match=cause) as caught:
            versions.open_store(replace(scaled_out, database_url=wrong))
        assert "\n" not in caught.value.message


def test_visitors_are_not_told_where_the_database_is(make_client, settings, caplog):
    place = f"127.0.0.1:{free_port()}"
    client = make_client(replace(settings, database_url=f"postgresql://test@{place}/test"))
    error = client.post("/corrections", json={}).json["error"]
    assert error["message"] == "The database cannot be reached or written."
    assert "Connection refused" in caplog.text

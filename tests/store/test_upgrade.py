"""A data folder of release 0.1.0 opens whole, and its page networks are retired."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic import command, config
from sqlalchemy import MetaData, create_engine, insert, select

from inkdigit.networks.weights import Weights, digest, shipped_models
from inkdigit.store import backups, corrections, jobs, versions
from inkdigit.store.database import MIGRATIONS, Database, revision_of
from inkdigit.store.live import UNKNOWN_VERSION, stored_networks

DUMP = Path(__file__).with_name("made_by_0.1.0.sql")
PAGE_NETWORKS = ("linereader", "inkfinder")


def write_old_database(file):
    """With weights that load, so that nothing but their kind keeps the old ones from running."""
    with closing(sqlite3.connect(file, isolation_level=None)) as old:
        old.executescript(DUMP.read_text())
        for weights in map(Weights.load, shipped_models()):
            tflite = weights.tflite + (b"\0" if weights.model in PAGE_NETWORKS else b"")
            old.execute(
                "UPDATE versions SET keras=?, tflite=?, keras_sha256=?, tflite_sha256=?"
                " WHERE model=?",
                (b"keras", tflite, digest(b"keras"), digest(tflite), weights.model),
            )


def copy_to_postgres(file, database):
    source, tables = create_engine(f"sqlite:///{file}"), MetaData()
    with source.connect() as old, database.writing() as new:
        alembic = config.Config(attributes={"connection": new})
        alembic.set_main_option("script_location", str(MIGRATIONS))
        command.upgrade(alembic, "0001")
        tables.reflect(old, only=["models", "versions", "jobs", "checkpoints", "corrections"])
        for table in tables.sorted_tables:
            new.execute(insert(table), old.execute(select(table)).mappings().all())
        for name in ("jobs", "corrections"):
            new.exec_driver_sql(f"SELECT setval('{name}_id_seq', 100)")
    source.dispose()
    database.engine.dispose()


@pytest.fixture
def old(either_setup):
    either_setup.writable_folder()
    write_old_database(either_setup.database_file)
    if either_setup.database_url:
        copy_to_postgres(either_setup.database_file, Database(either_setup))
    return either_setup


@pytest.fixture
def operator(old, operator):
    return operator


def test_corrections_keep_their_labels_their_identity_and_their_side_of_the_split(old, operator):
    database = operator.application.extensions["inkdigit"].database
    assert [(each.digit, each.is_held_out) for each in corrections.approved_digits(database)] == [
        (7, True), (7, True), (None, False), (7, False), (7, True), (7, False), (7, False),
    ]  # fmt: skip
    samples = [
        json.loads(line)
        for approved in (True, False)
        for line in corrections.export_lines(database, approved)
    ]
    number = {"strokes": [[[0, 0], [0, 9]], [[9, 0], [9, 9]]], "label": "11"}
    answer = operator.post("/corrections", json={"instances": [*samples, number]}).json
    assert answer == {"corrections": [{"status": "stored"}] * 9}
    assert operator.get("/admin/api/corrections").json["counts"] == {"pending": 2, "approved": 7}


def test_the_new_page_networks_go_live_over_the_operator_s_old_choice(operator):
    live = operator.get("/readyz").json["versions"]
    assert (live["linereader"], live["inkfinder"], live["bpcnn"]) == (3, 2, 1)


def test_an_old_kind_is_listed_and_downloads_but_never_runs(operator):
    path = "/admin/api/models/linereader"
    listed = operator.get(f"{path}/versions").json["versions"]
    assert [(row["number"], row["usable"]) for row in listed] == [(3, True), (2, False), (1, False)]
    assert operator.get(f"{path}/versions/2/keras").data == b"keras"
    assert operator.get(f"{path}/versions/2").status_code == 200
    for refused in (
        operator.post(f"{path}/promote", json={"version": 2, "force": True}),
        operator.post("/admin/api/jobs", json={"model": "linereader", "from_version": 2}),
    ):
        assert refused.json["error"]["code"] == "old_kind"


def test_only_jobs_on_the_old_kinds_end(old):
    database = versions.open_store(old)
    with database.writing() as connection:
        new = jobs.create(connection, "linereader", {}, 3)
    versions.prepare(database)
    with database.reading() as connection:
        queued, interrupted, digit, new = (jobs.get(connection, job) for job in (1, 2, 3, new))
        assert jobs.checkpoint(connection, 2) is None
        assert versions.is_chosen_since(connection, "bpcnn", digit["created"])
    database.engine.dispose()
    for job in (queued, interrupted):
        assert (job["state"], "a new kind of network" in job["reason"]) == ("failed", True)
    assert (digit["state"], new["state"]) == ("queued", "queued")


def test_reading_runs_no_old_kind_and_upgrades_nothing(old):
    networks = stored_networks(old)
    assert [networks[name].version for name in PAGE_NETWORKS] == [UNKNOWN_VERSION] * 2
    assert networks["bpcnn"].version == 1
    database = Database(old)
    with database.reading() as connection:
        assert revision_of(connection) == "0001"
    database.engine.dispose()


@pytest.mark.parametrize("either_setup", ["settings"], indirect=True)
def test_a_backup_made_before_the_upgrade_still_suits_the_old_release(old, tmp_path):
    backups.back_up(old, tmp_path / "copy")
    for folder in (old.folder, tmp_path / "copy"):
        with closing(sqlite3.connect(folder / "inkdigit.sqlite3")) as file:
            assert file.execute("SELECT * FROM alembic_version").fetchall() == [("0001",)]

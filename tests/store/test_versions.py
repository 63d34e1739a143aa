from dataclasses import replace

import pytest
from sqlalchemy import update

from inkdigit.errors import UserError
from inkdigit.networks.weights import Weights
from inkdigit.store import jobs, tables, versions
from inkdigit.store.live import LiveNetworks


def add(database, objection=None, **changes):
    with database.writing() as connection:
        return versions.add(
            connection, replace(Weights.load("bpcnn"), **changes), "trained", objection
        )


def promote(database, number, force=False):
    with database.writing() as connection:
        versions.promote(connection, "bpcnn", number, force)


def live(database):
    with database.reading() as connection:
        return versions.live_numbers(connection)["bpcnn"]


def upgrade_package(database, monkeypatch):
    load = Weights.load
    monkeypatch.setattr(
        Weights, "load", lambda name: replace(load(name), tflite=load(name).tflite + b"\0")
    )
    versions.prepare(database)
    versions.prepare(database)


def test_a_turned_down_version_needs_force_until_it_has_been_live(database):
    number = add(database, "Too weak.")
    with pytest.raises(UserError, match="Too weak"):
        promote(database, number)
    promote(database, number, force=True)
    promote(database, 1)
    promote(database, number)
    assert live(database) == number


def test_damaged_weights_are_refused_even_by_force(database):
    with pytest.raises(UserError, match="damaged"):
        promote(database, add(database, tflite=b"no network"), force=True)
    assert live(database) == 1


def test_the_old_version_serves_on_when_the_live_one_is_damaged(database):
    networks = LiveNetworks(database)
    promote(database, add(database))
    with database.writing() as connection:
        connection.execute(
            update(tables.versions).where(tables.versions.c.number == 2).values(keras=b"rot")
        )
    networks.refresh()
    assert networks["bpcnn"].version == 1
    promote(database, add(database))
    networks.refresh()
    assert networks["bpcnn"].version == 3


def test_an_upgrade_replaces_untouched_shipped_weights(database, monkeypatch):
    upgrade_package(database, monkeypatch)
    assert live(database) == 2


def test_an_upgrade_leaves_the_operator_s_choice_live(database, monkeypatch):
    promote(database, add(database))
    upgrade_package(database, monkeypatch)
    assert live(database) == 2
    with database.reading() as connection:
        assert [row["origin"] for row in versions.listing(connection, "bpcnn", None, 9)] == [
            "shipped",
            "trained",
            "shipped",
        ]


def test_only_unused_versions_are_deleted_and_numbers_never_return(database):
    serving, parent, spare = add(database), add(database), add(database)
    promote(database, serving)
    with database.writing() as connection:
        jobs.create(connection, "bpcnn", {}, parent)
        for needed in (1, serving, parent):
            with pytest.raises(UserError, match="cannot be deleted"):
                versions.remove(connection, "bpcnn", needed)
        versions.remove(connection, "bpcnn", spare)
    assert add(database) == spare + 1

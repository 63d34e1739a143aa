from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkdigit.networks.weights import Weights
from inkdigit.store import jobs, versions
from inkdigit.worker import gate, publishing


@given(st.lists(st.floats(-0.004, 0.001), max_size=30))
def test_small_losses_cannot_add_up(steps):
    shipped = live = {"mnist": 0.99}
    for step in steps:
        candidate = {"mnist": live["mnist"] + step}
        if not gate.objection(gate.compare(candidate, live, shipped)):
            live = candidate
    assert live["mnist"] >= 0.99 - gate.TOLERANCES["mnist"] - 1e-6


def test_a_weaker_network_stays_listed_with_the_reason(database):
    weaker = replace(Weights.load("feedforward"), model="bpcnn")
    outcome = publishing.publish(database, weaker)
    assert (outcome["version"], outcome["promoted"]) == (2, False)
    assert outcome["reason"].startswith("On mnist it scores")
    with database.reading() as connection:
        assert versions.live_numbers(connection)["bpcnn"] == 1


@pytest.mark.parametrize("imported", [False, True])
def test_an_equal_network_goes_live_unless_it_was_imported(database, imported):
    shipped = Weights.load("feedforward")
    outcome = publishing.publish(
        database, replace(shipped, record=shipped.record | {"imported": imported})
    )
    assert outcome["promoted"] is not imported


def test_a_cancelled_job_publishes_nothing(database):
    with database.writing() as connection:
        claim = jobs.claim(connection, jobs.create(connection, "feedforward", {}, None))
        jobs.cancel(connection, claim.job)
    publishing.publish(database, Weights.load("feedforward"), claim)
    with database.reading() as connection:
        assert len(versions.listing(connection, "feedforward", None, 9)) == 1

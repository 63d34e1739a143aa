import time

import pytest

from inkdigit.networks.weights import Weights
from inkdigit.store import jobs, versions
from inkdigit.worker import publishing

MODEL = "feedforward"


@pytest.mark.parametrize("either_setup", ["settings"], indirect=True)
@pytest.mark.parametrize("as_job", [True, False])
def test_a_training_never_undoes_a_rollback_made_while_it_ran(database, as_job):
    def train(rolled_back):
        began, claim = time.time(), None
        with database.writing() as connection:
            if as_job:
                claim = jobs.claim(connection, jobs.create(connection, MODEL, {}, 1))
            if rolled_back:
                versions.promote(connection, MODEL, 1)
        origin = {"claim": claim} if as_job else {"began": began}
        outcome = publishing.publish(database, weights, **origin)
        with database.reading() as connection:
            return versions.live_numbers(connection)[MODEL], outcome["reason"]

    weights = Weights.load(MODEL)
    assert train(rolled_back=False) == (2, None)
    live, reason = train(rolled_back=True)
    assert (live, "that choice stands" in reason) == (1, True)
    assert train(rolled_back=False) == (4, None)

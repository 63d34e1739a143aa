"""Turns trained weights into a version, in one transaction."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from inkdigit.errors import UserError
from inkdigit.networks.network import Network
from inkdigit.networks.weights import Weights
from inkdigit.store import jobs, versions
from inkdigit.store.database import Database
from inkdigit.store.live import LiveNetworks
from inkdigit.training.scoring import validation_scores
from inkdigit.worker import gate, training

_BY_HAND = "Imported weights may have seen the validation images, so they go live only by hand."
_OVERRULED = "The operator chose a version while this one was being made, and that choice stands."


def publish(
    database: Database,
    weights: Weights,
    claim: jobs.Claim | None = None,
    began: float = math.inf,
) -> dict[str, Any]:
    """Returns the version, whether it was promoted, and the reason if not.

    `began` is when a training without a job chose its parent."""
    name, shipped = weights.model, Weights.load(weights.model)
    held_out = training.approved(database, name, held_out=True)
    score = partial(validation_scores, live=LiveNetworks(database), held_out=held_out)
    candidate = score(Network(weights.tflite, weights.record))
    floor = score(Network(shipped.tflite, shipped.record))
    while True:
        live, live_scores = _score_live(database, name, score)
        comparison = gate.compare(candidate, live_scores or floor, floor)
        objection = gate.objection(comparison)
        is_imported = bool(weights.record.get("imported"))
        with database.writing() as connection:
            if claim and not jobs.report(connection, claim):
                return {}  # cancelled, or another trainer has the job now
            if versions.live_numbers(connection)[name] != live:
                continue  # promoted while we were scoring, so the rival is another
            number = versions.add(
                connection, weights, "imported" if is_imported else "trained", objection
            )
            began = jobs.get(connection, claim.job)["created"] if claim else began
            is_overruled = versions.is_chosen_since(connection, name, began)
            reasons = objection, is_imported and _BY_HAND, is_overruled and _OVERRULED
            reason = " ".join(each for each in reasons if each) or None
            if not reason:
                versions.make_live(connection, name, number)
            outcome = {
                "version": number,
                "promoted": not reason,
                "reason": reason,
                "comparison": comparison,
            }
            if claim:
                jobs.finish(connection, claim, "succeeded", progress=1.0, **outcome)
            return outcome


def _score_live(
    database: Database, name: str, score: Callable[[Network], gate.Scores]
) -> tuple[int, gate.Scores | None]:
    with database.reading() as connection:
        number = versions.live_numbers(connection)[name]
        try:
            network = versions.load_network(connection, name, number)
        except UserError:
            return number, None  # damaged, so the shipped weights are what is being served
    return number, score(network)

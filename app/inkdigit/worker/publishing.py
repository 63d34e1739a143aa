"""Turns trained weights into a version, in one transaction."""

import math
from typing import Any

from inkdigit.digit.digits import NOT_A_DIGIT
from inkdigit.digit.normalising import normalise
from inkdigit.errors import UserError
from inkdigit.inputs.mnist import Labelled
from inkdigit.networks.network import Network
from inkdigit.networks.weights import Weights
from inkdigit.store import corrections, jobs, versions
from inkdigit.store.database import Database
from inkdigit.training import digit_data
from inkdigit.training.scoring import validation_scores
from inkdigit.worker import gate

_BY_HAND = "Imported weights may have seen the validation images, so they go live only by hand."
_OVERRULED = "The operator chose a version while this one was being made, and that choice stands."


def approved_corrections(database: Database) -> tuple[Labelled, Labelled]:
    """Those to train on and those held out for the gate, normalised as this release does it."""
    everything = list(corrections.approved_digits(database))

    def part(held_out: bool) -> Labelled:
        chosen = [correction for correction in everything if correction.is_held_out == held_out]
        forms = (normalise(correction.drawing) for correction in chosen)
        return digit_data.stack(
            forms, (NOT_A_DIGIT if c.digit is None else c.digit for c in chosen)
        )

    return part(False), part(True)


def publish(
    database: Database,
    weights: Weights,
    held_out: Labelled,
    claim: jobs.Claim | None = None,
    began: float = math.inf,
) -> dict[str, Any]:
    """Returns the version, whether it was promoted, and the reason if not.

    `began` is when a training without a job chose its parent."""
    name, shipped = weights.model, Weights.load(weights.model)
    candidate = validation_scores(Network(weights.tflite, weights.record), held_out)
    floor = validation_scores(Network(shipped.tflite, shipped.record), held_out)
    while True:
        live, live_scores = _score_live(database, name, held_out)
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
    database: Database, name: str, held_out: Labelled
) -> tuple[int, gate.Scores | None]:
    with database.reading() as connection:
        number = versions.live_numbers(connection)[name]
        try:
            network = versions.load_network(connection, name, number)
        except UserError:
            return number, None  # damaged, so the shipped weights are what is being served
    return number, validation_scores(network, held_out)

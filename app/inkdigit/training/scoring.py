"""Scores exported weights as they are served. Needs LiteRT only."""

from typing import Any

import numpy as np

from inkdigit.digit.digits import NOT_A_DIGIT, is_refused
from inkdigit.inputs.mnist import Labelled, confusion
from inkdigit.networks.network import Network
from inkdigit.training import digit_data
from inkdigit.training.tasks import DIGITS, task_of

_WORST = 24
_FIRST = 40


def validation_scores(network: Network, held_out: Labelled | None = None) -> dict[str, float]:
    """A score for each slice that applies to the network; higher is better."""
    task = task_of(network.name)
    slices = task.slices() | (
        {"corrections": held_out} if held_out and len(held_out.labels) else {}
    )
    outputs = {name: network.run_each(samples.images) for name, samples in slices.items()}
    scores = {name: task.score(outputs[name], samples.labels) for name, samples in slices.items()}
    if task is DIGITS and outputs["mnist"].shape[1] > NOT_A_DIGIT:
        refused = is_refused(np.concatenate((outputs["mnist"], outputs["styles"])))
        scores["digits_accepted"] = 1 - float(refused.mean())
    else:
        scores.pop("non_digits", None)
    return scores


def describe(network: Network) -> dict[str, Any]:
    """What a version's record says of its results. Nothing is ever chosen by the "test" part."""
    found: dict[str, Any] = {"validation": validation_scores(network)}
    if task_of(network.name) is not DIGITS:
        return found
    found["test"] = {
        name: DIGITS.score(network.run_each(samples.images), samples.labels)
        for name, samples in digit_data.test_slices().items()
    }
    samples = digit_data.validation_slices()["mnist"]
    chances = network.run_each(samples.images)[:, :10]
    predicted = chances.argmax(axis=1)
    wrong = np.flatnonzero(predicted != samples.labels)
    worst = wrong[np.argsort(-chances[wrong].max(axis=1))][:_WORST]
    found["confusion"] = confusion(samples.labels, predicted).tolist()
    found["first_predictions"] = predicted[:_FIRST].tolist()
    found["mistakes"] = [
        [int(i), int(predicted[i]), round(float(chances[i].max()), 3)] for i in worst
    ]
    return found

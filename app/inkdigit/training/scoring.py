"""Scores exported weights as they are served."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from inkdigit.digit.digits import NOT_A_DIGIT, is_refused
from inkdigit.inputs.mnist import confusion
from inkdigit.networks.catalogue import FINDER, READER
from inkdigit.networks.network import Network
from inkdigit.training import digit_data
from inkdigit.training.material import Material
from inkdigit.training.pages import validation

_WORST = 24
_FIRST = 40


def validation_scores(
    network: Network, live: Mapping[str, Network], held_out: Material | None = None
) -> dict[str, float]:
    """A score for each slice that applies to the network; higher is better."""
    held_out = held_out or Material()
    if network.name in (READER, FINDER):
        return _of_pages({**live, network.name: network}, held_out)
    slices = digit_data.validation_slices()
    slices = slices | ({"corrections": held_out.digits} if len(held_out.digits.labels) else {})
    outputs = {name: network.run_each(samples.images) for name, samples in slices.items()}
    scores = {name: _right(outputs[name], samples.labels) for name, samples in slices.items()}
    if outputs["mnist"].shape[1] > NOT_A_DIGIT:
        refused = is_refused(network.run_each(digit_data.uncalibrated_digits().images))
        scores["digits_accepted"] = 1 - float(refused.mean())
    else:
        del scores["non_digits"]
    return scores


def _of_pages(networks: Mapping[str, Network], held_out: Material) -> dict[str, float]:
    """End to end, since either network is of use only with the other."""
    scores = validation.scores(validation.built_in(), networks)
    if held_out.numbers:
        known = [
            validation.Known(drawing, [(each, None) for each in text.split()])
            for text, drawing in held_out.numbers
        ]
        scores["corrections"] = validation.scores(known, networks)["numbers"]
    return scores


def _right(outputs: np.ndarray, labels: np.ndarray) -> float:
    best = outputs[:, :10].argmax(axis=1)
    return float(np.mean(np.where(labels == NOT_A_DIGIT, is_refused(outputs), best == labels)))


def describe(network: Network, live: Mapping[str, Network]) -> dict[str, Any]:
    """What a version's record says of its results. Nothing is ever chosen by the "test" part."""
    found: dict[str, Any] = {"validation": validation_scores(network, live)}
    if network.name in (READER, FINDER):
        return found
    found["test"] = {
        name: _right(network.run_each(samples.images), samples.labels)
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

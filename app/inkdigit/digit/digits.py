"""From a normal form to the answer about one digit."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from inkdigit.networks.network import Network

NOT_A_DIGIT = 10  # the class, in a network that has one
DEFAULT_THRESHOLD = 0.5
_REFUSAL = 0.5

Status = Literal["ok", "uncertain", "not_a_digit", "blank"]


@dataclass
class Answer:
    status: Status
    digit: int | None
    confidence: float | None
    probabilities: list[float] | None
    model: str
    version: int


def is_refused(outputs: np.ndarray) -> np.ndarray:
    return outputs[..., NOT_A_DIGIT:].sum(axis=-1) > _REFUSAL


def answer(
    form: np.ndarray | None,
    network: Network,
    referee: Network,
    threshold: float = DEFAULT_THRESHOLD,
) -> Answer:
    return answers(form, [network], referee, threshold)[0]


def answers(
    form: np.ndarray | None, networks: list[Network], referee: Network, threshold: float
) -> list[Answer]:
    """`referee` says whether the ink is a digit at all, for networks that have only ten outputs."""
    if form is None:
        return [Answer("blank", None, None, None, each.name, each.version) for each in networks]
    outputs = {network: network.run(form).tolist() for network in {*networks, referee}}
    return [_judged(each, outputs[each], outputs[referee], threshold) for each in networks]


def _judged(network: Network, own: list[float], referees: list[float], threshold: float) -> Answer:
    total = sum(own[:NOT_A_DIGIT])
    # The probabilities are those given that the ink is a digit.
    chances = [chance / total for chance in own[:NOT_A_DIGIT]] if total else [0.1] * 10
    confidence = max(chances)
    status: Status = "ok" if confidence >= threshold else "uncertain"
    if sum(own[NOT_A_DIGIT:] or referees[NOT_A_DIGIT:]) > _REFUSAL:
        status = "not_a_digit"
    digit = chances.index(confidence) if status == "ok" else None
    return Answer(status, digit, confidence, chances, network.name, network.version)

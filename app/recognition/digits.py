"""From a normal form to the answer about one digit."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from app.recognition.network import Network

NOT_A_DIGIT = 10  # the class, in a network that has one
DEFAULT_THRESHOLD = 0.5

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
    return np.asarray(outputs[..., NOT_A_DIGIT:].sum(axis=-1) > 0.5)


def digit_chances(outputs: np.ndarray) -> list[float]:
    """The ten probabilities, given that the ink is a digit."""
    chances = outputs.tolist()[:NOT_A_DIGIT]
    total = sum(chances)
    return [chance / total for chance in chances] if total else [0.1] * 10


def answer(
    form: np.ndarray | None,
    network: Network,
    referee: Network,
    threshold: float = DEFAULT_THRESHOLD,
) -> Answer:
    """`referee` says whether the ink is a digit at all, for networks that have only ten outputs."""
    if form is None:
        return Answer("blank", None, None, None, network.name, network.version)
    outputs = network.run(form)
    verdict = outputs if len(outputs) > NOT_A_DIGIT else referee.run(form)
    chances = digit_chances(outputs)
    confidence = max(chances)
    status: Status = "ok" if confidence >= threshold else "uncertain"
    if len(verdict) > NOT_A_DIGIT and verdict[NOT_A_DIGIT] > 0.5:
        status = "not_a_digit"
    digit = chances.index(confidence) if status == "ok" else None
    return Answer(status, digit, confidence, chances, network.name, network.version)

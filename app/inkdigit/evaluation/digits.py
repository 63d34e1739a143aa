"""Measures the digit networks on labelled samples, through the same path as the API."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from inkdigit.digit import digits
from inkdigit.digit.normalising import normalise
from inkdigit.errors import UserError, located
from inkdigit.evaluation import figures
from inkdigit.inputs import mnist
from inkdigit.inputs.files import Picture
from inkdigit.inputs.mnist import SIDE
from inkdigit.inputs.samples import Sample, digit_of
from inkdigit.networks import catalogue
from inkdigit.networks.network import Network
from inkdigit.training.noise import with_all_noises

_BINS = 15
_MISTAKES_SHOWN = 60


def mnist_samples(first: int | None, noise: bool) -> Iterator[Sample]:
    images, labels = mnist.load("test").take(slice(first))
    images = with_all_noises(np.random.default_rng(0), images) if noise else images
    for index, (image, label) in enumerate(zip(images, labels, strict=True)):
        yield Sample(f"image {index}", str(label), Picture(image))


def calibration_error(confidences: np.ndarray, right: np.ndarray) -> float:
    """The mean gap between confidence and accuracy, over equal bins of confidence."""
    bins = np.minimum((confidences * _BINS).astype(int), _BINS - 1)
    return float(np.abs(np.bincount(bins, confidences - right)).sum() / len(right))


def measure(
    samples: Iterable[Sample],
    networks: Mapping[str, Network],
    model: str | None,
    threshold: float,
    out: Path,
) -> dict[str, Any]:
    """A digit is right when its highest probability is the label; a blank answer is wrong."""
    network, referee = catalogue.digit_network(networks, model), catalogue.default_network(networks)
    forms, labels, answers, refusals = [], [], [], []
    for sample in samples:
        with located(sample.place):
            label = digit_of(sample.label)
        form = normalise(sample.drawing)
        answer = digits.answer(form, network, referee, threshold)
        if label is None:
            refusals.append(answer.status in ("not_a_digit", "blank"))
        else:
            forms.append(np.zeros((SIDE, SIDE), np.uint8) if form is None else form)
            labels.append(label)
            answers.append(answer)
    report: dict[str, Any] = {"model": network.name, "version": network.version}
    report["samples"] = _nonzero(len(labels) + len(refusals))
    if refusals:
        report["non_digits_refused"] = float(np.mean(refusals))
    return report | (
        _digit_results(np.array(forms), np.array(labels), answers, out) if labels else {}
    )


def _digit_results(
    forms: np.ndarray, labels: np.ndarray, answers: list[digits.Answer], out: Path
) -> dict[str, Any]:
    chances = np.array([answer.probabilities or [0.0] * 10 for answer in answers])
    confidences, predicted = chances.max(axis=1), chances.argmax(axis=1)
    is_inked = confidences > 0
    right = (predicted == labels) & is_inked
    confusion = mnist.confusion(labels[is_inked], predicted[is_inked])
    worst = np.flatnonzero(~right)[np.argsort(-confidences[~right])][:_MISTAKES_SHOWN]
    captions = [
        f"{labels[i]}→{predicted[i]} {confidences[i]:.0%}" if is_inked[i] else f"{labels[i]} blank"
        for i in worst
    ]
    drawn = {
        "confusion.svg": figures.confusions({"": confusion}),
        "mistakes.png": figures.gallery(
            list(forms[worst]),
            captions,
            "Mistakes, the most confident first" if captions else "No mistakes",
        ),
        "acceptance.svg": figures.error_against_acceptance(confidences, right),
        "predictions.svg": figures.predicted_against_true(labels[:40], predicted[:40]),
    }
    out.mkdir(parents=True, exist_ok=True)
    for name, figure in drawn.items():
        figure.savefig(out / name, dpi=130)
    statuses = np.array([answer.status for answer in answers])
    return {
        "accuracy": float(right.mean()),
        "uncertain": float(np.mean(statuses == "uncertain")),
        "digits_refused": float(np.mean(statuses == "not_a_digit")),
        "calibration_error": calibration_error(confidences, right),
        "confusion": confusion.tolist(),
        "figures": [str(out / name) for name in drawn],
    }


def _nonzero(count: int) -> int:
    if not count:
        raise UserError("no_samples", "There are no samples in that file.")
    return count

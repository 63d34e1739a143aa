"""What each kind of network is trained on, and the validation slices that judge it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
import tensorflow as tf
from numpy.random import Generator

from inkdigit.digit.digits import NOT_A_DIGIT, is_refused
from inkdigit.inputs import mnist
from inkdigit.inputs.mnist import Labelled
from inkdigit.page import strips
from inkdigit.training import digit_data, fitting
from inkdigit.training.pages import lines, patches
from inkdigit.training.pool import VALIDATION_SEED, Pool, epoch_generator
from inkdigit.training.recipes import Recipe

Maker = Callable[[Generator, Labelled], tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True)
class Task:
    name: str
    data: str
    epochs: Callable[[Recipe, Labelled], Callable[[int], Labelled]]  # given the extra samples
    slices: Callable[[], dict[str, Labelled]]  # the first is followed during training
    score: Callable[[np.ndarray, np.ndarray], float]  # of outputs against labels, 0–1
    loss: fitting.Loss | None = None  # None leaves the choice to the recipe
    chance: float = 0.2


def _digits_right(outputs: np.ndarray, labels: np.ndarray) -> float:
    best = outputs[:, :10].argmax(axis=1)
    return float(np.mean(np.where(labels == NOT_A_DIGIT, is_refused(outputs), best == labels)))


def _lines_right(outputs: np.ndarray, targets: np.ndarray) -> float:
    def text(answers: np.ndarray) -> list[str]:
        return [bump.text for bump in strips.decode(answers)[0] if bump.text != strips.UNKNOWN]

    return float(
        np.mean([text(got) == text(wanted) for got, wanted in zip(outputs, targets, strict=True)])
    )


def _ink_overlap(outputs: np.ndarray, masks: np.ndarray) -> float:
    found, wanted = outputs[..., 0] > 0.5, masks > 127
    return float(2 * np.sum(found & wanted) / (found.sum() + wanted.sum()))


def _column_loss(targets: tf.Tensor, logits: tf.Tensor) -> tf.Tensor:
    return tf.reduce_mean(tf.nn.softmax_cross_entropy_with_logits(targets, logits))


def _pixel_loss(masks: tf.Tensor, logits: tf.Tensor) -> tf.Tensor:
    return tf.reduce_mean(tf.nn.sigmoid_cross_entropy_with_logits(fitting.as_input(masks), logits))


def _generate(make: Maker, handwritten: Labelled, rng: Generator, count: int) -> Labelled:
    images, labels = zip(*(make(rng, handwritten) for _ in range(count)), strict=True)
    return Labelled(np.array(images), np.array(labels))


def _generated_task(
    name: str, make: Maker, score: Callable[[np.ndarray, np.ndarray], float], loss: fitting.Loss
) -> Task:
    def epochs(recipe: Recipe, _: Labelled) -> Callable[[int], Labelled]:
        pool = Pool(partial(_generate, make, mnist.load("training")), recipe.epoch_size)

        def draw(epoch: int) -> Labelled:
            rng = epoch_generator(recipe.seed, epoch)
            return pool.draw(rng, recipe.fresh).take(rng.permutation(recipe.epoch_size))

        return draw

    @cache
    def slices() -> dict[str, Labelled]:
        rng = np.random.default_rng(VALIDATION_SEED)
        return {name: _generate(make, mnist.load("validation"), rng, 1500)}

    return Task(
        name, f"{name} generated from MNIST, styles and fonts", epochs, slices, score, loss, 0.01
    )


DIGITS = Task(
    "digits",
    "MNIST, with the recipe's shares of noise and generated samples",
    lambda recipe, extra: digit_data.Mixture(recipe, extra).draw,
    digit_data.validation_slices,
    _digits_right,
)
_OTHERS = {
    "linereader": _generated_task("lines", lines.sample, _lines_right, _column_loss),
    "inkfinder": _generated_task("pages", patches.sample, _ink_overlap, _pixel_loss),
}


def task_of(model: str) -> Task:
    return _OTHERS.get(model, DIGITS)

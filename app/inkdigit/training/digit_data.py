"""The samples that the digit networks learn from and are judged on, all in the normal form."""

from collections.abc import Callable, Iterable
from functools import cache, partial

import numpy as np
from numpy.random import Generator

from inkdigit.digit import pictures
from inkdigit.digit.digits import NOT_A_DIGIT
from inkdigit.inputs import mnist
from inkdigit.inputs.mnist import SIDE, Labelled
from inkdigit.training.handwriting import samples
from inkdigit.training.noise import with_all_noises
from inkdigit.training.pages import cutouts
from inkdigit.training.pages.sources import Sources
from inkdigit.training.pool import VALIDATION_SEED, Pool, epoch_generator, some
from inkdigit.training.recipes import Recipe
from inkdigit.training.warp import warp

_CORRECTION_REPEATS = 25
_MOST_CORRECTIONS = 0.1  # of an epoch


def stack(forms: Iterable[np.ndarray | None], labels: Iterable[int]) -> Labelled:
    """Blank forms stay in as empty images, so that a score counts them."""
    images = [np.zeros((SIDE, SIDE), np.uint8) if form is None else form for form in forms]
    return Labelled(
        np.array(images, np.uint8).reshape(-1, SIDE, SIDE), np.fromiter(labels, np.int32)
    )


def normalised(raw: Labelled) -> Labelled:
    return stack(map(pictures.normalise, raw.images), raw.labels)


def noisy(rng: Generator, raw: Labelled) -> Labelled:
    return normalised(Labelled(with_all_noises(rng, raw.images), raw.labels))


def styles(rng: Generator, count: int) -> Labelled:
    labels = rng.integers(10, size=count).tolist()
    return stack((samples.digit(rng, label) for label in labels), labels)


def non_digits(rng: Generator, count: int, handwritten: Labelled) -> Labelled:
    return stack((samples.non_digit(rng, handwritten) for _ in range(count)), [NOT_A_DIGIT] * count)


@cache
def validation_slices() -> dict[str, Labelled]:
    rng, raw = np.random.default_rng(VALIDATION_SEED), mnist.load("validation")
    return {
        "mnist": normalised(raw),
        "noise": noisy(rng, raw),
        "styles": styles(rng, 4000),
        "non_digits": non_digits(rng, 2000, raw),
    }


@cache
def uncalibrated_digits() -> Labelled:
    """Digits on which no threshold was set, unlike the validation slices."""
    rng = np.random.default_rng((*VALIDATION_SEED, 1))
    return mnist.join(styles(rng, 4000), noisy(rng, some(rng, mnist.load("validation"), 2000)))


def test_slices() -> dict[str, Labelled]:
    raw = mnist.load("test")
    return {"mnist": normalised(raw), "noise": noisy(np.random.default_rng(0), raw)}


class Mixture:
    """Draws each epoch's mix of MNIST, noisy MNIST, generated samples and extra ones."""

    def __init__(self, recipe: Recipe, extra: Labelled, hands: Sources):
        raw = mnist.load("training")
        self._recipe, self._handwritten, self._extra = recipe, normalised(raw), extra
        size = recipe.epoch_size
        self._extra_count = min(
            _CORRECTION_REPEATS * len(extra.labels), int(_MOST_CORRECTIONS * size)
        )
        style_count, non_digit_count = int(recipe.styles * size), int(recipe.non_digits * size)
        cutout_count = int(recipe.cutouts * size)
        rest = size - style_count - cutout_count - non_digit_count - self._extra_count
        self._clean_count = rest - int(recipe.noise * rest)
        self._pools = [
            _pool(styles, style_count),
            _pool(partial(non_digits, handwritten=raw), non_digit_count),
            _pool(lambda rng, count: noisy(rng, some(rng, raw, count)), rest - self._clean_count),
            _pool(lambda rng, count: stack(*cutouts.some(rng, hands, count)), cutout_count),
        ]

    def draw(self, epoch: int) -> Labelled:
        recipe = self._recipe
        rng = epoch_generator(recipe.seed, epoch)
        # The distortion fades, so that training ends on images like the served ones.
        strength = recipe.warp * min(1, 0.4 + 2 * (1 - epoch / recipe.epochs))
        clean, extra = (
            some(rng, self._handwritten, self._clean_count),
            some(rng, self._extra, self._extra_count),
        )
        pooled = [each for pool in self._pools for each in pool.draw(rng, recipe.fresh)]
        generated = stack((form for form, _ in pooled), (label for _, label in pooled))
        mixed = mnist.join(
            Labelled(warp(rng, clean.images, strength), clean.labels),
            Labelled(warp(rng, generated.images, strength / 2), generated.labels),
            # A few corrections have to stand for a whole way of writing.
            Labelled(warp(rng, extra.images, 1.2), extra.labels),
        )
        return mixed.take(rng.permutation(len(mixed.labels)))


def _pool(make: Callable[[Generator, int], Labelled], count: int) -> Pool[tuple[np.ndarray, int]]:
    def pairs(rng: Generator, new: int) -> Iterable[tuple[np.ndarray, int]]:
        made = make(rng, new)
        return zip(made.images, made.labels.tolist(), strict=True)

    return Pool(pairs, count)

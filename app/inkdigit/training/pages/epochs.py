"""Each epoch's samples for the two page networks: generated pages, with real pictures mixed in."""

from collections import deque
from collections.abc import Callable
from typing import Generic, TypeVar

import numpy as np
from numpy.random import Generator

from inkdigit.inputs.mnist import Labelled
from inkdigit.training.handwriting.hand import pick
from inkdigit.training.pages import patches, strips
from inkdigit.training.pages.sources import Sources, Specimen

T = TypeVar("T")

CORRECTIONS = "corrections"
# Of each real set: its crops for one generated crop, and its tiles for one generated tile.
_SHARES = {
    "register_numbers": (0.13, 0.4),
    "weather_cells": (0.07, 0.12),
    "register_lines": (0.035, 0.02),
    CORRECTIONS: (0.4, 0.2),
}
_SCENES_PER_STRIP = 1.05
_TILES_PER_PATCH = 0.7
_EPOCHS_IN_STOCK = 4


class Stock(Generic[T]):
    """Pages cost more to make than to learn from, so each is cut anew in several epochs.

    These lie far apart, or the page would be learnt by heart.
    """

    def __init__(self, make: Callable[[Generator], T], count: float):
        self._make, self._count = make, int(count) + 1
        self._made: deque[T] = deque(maxlen=_EPOCHS_IN_STOCK * self._count)

    def renewed(self, rng: Generator, fresh: float) -> list[T]:
        again = rng.permutation(len(self._made))[: int(self._count * (1 - fresh))]
        kept = [self._made[index] for index in again]
        new = [self._make(rng) for _ in range(self._count - len(kept))]
        self._made += new
        return new + kept


def of_reader(sources: Sources, size: int) -> Callable[[Generator, float], Labelled]:
    stock = Stock(lambda rng: strips.scene(rng, sources), size * _SCENES_PER_STRIP)

    def draw(rng: Generator, fresh: float) -> Labelled:
        scenes = stock.renewed(rng, fresh)
        crops = [crop for scene in scenes for crop in strips.crops_of(rng, scene)]
        crops += [strips.crop_of(rng, each) for each in _real(rng, sources, len(crops), 0)]
        packed = strips.packed([crops[index] for index in rng.permutation(len(crops))])
        return packed.take(np.resize(rng.permutation(len(packed.labels)), size))

    return draw


def of_finder(sources: Sources, size: int) -> Callable[[Generator, float], Labelled]:
    stock = Stock(lambda rng: patches.generated(rng, sources), size * _TILES_PER_PATCH)

    def draw(rng: Generator, fresh: float) -> Labelled:
        tiles = stock.renewed(rng, fresh)
        tiles = tiles + [patches.real(rng, each) for each in _real(rng, sources, len(tiles), 1)]
        images, targets = zip(*(patches.mosaic(rng, tiles) for _ in range(size)), strict=True)
        return Labelled(np.array(images), np.array(targets))

    return draw


def _real(rng: Generator, sources: Sources, generated: int, network: int) -> list[Specimen]:
    return [
        pick(rng, specimens)
        for name, specimens in sources.specimens.items()
        for _ in range(min(int(_SHARES[name][network] * generated), 40 * len(specimens)))
    ]

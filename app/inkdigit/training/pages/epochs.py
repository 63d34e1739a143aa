"""Each epoch's samples for the two page networks: generated pages, with real pictures mixed in."""

import math
from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from inkdigit.inputs.mnist import Labelled
from inkdigit.training.handwriting.hand import pick
from inkdigit.training.pages import patches, strips
from inkdigit.training.pages.sources import Sources, Specimen
from inkdigit.training.pool import Pool

CORRECTIONS = "corrections"
# Of each real set: its crops for one generated crop, and its tiles for one generated tile.
_SHARES = {
    "register_numbers": (0.12, 0.4),
    "weather_cells": (0.11, 0.12),
    "register_lines": (0.035, 0.02),
    CORRECTIONS: (0.4, 0.2),
}
_SCENES_PER_STRIP = 1.05
_TILES_PER_PATCH = 0.7


def of_reader(sources: Sources, size: int) -> Callable[[Generator, float], Labelled]:
    count = math.ceil(size * _SCENES_PER_STRIP)
    pool = Pool(lambda rng, new: [strips.scene(rng, sources) for _ in range(new)], count)

    def draw(rng: Generator, fresh: float) -> Labelled:
        scenes = pool.draw(rng, fresh)
        crops = [crop for scene in scenes for crop in strips.crops_of(rng, scene)]
        crops += [strips.crop_of(rng, each) for each in _real(rng, sources, len(crops), 0)]
        packed = strips.packed([crops[index] for index in rng.permutation(len(crops))])
        return packed.take(np.resize(rng.permutation(len(packed.labels)), size))

    return draw


def of_finder(sources: Sources, size: int) -> Callable[[Generator, float], Labelled]:
    count = math.ceil(size * _TILES_PER_PATCH)
    pool = Pool(lambda rng, new: [patches.generated(rng, sources) for _ in range(new)], count)

    def draw(rng: Generator, fresh: float) -> Labelled:
        tiles = pool.draw(rng, fresh)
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

"""Random draws of training samples."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from inkdigit.inputs import mnist
from inkdigit.inputs.mnist import Labelled

# Training seeds have 0 in second place, so no run can meet the validation samples.
VALIDATION_SEED = (0, 1)
_KEPT_EPOCHS = 6


def epoch_generator(seed: int, epoch: int) -> Generator:
    return np.random.default_rng((seed, 0, epoch))


def some(rng: Generator, source: Labelled, count: int) -> Labelled:
    """No sample comes twice before all have come once."""
    return source.take(np.resize(rng.permutation(len(source.labels)), count))


class Pool:
    """Samples cost more to make than to train on, so an epoch reuses some of the earlier ones."""

    def __init__(self, make: Callable[[Generator, int], Labelled], count: int):
        self._make, self._count = make, count
        self._made: Labelled | None = None

    def draw(self, rng: Generator, fresh: float) -> Labelled:
        if self._made is None:
            self._made = self._make(rng, self._count)
            return self._made
        new = self._make(rng, int(np.ceil(self._count * fresh)))
        drawn = mnist.join(new, some(rng, self._made, self._count - len(new.labels)))
        self._made = mnist.join(new, self._made).take(slice(_KEPT_EPOCHS * self._count))
        return drawn

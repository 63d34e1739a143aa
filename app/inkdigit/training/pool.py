"""Random draws of training samples."""

from collections import deque
from collections.abc import Callable, Iterable

import numpy as np
from numpy.random import Generator

from inkdigit.inputs.mnist import Labelled

# Training seeds have 0 in second place, so no run can meet the validation samples.
VALIDATION_SEED = (0, 1)
_KEPT_EPOCHS = 4


def epoch_generator(seed: int, epoch: int) -> Generator:
    return np.random.default_rng((seed, 0, epoch))


def some(rng: Generator, source: Labelled, count: int) -> Labelled:
    """No sample comes twice before all have come once."""
    return source.take(np.resize(rng.permutation(len(source.labels)), count))


class Pool[T]:
    """Samples cost more to make than to learn from, so an epoch reuses some of the earlier ones.

    It keeps several epochs' worth, or they would be learnt by heart.
    """

    def __init__(self, make: Callable[[Generator, int], Iterable[T]], count: int):
        self._make, self._count = make, count
        self._made: deque[T] = deque(maxlen=_KEPT_EPOCHS * count)

    def draw(self, rng: Generator, fresh: float) -> list[T]:
        earlier = list(self._made)
        again = rng.permutation(len(earlier))[: int(self._count * (1 - fresh))]
        new = list(self._make(rng, self._count - len(again)))
        self._made += new
        return new + [earlier[index] for index in again]

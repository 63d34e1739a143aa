"""The study's images, split and reduced as each run asks."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from sklearn.manifold import Isomap
from sklearn.model_selection import KFold

from inkdigit.inputs import mnist
from inkdigit.inputs.mnist import Labelled
from inkdigit.training import pca
from inkdigit.training.noise import PAPER_STRENGTHS, add_noise

Reducer = Callable[[np.ndarray], np.ndarray]

_ISOMAP_CHUNK = 2000  # its transform holds a chunk × fit-size matrix


@dataclass(frozen=True)
class Scale:
    train: int
    test: int
    epochs: int
    short_epochs: int
    seeds: tuple[int, ...]
    folds: tuple[int, ...]
    components: tuple[int, ...]
    timed_epochs: tuple[int, ...]
    isomap_fit: int
    isomap_train: int
    iterations: int


FULL = Scale(
    60_000, 10_000, 30, 10, (0, 1, 2), (3, 5, 10), (5, 7, 10, 14, 20), (1, 3, 5), 5000, 20_000, 2000
)
QUICK = Scale(4000, 1000, 7, 4, (0,), (2, 3), (5, 10, 14), (1, 2), 700, 1500, 200)


@dataclass(frozen=True)
class Setup:
    """`reduction` is none, pca, pca_correlation, pca_each, isomap or isomap_apart."""

    reduction: str = "pca"
    components: int = pca.COMPONENTS
    binarised: bool = False
    noise_mix: bool = False
    fold: tuple[int, int] | None = None  # which, of how many


def split(scale: Scale, fold: tuple[int, int] | None = None) -> tuple[Labelled, Labelled]:
    """Images in 0–1: the official split, or one fold of all of them mixed."""
    train = mnist.join(mnist.load("training"), mnist.load("validation")).take(slice(scale.train))
    test = mnist.load("test").take(slice(scale.test))
    if fold:
        mixed = mnist.join(train, test)
        train, test = map(mixed.take, fold_indices(len(mixed.labels), *fold))
    train, test = (Labelled(part.images / np.float32(255), part.labels) for part in (train, test))
    return train, test


def fold_indices(count: int, which: int, folds: int) -> tuple[np.ndarray, np.ndarray]:
    train, test = list(KFold(folds, shuffle=True, random_state=0).split(np.arange(count)))[which]
    return train, test


@lru_cache(2)
def prepare(scale: Scale, setup: Setup) -> tuple[Labelled, Labelled, Reducer]:
    """The reduced training and test sets, and the reduction for other test images."""
    train, test = split(scale, setup.fold)
    if setup.binarised:
        train, test = (Labelled(part.images.round(), part.labels) for part in (train, test))
    if setup.reduction.startswith("isomap"):
        is_apart = setup.reduction == "isomap_apart"
        train = train.take(slice(scale.isomap_train))
        reduce = _isomap(train.images[: scale.isomap_fit])
        reduce_test = _isomap(test.images[: scale.isomap_fit]) if is_apart else reduce
    else:
        reduce = reduce_test = _linear_reducer(train.images, setup)
    if setup.noise_mix:
        noisy = add_noise(np.random.default_rng(0), train.images, **PAPER_STRENGTHS)
        train = mnist.join(train, Labelled(noisy, train.labels))
    return (
        Labelled(reduce(train.images), train.labels),
        Labelled(reduce_test(test.images), test.labels),
        reduce_test,
    )


def _linear_reducer(training_images: np.ndarray, setup: Setup) -> Reducer:
    if setup.reduction == "none":
        return lambda images: images
    if setup.reduction == "pca_each":
        return lambda images: pca.reduce_each(images, setup.components)[0]
    return pca.fit_basis(
        training_images, setup.components, setup.reduction == "pca_correlation"
    ).reduce


def _isomap(images: np.ndarray) -> Reducer:
    embedding = Isomap(n_neighbors=10, n_components=64, eigen_solver="dense").fit(
        images.reshape(len(images), -1)
    )
    spread = embedding.embedding_.std()

    def reduce(images: np.ndarray) -> np.ndarray:
        rows = images.reshape(len(images), -1)
        chunks = [
            embedding.transform(rows[start : start + _ISOMAP_CHUNK])
            for start in range(0, len(rows), _ISOMAP_CHUNK)
        ]
        return np.asarray(np.concatenate(chunks).reshape(-1, 8, 8) / spread, np.float32)

    return reduce

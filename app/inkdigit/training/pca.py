"""BP-CNN's reduction of each 28-pixel row to its principal components."""

from typing import NamedTuple

import numpy as np

COMPONENTS = 10


class Basis(NamedTuple):
    mean: np.ndarray  # (28,)
    spread: np.ndarray  # (28,)
    axes: np.ndarray  # (28, components)
    variance_kept: float

    def reduce(self, images: np.ndarray) -> np.ndarray:
        return np.asarray((images - self.mean) / self.spread @ self.axes, np.float32)

    def restore(self, reduced: np.ndarray) -> np.ndarray:
        return reduced @ self.axes.T * self.spread + self.mean


def fit_basis(images: np.ndarray, components: int = COMPONENTS, per_column: bool = False) -> Basis:
    """One basis for the rows of all `images` (…, 28).

    `per_column` is the paper's correlation matrix. It blows the almost empty outer columns up to
    the weight of the middle ones, so by default all columns share one spread.
    """
    rows = images.reshape(-1, images.shape[-1])
    covariance = np.cov(rows, rowvar=False)
    variances = (
        np.diag(covariance)
        if per_column
        else np.full(len(covariance), covariance.trace() / len(covariance))
    )
    spread = np.sqrt(np.where(variances > 0, variances, 1))
    values, vectors = np.linalg.eigh(covariance / np.outer(spread, spread))
    kept = float(values[-components:].sum() / values.sum())
    return Basis(
        rows.mean(axis=0, dtype=np.float64), spread, vectors[:, ::-1][:, :components], kept
    )


def reduce_each(images: np.ndarray, components: int = COMPONENTS) -> tuple[np.ndarray, np.ndarray]:
    """Each image in a basis of its own: the scores, and the images that they restore."""
    mean = images.mean(axis=1, keepdims=True)
    centred = images - mean
    axes = np.linalg.eigh(centred.mT @ centred)[1][..., ::-1][..., :components]
    # An axis has no sign of its own; its largest entry is made positive.
    axes = axes * np.sign(
        np.take_along_axis(axes, np.abs(axes).argmax(axis=1, keepdims=True), axis=1)
    )
    scores = centred @ axes
    return scores, scores @ axes.mT + mean

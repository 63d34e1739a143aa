"""Pixels sorted into groups, so that one call measures every group and skips the empty paper."""

from collections.abc import Iterable
from typing import NamedTuple

import cv2
import numpy as np


class Groups(NamedTuple):
    places: np.ndarray  # of the pixels in the flattened image, group by group
    points: np.ndarray  # float32; the first two rows are their x and y
    sizes: np.ndarray
    starts: np.ndarray

    def boxes(self, points: np.ndarray | None = None) -> list[list[float]]:
        """For each group, the least and then the greatest value of each row of `points`."""
        points = self.points if points is None else points
        ends = [extreme.reduceat(points, self.starts, 1) for extreme in (np.minimum, np.maximum)]
        return np.concatenate(ends).T.tolist()

    def means(self, image: np.ndarray) -> list[float]:
        sums = np.add.reduceat(image.take(self.places), self.starts, dtype=np.int64)
        return (sums / self.sizes).tolist()

    def places_of(self, chosen: list[bool]) -> np.ndarray:
        return self.places.compress(np.array(chosen).repeat(self.sizes))

    def only(self, groups: list[int]) -> "Groups":
        """`groups` must ascend."""
        if len(groups) == len(self.sizes):
            return self
        sizes = self.sizes[groups]
        starts = sizes.cumsum() - sizes
        pixels = (self.starts[groups] - starts).repeat(sizes) + np.arange(sizes.sum())
        return Groups(self.places[pixels], self.points.take(pixels, 1), sizes, starts)

    def regrouped(self, owners: np.ndarray, count: int) -> tuple["Groups", list[int]]:
        """By an owner for each pixel, and which owners have a group. `count` stands for none."""
        order, sizes = _by_owner(owners, count)
        (present,) = sizes[:count].nonzero()
        sizes = sizes[present]
        order = order[: sizes.sum()]
        groups = Groups(
            self.places[order], self.points.take(order, 1), sizes, sizes.cumsum() - sizes
        )
        return groups, present.tolist()


def marks_in(mask: np.ndarray) -> Groups:
    """The connected parts of a uint8 mask."""
    count, labels = cv2.connectedComponents(mask)
    (places,) = (mask.ravel() > 0).nonzero()
    order, sizes = _by_owner(labels.take(places), count)
    places, sizes = places[order], sizes[1:]
    rows = places // mask.shape[1]
    points = np.array((places - rows * mask.shape[1], rows), np.float32)
    return Groups(places, points, sizes, sizes.cumsum() - sizes)


def at_edges(boxes: list[list[float]], shape: tuple[int, ...]) -> list[bool]:
    last_row, last_column = shape[0] - 1, shape[1] - 1
    return [
        left == 0 or top == 0 or right == last_column or bottom == last_row
        for left, top, right, bottom in boxes
    ]


def weighted_median(values: Iterable[float], weights: Iterable[float]) -> float:
    pairs = sorted(zip(values, weights, strict=True))
    rest = sum(weight for _, weight in pairs) / 2
    for value, weight in pairs:
        if (rest := rest - weight) <= 0:
            return value
    return pairs[-1][0]


def _by_owner(owners: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    # NumPy sorts integers of one or two bytes in linear time.
    return owners.astype(np.min_scalar_type(count)).argsort(kind="stable"), np.bincount(owners)

"""Which ink of a line belongs to which of the characters that the reader found."""

from bisect import bisect_left
from collections import defaultdict
from functools import cached_property
from itertools import pairwise

import numpy as np

from inkdigit.digit import from_strokes, marks, normal_form
from inkdigit.inputs import strokes
from inkdigit.page.layout import Line
from inkdigit.page.sheets import Sheet
from inkdigit.page.strips import SIGNS

_SHARED = -1
_MOST_STROKES = 6  # of two digits


class Owners:
    """Characters are known by their index in `texts`, and stand at `places` along the line."""

    def __init__(self, sheet: Sheet, line: Line, texts: list[str], places: list[float]):
        self._sheet, self._line, self._texts, self._places = sheet, line, texts, places
        self._bodies = [index for index, text in enumerate(texts) if text not in SIGNS]
        self._middles = [places[index] for index in self._bodies]
        self._walls = [(before + after) / 2 for before, after in pairwise(self._middles)]
        of_mark = self._of_marks()
        self._of_pixel = np.array(of_mark).repeat(line.marks.sizes)
        self._cut: set[int] = set()
        owners = self._of_pixel
        if _SHARED in of_mark:
            owners, is_shared = owners.copy(), owners == _SHARED
            nearest = np.searchsorted(self._walls, line.marks.points[2][is_shared])
            owners[is_shared] = np.take(self._bodies, nearest)
            self._cut = {self._bodies[body] for body in np.bincount(nearest).nonzero()[0].tolist()}
        self._inks, self._inked = line.marks.regrouped(owners, len(texts))
        self._boxes = dict(zip(self._inked, self._inks.boxes(), strict=True))

    def box(self, index: int) -> list[float] | None:
        """As in `Line.boxes`, or None for a character that has no ink."""
        if index in self._boxes or self._texts[index] not in SIGNS:
            return self._boxes.get(index)
        # A sign may touch its neighbour, or the finder may have missed it.
        place, drop = self._places[index], 0.45 * self._line.height * (self._texts[index] != "-")
        return [
            *self._line.on_page(np.array([place]), np.array([drop])).ravel().tolist(),
            place,
        ] * 2

    def form(self, index: int) -> tuple[np.ndarray | None, bool]:
        """The character's normal form, and whether it had to be cut from its neighbours."""
        if self._sheet.strokes and self._has_own_strokes(index):
            return from_strokes.normalise(self._strokes[index]), False
        own = self._inks.only([bisect_left(self._inked, index)])
        left, top, _, right, bottom, _ = map(int, self._boxes[index])
        x, y = own.points[:2].astype(np.intp)
        ink = np.zeros((bottom - top + 5, right - left + 5), np.uint8)
        ink[y - (top - 2), x - (left - 2)] = strengths = self._sheet.dark.take(own.places)
        found = marks.isolate(ink, 0.2 * strengths.max())
        return found and normal_form.from_ink(found[0]), index in self._cut

    def overlapping(self, index: int) -> list[tuple[strokes.Strokes, strokes.Strokes]]:
        """The ways to part a character's strokes, in the order drawn, into two of full height."""
        own = self._strokes.get(index, []) if self._sheet.strokes else []
        if not 2 <= len(own) <= _MOST_STROKES:
            return []
        least = 0.55 * self._line.height
        tall = [place for place, stroke in enumerate(own) if np.ptp(stroke[:, 1]) > least]
        return [(own[:cut], own[cut:]) for cut in range(tall[0] + 1, tall[-1] + 1)] if tall else []

    def _of_marks(self) -> list[int]:
        """A mark that holds at most one character's middle is not cut. Dust gets no valid index."""
        line, owners, low = self._line, [], []
        for mark, (box, height) in enumerate(zip(line.boxes, line.heights, strict=True)):
            start, end, reach = box[2], box[5], 0.6 * line.height
            nearest = bisect_left(self._walls, (start + end) / 2)
            is_dust = max(end - start + 1, height) < 0.15 * line.height
            if bisect_left(self._middles, end) - bisect_left(self._middles, start) > 1:
                owners.append(_SHARED)
            elif (
                self._bodies
                and start - reach <= self._middles[nearest] <= end + reach
                and not is_dust
            ):
                owners.append(self._bodies[nearest])
            else:
                owners.append(len(self._texts))
            if height < 0.55 * line.height:
                low.append(((start + end) / 2, mark))
        low.sort()
        for index, (text, place) in enumerate(zip(self._texts, self._places, strict=True)):
            if low and text in SIGNS:
                after = bisect_left(low, (place,))
                near = low[max(after - 1, 0) : after + 1]
                distance, mark = min((abs(middle - place), mark) for middle, mark in near)
                if distance < 0.25 * line.height:
                    owners[mark] = index
        return owners

    @cached_property
    def _strokes(self) -> dict[int, strokes.Strokes]:
        """Digits that overlap on the sheet were mostly still drawn apart."""
        sheet, owned = self._sheet, defaultdict(list)
        order = self._line.marks.places.argsort(kind="stable")
        places = self._line.marks.places[order]
        pixels = places.searchsorted(sheet.stroke_starts).clip(max=len(places) - 1)
        for number in np.flatnonzero(places[pixels] == sheet.stroke_starts).tolist():
            stroke, owner = sheet.strokes[number], int(self._of_pixel[order[pixels[number]]])
            if owner == _SHARED:
                along = self._line.along(stroke.T)
                owner = self._bodies[bisect_left(self._walls, (along.min() + along.max()) / 2)]
            owned[owner].append(stroke)
        return dict(owned)

    def _has_own_strokes(self, index: int) -> bool:
        """A neighbour with no stroke was written in one go with this character."""
        needed = {index} | self._cut & {index - 1, index + 1}
        return needed <= self._strokes.keys()

"""A drawing as a sheet: how dark each pixel is against its paper, and whether it is writing."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from app.ink import paper, strokes
from app.ink.drawing import Drawing
from app.ink.files import Picture
from app.ink.normal_form import rescale
from app.recognition.network import Network

_PIXELS = 750_000
_LEAST_SIDE = 48
_WINDOW = 41  # wider than any pen that the finder knows
_STEP = 16  # the finder's coarsest stride
_MOSTLY_WRITING = 0.6
_STROKE_HEIGHT = 56
_STROKE_SIDE = 3000


class Sheet(NamedTuple):
    dark: np.ndarray  # uint8
    writing: np.ndarray  # uint8 mask
    scale: float  # of the input's coordinates
    origin: tuple[float, float] = (0, 0)

    def to_input(self, left: float, top: float, right: float, bottom: float) -> list[float]:
        """A box as x, y, width, height in the input's coordinates."""
        x, y = left / self.scale + self.origin[0], top / self.scale + self.origin[1]
        return [x, y, (right - left) / self.scale, (bottom - top) / self.scale]


class Views:
    """The ways to look at one drawing, the likeliest first."""

    def __init__(self, drawing: Drawing, finder: Network):
        self._drawing, self._finder = drawing, finder

    def __iter__(self) -> Iterator[Sheet]:
        if not isinstance(self._drawing, Picture):
            if self._drawing:
                yield _of_strokes(self._drawing)
            return
        pixels = self._drawing.pixels
        height, width = pixels.shape[:2]
        scale = min(max(_LEAST_SIDE / min(height, width), 1), (_PIXELS / height / width) ** 0.5, 4)
        working = pixels if scale == 1 else rescale(pixels, scale)
        grey = working if working.ndim == 2 else cv2.cvtColor(working, cv2.COLOR_RGB2GRAY)
        is_inverted = cv2.mean(grey)[0] < 128 and paper.is_light_on_dark(grey)
        for invert in (is_inverted, not is_inverted):
            image = cv2.bitwise_not(working) if invert else working
            sheet = self._sheet(image, scale)
            size = _tallest_mark(sheet.writing)
            if max(image.shape[:2]) > 200 and (size > 130 or not size):
                # Large writing is seen whole from further away, and a fat pen only so.
                shrink = 90 / size if size else 1 / 3
                yield self._sheet(rescale(image, shrink), scale * shrink)
            elif 0 < size < 24 and scale < 0.8:
                closer = min(1, 2 * scale)
                image = rescale(pixels, closer)
                yield self._sheet(cv2.bitwise_not(image) if invert else image, closer)
            yield sheet

    def _sheet(self, image: np.ndarray, scale: float) -> Sheet:
        assert isinstance(self._drawing, Picture)
        dark = paper.darkening(image, _WINDOW)
        height, width = dark.shape
        peak = cv2.minMaxLoc(dark)[1]
        if peak < paper.FAINTEST_INK:
            return Sheet(dark, np.zeros_like(dark), scale * self._drawing.scale)
        boosted = cv2.convertScaleAbs(dark, alpha=min(max(200 / peak, 1), 2.5))
        # Mirrored margins continue the paper's pattern; an abrupt edge would look like a stroke.
        padded = cv2.copyMakeBorder(
            boosted, 0, -height % _STEP, 0, -width % _STEP, cv2.BORDER_REFLECT
        )
        chances = cv2.resize(self._finder.run(padded), padded.shape[::-1])[:height, :width]
        writing = _whole_marks(dark, cv2.compare(chances, 0.4, cv2.CMP_GT))
        return Sheet(dark, writing, scale * self._drawing.scale)


def _whole_marks(dark: np.ndarray, found: np.ndarray) -> np.ndarray:
    """Lets each dark mark vote. Up close, the finder takes a long straight stroke for ruling."""
    if not found.any():
        return found
    strong = cv2.threshold(dark, 0.7 * cv2.mean(dark, found)[0], 255, cv2.THRESH_BINARY)[1]
    count, labels = cv2.connectedComponents(strong)
    places = np.flatnonzero(strong)
    marks = labels.ravel()[places]
    share = np.bincount(marks, found.ravel()[places] > 0, count) / np.bincount(
        marks, minlength=count
    ).clip(1)
    writing = found.copy()
    writing.ravel()[places[share[marks] > _MOSTLY_WRITING]] = 255
    return writing


def _tallest_mark(writing: np.ndarray) -> int:
    outlines = cv2.findContours(writing, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return max((cv2.boundingRect(outline)[3] for outline in outlines), default=0)


def _of_strokes(drawn: strokes.Strokes) -> Sheet:
    boxes = np.array([strokes.bounds(stroke) for stroke in drawn])
    low, high = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
    heights = boxes[:, 3] - boxes[:, 1]
    usual = np.median(heights[heights >= 0.5 * heights.max()])
    if usual < 0.02 * (high - low).max() and len(drawn) < 20 or not usual:
        usual = (high - low).max() or 1  # dots and dashes set no size
    scale = float(min(_STROKE_HEIGHT / usual, _STROKE_SIDE / max((high - low).max(), 1e-300)))
    margin = 8
    shape = [int(side * scale) + 2 * margin for side in (high - low)[::-1]]
    ink = strokes.draw(drawn, shape, low, scale, margin, thickness=3)
    left, top = (low - margin / scale).tolist()
    return Sheet(ink, ink, scale, (left, top))

"""A drawing as a sheet: how dark each pixel is against its paper, and whether it is writing."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median

import cv2
import numpy as np

from inkdigit.digit import contrast, polarity
from inkdigit.digit.normal_form import rescale
from inkdigit.inputs import strokes
from inkdigit.inputs.drawing import Drawing
from inkdigit.inputs.files import Picture
from inkdigit.inputs.strokes import Strokes
from inkdigit.networks.network import Network
from inkdigit.page.components import Groups, marks_in
from inkdigit.page.finding import find_writing

_PIXELS = 750_000
_LEAST_SIDE = 48
_LONGEST_SIDE = 4000
_WINDOW = 41  # wider than any pen that the finder knows
# Heights of writing, in pixels, that the finder is good at.
_SMALL, _BEST, _LARGE = 20, 70, 110
_STROKE_HEIGHT = 56
_MARGIN = 8
_STROKE_PIXELS = 6_000_000


@dataclass
class Sheet:
    dark: np.ndarray  # uint8
    marks: Groups  # of the writing
    scale: float  # of the input's coordinates
    origin: tuple[float, float] = (0, 0)
    strokes: Strokes = field(default_factory=list)  # on the sheet, if it was drawn from them

    @cached_property
    def stroke_starts(self) -> np.ndarray:
        """As places in the flattened sheet."""
        x, y = np.array([stroke[0] for stroke in self.strokes], np.intp).T
        return np.ravel_multi_index((y, x), self.dark.shape)

    @cached_property
    def writing(self) -> np.ndarray:
        mask = np.zeros_like(self.dark)
        mask.put(self.marks.places, 255)
        return mask

    def to_input(self, left: float, top: float, right: float, bottom: float) -> list[float]:
        """A box as x, y, width, height in the input's coordinates."""
        x, y = left / self.scale + self.origin[0], top / self.scale + self.origin[1]
        return [x, y, (right - left) / self.scale, (bottom - top) / self.scale]


def views(
    drawing: Drawing, finder: Network, spend: Callable[[int], None] | None = None
) -> Iterator[list[Sheet]]:
    """The sheets worth reading: first for the likelier polarity, then for the other."""
    if not isinstance(drawing, Picture):
        yield [_of_strokes(drawing, spend)] if drawing else []
        return
    height, width = drawing.pixels.shape[:2]
    scale = min(max(_LEAST_SIDE / min(height, width), 1), (_PIXELS / height / width) ** 0.5, 4)
    scale = min(scale, _LONGEST_SIDE / max(height, width))
    # Averaging over fractions of pixels is slow, and needless for a mild reduction.
    working = rescale(drawing.pixels, scale, smooth=scale < 0.4)
    grey = working if working.ndim == 2 else cv2.cvtColor(working, cv2.COLOR_RGB2GRAY)
    if working.ndim == 3 and not cv2.norm(
        working, cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB), cv2.NORM_INF
    ):
        working = grey  # scanners save grey as three channels, at three times the work
    for invert in _polarities(grey):
        usual, size = _of_picture(working, scale * drawing.scale, invert, finder)
        sheets = [usual]
        if max(working.shape[:2]) > 200 and (size > _LARGE or not size):
            # Large writing is seen whole from further away, and a fat pen only so.
            further = _BEST / size if size else 1 / 3
            sheets.append(
                _of_picture(rescale(working, further), usual.scale * further, invert, finder)[0]
            )
        elif 0 < size < _SMALL and scale < 0.8:
            closer = min(1, 2 * scale)
            sheets.append(
                _of_picture(
                    rescale(drawing.pixels, closer), closer * drawing.scale, invert, finder
                )[0]
            )
        yield sheets


def _polarities(grey: np.ndarray) -> Iterator[bool]:
    """Whether to invert. Only on a sign of light ink, or the holes in letters become marks."""
    is_bright = cv2.mean(grey)[0] >= 128
    if is_bright:
        yield False
    if polarity.is_light_on_dark(grey, is_page=True):
        yield True
    if not is_bright:
        yield False


def _of_picture(
    image: np.ndarray, scale: float, invert: bool, finder: Network
) -> tuple[Sheet, float]:
    """The sheet, and how high its writing seems to be."""
    image = contrast.at_least_tiny(cv2.bitwise_not(image) if invert else image)
    dark = contrast.darkening(image, _WINDOW)
    writing, size = find_writing(dark, finder)
    return Sheet(dark, writing, scale), size


def _of_strokes(drawn: Strokes, spend: Callable[[int], None] | None) -> Sheet:
    """Sized so that the usual stroke is as high as a digit that reads well."""
    boxes = strokes.boxes_of(drawn)
    low, high = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
    heights, extent = boxes[:, 3] - boxes[:, 1], max((high - low).max(), 1e-200)
    usual = max(median(heights[heights >= 0.22 * heights.max()].tolist()), extent / 150)
    scale = float(_STROKE_HEIGHT / usual)
    scale *= min(_STROKE_PIXELS / float(((high - low) * scale + 1).prod()), 1) ** 0.5
    width, height = (int(side * scale) + 2 * _MARGIN for side in high - low)
    if spend:  # a few scattered points can span a large sheet
        spend(width * height)
    placed = [(stroke - low) * scale + _MARGIN for stroke in drawn]
    ink = strokes.draw(placed, (height, width), (0, 0), 1, 0, thickness=3)
    left, top = (low - _MARGIN / scale).tolist()
    return Sheet(ink, marks_in(ink), scale, (left, top), placed)

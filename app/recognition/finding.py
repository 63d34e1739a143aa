"""Which pixels of a sheet are writing: the finder's opinion, made consistent mark by mark."""

import cv2
import numpy as np

from app.ink.layout import weighted_median
from app.ink.normal_form import disc
from app.ink.paper import FAINTEST_INK
from app.recognition.network import Network

_STEP = 16  # the finder's coarsest stride
_MOSTLY_WRITING = 0.6
_PAGE_SIDE = 200  # a smaller picture is a field, cut out close to its writing


def find_writing(dark: np.ndarray, finder: Network) -> tuple[np.ndarray, float]:
    """A mask, and the height of the writing, or 0 if there is none."""
    height, width = dark.shape
    peak = cv2.minMaxLoc(dark)[1]
    if peak < FAINTEST_INK:
        return np.zeros_like(dark), 0
    boosted = cv2.convertScaleAbs(dark, alpha=min(max(200 / peak, 1), 2.5))
    # Mirrored margins continue the paper's pattern; an abrupt edge would look like a stroke.
    padded = cv2.copyMakeBorder(boosted, 0, -height % _STEP, 0, -width % _STEP, cv2.BORDER_REFLECT)
    chances = cv2.resize(cv2.convertScaleAbs(finder.run(padded), alpha=255), padded.shape[::-1])
    found = cv2.compare(chances[:height, :width], 100, cv2.CMP_GT)
    if not found.any():
        return found, 0
    writing, size = _whole_marks(dark, found)
    return _of_one_pen(dark, writing), size


class _Marks:
    """The connected parts of a mask, with per-pixel sums that skip the empty paper."""

    def __init__(self, mask: np.ndarray):
        self.count, labels = cv2.connectedComponents(mask)
        self.places = np.flatnonzero(mask > 0)
        self.of_pixel = labels.ravel()[self.places]
        self.areas = np.bincount(self.of_pixel, minlength=self.count).clip(1)
        self.at_edge = np.zeros(self.count, bool)
        for edge in (labels[0], labels[-1], labels[:, 0], labels[:, -1]):
            self.at_edge[edge] = True

    def mean(self, image: np.ndarray) -> np.ndarray:
        return np.bincount(self.of_pixel, image.ravel()[self.places], self.count) / self.areas

    def pixels_of(self, chosen: np.ndarray) -> np.ndarray:
        return self.places[chosen[self.of_pixel]]


def _whole_marks(dark: np.ndarray, found: np.ndarray) -> tuple[np.ndarray, float]:
    """Lets each dark mark vote. Up close, the finder takes a long straight stroke for ruling."""
    marks = _Marks(cv2.compare(dark, 0.7 * cv2.mean(dark, found)[0], cv2.CMP_GT))
    shares = marks.mean(found) / 255
    writing = found.copy()
    writing.ravel()[marks.pixels_of((shares > _MOSTLY_WRITING) & ~marks.at_edge)] = 255
    rows = marks.places // dark.shape[1]
    top, bottom = np.full(marks.count, len(dark)), np.zeros(marks.count, int)
    np.minimum.at(top, marks.of_pixel, rows)
    np.maximum.at(bottom, marks.of_pixel, rows)
    # Ruling and the table run out of the picture; a large digit that was half found does not.
    weights = shares * marks.areas * np.where(marks.at_edge, 0.01 * (shares > _MOSTLY_WRITING), 1)
    return writing, max(weighted_median(bottom - top + 1, weights), 0) if weights.any() else 0


def _of_one_pen(dark: np.ndarray, writing: np.ndarray) -> np.ndarray:
    """Drops marks that are far fainter or fatter than the rest: creases, and things on the desk."""
    marks = _Marks(writing)
    outline = marks.mean(writing - cv2.erode(writing, disc(3), borderValue=0)) / 255
    strengths, widths = marks.mean(dark), 2 / outline.clip(1e-3)
    weights = outline * marks.areas * strengths**2 * np.where(marks.at_edge, 0.1, 1)
    strength, width = weighted_median(strengths, weights), weighted_median(widths, weights)
    is_fat = widths > np.where(marks.at_edge, 1.4, 2.2) * width + 1
    is_large = marks.areas > 12 * width**2  # a heavy decimal point is fat too, but small
    is_stray = (strengths < 0.4 * strength) | is_fat & (is_large | marks.at_edge)
    if min(dark.shape) > _PAGE_SIDE:  # what hugs the rim of a page is the sheet's edge
        rim, depth = np.ones_like(dark), min(dark.shape) // 20
        rim[depth:-depth, depth:-depth] = 0
        is_stray |= marks.at_edge & (marks.mean(rim) > 0.8)
    writing.ravel()[marks.pixels_of(is_stray)] = 0
    return writing

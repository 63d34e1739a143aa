"""Cuts runs of writing out of the page, straightened, as the reader sees them."""

import cv2
import numpy as np

from inkdigit.page.geometry import Run

HEIGHT = 32
DIGIT_HEIGHT = 20
MARGIN = 0.4  # heights beyond each end, where a sign or a point that the finder missed would be
PAPER = 32  # above zero, so that the reader sees where a crop ends
SPACING = 8  # columns of zeros between two crops in a strip
STEP = 4  # the reader's stride
_WIDER_THAN_A_PEN = np.ones((13, 13), np.uint8)
_ROWS = np.arange(HEIGHT)[:, None] - (HEIGHT - 1) / 2
_FAINTEST = 12  # grey levels; less than this is not stretched to full contrast


def cut(grey: np.ndarray, run: Run, stretch: float = 1.0) -> np.ndarray:
    """Light on dark. Nothing is erased: the reader has learnt to ignore rules and neighbours."""
    scale = DIGIT_HEIGHT / run.height
    width = STEP * round((run.length + 2 * MARGIN * run.height) * scale * stretch / STEP)
    columns = run.at(distances(run, width, np.arange(width) + 0.5))
    reach, (rows_in_all, columns_in_all) = 0.75 * HEIGHT / scale, grey.shape
    (left, top), (right, bottom) = columns.min(axis=0).tolist(), columns.max(axis=0).tolist()
    left, right = _within(left - reach, right + reach, columns_in_all)
    top, bottom = _within(top - reach, bottom + reach, rows_in_all)
    size = max(round((right - left) * scale), 1), max(round((bottom - top) * scale), 1)
    how = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    near = cv2.resize(grey[top:bottom, left:right], size, interpolation=how)
    contrast = cv2.MORPH_TOPHAT if run.is_light else cv2.MORPH_BLACKHAT
    ink = cv2.morphologyEx(near, contrast, _WIDER_THAN_A_PEN)
    zoom = np.array([size[0] / (right - left), size[1] / (bottom - top)])
    along = ((columns - (left, top)) * zoom - 0.5).astype(np.float32)
    across = (_ROWS * (run.down * zoom / scale)).astype(np.float32)
    x, y = (along[:, axis] + across[:, axis, None] for axis in (0, 1))
    crop = cv2.remap(ink, x, y, cv2.INTER_LINEAR)
    levels = np.sort(crop[4:-4], axis=None, kind="stable")
    ground, peak = int(levels[len(levels) // 3]), int(levels[-1 - len(levels) // 100])
    gain = (235 - PAPER) / max(peak - ground, _FAINTEST)
    return cv2.convertScaleAbs(cv2.subtract(crop, ground), alpha=gain, beta=PAPER)


def _within(start: float, end: float, side: int) -> tuple[int, int]:
    first = int(min(max(start, 0), side - 1))
    return first, int(min(max(end, first + 1), side))


def distances(run: Run, width: int, columns: np.ndarray) -> np.ndarray:
    """How far along the run the columns of its crop lie."""
    margin = MARGIN * run.height
    return columns * ((run.length + 2 * margin) / width) - margin

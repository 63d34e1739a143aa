"""Cuts runs of writing out of the page, straightened, as the reader sees them."""

import cv2
import numpy as np

from inkdigit.page.geometry import Run

HEIGHT = 32
DIGIT_HEIGHT = 20
MARGIN = 0.4  # heights beyond each end, where a sign or a point that the finder missed would be
PAPER = 32  # above zero, so that the reader sees where a crop ends
SPACING = 8  # columns of zeros between two crops in a strip
_STEP = 4  # the reader's stride
_WIDER_THAN_A_PEN = np.ones((13, 13), np.uint8)
_FAINTEST = 12  # grey levels; less than this is not stretched to full contrast


def cut(grey: np.ndarray, run: Run, stretch: float = 1.0) -> np.ndarray:
    """Light on dark. Nothing is erased: the reader has learnt to ignore rules and neighbours."""
    scale = DIGIT_HEIGHT / run.height
    width = _STEP * round((run.length + 2 * MARGIN * run.height) * scale * stretch / _STEP)
    columns = run.at(distances(run, width, np.arange(width) + 0.5))
    rows = (np.arange(HEIGHT) - (HEIGHT - 1) / 2)[:, None, None] * (run.down / scale)
    reach = 0.75 * HEIGHT / scale
    low = np.clip(columns.min(axis=0) - reach, 0, np.subtract(grey.shape[::-1], 1)).astype(int)
    high = np.clip(columns.max(axis=0) + reach, low + 1, grey.shape[::-1]).astype(int)
    size = np.maximum(((high - low) * scale).round().astype(int), 1)
    near = cv2.resize(
        grey[low[1] : high[1], low[0] : high[0]],
        size.tolist(),
        interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC,
    )
    contrast = cv2.MORPH_TOPHAT if run.is_light else cv2.MORPH_BLACKHAT
    ink = cv2.morphologyEx(near, contrast, _WIDER_THAN_A_PEN)
    zoom = size / (high - low)
    places = ((columns - low) * zoom - 0.5).astype(np.float32) + (rows * zoom).astype(np.float32)
    crop = cv2.remap(ink, places, None, cv2.INTER_LINEAR)
    levels = np.sort(crop[4:-4], axis=None, kind="stable")
    ground, peak = int(levels[len(levels) // 3]), int(levels[-1 - len(levels) // 100])
    gain = (235 - PAPER) / max(peak - ground, _FAINTEST)
    return cv2.convertScaleAbs(cv2.subtract(crop, ground), alpha=gain, beta=PAPER)


def distances(run: Run, width: int, columns: np.ndarray) -> np.ndarray:
    """How far along the run the columns of its crop lie."""
    margin = MARGIN * run.height
    return columns * ((run.length + 2 * margin) / width) - margin

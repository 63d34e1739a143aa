"""Lifts ink off its paper, whatever their colours and the light."""

from typing import NamedTuple

import cv2
import numpy as np

from app.ink.normal_form import rescale

FAINTEST_INK = 12  # of 255
_WORKING_SIDE = 320
_THUMBNAIL = 96
_SMALL = 48  # up to this side, a picture is one digit cut out, with no room for shadows
_TINY = 5  # OpenCV takes a smaller array for a scalar


class Lifted(NamedTuple):
    ink: np.ndarray  # uint8, 0 for paper
    threshold: float  # what counts as part of a mark
    left: int = 0  # where `ink` lies in the picture
    top: int = 0
    scale: float = 1.0


def lift(picture: np.ndarray) -> Lifted | None:
    """`picture` is uint8, grey or RGB. None stands for empty paper."""
    picture = at_least_tiny(picture)
    plain = _on_plain_paper(picture)
    if plain is None:
        return _on_uneven_paper(picture)
    left, top, ink = plain
    if not ink.size:
        return None
    scale = min(_WORKING_SIDE / max(ink.shape), 1)
    if scale < 0.25:  # averaging alone would fade a hairline away
        ink = cv2.dilate(ink, np.ones((int(0.5 / scale),) * 2, np.uint8))
    if scale < 1:
        ink = rescale(ink, scale)
    return Lifted(ink, 0.2 * cv2.minMaxLoc(ink)[1], left, top, scale)


def at_least_tiny(picture: np.ndarray) -> np.ndarray:
    if min(picture.shape[:2]) >= _TINY:
        return picture
    return cv2.copyMakeBorder(picture, 0, _TINY, 0, _TINY, cv2.BORDER_REPLICATE)


def strongest_channel(image: np.ndarray) -> np.ndarray:
    """Yellow ink differs from white paper in blue alone, so channels are not averaged."""
    if image.ndim == 2:
        return image
    red, green, blue = cv2.split(image)
    return cv2.max(cv2.max(red, green), blue)


def is_light_on_dark(grey: np.ndarray, is_page: bool = False) -> bool:
    """A page has fine writing, so it is looked at closer than one large digit."""
    if max(grey.shape) <= 64:
        # In a tight crop ink can outweigh paper, but it leaves the corners free.
        darkest, lightest = cv2.minMaxLoc(grey)[:2]
        corners = sorted(int(grey[row, column]) for row in (0, -1) for column in (0, -1))
        slack = 0.15 * (lightest - darkest)
        if corners[2] <= darkest + slack or corners[1] >= lightest - slack:
            return corners[2] <= darkest + slack
    else:
        grey = rescale(grey, min((_WORKING_SIDE if is_page else _THUMBNAIL) / max(grey.shape), 1))
    window = min(max(grey.shape) // 2, 21 if is_page else _THUMBNAIL) | 1
    around, square = cv2.medianBlur(grey, window), np.ones((window // 2 | 1,) * 2, np.uint8)
    bare = cv2.medianBlur(grey, window // 5 | 1)
    # Ink stands out from its surroundings and is narrow; a sheet's corner only stands out.
    light = cv2.subtract(grey, cv2.max(around, cv2.morphologyEx(bare, cv2.MORPH_OPEN, square)))
    dark = cv2.subtract(cv2.min(around, cv2.morphologyEx(bare, cv2.MORPH_CLOSE, square)), grey)
    return bool(np.sum(light.astype(np.float32) ** 3) > np.sum(dark.astype(np.float32) ** 3))


def _rim(image: np.ndarray) -> np.ndarray:
    """Without the corners, which a frame may round off."""
    corner = 1 + min(image.shape[:2]) // 64
    side = slice(corner, -corner)
    return np.concatenate((image[0, side], image[-1, side], image[side, 0], image[side, -1]))


def _plain_difference(picture: np.ndarray) -> tuple[int, int, np.ndarray] | None:
    """The ink's box and contrast, if the rim has one colour: true of most drawn files."""
    paper = picture[0, picture.shape[1] // 2]
    colour = (*np.atleast_1d(paper).tolist(), 0, 0, 0)[:4]
    ink = strongest_channel(cv2.absdiff(picture, colour))
    marked = cv2.threshold(ink, FAINTEST_INK - 1, 255, cv2.THRESH_BINARY)[1]
    left, top, width, height = cv2.boundingRect(marked)
    touches = min(left, top, ink.shape[1] - left - width, ink.shape[0] - top - height) == 0
    if width and touches and min(ink.shape) > 2 and _rim(marked).any():
        return None
    return left, top, ink[top : top + height, left : left + width]


def _on_plain_paper(picture: np.ndarray) -> tuple[int, int, np.ndarray] | None:
    outer = _plain_difference(picture)
    if outer is None or min(outer[2].shape) < _SMALL // 2:
        return outer
    if inner := _inside_frame(picture, *outer):
        return inner
    ink = outer[2]
    is_sheet = min(ink.shape) > _SMALL and np.mean(ink[::4, ::4] >= FAINTEST_INK) > 0.7
    return None if is_sheet else outer


def _inside_frame(
    picture: np.ndarray, left: int, top: int, ink: np.ndarray
) -> tuple[int, int, np.ndarray] | None:
    """If `ink` is a frame or a sheet, what is written in it. An empty one may be a square 0."""
    height, width = ink.shape
    if min(ink[0, width // 4], ink[0, -width // 4], ink[height // 4, 0]) < FAINTEST_INK:
        return None
    depths = range(min(ink.shape) // 12)
    solid = [_rim(ink[k : height - k, k : width - k]).min() >= FAINTEST_INK for k in depths]
    if not any(solid[:2]):
        return None
    inset = 2 + (0 if all(solid[1:]) else solid.index(False, 1))
    left, top = left + inset, top + inset
    inner = _plain_difference(
        picture[top : top + height - 2 * inset, left : left + width - 2 * inset]
    )
    if inner and 0 < np.count_nonzero(inner[2]) < 0.45 * height * width:
        return left + inner[0], top + inner[1], inner[2]
    return None


def _on_uneven_paper(picture: np.ndarray) -> Lifted | None:
    scale = min(_WORKING_SIDE / max(picture.shape[:2]), 1)
    if scale < 1:
        picture = rescale(picture, scale)
    grey = picture if picture.ndim == 2 else cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    if is_light_on_dark(grey):
        picture = cv2.bitwise_not(picture)
    side = max(grey.shape)
    is_large = side > _SMALL
    if not is_large:
        ink = darkening(picture, side * 3 // 5)
    elif (flat := _against_flat_paper(picture)) is not None:
        ink = _without_ruling(flat)
    else:
        ink = _without_ruling(darkening(picture, _window_for_pen(picture), shadows_go_on=True))
    counts = np.bincount(ink.ravel()).cumsum()
    typical, above = np.searchsorted(counts, (0.5 * ink.size, 0.6 * ink.size)).tolist()
    grain = (above - typical) / 0.253  # as a normal distribution's σ
    peak = cv2.minMaxLoc(cv2.blur(ink, (3, 3)) if is_large else ink)[1]
    if peak - typical < max(FAINTEST_INK + 10 * (typical > 0), min(4.5 * grain, 60)):
        return None
    floor = min(typical + 2 * grain, typical + 0.3 * (peak - typical))
    ink = cv2.subtract(ink, (floor, 0, 0, 0))
    return Lifted(ink, 0.26 * (peak - floor), scale=scale)


def _against_flat_paper(picture: np.ndarray) -> np.ndarray | None:
    """For dark ink on paper of one colour, which is not seen at the rim: a tight crop, speckle."""
    sample = picture[::4, ::4].reshape(-1, *picture.shape[2:])
    colour = np.atleast_1d(np.sort(sample, axis=0)[len(sample) * 3 // 4]).tolist()
    ink = strongest_channel(cv2.absdiff(picture, (*colour, 0, 0, 0)[:4]))
    if cv2.countNonZero(ink) > 0.6 * ink.size:
        return None
    half_tones = cv2.inRange(ink, FAINTEST_INK, 0.8 * cv2.minMaxLoc(ink)[1])
    has_shadow = cv2.erode(half_tones, np.ones((7, 7), np.uint8)).any()
    has_table = np.mean(_rim(ink) >= FAINTEST_INK) > 0.7
    return None if has_shadow or has_table else ink


def darkening(picture: np.ndarray, window: int, shadows_go_on: bool = False) -> np.ndarray:
    """By what share each pixel is darker than its paper. Closing keeps a shadow's sharp edge.

    With `shadows_go_on`, what is dark at the rim is taken to continue beyond it.
    """
    margin = window // 2 * shadows_go_on
    smooth = cv2.copyMakeBorder(cv2.medianBlur(picture, 3), *[margin] * 4, cv2.BORDER_REPLICATE)
    paper = cv2.morphologyEx(smooth, cv2.MORPH_CLOSE, np.ones((window | 1,) * 2, np.uint8))
    paper = paper[margin : len(paper) - margin, margin : paper.shape[1] - margin]
    # Near black, a share is mostly sensor noise.
    light = cv2.max(paper, (80, 80, 80, 0))
    return strongest_channel(cv2.divide(cv2.subtract(paper, picture), light, scale=255))


def _window_for_pen(picture: np.ndarray) -> int:
    """A window just wider than the pen leaves even a narrow shadow to the paper."""
    side = max(picture.shape[:2])
    scale = min(_THUMBNAIL / side, 1)
    soft = darkening(rescale(picture, scale), int(0.6 * side * scale), shadows_go_on=True)
    core = cv2.compare(soft, 0.75 * cv2.minMaxLoc(soft)[1], cv2.CMP_GT)
    core = cv2.copyMakeBorder(core, 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    pen = 2 * float(cv2.distanceTransform(core, cv2.DIST_L2, 3).max()) / scale
    return int(min(2 * pen + side / 16, 0.6 * side if soft.max() > 128 else side / 5))


def _without_ruling(ink: np.ndarray) -> np.ndarray:
    """Takes out faint or thin lines that run right across the picture."""
    height, width = ink.shape
    peak = int(ink.max())
    if min(ink.shape) < 3 or _rim(ink).max() <= peak / 5:
        return ink
    wide = cv2.dilate(ink, np.ones((5, 5), np.uint8))  # allows for a slight tilt
    across, down = (
        cv2.morphologyEx(wide, cv2.MORPH_OPEN, np.ones(line, np.uint8), borderValue=(0,))
        for line in ((1, width * 9 // 10 | 1), (height * 9 // 10 | 1, 1))
    )
    ruling = cv2.max(across, down)
    rest = np.where(ink > 1.3 * ruling + 4, ink, 0).astype(np.uint8)
    _, _, rest_width, rest_height = cv2.boundingRect(cv2.compare(rest, peak / 3, cv2.CMP_GT))
    # In a tight crop such lines are the digit's own.
    if not rest_width or max(rest_width / width, rest_height / height) > 0.85:
        return ink
    return (
        rest
        if ruling.max() > peak / 5 and max(rest_width, rest_height) > 0.1 * min(ink.shape)
        else ink
    )

"""Reads the characters of one line of a sheet."""

from dataclasses import dataclass

import cv2
import numpy as np

from app.ink import pictures
from app.ink.layout import Line
from app.ink.normal_form import disc
from app.recognition import strips
from app.recognition.digits import NOT_A_DIGIT
from app.recognition.network import Network
from app.recognition.sheets import Sheet
from app.recognition.strips import ALPHABET, Bump

SIGNS = ".,-"
_MARGIN = 10  # columns of the strip
_PAPER_KEPT = 0.3  # the finder may have missed a faint stroke, so the paper is dimmed, not erased
_SURE = 0.99


@dataclass
class Found:
    text: str
    confidence: float
    box: tuple[float, float, float, float]  # left, top, right, bottom on the sheet
    span: tuple[float, float]  # along the line
    chances: np.ndarray

    def as_digit(self) -> None:
        self.confidence *= float(self.chances[:10].max() / self.chances.max())
        self.text = ALPHABET[self.chances[:10].argmax()]


def read_line(
    sheet: Sheet, line: Line, reader: Network, classifier: Network
) -> tuple[list[Found], float]:
    """The characters from left to right, and the chance that none was missed."""
    strip, start, scale = _cut_strip(sheet, line)
    bumps, complete = strips.decode(reader.run(strip))
    if not bumps:
        return [], complete
    places = np.array([bump.column for bump in bumps]) / scale + start
    owners = _owners(line, bumps, places)
    found = []
    for index, bump in enumerate(bumps):
        own = np.flatnonzero(owners == index)
        if len(own):
            x, y, along = line.x[own], line.y[own], line.along[own]
        elif bump.text in SIGNS:  # a point that touches its neighbour, or that the finder missed
            along = places[index : index + 1]
            drop = 0 if bump.text == "-" else 0.45 * line.height
            x, y = line.on_page(along, drop)
        else:
            continue
        chances = bump.chances
        if bump.text not in SIGNS and (chances.max() < _SURE or len(bumps) <= 2):
            chances = _second_opinion(
                sheet, x, y, chances, classifier, _stands_alone(line, owners, own)
            )
        box = (float(x.min()), float(y.min()), float(x.max()) + 1, float(y.max()) + 1)
        confidence = float(chances.max()) * min(bump.presence / 0.85, 1)
        found.append(
            Found(
                ALPHABET[chances.argmax()],
                confidence,
                box,
                (float(along.min()), float(along.max())),
                chances,
            )
        )
    return found, complete


def _cut_strip(sheet: Sheet, line: Line) -> tuple[np.ndarray, float, float]:
    """The line straightened to the reader's height, where along it starts, and its scale."""
    scale = strips.WRITING_HEIGHT / line.height
    pad = int(0.5 * line.height)
    left, top = max(int(line.x.min()) - pad, 0), max(int(line.y.min()) - pad, 0)
    crop = np.s_[top : line.y.max() + pad, left : line.x.max() + pad]
    dark = sheet.dark[crop]
    own = np.zeros_like(dark)
    own[line.y - top, line.x - left] = 255
    strength = np.partition(dark[own > 0], len(line.x) * 9 // 10)[len(line.x) * 9 // 10]
    weight = np.full_like(dark, 255 * _PAPER_KEPT)
    weight[cv2.dilate(sheet.writing[crop], disc(5)) > 0] = 0  # other lines' ink
    weight |= cv2.dilate(own, disc(3))
    ink = cv2.multiply(dark, weight, scale=1 / max(int(strength), 1))
    if scale < 0.8:
        # A hairline would fade in the reduction.
        pen = len(line.x) / max(cv2.countNonZero(own - cv2.erode(own, disc(3))) / 2, 1)
        if (growth := round(1 / scale - 0.6 * pen)) > 0:
            ink = cv2.dilate(ink, disc(growth + 1))
        ink = cv2.GaussianBlur(ink, (0, 0), 0.35 / scale)

    start = float(line.along.min()) - _MARGIN / scale
    # Widths come in steps, since the interpreter has to plan anew for each.
    width = -(-int((line.along.max() - start) * scale + _MARGIN) // 32) * 32
    along = start + (np.arange(width) + 0.5) / scale
    x, y = line.on_page(
        along, (np.arange(strips.HEIGHT)[:, None] + 0.5 - strips.HEIGHT / 2) / scale
    )
    # cv2.remap takes fewer than 32,767 columns.
    pieces = (np.s_[:, first : first + 32_000] for first in range(0, width, 32_000))
    strip = np.hstack(
        [cv2.remap(ink, x[piece] - left, y[piece] - top, cv2.INTER_LINEAR) for piece in pieces]
    )
    return cv2.convertScaleAbs(strip, alpha=255 / max(int(strip.max()), 100)), start, scale


def _owners(line: Line, bumps: list[Bump], places: np.ndarray) -> np.ndarray:
    """For each pixel of the line, the index of its character, or -1."""
    owners = np.full(len(line.x), -1)
    is_sign = np.array([bump.text in SIGNS for bump in bumps])
    bodies = np.flatnonzero(~is_sign)
    start, top, end, bottom = line.boxes.T
    middles = (start + end) / 2
    of_mark = np.full(len(middles), -2)  # -2: shared between characters
    if len(bodies):
        walls = (places[bodies][1:] + places[bodies][:-1]) / 2
        owners = bodies[walls.searchsorted(line.along)]
        # A mark that holds at most one character's middle is not cut.
        inside = places[bodies].searchsorted(end) - places[bodies].searchsorted(start)
        nearest = bodies[walls.searchsorted(middles)]
        is_far = np.abs(places[nearest] - middles) > 0.6 * line.height + (end - start) / 2
        is_dust = np.maximum(end - start, bottom - top) < 0.15 * line.height
        of_mark = np.where(inside > 1, -2, np.where(is_far | is_dust, -1, nearest))
    is_low = bottom - top < 0.55 * line.height
    for sign in np.flatnonzero(is_sign):
        distances = np.where(is_low, np.abs(middles - places[sign]), np.inf)
        if distances.min() < 0.25 * line.height:
            of_mark[distances.argmin()] = sign
    return np.where(of_mark[line.mark] == -2, owners, of_mark[line.mark])


def _stands_alone(line: Line, owners: np.ndarray, own: np.ndarray) -> bool:
    marks = np.zeros(len(line.boxes), bool)
    marks[line.mark[own]] = True
    return int(np.count_nonzero(marks[line.mark])) == len(own)


def _second_opinion(
    sheet: Sheet,
    x: np.ndarray,
    y: np.ndarray,
    chances: np.ndarray,
    classifier: Network,
    is_alone: bool,
) -> np.ndarray:
    """Blends in the digit network, which sees one character better than the reader does."""
    ink = np.zeros((np.ptp(y) + 5, np.ptp(x) + 5), np.uint8)
    ink[y - y.min() + 2, x - x.min() + 2] = sheet.dark[y, x]
    form = pictures.normalise(ink)
    if form is None:
        return chances
    outputs = classifier.run(form)
    opinion = np.full(len(ALPHABET), outputs[NOT_A_DIGIT:].sum())
    opinion[:10] = outputs[:10]
    opinion[[ALPHABET.index(sign) for sign in SIGNS]] = 0
    weight = 0.5 if is_alone else 0.2  # cut from its neighbours, a digit loses or gains strokes
    blend = (chances + 1e-4) ** (1 - weight) * (opinion + 1e-4) ** weight
    return np.asarray(blend / blend.sum())

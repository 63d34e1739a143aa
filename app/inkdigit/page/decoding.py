"""Runs the reader, and turns its answers into characters and the chances of texts."""

from typing import NamedTuple

import cv2
import numpy as np

from inkdigit.networks.network import Network
from inkdigit.page import cropping, grammar
from inkdigit.page.alphabet import CLASSES, FRAME, GAP, INDEX, KIND, NOTHING, NUMBER

_STRIP = 2048  # columns in one call
_WIDEST_STRIDE = 16  # of the reader; a strip is a multiple of it
_BATCH = 64
# One more column allows gaps, for a number's ends and operators. The other counts . and , as one.
_OUTSIDE, _EITHER_MARK = len(CLASSES), len(CLASSES) + 1
_SUMS = np.hstack((np.eye(len(CLASSES), dtype=np.float32), np.zeros((len(CLASSES), 2), np.float32)))
_SUMS[[INDEX[NOTHING], INDEX[GAP]], _OUTSIDE] = 1
_SUMS[[INDEX["."], INDEX[","]], _EITHER_MARK] = 1


class Answer(NamedTuple):
    """For each frame of a crop, the chances of the alphabet's classes and of its kinds."""

    spelt: np.ndarray
    kinds: np.ndarray
    shapes: np.ndarray  # what the ink looks like there, before the reader weighs its neighbours


class Sighting(NamedTuple):
    name: str
    first: int  # frame
    end: int
    chance: float


def answers_for(crops: list[np.ndarray], reader: Network) -> list[Answer]:
    """Crops share a call, side by side."""
    answers: list[Answer] = []
    while len(answers) < len(crops):
        lefts = [cropping.SPACING // 2]
        for crop in crops[len(answers) : len(answers) + _STRIP // cropping.SPACING]:
            lefts.append(lefts[-1] + crop.shape[1] + cropping.SPACING)
            if lefts[-1] > _STRIP:
                break
        placed = list(zip(lefts[:-1], crops[len(answers) :], strict=False))
        strip = np.zeros((cropping.HEIGHT, lefts[-1] + -lefts[-1] % _WIDEST_STRIDE), np.uint8)
        for left, crop in placed:
            strip[:, left : left + crop.shape[1]] = crop
        frames, inner = reader.run_opened(strip)
        shapes = cv2.resize(inner["shapes"][0], None, fx=1, fy=cropping.STEP / FRAME)
        for left, crop in placed:
            own = slice(left // FRAME, (left + crop.shape[1]) // FRAME)
            answers.append(Answer(*parted(frames[own]), shapes[own]))
    return answers


def parted(frames: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The reader's output as the chances of the classes, and those of the kinds."""
    return frames[:, : len(CLASSES)], frames[:, len(CLASSES) :]


def sightings(frames: np.ndarray) -> list[Sighting]:
    """The likeliest class of each frame, with repeats joined."""
    found: list[Sighting] = []
    best, chances = frames.argmax(axis=1).tolist(), frames.max(axis=1).tolist()
    for frame, name in ((frame, CLASSES[index]) for frame, index in enumerate(best) if index):
        if found and found[-1].name == name and (found[-1].end == frame or name == GAP):
            last = found.pop()
            found.append(Sighting(name, last.first, frame + 1, max(last.chance, chances[frame])))
        else:
            found.append(Sighting(name, frame, frame + 1, chances[frame]))
    return found


def text_of_numbers(spelt: np.ndarray, kinds: np.ndarray) -> str:
    """The likeliest characters, wherever the writing is taken for a number."""
    return "".join(each.name for each in sightings(spelt * (kinds[:, [KIND[NUMBER]]] > 0.5)))


def chances_of(cases: list[tuple[np.ndarray, str]], exact_marks: bool = False) -> np.ndarray:
    """For each pair, the chance that the frames spell the text, over all ways of placing it."""
    cases = [(_shortened(frames), text) for frames, text in cases]
    order = np.argsort([len(frames) for frames, _ in cases])
    chances = np.empty(len(cases))
    for start in range(0, len(cases), _BATCH):
        batch = order[start : start + _BATCH]
        chances[batch] = _forward([cases[index] for index in batch], exact_marks)
    return chances


def _shortened(frames: np.ndarray) -> np.ndarray:
    """Of several frames in a row that surely hold nothing, one says all."""
    is_kept = frames[:, INDEX[NOTHING]] < 0.9998
    is_kept[1:] |= is_kept[:-1].copy()
    return frames[is_kept]


def _forward(cases: list[tuple[np.ndarray, str]], exact_marks: bool) -> np.ndarray:
    """CTC's forward pass, for all cases at once. Even states lie between the characters."""
    longest, states = max(len(frames) for frames, _ in cases), 2 * max(len(t) for _, t in cases) + 1
    emitted = np.zeros((longest, len(cases), states))
    may_skip = np.zeros((len(cases), states))
    for index, (frames, text) in enumerate(cases):
        classes = [0] * (2 * len(text) + 1)
        classes[1::2] = [_EITHER_MARK if c in ".," and not exact_marks else INDEX[c] for c in text]
        for place in range(len(text) + 1):
            if place in (0, len(text)) or grammar.hold_together(text[place - 1], text[place]):
                classes[2 * place] = _OUTSIDE
        emitted[longest - len(frames) :, index, : len(classes)] = frames @ _SUMS[:, classes]
        emitted[: longest - len(frames), index, 0] = 1
        may_skip[index, 3 : len(classes) : 2] = np.not_equal(classes[3::2], classes[1:-2:2])
    paths = np.zeros((len(cases), states + 2))
    paths[:, 2] = 1
    here, before, two_before = paths[:, 2:], paths[:, 1:-1], paths[:, :-2]
    for frame in emitted:
        np.multiply(here + before + two_before * may_skip, frame, out=here)
    rows, ends = np.arange(len(cases)), [2 * len(text) for _, text in cases]
    return here[rows, ends] + before[rows, ends]

"""Places a known text along a crop, where the reader finds each character likeliest."""

import numpy as np

from inkdigit.page.alphabet import GAP, INDEX, KIND, NOTHING, NUMBER, WORD
from inkdigit.page.decoding import Answer
from inkdigit.training.pages.marks import Mark

_FLOOR = 1e-4  # no answer of the reader rules a place out
_NEIGHBOUR = 0.02  # the chance of a frame beyond the text's ends, whatever it holds
_HALF_WIDTHS = {".": 1, ",": 1, ":": 1, GAP: 1}  # in frames
_HALF_A_DIGIT = 3.3


def marks_of(answer: Answer, names: str) -> tuple[list[Mark], float]:
    """In frames, with the mean log chance of the characters there. `names` may hold words."""
    states = [NOTHING, *(state for name in names for state in (name, NOTHING))]
    # Without words in the text, the kinds have nothing to add.
    numeric = answer.kinds[:, KIND[NUMBER]] if WORD in names else 1
    by_name = {name: answer.spelt[:, index] * numeric for name, index in INDEX.items()}
    by_name[WORD] = answer.kinds[:, KIND[WORD]]
    emitted = np.column_stack([by_name[state] for state in states])
    emitted[:, [0, -1]] += _NEIGHBOUR
    path = _likeliest_path(np.log(emitted + _FLOOR), states)
    marks, chances = [], []
    for state, name in zip(range(1, len(states), 2), names, strict=True):
        frames = np.flatnonzero(path == state)
        if not len(frames):
            return [], -np.inf
        middle, half = frames.mean() + 0.5, _HALF_WIDTHS.get(name, _HALF_A_DIGIT)
        if name == WORD:
            marks.append(Mark(name, int(frames[0]), int(frames[-1]) + 1))
        else:
            marks.append(Mark(name, middle - half, middle + half))
            chances.append(np.log(answer.spelt[frames, INDEX[name]].max() + _FLOOR))
    return marks, float(np.mean(chances or [0]))


def _likeliest_path(emitted: np.ndarray, states: list[str]) -> np.ndarray:
    """The state of each frame, by Viterbi's method over CTC's states."""
    skip = np.full(len(states), -np.inf)
    skip[3::2] = np.where(np.not_equal(states[3::2], states[1:-2:2]), 0, -np.inf)
    best = np.full(len(states) + 2, -np.inf)
    best[2], steps = 0, []
    for frame in emitted:
        ways = np.array([best[2:], best[1:-1], best[:-2] + skip])
        steps.append(ways.argmax(axis=0))
        best[2:] = ways.max(axis=0) + frame
    path = [len(states) - 2 + int(best[-2:].argmax())]
    for step in steps[:0:-1]:
        path.append(path[-1] - step[path[-1]])
    return np.array(path[::-1])

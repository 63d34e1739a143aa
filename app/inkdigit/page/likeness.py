"""Lets the characters of a page vouch for their lookalikes.

One person's 1 is another's 7, but nobody writes both alike. So a doubtful character leans towards
the readings of those on its page that have much the same shape to the reader.
"""

from typing import NamedTuple

import numpy as np

from inkdigit.page.alphabet import GAP, INDEX, NOTHING
from inkdigit.page.cuts import Cut, Span

# A witness whose shape has the cosine `_ALIKE` casts one vote, and a closer one many more.
_ALIKE = 0.6
_STEEPNESS = 15
_WEIGHT = 1.2  # of the votes against the reader's own answer
_MOST_WITNESSES = 2000  # so that the time grows no faster than the page
_SAME_PLACE = 0.35  # heights
_CHARACTERS = slice(INDEX[NOTHING] + 1, INDEX[GAP])
_MARKS = [INDEX[name] - _CHARACTERS.start for name in ".,"]


class Witnesses(NamedTuple):
    owners: np.ndarray  # the index of each one's span
    places: np.ndarray  # along its run
    shapes: np.ndarray
    votes: np.ndarray  # for each character


def vouched_for(spans: list[Span], chosen: list[int]) -> list[Span]:
    """The chosen spans, revised by the characters of all."""
    if not chosen:
        return []
    witnesses = _witnesses_in(spans)
    return [
        span._replace(cuts=[_revised(cut, witnesses, index, span.run.height) for cut in span.cuts])
        for index in chosen
        for span in [spans[index]]
    ]


def _witnesses_in(spans: list[Span]) -> Witnesses:
    found = []
    for index, span in enumerate(spans):
        cut = span.window(span.cuts[0])
        frames = _peaks(cut)
        owners, places = np.full(len(frames), index), cut.middles()[frames]
        found.append((owners, places, cut.shapes[frames], cut.spelt[frames, _CHARACTERS]))
    asked = slice(None, None, sum(len(each[0]) for each in found) // _MOST_WITNESSES + 1)
    owners, places, shapes, chances = (np.concatenate(c)[asked] for c in zip(*found, strict=True))
    chances /= chances.sum(axis=1, keepdims=True)
    # A point and a comma have too little shape to be told apart in this way.
    chances[:, _MARKS] = chances[:, _MARKS].sum(axis=1, keepdims=True)
    # One that is in doubt itself has little say.
    return Witnesses(owners, places, _of_unit_length(shapes), chances**3)


def _revised(cut: Cut, witnesses: Witnesses, owner: int, height: float) -> Cut:
    """Only which character it is changes, and not whether there is one."""
    frames = np.flatnonzero(cut.spelt[:, _CHARACTERS].sum(axis=1) > 1e-3)
    cosines = _of_unit_length(cut.shapes[frames]) @ witnesses.shapes.T
    weights = np.exp(_STEEPNESS * (cosines - _ALIKE))
    is_own = witnesses.owners == owner
    offsets = cut.middles()[frames, None] - witnesses.places[is_own]
    weights[:, is_own] *= np.abs(offsets) > _SAME_PLACE * height
    spelt, before = cut.spelt.copy(), cut.spelt[frames, _CHARACTERS]
    after = before * (1 + weights @ witnesses.votes) ** _WEIGHT
    spelt[frames, _CHARACTERS] = after * (before.sum(axis=1) / after.sum(axis=1))[:, None]
    return cut._replace(spelt=spelt)


def _peaks(cut: Cut) -> np.ndarray:
    """One frame of each character."""
    chances = np.concatenate(([0], cut.spelt[:, _CHARACTERS].sum(axis=1), [0]))
    here = chances[1:-1]
    return np.flatnonzero((here > 0.5) & (here >= chances[:-2]) & (here > chances[2:]))


def _of_unit_length(shapes: np.ndarray) -> np.ndarray:
    return shapes / (np.linalg.norm(shapes, axis=1, keepdims=True) + 1e-9)

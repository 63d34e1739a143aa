"""What the reader should say of a run of writing, place by place."""

import re
from typing import NamedTuple

import numpy as np

from inkdigit.page.alphabet import GAP, INDEX, KIND, KINDS, NUMBER

ANY = -1  # in a frame whose answer is not known


class Mark(NamedTuple):
    """A character, or a kind of writing other than a number, between two places on the line."""

    name: str
    left: float
    right: float


def text_of(marks: list[Mark]) -> str:
    """The characters of the numbers. A gap counts only between two of them."""
    names = "".join(mark.name for mark in marks)
    return re.sub(f"{GAP}*[{KINDS}]{GAP}*", "", names).strip(GAP)


def by_frame(marks: list[Mark], frames: int) -> np.ndarray:
    """Two rows for marks that are placed in frames: each character's middle, and every kind."""
    answers = np.full((2, frames), ANY, np.int8)
    answers[1], before = KIND[NUMBER], None
    for mark in (mark for mark in marks if mark.name != GAP):
        if mark.name in INDEX:
            middle = min(max(int((mark.left + mark.right) / 2), 0), frames - 1)
            answers[0, middle] = INDEX[mark.name]
        # Bare paper goes with the writing that is nearest.
        since = max(round((before.right + mark.left) / 2), 0) if before else 0
        answers[1, since:], before = KIND.get(mark.name, KIND[NUMBER]), mark
    answers[1, answers[0] != ANY] = KIND[NUMBER]
    return answers


def rescaled(marks: list[Mark], start: float, span: float) -> list[Mark]:
    """Placed anew, so that `start` becomes 0 and `span` becomes 1."""
    return [
        Mark(name, (left - start) / span, (right - start) / span) for name, left, right in marks
    ]

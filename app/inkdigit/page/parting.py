"""Parts a run of writing into numbers, words and the rest."""

import math
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from inkdigit.page import decoding, grammar
from inkdigit.page.alphabet import GAP, KINDS, NUMBER, STRUCK_OUT, UNKNOWN, WORD
from inkdigit.page.cuts import Cut, Span
from inkdigit.page.geometry import Run
from inkdigit.page.pieces import Kind, Piece

# Widths, in frames.
_NO_LETTER = 3
_ONE_DIGIT = 11
_INTO_WORDS = 12  # a digit that was taken for part of the next word lowers the chance


class Stretch(NamedTuple):
    name: str  # a kind, or a gap between numbers
    first: int
    end: int
    text: str = ""
    chance: float = 1


def parts_of(run: Run, cut: Cut) -> list[Piece | Span]:
    stretches = [part for each in _by_kind(run, cut) for part in _between_gaps(each, cut)]
    if all(each.name == NUMBER and not each.text for each in stretches):
        return [Piece("unknown", run)] if run.score > 0.8 else []
    groups = [list(group) for _, group in groupby(_with_corrections(stretches), _role)]
    parts: list[Piece | Span] = []
    for before, group, after in zip([[], *groups], groups, [*groups[1:], []], strict=False):
        if any(map(str.isdigit, "".join(each.text for each in group))):
            parts.append(_span(run, cut, before[-1:], group, after[:1]))
        elif any(each.text or each.name not in (GAP, NUMBER) for each in group):
            start = max(cut.distance(group[0].first), 0)
            end = min(cut.distance(group[-1].end), run.length)
            parts.append(Piece(_kind_of(group), run.part(start, max(end, start + 1))))
    return parts


def _by_kind(run: Run, cut: Cut) -> list[Stretch]:
    best = cut.kinds.argmax(axis=1)
    edges = [0, *(np.flatnonzero(np.diff(best)) + 1).tolist(), len(best)]
    found = [Stretch(KINDS[best[first]], first, end) for first, end in pairwise(edges)]
    # What is too narrow for a word parts nothing, least of all where the finder sees a number.
    narrowest = _ONE_DIGIT if run.numeric > 0.8 and len(found) > 1 else _NO_LETTER

    def kind_of(each: Stretch) -> str:
        is_sliver = each.end - each.first <= (narrowest if each.name == WORD else _NO_LETTER)
        return NUMBER if is_sliver else each.name

    groups = ((name, list(group)) for name, group in groupby(found, kind_of))
    return [Stretch(name, group[0].first, group[-1].end) for name, group in groups]


def _between_gaps(stretch: Stretch, cut: Cut) -> list[Stretch]:
    if stretch.name != NUMBER:
        return [stretch]
    seen = decoding.sightings(cut.spelt[stretch.first : stretch.end])
    parts, first, text = [], stretch.first, ""
    for each, following in zip(seen, [*seen[1:], None], strict=False):
        if each.name != GAP:
            text += each.name
        elif text and following and not grammar.hold_together(text, following.name):
            middle = stretch.first + (each.first + each.end) // 2
            parts.append(Stretch(NUMBER, first, middle, text))
            parts.append(Stretch(GAP, middle, middle, chance=each.chance))
            first, text = middle, ""
    return [*parts, Stretch(NUMBER, first, stretch.end, text)]


def _with_corrections(stretches: list[Stretch]) -> list[Stretch]:
    """A wide scribble between digits may cover one of them, or part two numbers."""
    settled = stretches.copy()
    triples = zip(stretches, stretches[1:], stretches[2:], strict=False)
    for index, (before, each, after) in enumerate(triples, 1):
        is_between = before.text[-1:].isdigit() and after.text[:1].isdigit()
        if is_between and _role(each) == STRUCK_OUT and each.end - each.first <= 2 * _ONE_DIGIT:
            settled[index] = each._replace(name=UNKNOWN)
    return settled


def _role(each: Stretch) -> str:
    """A struck-out digit belongs to its number, and a struck-out number stands alone."""
    is_wide = each.name == STRUCK_OUT and each.end - each.first > _ONE_DIGIT + _NO_LETTER
    return each.name if each.name in (WORD, GAP) or is_wide else NUMBER


def _kind_of(group: list[Stretch]) -> Kind:
    names = {each.name for each in group}
    return "unknown" if UNKNOWN in names else "struck_out" if STRUCK_OUT in names else "word"


def _span(
    run: Run, cut: Cut, before: list[Stretch], group: list[Stretch], after: list[Stretch]
) -> Span:
    def place(frame: float) -> float:
        """Other cuts may reach further than this one."""
        return cut.distance(frame) if 0 < frame < len(cut.spelt) else math.copysign(1e9, frame - 1)

    back, ahead = (
        sum(min(_INTO_WORDS, each.end - each.first - 1) for each in side if each.name == WORD)
        for side in (before, after)
    )
    names = {each.name for each in group}
    return Span(
        run,
        [cut],
        cut.distance(group[0].first - back),
        cut.distance(group[-1].end + ahead),
        [(place(each.first), place(each.end)) for each in group if each.name == NUMBER],
        math.prod(each.chance for each in before + after),
        bool(back or ahead),
        STRUCK_OUT in names,
        UNKNOWN in names,
    )

"""Reads runs of writing, and parts them into numbers, words and the rest."""

import math
from itertools import groupby

import numpy as np

from inkdigit.networks.network import Network
from inkdigit.page import cropping, decoding
from inkdigit.page.alphabet import GAP, INDEX, STRUCK_OUT, UNKNOWN, WORD
from inkdigit.page.decoding import Sighting
from inkdigit.page.geometry import Run, inverted
from inkdigit.page.looks import Look
from inkdigit.page.pieces import Kind, Piece
from inkdigit.page.spelling import Cut, Span, best_texts

# The height and the stretch of each cut. The third is made only where the first two leave doubt.
_CUTS = ((1.0, 1.0), (1.15, 1.25), (0.87, 0.9))
_CERTAIN = 0.97
_LONGEST = 600  # heights of a run; OpenCV maps at most 32,767 columns
# Widths, in frames.
_NO_LETTER = 3
_ONE_DIGIT = 9
_INTO_WORDS = 14  # a digit that was taken for part of the next word lowers the chance


def read(grey: np.ndarray, look: Look, reader: Network) -> list[Piece]:
    to_grey = inverted(look.matrix)

    def cut(stretches: list[tuple[Run, float, float]], how: int) -> list[Cut]:
        height, stretch = _CUTS[how]
        runs = [run.part(a, b, run.height * height) for run, a, b in stretches]
        crops = [cropping.cut(grey, run.moved(to_grey), stretch) for run in runs]
        answers = zip(stretches, runs, decoding.frames_of(crops, reader), strict=True)
        return [
            Cut(_leaning(frames, run, look), start - margin, end + margin)
            for (_, start, end), run, frames in answers
            for margin in [cropping.MARGIN * run.height]
        ]

    def cut_again(of: list[Span], how: int) -> list[Piece]:
        """Each number by itself, without the rest of its line."""
        own = [(span.run, max(span.start, 0), min(span.end, span.run.length)) for span in of]
        own = [(run, start, max(end, start + 1)) for run, start, end in own]
        for span, each in zip(of, cut(own, how), strict=True):
            span.cuts.append(each)
            if not span.beside_word:
                _overrule_word(each.frames)
        return best_texts(of)

    too_long = [run for run in look.runs if run.length > _LONGEST * run.height]
    runs = [run for run in look.runs if run.length <= _LONGEST * run.height]
    whole = cut([(run, 0, run.length) for run in runs], 0)
    parts = [part for each in zip(runs, whole, strict=True) for part in _parted(*each)]
    spans = [part for part in parts if isinstance(part, Span)]
    numbers = cut_again(spans, 1)
    doubtful = [index for index, piece in enumerate(numbers) if min(piece.chances) < _CERTAIN]
    for index, piece in zip(doubtful, cut_again([spans[i] for i in doubtful], 2), strict=True):
        numbers[index] = piece
    others = [part for part in parts if isinstance(part, Piece)]
    return numbers + others + [Piece("unknown", run) for run in too_long]


def _leaning(frames: np.ndarray, run: Run, look: Look) -> np.ndarray:
    """Where the finder sees a number, the reader has to be surer of a word."""
    numeric = look.numeric_along(run, len(frames))
    frames[:, INDEX[WORD]] *= ((1 - numeric) / (numeric + 0.01)).clip(0.05, 2)
    return frames / frames.sum(axis=1, keepdims=True)


def _overrule_word(frames: np.ndarray) -> None:
    """The next best class gets its turn. The word's share is lost, and so lowers the chance."""
    frames[:, INDEX[WORD]] = 0


def _parted(run: Run, cut: Cut) -> list[Piece | Span]:
    seen = decoding.sightings(cut.frames)
    # What is too narrow for a word parts nothing, least of all where the finder sees a number.
    narrowest = _ONE_DIGIT if run.numeric > 0.8 else _NO_LETTER
    slivers = [each for each in seen if each.name == WORD and each.end - each.first <= narrowest]
    if slivers and any(each.name.isdigit() for each in seen):
        for each in slivers:
            _overrule_word(cut.frames[each.first : each.end])
        seen = decoding.sightings(cut.frames)
    if not seen:
        return [Piece("unknown", run)] if run.score > 0.8 else []
    groups = [list(group) for _, group in groupby(seen, _role)]
    parts: list[Piece | Span] = []
    for index, group in enumerate(groups):
        names = "".join(each.name for each in group)
        before, after = (groups[i] if 0 <= i < len(groups) else [] for i in (index - 1, index + 1))
        if any(map(str.isdigit, names)):
            start = cut.distance(_reach(before[-1:], 0, True))
            end = cut.distance(_reach(after[:1], len(cut.frames), False))
            neighbours = before[-1:] + after[:1]
            apart = math.prod(each.chance for each in neighbours if each.name == GAP)
            touches = any(each.name == WORD for each in neighbours)
            parts.append(Span(run, [cut], start, end, apart, touches))
        elif names != GAP:
            start = cut.distance(group[0].first - 3) if before else 0
            end = cut.distance(group[-1].end + 3) if after else run.length
            parts.append(Piece(_kind_of(names), run.part(start, max(end, start + 1))))
    return parts


def _role(seen: Sighting) -> str:
    """A struck-out digit belongs to its number, and a struck-out number stands alone."""
    is_wide = seen.name == STRUCK_OUT and seen.end - seen.first > _ONE_DIGIT
    return seen.name if seen.name in (WORD, GAP) or is_wide else ""


def _kind_of(names: str) -> Kind:
    return "unknown" if UNKNOWN in names else "struck_out" if STRUCK_OUT in names else "word"


def _reach(neighbour: list[Sighting], edge: int, is_before: bool) -> float:
    """The frame up to which a number's neighbour could still be part of it."""
    if not neighbour:
        return edge
    name, first, end, _ = neighbour[0]
    if name == STRUCK_OUT:
        return end + 1 if is_before else first - 1
    if name == GAP:
        return (first + end) / 2
    depth = min(_INTO_WORDS, (end - first + 1) / 2)
    return end - depth if is_before else first + depth

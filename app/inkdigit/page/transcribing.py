"""Reads runs of writing. A number that leaves any doubt is read in two more crops."""

from itertools import islice
from typing import NamedTuple

import numpy as np

from inkdigit.networks.network import Network
from inkdigit.page import cropping, decoding, grammar, linking, parting
from inkdigit.page.alphabet import KIND, WORD
from inkdigit.page.cuts import Cut, Span
from inkdigit.page.geometry import Run, inverted
from inkdigit.page.looks import Look
from inkdigit.page.pieces import Piece
from inkdigit.page.spelling import best_texts


class Framing(NamedTuple):
    height: float  # against the finder's
    stretch: float


_FIRST = Framing(1, 1)
_IN_DOUBT = (Framing(1.15, 1.25), Framing(0.87, 0.9))
_CERTAIN = 0.995
_LONGEST = 600  # heights of a run; OpenCV maps at most 32,767 columns


def read(grey: np.ndarray, look: Look, reader: Network) -> list[Piece]:
    to_grey = inverted(look.matrix)

    def cut(wanted: list[tuple[Run, float, float, Framing]]) -> list[Cut]:
        runs = [run.part(a, b, run.height * framing.height) for run, a, b, framing in wanted]
        crops = [
            cropping.cut(grey, run.moved(to_grey), framing.stretch)
            for run, (*_, framing) in zip(runs, wanted, strict=True)
        ]
        answers = zip(wanted, runs, decoding.answers_for(crops, reader), strict=True)
        return [
            Cut(spelt, _leaning(kinds, run, look), start - margin, end + margin)
            for (_, start, end, _), run, (spelt, kinds) in answers
            for margin in [cropping.MARGIN * run.height]
        ]

    def cut_whole(runs: list[Run]) -> dict[Run, Cut]:
        short = [run for run in runs if run.length <= _LONGEST * run.height]
        return dict(zip(short, cut([(run, 0, run.length, _FIRST) for run in short]), strict=True))

    def read_again(spans: list[Span]) -> list[Piece]:
        """Each number by itself, without the rest of its line."""
        cuts = iter(cut([(*span.alone(), framing) for span in spans for framing in _IN_DOUBT]))
        for span in spans:
            span.cuts.extend(islice(cuts, len(_IN_DOUBT)))
        return best_texts(spans)

    cuts, runs = cut_whole(look.runs), look.runs
    if len(runs) > 1 and (sums := _unfinished_sums(cuts)):
        runs = linking.linked(runs, look.maps, sums)
        cuts |= cut_whole([run for run in runs if run not in cuts])
    parts = [part for run in runs if run in cuts for part in parting.parts_of(run, cuts[run])]
    spans = [part for part in parts if isinstance(part, Span)]
    numbers = best_texts(spans)
    doubtful = [index for index, piece in enumerate(numbers) if min(piece.chances) < _CERTAIN]
    for index, piece in zip(doubtful, read_again([spans[i] for i in doubtful]), strict=True):
        numbers[index] = piece
    others = [part for part in parts if isinstance(part, Piece)]
    return numbers + others + [Piece("unknown", run) for run in runs if run not in cuts]


def _leaning(kinds: np.ndarray, run: Run, look: Look) -> np.ndarray:
    """Where the finder sees a number, the reader has to be surer of a word."""
    if kinds[:, KIND[WORD]].max() < 1 - _CERTAIN:
        return kinds
    numeric = look.numeric_along(run, len(kinds))
    kinds[:, KIND[WORD]] *= ((1 - numeric) / (numeric + 0.01)).clip(0.05, 2)
    return kinds / kinds.sum(axis=1, keepdims=True)


def _unfinished_sums(cuts: dict[Run, Cut]) -> dict[Run, tuple[bool, bool]]:
    """The runs that begin or end with an operator, and so go on to the left or the right."""
    found = {}
    for run, cut in cuts.items():
        text = decoding.text_of_numbers(cut.spelt, cut.kinds)
        ends = grammar.hold_together("", text), grammar.hold_together(text, "")
        if any(ends):
            found[run] = ends
    return found

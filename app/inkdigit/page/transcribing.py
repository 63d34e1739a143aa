"""Reads runs of writing. A number that leaves doubt is read again, beside its lookalikes."""

from itertools import islice
from typing import NamedTuple

import numpy as np

from inkdigit.inputs.strokes import boxes_of
from inkdigit.networks.network import Network
from inkdigit.page import cropping, decoding, dots, grammar, likeness, linking, parting
from inkdigit.page.alphabet import KIND, WORD
from inkdigit.page.canvas import Canvas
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


def read(canvas: Canvas, look: Look, reader: Network) -> list[Piece]:
    cutter = _Cutter(canvas, look, reader)
    cuts, runs = cutter.whole(look.runs), look.runs
    if len(runs) > 1 and (sums := _unfinished_sums(cuts)):
        runs = linking.linked(runs, look.maps, sums)
        cuts |= cutter.whole([run for run in runs if run not in cuts])
    parts = [part for run in runs if run in cuts for part in parting.parts_of(run, cuts[run])]
    spans = [part for part in parts if isinstance(part, Span)]
    numbers = best_texts(spans)
    doubtful = [index for index, piece in enumerate(numbers) if min(piece.chances) < _CERTAIN]
    cutter.again([spans[index] for index in doubtful])
    revised = best_texts(likeness.vouched_for(spans, doubtful))
    for index, piece in zip(doubtful, revised, strict=True):
        first, numbers[index] = numbers[index], piece
        is_same = first.text.replace(",", ".") == piece.text.replace(",", ".")
        piece.first_chance = first.chances[0] if is_same else (1 - first.chances[0]) / 2
    others = [part for part in parts if isinstance(part, Piece)]
    return numbers + others + [Piece("unknown", run) for run in runs if run not in cuts]


class _Cutter:
    """Shows the reader parts of a page, many in one call."""

    def __init__(self, canvas: Canvas, look: Look, reader: Network):
        self._grey, self._look, self._reader = canvas.grey, look, reader
        self._to_grey = inverted(look.matrix)
        self._strokes = boxes_of(canvas.strokes_in(look.matrix)) if canvas.strokes else None

    def whole(self, runs: list[Run]) -> dict[Run, Cut]:
        short = [run for run in runs if run.length <= _LONGEST * run.height]
        cuts = self._cut([(run, 0, run.length, _FIRST) for run in short])
        return dict(zip(short, cuts, strict=True))

    def again(self, spans: list[Span]) -> None:
        """Adds cuts of each number by itself, without the rest of its line."""
        cuts = iter(self._cut([(*span.alone(), each) for span in spans for each in _IN_DOUBT]))
        for span in spans:
            span.cuts.extend(islice(cuts, len(_IN_DOUBT)))

    def _cut(self, wanted: list[tuple[Run, float, float, Framing]]) -> list[Cut]:
        parts = [run.part(a, b, run.height * framing.height) for run, a, b, framing in wanted]
        crops = [
            cropping.cut(self._grey, part.moved(self._to_grey), framing.stretch)
            for part, (*_, framing) in zip(parts, wanted, strict=True)
        ]
        cuts, answers = [], decoding.answers_for(crops, self._reader)
        for (run, start, end, _), part, answer in zip(wanted, parts, answers, strict=True):
            kinds, margin = _leaning(answer.kinds, part, self._look), cropping.MARGIN * part.height
            cut = Cut(answer.spelt, kinds, answer.shapes, start - margin, end + margin)
            cuts.append(cut if self._strokes is None else dots.weighed(cut, run, self._strokes))
        return cuts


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

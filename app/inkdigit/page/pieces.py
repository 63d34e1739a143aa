"""Reads runs of writing, and parts them into numbers, words and the rest."""

import math
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Literal, NamedTuple

import numpy as np

from inkdigit.networks.network import Network
from inkdigit.page import cropping, decoding, grammar
from inkdigit.page.alphabet import CLASSES, CURRENCY, GAP, INDEX, STRUCK_OUT, UNKNOWN, WORD
from inkdigit.page.decoding import Sighting
from inkdigit.page.geometry import Run, inverted
from inkdigit.page.looks import Look

Kind = Literal["number", "word", "struck_out", "unknown"]

# The height and the stretch of each cut. The third is made only where the first two leave doubt.
_CUTS = ((1.0, 1.0), (1.15, 1.25), (0.87, 0.9))
_CERTAIN = 0.97
_SILENT = CURRENCY + STRUCK_OUT + UNKNOWN  # classes that are no part of a text
_INTO_WORDS = 14  # frames; a digit that was taken for part of the next word lowers the chance
_NO_LETTER = 3  # frames
_HALF_A_DIGIT = 0.33  # heights
_MALFORMED = 0.05  # how much less likely a text is that has not the form of a number
_LONGEST = 600  # heights of a run; OpenCV maps at most 32,767 columns


class Letter(NamedTuple):
    name: str
    distance: float  # along the piece's run
    chance: float
    options: np.ndarray  # the chance of every class at this place


@dataclass(eq=False)
class Piece:
    kind: Kind
    run: Run
    letters: list[Letter] = field(default_factory=list)
    chances: list[float] = field(default_factory=list)  # of the text, in each cut
    is_amended: bool = False  # something in it is struck out
    is_flawed: bool = False  # something in it cannot be read, or it was cut apart at a column
    beside_word: bool = False
    is_unlike_column: bool = False
    confidence: float = 0.0

    @property
    def text(self) -> str:
        return "".join(letter.name for letter in self.letters)


class _Cut(NamedTuple):
    """The reader's answers for one crop, whose edges lie at two distances along a run."""

    frames: np.ndarray
    first: float
    last: float

    def distance(self, frame: float) -> float:
        return self.first + (self.last - self.first) * frame / len(self.frames)

    def between(self, start: float, end: float) -> "_Cut":
        count, width = len(self.frames), self.last - self.first
        low, high = (
            min(max(round((d - self.first) / width * count), 0), count) for d in (start, end)
        )
        return _Cut(self.frames[low:high], self.distance(low), self.distance(high))


class _Span(NamedTuple):
    """A stretch of a run that holds one number, and how surely gaps set it apart."""

    run: Run
    cuts: list[_Cut]
    start: float
    end: float
    apart: float
    beside_word: bool


def read(grey: np.ndarray, look: Look, reader: Network) -> list[Piece]:
    to_grey = inverted(look.matrix)

    def cut(stretches: list[tuple[Run, float, float]], how: int) -> list[_Cut]:
        height, stretch = _CUTS[how]
        runs = [replace(run.part(a, b), height=run.height * height) for run, a, b in stretches]
        crops = [cropping.cut(grey, run.moved(to_grey), stretch) for run in runs]
        answers = zip(stretches, runs, decoding.frames_of(crops, reader), strict=True)
        return [
            _Cut(_leaning(frames, run, look), start - margin, end + margin)
            for (_, start, end), run, frames in answers
            for margin in [cropping.MARGIN * run.height]
        ]

    def cut_again(of: list[_Span], how: int) -> list[Piece]:
        """Each number by itself, without the rest of its line."""
        own = [(span.run, max(span.start, 0), min(span.end, span.run.length)) for span in of]
        for span, each in zip(
            of, cut([(r, a, max(b, a + 1)) for r, a, b in own], how), strict=True
        ):
            span.cuts.append(each)
        return _best_texts(of)

    too_long = [run for run in look.runs if run.length > _LONGEST * run.height]
    runs = [run for run in look.runs if run.length <= _LONGEST * run.height]
    whole = cut([(run, 0, run.length) for run in runs], 0)
    parts = [part for each in zip(runs, whole, strict=True) for part in _parted(*each)]
    spans = [part for part in parts if isinstance(part, _Span)]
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


def _parted(run: Run, cut: _Cut) -> list[Piece | _Span]:
    seen = decoding.sightings(cut.frames)
    # What is too narrow for a letter parts nothing. It still lowers the chance of its number.
    seen = [s for s in seen if s.name != WORD or s.end - s.first > _NO_LETTER or len(seen) == 1]
    if not seen:
        return [Piece("unknown", run)] if run.score > 0.8 else []
    groups = [list(group) for _, group in groupby(seen, _role)]
    parts: list[Piece | _Span] = []
    for index, group in enumerate(groups):
        names = "".join(each.name for each in group)
        before, after = (groups[i] if 0 <= i < len(groups) else [] for i in (index - 1, index + 1))
        if any(map(str.isdigit, names)):
            start = cut.distance(_reach(before[-1:], 0, True))
            end = cut.distance(_reach(after[:1], len(cut.frames), False))
            neighbours = before[-1:] + after[:1]
            apart = math.prod(each.chance for each in neighbours if each.name == GAP)
            touches = any(each.name == WORD for each in neighbours)
            parts.append(_Span(run, [cut], start, end, apart, touches))
        elif names != GAP:
            start = cut.distance(group[0].first - 3) if before else 0
            end = cut.distance(group[-1].end + 3) if after else run.length
            parts.append(Piece(_kind_of(names), run.part(start, max(end, start + 1))))
    return parts


def _role(seen: Sighting) -> str:
    """A struck-out digit belongs to its number, and a struck-out number stands alone."""
    is_wide = seen.name == STRUCK_OUT and seen.end - seen.first > 9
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


def _best_texts(spans: list[_Span]) -> list[Piece]:
    """Each cut proposes a text, and the one that all cuts find likeliest is taken."""
    proposals, cases = [], []
    for span in spans:
        windows = [cut.between(span.start, span.end) for cut in span.cuts]
        own: dict[str, list[Letter]] = {}
        for letters in map(_letters_in, windows):
            text = "".join(letter.name for letter in letters)
            if not own or any(map(str.isdigit, text)):
                own.setdefault(text, letters)
        if not any(map(_is_well_formed, own)):
            own |= _second_guesses(next(iter(own.values())))
        proposals.append(own)
        cases += [(window.frames, text) for text in own for window in windows]
    chances, used, pieces = decoding.chances_of(cases), 0, []
    for span, own in zip(spans, proposals, strict=True):
        table = chances[used : (used := used + len(own) * len(span.cuts))].reshape(len(own), -1)
        priors = np.array([[1 if _is_well_formed(text) else _MALFORMED] for text in own])
        table = table * priors / (1 - (table * (1 - priors)).sum(axis=0)).clip(_MALFORMED)
        best = int(table.sum(axis=1).argmax())
        pieces.append(_number(span, [*own.values()][best], (table[best] * span.apart).tolist()))
    return pieces


def _is_well_formed(names: str) -> bool:
    return grammar.is_well_formed("".join(name for name in names if name not in _SILENT))


def _letters_in(cut: _Cut) -> list[Letter]:
    return [
        Letter(name, cut.distance((start + end) / 2), chance, cut.frames[start:end].max(axis=0))
        for name, start, end, chance in decoding.sightings(cut.frames)
        if name not in (WORD, GAP)
    ]


def _second_guesses(letters: list[Letter]) -> dict[str, list[Letter]]:
    """The text with one of its least certain characters left out, or taken for its runner-up."""
    guesses = []
    for index in np.argsort([letter.chance for letter in letters])[:4].tolist():
        letter = letters[index]
        ranked = np.argsort(-letter.options[: INDEX[GAP]])
        runners = [i for i in ranked if i and CLASSES[i] != letter.name][:2]
        others = [
            [letter._replace(name=CLASSES[i], chance=float(letter.options[i]))] for i in runners
        ]
        guesses += [letters[:index] + other + letters[index + 1 :] for other in [[], *others]]
    texts = {"".join(letter.name for letter in guess): guess for guess in guesses}
    return {text: guess for text, guess in texts.items() if _is_well_formed(text)}


def _number(span: _Span, letters: list[Letter], chances: list[float]) -> Piece:
    run, names = span.run, [letter.name for letter in letters]
    if not any(map(str.isdigit, names)):
        return Piece("unknown", run.part(span.start, max(span.end, span.start + 1)), [], chances)
    reach = _HALF_A_DIGIT * run.height
    start = 0 if span.start < 0 else max(letters[0].distance - reach, 0)
    end = run.length if span.end > run.length else letters[-1].distance + reach
    kept = [
        letter._replace(distance=letter.distance - start)
        for letter in letters
        if letter.name not in _SILENT
    ]
    # A closing point changes no value, and the X of an identity number looks like a times sign.
    while kept[-1].name in ".,":
        kept.pop()
    if len(kept) > 8 and kept[-1].name == "×" and all(each.name.isdigit() for each in kept[:-1]):
        kept[-1] = kept[-1]._replace(name="X")
    part = run.part(start, max(end, start + reach))
    return Piece(
        "number", part, kept, chances, STRUCK_OUT in names, UNKNOWN in names, span.beside_word
    )

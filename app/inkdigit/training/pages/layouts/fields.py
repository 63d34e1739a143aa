"""Pictures that are cut closely around one thing."""

import numpy as np
from numpy.random import Generator

from inkdigit.page.alphabet import UNKNOWN
from inkdigit.training.handwriting.doodles import doodle
from inkdigit.training.handwriting.hand import pick
from inkdigit.training.pages import glyphs, phrases, texts
from inkdigit.training.pages.layouts.stationery import (
    ruled_paper,
)
from inkdigit.training.pages.sheet import LineStyle, Sheet
from inkdigit.training.pages.sources import Sources
from inkdigit.training.pages.writer import HANDS_AND_PRINT, Phrase, Writer, phrase_of


def field(rng: Generator, sources: Sources) -> Sheet:
    writer = Writer(rng, sources, pick(rng, HANDS_AND_PRINT))
    sheet = _around(writer, phrases.entry(writer, pick(rng, texts.ANYWHERE)))
    if rng.random() < 0.25:
        x = pick(rng, [rng.uniform(0, 0.15), sheet.width - rng.uniform(0, 0.15)])
        bar = LineStyle(np.exp(rng.uniform(-3, -0.9)), rng.uniform(0.7, 1.5))
        sheet.rule((x, -1), (x, sheet.height + 1), bar, True)
    ruled_paper(sheet)
    return sheet


def sketch(rng: Generator, sources: Sources) -> Sheet:
    """A drawing by itself, which is no number."""
    points = glyphs.upright(glyphs.from_strokes(doodle(rng), 20))
    return _around(Writer(rng, sources, "styles"), phrase_of(points, UNKNOWN))


def display(rng: Generator, sources: Sources) -> Sheet:
    writer = Writer(rng, sources, "segments")
    kind = pick(rng, [texts.time, texts.decimal, texts.signed, texts.year])
    return _around(writer, writer.number(kind(rng).replace(",", ".").lstrip("+")))


def _around(writer: Writer, phrase: Phrase) -> Sheet:
    rng = writer.rng
    left, right, top, bottom = rng.uniform(0.15, 1, 4) * pick(rng, [0.5, 1, 1, 2]) + 0.05
    sheet = Sheet(rng, left + phrase.width + right, top + 1 + bottom, is_field=True)
    sheet.write(writer, phrase, left, top + 0.5)
    return sheet

"""Forms, with blanks, combs and boxes."""

import numpy as np
from numpy.random import Generator

from inkdigit.page.alphabet import WORD
from inkdigit.training.handwriting.hand import pick
from inkdigit.training.pages import phrases, texts
from inkdigit.training.pages.layouts.stationery import (
    blots,
    frame,
)
from inkdigit.training.pages.sheet import LineStyle, Sheet
from inkdigit.training.pages.sources import Sources
from inkdigit.training.pages.writer import Writer, phrase_of


def form(rng: Generator, sources: Sources) -> Sheet:
    """Printed labels, and numbers on blanks, in combs and in rows of boxes."""
    writer, printer = Writer(rng, sources), Writer(rng, sources, "print")
    sheet, style = Sheet(rng, 20, rng.uniform(7, 13)), _box_style(rng)
    kind = pick(rng, ["blank", "comb", "boxes", "apart", "block", "block", "inset"])
    is_table = kind in ("block", "inset")
    step, tall, size = rng.uniform(0.95, 1.9), rng.uniform(1.3, 2.2), rng.uniform(0.4, 0.9)
    step, tall = (step + 0.45, tall + 0.5) if kind == "inset" else (step, tall)
    inner = style
    if is_table or rng.random() < 0.3:
        inner = LineStyle(style.width * 0.55, style.darkness * rng.uniform(0.25, 0.7))
        inner = inner._replace(dash=pick(rng, [0, rng.uniform(0.15, 0.4)]))
    places, start = int(rng.integers(3, 5)), rng.uniform(0.5, 7)
    filler = pick(rng, [" ", " ", "X", "0"])
    for y in np.arange(1.5, sheet.height - 1, tall + (not is_table) * rng.uniform(0.6, 2)):
        label = phrases.prose(printer, (start - 2.5) / size, 0.08)
        if label.width * size < start - 0.8:
            sheet.write(printer, label, 0.3, y, size)
        if kind == "blank":
            entry = phrases.entry(writer, pick(rng, texts.ANYWHERE))
            sheet.write(writer, entry, start + rng.uniform(0, 1.5), y)
            level, blank = y + rng.normal(0.5, 0.14), style._replace(dash=pick(rng, [0, 0.25]))
            sheet.rule((start - 0.3, level), (start + entry.width + 3, level), blank, True)
            continue
        count, x = places if is_table else int(rng.integers(2, 11)), start
        while x + count * step < sheet.width:
            text = texts.digits(rng, max(count - 3, 1), count)
            text = text.rjust(count, filler) if is_table else text.ljust(count)
            _in_boxes(sheet, writer, text, x, y, step)
            _boxes(sheet, kind, x + step * np.arange(count + 1), y, tall, style, inner)
            x += count * step + (0 if is_table else rng.uniform(2, 9))
    blots(sheet)
    return sheet


def _box_style(rng: Generator) -> LineStyle:
    return LineStyle(rng.uniform(0.04, 0.11), rng.uniform(0.6, 1.4))


def _in_boxes(sheet: Sheet, writer: Writer, text: str, x: float, y: float, step: float) -> None:
    phrase, start = None, 0.0
    for index, character in enumerate(text):
        if character == " ":
            continue
        glyph = phrase_of(writer.glyph(character), WORD if character == "X" else character)
        glyph = glyph.scaled(min(0.85 * step / (glyph.width + 1e-3), 1), 1)
        left = x + (index + sheet.rng.normal(0.5, 0.07)) * step - glyph.width / 2
        if phrase is None:
            phrase, start = glyph, left
        else:
            phrase = phrase.then(left - start - phrase.width, glyph)
    if phrase:
        sheet.write(writer, phrase, start, y)


def _boxes(
    sheet: Sheet, kind: str, edges: np.ndarray, y: float, tall: float, style: LineStyle,
    inner: LineStyle,
) -> None:  # fmt: skip
    top, bottom = y - tall / 2, y + tall / 2
    if kind in ("apart", "inset"):
        inset = 0.1 if kind == "apart" else 0.08 * (edges[1] - edges[0]) + 0.05
        for left, right in zip(edges + inset, edges[1:] - inset, strict=False):
            frame(sheet, left, top + 1.5 * inset, right, bottom - 1.5 * inset, inner, False)
        if kind == "inset":
            frame(sheet, edges[0], top, edges[-1], bottom, style, True)
        return
    if kind == "comb":
        top = bottom - tall * sheet.rng.uniform(0.2, 0.5)
        sheet.rule((edges[0], bottom), (edges[-1], bottom), style, True)
    else:
        frame(sheet, edges[0], top, edges[-1], bottom, style, True)
    for x in edges if kind == "comb" else edges[1:-1]:
        sheet.rule((x, top), (x, bottom), inner, False)

"""Writing that keeps to no grid: prose, notes and worksheets."""

import numpy as np
from numpy.random import Generator

from inkdigit.training.handwriting.doodles import doodle
from inkdigit.training.handwriting.hand import pick
from inkdigit.training.pages import glyphs, phrases, texts
from inkdigit.training.pages.layouts.stationery import (
    blots,
    faint,
    frame,
    ruled_paper,
)
from inkdigit.training.pages.sheet import LineStyle, Sheet
from inkdigit.training.pages.sources import Sources
from inkdigit.training.pages.writer import HANDS, HANDS_AND_PRINT, Writer


def prose(rng: Generator, sources: Sources) -> Sheet:
    writer = Writer(rng, sources, pick(rng, [*HANDS, *["font"] * 8, *["print"] * 4]))
    sheet = Sheet(rng, rng.uniform(14, 22), rng.uniform(6, 12))
    pitch, is_chinese = rng.uniform(1.5, 2.8), rng.random() < 0.1
    numbers = pick(rng, [0.36, 0.36, 0.08])
    style = faint(sheet) if rng.random() < 0.5 else None
    for y in np.arange(rng.uniform(0.8, 2), sheet.height - 0.6, pitch):
        left = rng.uniform(0.3, 1.5)
        width = (sheet.width - left - 3) * pick(rng, [1, 1, rng.uniform(0.2, 1)])
        sheet.write(writer, line := phrases.prose(writer, width, numbers, is_chinese), left, y)
        sheet.width = max(sheet.width, left + line.width + 0.3)
        if style:
            level = y + rng.normal(0.55, 0.07)
            sheet.rule((0, level), (sheet.width, level), style, True)
    return sheet


def notes(rng: Generator, sources: Sources) -> Sheet:
    """Numbers and sums here and there, in several sizes, among drawings and rings."""
    writer = Writer(rng, sources, pick(rng, HANDS_AND_PRINT))
    sheet = Sheet(rng, rng.uniform(8, 20), rng.uniform(5, 13))
    y, sparseness = rng.uniform(0.3, 2), pick(rng, [0.3, 1, 3])
    kinds = pick(rng, [texts.ANYWHERE] * 5 + [[texts.single], [texts.single], [texts.arithmetic]])
    while y < sheet.height - 1.5:
        size = pick(rng, [1, 1, 1, np.exp(rng.uniform(-0.6, 0.5))])
        x, y = rng.uniform(0.3, 3), y + 0.65 * size
        if rng.random() < 0.08:
            y = _column_sum(sheet, writer, x, y) + 0.5 * size
        while x < sheet.width - 2 and y < sheet.height - 0.7:
            phrase = phrases.entry(writer, pick(rng, kinds))
            if rng.random() < 0.08:
                phrase = phrases.side_by_side(writer, phrase, writer.number(texts.whole(rng, 1, 4)))
            if rng.random() < 0.07:
                drawing = glyphs.upright(glyphs.from_strokes(doodle(rng), 20)) * 1.3 * size
                sheet.draw(writer, drawing + (x, y))
                x += 2.8 * size
            sheet.write(writer, phrase, x, y + rng.normal(0, 0.1), size)
            _adorn(sheet, writer, x, y, phrase.width * size, size)
            x += phrase.width * size
            sheet.width = max(sheet.width, x + 0.3)
            x += size * rng.uniform(2, 4 + 3 * sparseness)
        y += size * (0.65 + rng.uniform(0, 1.5) * sparseness)
    ruled_paper(sheet)
    blots(sheet)
    return sheet


def worksheet(rng: Generator, sources: Sources) -> Sheet:
    """Printed sums, with answers in a larger hand, on a blank or in a box."""
    pupil, printer = Writer(rng, sources), Writer(rng, sources, "print")
    sheet, size = Sheet(rng, 0, rng.uniform(3, 9)), rng.uniform(1, 1.45)
    air, style = rng.uniform(0.1, 0.6), LineStyle(0.05, 1)
    for y in np.arange(1.4, sheet.height - 1, rng.uniform(2.2, 3.5)):
        question = texts.whole(rng, 1, 2), pick(rng, list("+-×÷")), texts.whole(rng, 1, 2)
        sum_ = printer.number(question[0])
        for text in (*question[1:], "="):
            sum_ = sum_.then(air, printer.number(text))
        written = texts.answer(rng, "".join(question), texts.whole(rng, 1, 3))
        answer = pupil.number(written).scaled(size, size)
        answer = answer.lowered(rng.normal(-0.08, 0.12))
        whole = sum_.then(rng.uniform(0.3, 1.2), answer)
        x = 0.8 + whole.width - answer.width
        sheet.write(printer, whole._replace(points=sum_.points), 0.8, y)
        sheet.draw(pupil, answer.points + (x, y))
        _adorn(sheet, pupil, x, y, answer.width, size)
        if rng.random() < 0.4:
            sheet.rule((x - 0.3, y + 0.7), (x + answer.width + 1, y + 0.7), style, False)
        sheet.width = max(sheet.width, whole.width + 3)
    return sheet


def _column_sum(sheet: Sheet, writer: Writer, x: float, y: float) -> float:
    rng, right = sheet.rng, x + 4.5
    for sign in ("", pick(rng, list("+-×")), ""):
        if y > sheet.height - 0.7:
            break
        phrase = writer.number(sign + texts.whole(rng, 1, 3))
        sheet.write(writer, phrase, max(right - phrase.width, 0.2), y)
        if sign:
            sheet.rule(
                (x, y + 0.75), (right + 0.4, y + 0.75), LineStyle(writer.pen, 1, 0, 0.04), True
            )
        y += rng.uniform(1.4, 1.8)
    return y


def _adorn(sheet: Sheet, writer: Writer, x: float, y: float, width: float, size: float) -> None:
    """Now and then a ring, a frame, an underline or a teacher's tick."""
    rng = sheet.rng
    chance, style = rng.random(), LineStyle(writer.pen, 1, 0, 0.04)
    if chance < 0.04:
        angles = np.linspace(0, rng.uniform(5.8, 7), 40) + rng.uniform(0, 7)
        radii = np.array([0.6 * width + 0.45 * size, size * rng.uniform(0.85, 1.2)])
        ring = np.column_stack((np.cos(angles), np.sin(angles))) * radii + (x + width / 2, y)
        sheet.draw(writer, glyphs.from_strokes([ring]))
    elif chance < 0.07:
        pad = size * rng.uniform(0.25, 0.6)
        frame(sheet, x - pad, y - size / 2 - pad, x + width + pad, y + size / 2 + pad, style, True)
    elif chance < 0.13:
        level = y + size * rng.uniform(0.55, 0.8)
        sheet.rule((x - 0.2, level), (x + width + 0.2, level), style, False)
    elif chance < 0.16:
        tick = np.array([[0, 0.1], [0.3, 0.55], [1.2, -0.7]]) + rng.normal(0, 0.1, (3, 2))
        sheet.draw(writer, glyphs.from_strokes([tick * size + (x + width + 0.4, y)]))

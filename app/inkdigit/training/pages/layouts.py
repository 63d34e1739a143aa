"""The kinds of page: tables, prose, forms with boxes, notes, single fields and displays."""

import numpy as np
from numpy.random import Generator

from inkdigit.page.alphabet import WORD
from inkdigit.training.handwriting.doodles import doodle
from inkdigit.training.handwriting.hand import pick
from inkdigit.training.pages import glyphs, phrases, texts
from inkdigit.training.pages.sheet import LineStyle, Sheet
from inkdigit.training.pages.sources import Sources
from inkdigit.training.pages.writer import HANDS, Phrase, Writer, phrase_of

_ANY = [*HANDS, "print"]


def table(rng: Generator, sources: Sources) -> Sheet:
    writer, printer = Writer(rng, sources, pick(rng, _ANY)), Writer(rng, sources, "print")
    is_ruled, is_grid = rng.random() < 0.68, rng.random() < 0.16
    pitch = pick(rng, [rng.uniform(1.05, 1.6), rng.uniform(1.4, 2.2), rng.uniform(1.8, 3.2)])
    count, same = int(rng.uniform(7, 14) / pitch), pick(rng, texts.IN_CELLS)
    padding = pick(rng, [0.15, 0.5, 1, 2.5]) if is_ruled else pick(rng, [1.1, 1.8, 3])
    padding += 0 if is_ruled else 1.5 * max(writer.gap, 0)
    vacancy, has_heading = pick(rng, [0, 0, 0.1, 0.3, 0.6]), rng.random() < 0.4 and not is_grid
    left, top = rng.uniform(0.2, 2, 2)
    sheet, edges = Sheet(rng, 0, 2 * top + count * pitch), [left]
    print_size = rng.uniform(0.42, 1)
    previous: dict[int, int] = {}  # by row, the entry of the column before
    while edges[-1] < 15:
        kind = texts.SINGLE if is_grid else pick(rng, [same, pick(rng, texts.IN_CELLS)])
        has_words, own = rng.random() < 0.13 and not is_grid, pick(rng, [writer] * 8 + [printer])
        cells = {}
        for row in range(count):
            is_heading = has_heading and row == 0
            by = pick(rng, [own, printer]) if is_grid or is_heading else own
            if rng.random() < vacancy:
                continue
            if has_words or is_heading:
                cells[row] = by, phrases.word(by)
            elif rng.random() < 0.015:
                cells[row] = by, pick(rng, [by.number("-"), by.word("X")])
            else:
                cells[row] = by, by.number(kind(rng)) if is_grid else phrases.entry(by, kind)
        widths = [phrase.width for _, phrase in cells.values()] or [1]
        width = max(float(np.quantile(widths, 0.85)) + padding * rng.uniform(0.8, 1.4), 1.25)
        width = (
            max(pitch * (1 if is_ruled else 1.8), 1.3 if is_ruled else 2.4) if is_grid else width
        )
        alignment, current = pick(rng, [0.5, 0.5, 0.15, 0.85]), {}
        for row, (by, phrase) in cells.items():
            size = print_size if by is printer and not is_grid else np.exp(rng.normal(-0.02, 0.07))
            room = width - (rng.uniform(-0.25, 0.15) if is_ruled else 0.8 * padding)
            squeeze = min(max(room, 0.8) / (size * phrase.width + 1e-3), 1)
            if squeeze < 0.55:
                continue
            phrase, size = phrase.scaled(squeeze**0.5, 1), size * squeeze**0.5
            unrest = 0 if by.is_printed else 1
            slack = width - size * phrase.width
            share = np.clip(alignment + unrest * rng.normal(0, 0.13), 0, 1)
            x = edges[-1] + (slack * share if is_ruled else (slack - 0.6 * padding) * share)
            y = top + (row + 0.5) * pitch + unrest * rng.normal(0.12, 0.16) * min(pitch - 1, 1.3)
            current[row] = len(sheet.written)
            sheet.write(by, phrase, x, y, size)
            if row in previous and (kind is not texts.SINGLE or not is_ruled):
                sheet.neighbours.append((previous[row], current[row]))
        previous = current if kind is not texts.SINGLE or not is_ruled else {}
        edges.append(edges[-1] + width)
    sheet.width = edges[-1] + left
    _rule_table(sheet, edges, (top + pitch * np.arange(count + 1)).tolist(), is_ruled)
    return sheet


def _rule_table(sheet: Sheet, columns: list[float], rows: list[float], is_ruled: bool) -> None:
    rng, style = sheet.rng, sheet.line_style()
    level = pick(rng, [style, style, style, sheet.line_style()])
    bold, period = style._replace(width=style.width * rng.uniform(1, 2.5)), pick(rng, [3, 99, 99])
    for index, x in enumerate(columns if is_ruled else []):
        sheet.rule((x, rows[0]), (x, rows[-1]), style if index % period else bold, True)
    is_lined = rng.random() < (0.8 if is_ruled else 0.3)
    for index, y in enumerate(rows if is_lined else rows[: rng.integers(3)]):
        sheet.rule((columns[0], y), (columns[-1], y), level if index % period else bold, True)
    if is_ruled and rng.random() < 0.2:
        row = rng.integers(len(rows) - 1)
        corners = _corners(columns[0], rows[row], columns[-1], rows[row + 1])
        sheet.shaded.append((corners, rng.uniform(0.06, 0.28)))
    if not is_lined and rng.random() < 0.5:
        _squared(sheet)


def prose(rng: Generator, sources: Sources) -> Sheet:
    writer = Writer(rng, sources, pick(rng, [*HANDS, *["font"] * 8, *["print"] * 4]))
    sheet = Sheet(rng, rng.uniform(14, 22), rng.uniform(6, 12))
    pitch, is_chinese = rng.uniform(1.5, 2.8), rng.random() < 0.1
    style = _faint(sheet) if rng.random() < 0.5 else None
    for y in np.arange(rng.uniform(0.8, 2), sheet.height - 0.6, pitch):
        left = rng.uniform(0.3, 1.5)
        width = (sheet.width - left - 3) * pick(rng, [1, 1, rng.uniform(0.2, 1)])
        sheet.write(writer, line := phrases.prose(writer, width, 0.36, is_chinese), left, y)
        sheet.width = max(sheet.width, left + line.width + 0.3)
        if style:
            level = y + rng.normal(0.55, 0.07)
            sheet.rule((0, level), (sheet.width, level), style, True)
    return sheet


def form(rng: Generator, sources: Sources) -> Sheet:
    """Printed labels, and numbers on blanks, in combs and in rows of boxes."""
    writer, printer = Writer(rng, sources), Writer(rng, sources, "print")
    sheet, style = Sheet(rng, 20, rng.uniform(7, 13)), sheet_style(rng)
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
    _blots(sheet)
    return sheet


def sheet_style(rng: Generator) -> LineStyle:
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
            _frame(sheet, left, top + 1.5 * inset, right, bottom - 1.5 * inset, inner, False)
        if kind == "inset":
            _frame(sheet, edges[0], top, edges[-1], bottom, style, True)
        return
    if kind == "comb":
        top = bottom - tall * sheet.rng.uniform(0.2, 0.5)
        sheet.rule((edges[0], bottom), (edges[-1], bottom), style, True)
    else:
        _frame(sheet, edges[0], top, edges[-1], bottom, style, True)
    for x in edges if kind == "comb" else edges[1:-1]:
        sheet.rule((x, top), (x, bottom), inner, False)


def notes(rng: Generator, sources: Sources) -> Sheet:
    """Numbers and sums here and there, in several sizes, among drawings and rings."""
    writer = Writer(rng, sources, pick(rng, _ANY))
    sheet = Sheet(rng, rng.uniform(8, 20), rng.uniform(5, 13))
    y, sparseness = rng.uniform(0.3, 2), pick(rng, [0.3, 1, 3])
    kinds = pick(rng, [texts.ANYWHERE] * 6 + [[texts.SINGLE], [texts.arithmetic]])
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
    _ruled_paper(sheet)
    _blots(sheet)
    return sheet


def _blots(sheet: Sheet) -> None:
    """Punched holes, bullets and the solid marks by which a machine aligns a form."""
    rng = sheet.rng
    taken = np.vstack(
        [np.linspace(each.middle[0], each.middle[-1], 12) for each in sheet.written] or [[-9, -9]]
    )
    for _ in range(pick(rng, [0, 0, 2, 5])):
        middle, radius = rng.uniform(0, (sheet.width, sheet.height)), rng.uniform(0.15, 0.9)
        if np.hypot(*(taken - middle).T).min() > radius + 1:
            angles = (
                np.linspace(0, 2 * np.pi, pick(rng, [3, 4, 4, 20, 20]), endpoint=False) + np.pi / 4
            )
            corners = middle + radius * np.column_stack((np.cos(angles), np.sin(angles)))
            sheet.shaded.append((corners, rng.uniform(0.5, 1)))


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
        _frame(sheet, x - pad, y - size / 2 - pad, x + width + pad, y + size / 2 + pad, style, True)
    elif chance < 0.13:
        level = y + size * rng.uniform(0.55, 0.8)
        sheet.rule((x - 0.2, level), (x + width + 0.2, level), style, False)
    elif chance < 0.16:
        tick = np.array([[0, 0.1], [0.3, 0.55], [1.2, -0.7]]) + rng.normal(0, 0.1, (3, 2))
        sheet.draw(writer, glyphs.from_strokes([tick * size + (x + width + 0.4, y)]))


def field(rng: Generator, sources: Sources) -> Sheet:
    writer = Writer(rng, sources, pick(rng, _ANY))
    sheet = _around(writer, phrases.entry(writer, pick(rng, texts.ANYWHERE)))
    if rng.random() < 0.25:
        x = pick(rng, [rng.uniform(0, 0.15), sheet.width - rng.uniform(0, 0.15)])
        bar = LineStyle(np.exp(rng.uniform(-3, -0.9)), rng.uniform(0.7, 1.5))
        sheet.rule((x, -1), (x, sheet.height + 1), bar, True)
    _ruled_paper(sheet)
    return sheet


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


def _ruled_paper(sheet: Sheet) -> None:
    rng, chance = sheet.rng, sheet.rng.random()
    if chance < 0.15:
        _squared(sheet)
    elif chance < 0.35:
        style, pitch = _faint(sheet), rng.uniform(0.7, 2.5)
        for y in np.arange(rng.uniform(0, pitch), sheet.height, pitch):
            sheet.rule((-1, y), (sheet.width + 1, y), style, False)
    elif chance < 0.38:
        style, pitch = _faint(sheet), rng.uniform(0.6, 1.6)
        for x in np.arange(rng.uniform(0, pitch), sheet.width, pitch):
            sheet.rule((x, -1), (x, sheet.height + 1), style, False)


def _squared(sheet: Sheet) -> None:
    style, pitch = _faint(sheet), np.exp(sheet.rng.uniform(-0.6, 0.6))
    for y in np.arange(sheet.rng.uniform(0, pitch), sheet.height, pitch):
        sheet.rule((-1, y), (sheet.width + 1, y), style, False)
    for x in np.arange(sheet.rng.uniform(0, pitch), sheet.width, pitch):
        sheet.rule((x, -1), (x, sheet.height + 1), style, False)


def _faint(sheet: Sheet) -> LineStyle:
    return LineStyle(sheet.rng.uniform(0.025, 0.07), sheet.rng.uniform(0.1, 0.55))


def _frame(
    sheet: Sheet, left: float, top: float, right: float, bottom: float, style: LineStyle,
    parts: bool,
) -> None:  # fmt: skip
    corners = _corners(left, top, right, bottom)
    for start, end in zip(corners, np.roll(corners, 1, axis=0), strict=True):
        sheet.rule(tuple(start), tuple(end), style, parts)


def _corners(left: float, top: float, right: float, bottom: float) -> np.ndarray:
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]])

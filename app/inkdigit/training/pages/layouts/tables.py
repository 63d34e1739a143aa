"""Tables: ruled, partly ruled or only aligned."""

import numpy as np
from numpy.random import Generator

from inkdigit.training.handwriting.hand import pick
from inkdigit.training.pages import phrases, texts
from inkdigit.training.pages.layouts.stationery import (
    corners_of,
    squared,
)
from inkdigit.training.pages.sheet import Sheet
from inkdigit.training.pages.sources import Sources
from inkdigit.training.pages.writer import HANDS_AND_PRINT, Writer


def table(rng: Generator, sources: Sources) -> Sheet:
    writer = Writer(rng, sources, pick(rng, HANDS_AND_PRINT))
    printer = Writer(rng, sources, "print")
    is_ruled, is_grid = rng.random() < 0.62, rng.random() < 0.16
    pitch = pick(rng, [rng.uniform(1.05, 1.6), rng.uniform(1.4, 2.2), rng.uniform(1.8, 3.2)])
    count, same = int(rng.uniform(7, 14) / pitch), pick(rng, texts.IN_CELLS)
    padding = pick(rng, [0.15, 0.5, 1, 2.5]) if is_ruled else pick(rng, [1.1, 1.8, 3])
    padding += 0 if is_ruled else 1.5 * max(writer.gap, 0)
    vacancy, has_heading = pick(rng, [0, 0, 0.1, 0.3, 0.6]), rng.random() < 0.4 and not is_grid
    left, top = rng.uniform(0.2, 2, 2).tolist()
    sheet, edges = Sheet(rng, 0, 2 * top + count * pitch), [left]
    print_size = rng.uniform(0.42, 1)
    previous: dict[int, int] = {}  # by row, the entry of the column before
    while edges[-1] < 15:
        kind = texts.single if is_grid else pick(rng, [same, pick(rng, texts.IN_CELLS)])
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
            if row in previous and (kind is not texts.single or not is_ruled):
                sheet.neighbours.append((previous[row], current[row]))
        previous = current if kind is not texts.single or not is_ruled else {}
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
        corners = corners_of(columns[0], rows[row], columns[-1], rows[row + 1])
        sheet.shaded.append((corners, rng.uniform(0.06, 0.28)))
    if not is_lined and rng.random() < 0.65:
        # Most people keep their rows to the squares, which are no rules for all that.
        squared(sheet, pick(rng, [0, 1, 1, 0.5]) * (rows[1] - rows[0]), rows[0])

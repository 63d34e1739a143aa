"""What is on a sheet before anyone writes on it."""

import numpy as np

from inkdigit.training.handwriting.hand import pick
from inkdigit.training.pages.sheet import LineStyle, Sheet


def ruled_paper(sheet: Sheet) -> None:
    rng, chance = sheet.rng, sheet.rng.random()
    if chance < 0.2:
        squared(sheet)
    elif chance < 0.35:
        style, pitch = faint(sheet), rng.uniform(0.7, 2.5)
        for y in np.arange(rng.uniform(0, pitch), sheet.height, pitch):
            sheet.rule((-1, y), (sheet.width + 1, y), style, False)
    elif chance < 0.38:
        style, pitch = faint(sheet), rng.uniform(0.6, 1.6)
        for x in np.arange(rng.uniform(0, pitch), sheet.width, pitch):
            sheet.rule((x, -1), (x, sheet.height + 1), style, False)


def squared(sheet: Sheet, pitch: float = 0, top: float = 0) -> None:
    style, pitch = faint(sheet), pitch or np.exp(sheet.rng.uniform(-0.6, 0.6))
    for y in np.arange(top % pitch or sheet.rng.uniform(0, pitch), sheet.height, pitch):
        sheet.rule((-1, y), (sheet.width + 1, y), style, False)
    for x in np.arange(sheet.rng.uniform(0, pitch), sheet.width, pitch):
        sheet.rule((x, -1), (x, sheet.height + 1), style, False)


def faint(sheet: Sheet) -> LineStyle:
    return LineStyle(sheet.rng.uniform(0.025, 0.07), sheet.rng.uniform(0.1, 0.55))


def frame(
    sheet: Sheet, left: float, top: float, right: float, bottom: float, style: LineStyle,
    parts: bool,
) -> None:  # fmt: skip
    corners = corners_of(left, top, right, bottom)
    for start, end in zip(corners, np.roll(corners, 1, axis=0), strict=True):
        sheet.rule(tuple(start), tuple(end), style, parts)


def corners_of(left: float, top: float, right: float, bottom: float) -> np.ndarray:
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]])


def blots(sheet: Sheet) -> None:
    """Punched holes, bullets and the solid marks by which a machine aligns a form."""
    rng = sheet.rng
    lines = [np.linspace(each.middle[0], each.middle[-1], 12) for each in sheet.written]
    taken = np.reshape(lines, (-1, 2))
    for _ in range(pick(rng, [0, 0, 2, 5])):
        middle, radius = rng.uniform(0, (sheet.width, sheet.height)), rng.uniform(0.15, 0.9)
        if np.hypot(*(taken - middle).T).min(initial=9) > radius + 1:
            angles = (
                np.linspace(0, 2 * np.pi, pick(rng, [3, 4, 4, 20, 20]), endpoint=False) + np.pi / 4
            )
            corners = middle + radius * np.column_stack((np.cos(angles), np.sin(angles)))
            sheet.shaded.append((corners, rng.uniform(0.5, 1)))

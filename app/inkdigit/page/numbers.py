"""From a drawing to the numbers that are written in it."""

import math
import re
from collections.abc import Callable, Mapping
from statistics import fmean
from typing import Literal

import msgspec

from inkdigit.digit.digits import DEFAULT_THRESHOLD
from inkdigit.inputs.drawing import Drawing
from inkdigit.networks.catalogue import FINDER, READER, default_network
from inkdigit.networks.network import Network
from inkdigit.page import layout
from inkdigit.page.characters import Found, read_line
from inkdigit.page.debris import without_debris
from inkdigit.page.formats import Format
from inkdigit.page.sheets import Sheet, views
from inkdigit.page.strips import SIGNS, UNKNOWN

_MOST_DOUBTFUL = 3
_PLAUSIBLE = 0.5
_SURELY_A_LETTER = 0.97
# A label such as "No." or "$", the number with "?" for what is unreadable within it, and a unit.
_NUMBER = re.compile(r"(?:[?.,-]*\?[.,]?)?([.,-]*\d(?:.*[\dX])?[.,-]*)[?.,-]*")


class Character(msgspec.Struct):
    text: str
    confidence: float
    box: list[float]


class Line(msgspec.Struct, omit_defaults=True):
    text: str
    confidence: float
    box: list[float]
    characters: list[Character]
    valid: bool | None = None
    problem: str | None = None
    doubtful: list[int] | None = None


class Reading(msgspec.Struct):
    status: Literal["ok", "uncertain", "no_number", "blank"]
    text: str
    lines: list[Line]


def read(
    drawing: Drawing,
    networks: Mapping[str, Network],
    kind: Format | None = None,
    threshold: float = DEFAULT_THRESHOLD,
    classifier: Network | None = None,
    spend: Callable[[int], None] | None = None,
) -> Reading:
    """`spend` is told how many pixels it takes to draw strokes, and may refuse by raising."""
    classifier = classifier or default_network(networks)
    has_ink = False
    for sheets in views(drawing, networks[FINDER], spend):
        laid_out = [(sheet, layout.find_lines(sheet.marks)) for sheet in sheets]
        has_ink = has_ink or any(len(sheet.marks.sizes) for sheet in sheets)
        readings = [
            _read_sheet(sheet, written, networks[READER], classifier, kind)
            for sheet, written in laid_out
        ]
        if lines := max(readings, key=_evidence, default=[]):
            is_sure = all(line.confidence >= threshold for line in lines)
            return Reading(
                "ok" if is_sure else "uncertain", "\n".join(line.text for line in lines), lines
            )
        if any(written for _, written in laid_out[:1]):
            break  # writing, but no number: the other polarity could only invent one
    return Reading("no_number" if has_ink else "blank", "", [])


def _read_sheet(
    sheet: Sheet,
    written: list[layout.Line],
    reader: Network,
    classifier: Network,
    kind: Format | None,
) -> list[Line]:
    lines = []
    for line in without_debris(sheet, written):
        found, complete = read_line(sheet, line, reader, classifier)
        if words := _numbers_among(found, line.height, kind):
            lines.append(_describe(sheet, words, complete, kind))
    # What only just passes for digits, throughout, is more likely a crease or a smudge.
    return [line for line in lines if fmean([c.confidence for c in line.characters]) > _PLAUSIBLE]


def _evidence(lines: list[Line]) -> float:
    """How much writing a reading accounts for, with confidence."""
    return sum(c.confidence**2 * c.box[3] for line in lines for c in line.characters)


def _numbers_among(found: list[Found], height: float, kind: Format | None) -> list[list[Found]]:
    """Splits a line at its wide gaps, and keeps the words that are numbers."""
    if not found:
        return []
    digits = sum(character.text.isdigit() for character in found)
    for character in found:
        is_check = character is found[-1] and (digits == 17 or kind is not None and kind.ends_in_x)
        if character.text == "X" and not is_check:
            character.text = UNKNOWN
    gaps = [after.span[0] - before.span[1] for before, after in zip(found, found[1:], strict=False)]
    usual = sorted(gaps)[(len(gaps) - 1) // 2] if gaps else 0
    wide = min(max(1.7 * usual + 0.25 * height, 0.5 * height), 1.5 * height)
    words = [[found[0]]]
    for gap, character in zip(gaps, found[1:], strict=True):
        is_by_sign = character.text in SIGNS or words[-1][-1].text in SIGNS
        if gap > (max(wide, height) if is_by_sign else wide):
            words.append([])
        words[-1].append(character)
    return [number for word in words if (number := _as_number(word))]


def _as_number(word: list[Found]) -> list[Found]:
    """The word's number, without a label or a unit at its ends, or nothing if it is no number."""
    bodies = [character for character in word if character.text not in SIGNS]
    letters = [character for character in bodies if character.text == UNKNOWN]
    if not bodies:
        return []
    # Among digits, a doubtful letter is a bad digit, and its low confidence says so.
    if letters and fmean([character.chances[:10].sum() for character in bodies]) > 0.5:
        for letter in letters:
            if letter.confidence < _SURELY_A_LETTER:
                letter.as_part_of_number()
    text = "".join(character.text for character in word)
    match = _NUMBER.fullmatch(text)
    if not match:
        return []
    # Many letters pass for digits, as in "Hello", so real digits have to be well in the majority.
    digits, within = sum(map(str.isdigit, match[1])), match[1].count(UNKNOWN)
    is_label = text[: match.start(1)].endswith(".")
    beside = (text.count(UNKNOWN) - within) * (0.5 if is_label else 1)
    if digits < 2 * beside + 5 * within:
        return []
    return word[slice(*match.span(1))]


def _describe(sheet: Sheet, words: list[list[Found]], complete: float, kind: Format | None) -> Line:
    found = [character for word in words for character in word]
    characters = [
        Character(c.text, 0.0 if c.text == UNKNOWN else c.confidence, sheet.to_input(*c.box))
        for c in found
    ]
    lefts, tops, rights, bottoms = zip(*(character.box for character in found), strict=True)
    line = Line(
        " ".join("".join(character.text for character in word) for word in words),
        complete * math.prod(character.confidence for character in characters),
        sheet.to_input(min(lefts), min(tops), max(rights), max(bottoms)),
        characters,
    )
    if kind:
        line.problem = kind.problem(line.text.replace(" ", "").replace("-", ""))
        line.valid = line.problem is None
        if not line.valid:
            by_doubt = sorted(
                range(len(characters)), key=lambda index: characters[index].confidence
            )
            line.doubtful = by_doubt[:_MOST_DOUBTFUL]
    return line

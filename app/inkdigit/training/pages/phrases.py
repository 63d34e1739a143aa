"""What a writer puts in one place: a number with its label or unit, prose, or a mistake."""

from itertools import pairwise

import numpy as np

from inkdigit.page.alphabet import GAP, STRUCK_OUT, UNKNOWN, WORD
from inkdigit.training.handwriting.hand import pick, spline
from inkdigit.training.pages import glyphs, texts
from inkdigit.training.pages.marks import Mark
from inkdigit.training.pages.writer import Phrase, Writer, phrase_of, scribble


def entry(writer: Writer, kind: texts.Kind) -> Phrase:
    """Mostly a bare number."""
    rng = writer.rng
    phrase, chance = writer.number(kind(rng)), rng.random()
    if chance < 0.025 and not writer.is_printed:
        struck = struck_out(writer, writer.number(kind(rng)))
        return struck.then(space(writer), phrase) if rng.random() < 0.4 else struck
    if chance < 0.047:
        return with_unit(writer, phrase)
    if chance < 0.055:
        return word(writer).then(space(writer), phrase)
    if chance < 0.06:
        return underscored(writer, word(writer), writer.number(texts.digits(rng, 1, 5)))
    if chance < 0.064:
        return stacked(writer)
    if chance < 0.076:
        return bulleted(writer, phrase)
    return phrase


def word(writer: Writer, is_chinese: bool = False) -> Phrase:
    rng = writer.rng
    usual = [texts.word] * 30 + [texts.chinese] * 3 + [texts.arabic_indic]
    text = (texts.chinese if is_chinese else pick(rng, usual))(rng)
    return writer.word(text.upper() if writer.writes_capitals else text)


def underscored(writer: Writer, label: Phrase, number: Phrase) -> Phrase:
    """As in a file's name. On the line, the dash is no minus."""
    rng = writer.rng
    dash = writer.number("-").lowered(rng.uniform(0.36, 0.55))
    before, after = rng.uniform(0.1, 0.5, 2)
    return label.then(before, dash).named(WORD).then(after, number)


def bulleted(writer: Writer, number: Phrase) -> Phrase:
    """As in a list. Apart and at half height, the dot is no point."""
    rng, dot = writer.rng, writer.glyph(".")
    points = (dot - dot.mean(axis=0)) * np.float32(rng.uniform(1, 2.5))
    bullet = phrase_of(points, ".").lowered(rng.normal(0, 0.09))._replace(marks=[])
    return bullet.then(rng.uniform(0.45, 1.2), number)


def with_unit(writer: Writer, number: Phrase, is_chinese: bool = False) -> Phrase:
    rng = writer.rng
    name = texts.unit(rng, is_chinese)
    unit = writer.word(name)
    if name in ("e", "er", "th", "st", "nd") and rng.random() < 0.7:
        unit = unit.scaled(0.7, 0.7).lowered(-0.55)
    # A g that stands close would be a 9 to any reader.
    least = 0.35 + max(writer.gap, 0) if name in ("g", "s", "h", "lb", "oz") else 0.1
    return number.then(rng.uniform(least, least + 0.5), unit)


def space(writer: Writer) -> float:
    return writer.rng.uniform(0.35, 1) + max(writer.gap - 0.15, 0)


def side_by_side(writer: Writer, first: Phrase, second: Phrase) -> Phrase:
    """Two numbers, told apart by a gap that is clearly wider than those within them."""
    gap = 1.6 * max(writer.gap, 0.05) + writer.rng.uniform(0.6, 1.7)
    return with_gap(first, gap, second)


def with_gap(first: Phrase, gap: float, second: Phrase) -> Phrase:
    between = Mark(GAP, first.width, first.width + gap)
    return first._replace(marks=[*first.marks, between]).then(gap, second)


def prose(writer: Writer, width: float, numbers: float, is_chinese: bool = False) -> Phrase:
    """A line of about this width, in which the share `numbers` of the words are numbers."""
    rng, line, was_number = writer.rng, None, False
    size = writer.size_among_words
    while line is None or line.width < width - 2:
        is_number = rng.random() < numbers * (0.3 if was_number else 1)
        if is_number:
            text = pick(rng, texts.IN_PROSE)(rng)
            token = writer.number(
                pick(rng, [*[text] * 12, *[text + ".", text + ","] * 2, f"({text})"])
            )
            token = token.scaled(size**0.5, size).lowered((1 - size) / 2)
            if rng.random() < (0.5 if is_chinese else 0.1):
                token = with_unit(writer, token, is_chinese)
            elif rng.random() < 0.03:
                token = underscored(writer, word(writer), token)
        else:
            token = word(writer, is_chinese)
            if rng.random() < 0.15:
                token = token.then(0.1, writer.number(pick(rng, list("..,,:-))")))).named(WORD)
            elif rng.random() < 0.04:
                token = writer.number("(").then(0.1, token).named(WORD)
            if rng.random() < 0.01 and not writer.is_printed:
                token = struck_out(writer, token)
        if line is None:
            line = token
        elif is_number and was_number:
            line = side_by_side(writer, line, token)
        else:
            is_tight = is_chinese or rng.random() < 0.03
            line = line.then(rng.uniform(-0.05, 0.4) if is_tight else space(writer), token)
        was_number = is_number
    return line


def struck_out(writer: Writer, phrase: Phrase) -> Phrase:
    rng, width = writer.rng, phrase.width
    if rng.random() < 0.3 or width < 0.9:
        over = scribble(rng, max(width, 0.5))
    elif rng.random() < 0.25:  # a cross, or several
        edges = np.linspace(0, width, 1 + rng.integers(1, 1 + int(np.ceil(width / 1.5))))
        ends = [[(a, y), (b, -y)] for a, b in pairwise(edges) for y in (-0.5, 0.5)]
        over = glyphs.from_strokes(list(rng.normal(ends, 0.1)))
    else:
        strokes = []
        for _ in range(pick(rng, [1, 1, 2, 2, 3])):
            slope = rng.normal(0, 1) * pick(rng, [0.08, 0.08, 0.3])
            levels = rng.normal(0, 0.09) + np.linspace(slope, -slope, 3) + rng.normal(0, 0.03, 3)
            stops = np.linspace(-rng.uniform(0, 0.4), width + rng.uniform(0, 0.4), 3)
            strokes.append(spline(3) @ np.column_stack((stops, levels)))
        over = glyphs.from_strokes(strokes)
    return phrase._replace(points=np.vstack((phrase.points, over))).named(STRUCK_OUT)


def stacked(writer: Writer) -> Phrase:
    """A power, or a fraction with a bar. Read as plain digits, either would be a wrong number."""
    rng = writer.rng
    whole, upper, lower = (writer.number(texts.whole(rng, 1, most)) for most in (2, 1, 1))
    upper, lower = upper.scaled(0.55, 0.55), lower.scaled(0.55, 0.55)
    points = upper.points - np.array([0, 0.45], np.float32)
    if rng.random() < 0.6:
        bar = glyphs.from_strokes([np.array([[-0.15, 0], [upper.width + 0.15, 0]])])
        points = np.vstack((points, bar, lower.points + np.array([0, 0.45], np.float32)))
    return whole.then(0.2, upper._replace(points=points).named(UNKNOWN))

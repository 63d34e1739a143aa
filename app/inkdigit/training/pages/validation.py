"""Pages whose numbers are known, on which the page networks are judged end to end."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from inkdigit.inputs.drawing import Drawing
from inkdigit.inputs.files import Picture
from inkdigit.networks.catalogue import default_network
from inkdigit.networks.network import Network
from inkdigit.page import canvas, stages
from inkdigit.page.alphabet import CURRENCY, GAP, STRUCK_OUT, UNKNOWN, WORD
from inkdigit.page.evidence import Evidence
from inkdigit.page.geometry import Run, transformed
from inkdigit.page.grammar import plain
from inkdigit.page.pieces import Piece
from inkdigit.page.results import DEFAULT_THRESHOLD
from inkdigit.training.handwriting.hand import pick
from inkdigit.training.pages import layouts, sources, texts
from inkdigit.training.pages.camera import Scene, photograph
from inkdigit.training.pages.marks import Mark, text_of
from inkdigit.training.pages.sources import Sources, Specimen
from inkdigit.training.pages.writer import Writer
from inkdigit.training.pool import VALIDATION_SEED

_PAGES = 260
_LIFT = 0.07  # heights
_LAYOUTS = [
    *[layouts.table] * 3, *[layouts.notes] * 2, *[layouts.prose] * 2, layouts.form,
    *[layouts.field] * 12, layouts.sketch, layouts.worksheet,
]  # fmt: skip


class Known(NamedTuple):
    drawing: Drawing
    numbers: list[tuple[str, np.ndarray | None]]  # each text, and its middle if that is known
    reach: float = np.inf  # how far from that middle its reading may lie
    is_complete: bool = True  # the page has no numbers but these, and their marks are known


class Outcome(NamedTuple):
    piece: Piece
    evidence: Evidence
    is_right: bool


def generated(rng: Generator, of: Sources, count: int) -> list[Known]:
    sheets = (pick(rng, _LAYOUTS)(rng, of) for _ in range(count))
    scenes = (photograph(each, rng.uniform(16, 36), rng.normal(0, 0.03)) for each in sheets)
    return [of_scene(scene) for scene in scenes if scene.runs]


def of_scene(scene: Scene) -> Known:
    reach = max((run.height for run, _ in scene.runs), default=0)
    return Known(Picture(scene.grey), list(numbers_in(scene.runs)), reach)


def drawn(rng: Generator, of: Sources, count: int) -> list[Known]:
    """Numbers as strokes. A skeleton's points keep the pen's order, so a jump is a lifted pen."""
    found = []
    for _ in range(count):
        points, marks, _ = Writer(rng, of, "styles").number(pick(rng, texts.ANYWHERE)(rng))
        lifts = np.flatnonzero(np.hypot(*np.diff(points, axis=0).T) > _LIFT) + 1
        text = "".join(mark.name for mark in marks if mark.name not in (CURRENCY, STRUCK_OUT))
        found.append(Known(np.split(100.0 * points.astype(float), lifts), [(text, None)]))
    return found


@cache
def built_in() -> list[Known]:
    return generated(np.random.default_rng(VALIDATION_SEED), sources.built_in("validation"), _PAGES)


def of_specimen(specimen: Specimen) -> Known:
    grey, run, marks, is_alone = specimen
    if any(mark.name == WORD for mark in marks):
        return Known(Picture(grey), list(numbers_in([(run, marks)])), run.height)
    place = (text_of(marks).replace(GAP, ""), run.middle.mean(axis=0))
    return Known(Picture(grey), [place], run.height, is_alone)


def numbers_in(runs: list[tuple[Run, list[Mark]]]) -> Iterator[tuple[str, np.ndarray | None]]:
    for run, marks in runs:
        groups: list[list[tuple[str, float, float]]] = [[]]
        for name, left, right in marks:
            if (
                name in (WORD, GAP)
                or name == STRUCK_OUT
                and (right - left) * run.length > run.height
            ):
                groups.append([])
            else:
                groups[-1].append((name, left, right))
        for group in groups:
            text = "".join(name for name, _, _ in group if name not in (CURRENCY, STRUCK_OUT))
            if any(map(str.isdigit, text)) and UNKNOWN not in text:
                middle = (group[0][1] + group[-1][2]) / 2 * run.length
                yield text, run.at(np.array([middle]))[0]


def outcomes(pages: list[Known], networks: Mapping[str, Network]) -> list[Outcome]:
    """One for each number that is read."""
    found = []
    for page in pages:
        made = stages.run(canvas.of(page.drawing), networks, default_network(networks))
        missing, form = list(page.numbers), plain if page.is_complete else _unmarked
        for piece, evidence in made.evidence.items():
            middle = transformed(piece.run.middle.mean(axis=0), made.to_input)
            reach = max(page.reach, piece.run.length / 3 / made.look.scale)
            near = [
                index
                for index, (_, place) in enumerate(missing)
                if place is None or np.hypot(*(middle - place)) < reach
            ]
            text = form(piece.text.lower())  # the generator writes an X as ×
            same = [index for index in near if form(missing[index][0]) == text]
            if near or page.is_complete:
                found.append(Outcome(piece, evidence, bool(same)))
            if same:
                del missing[same[0]]
    return found


def scores(pages: list[Known], networks: Mapping[str, Network]) -> dict[str, float]:
    """The shares of numbers read right, and right and ok; and the share of ok that is right."""
    found, total = outcomes(pages, networks), max(sum(len(page.numbers) for page in pages), 1)
    ok = [each.is_right for each in found if each.piece.confidence >= DEFAULT_THRESHOLD]
    return {
        "numbers": sum(each.is_right for each in found) / total,
        "numbers_accepted": sum(ok) / total,
        "right_among_ok": sum(ok) / len(ok) if ok else 1.0,
    }


def _unmarked(text: str) -> str:
    return plain(text).replace(".", "")

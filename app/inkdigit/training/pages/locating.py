"""Finds the labelled writing in real pictures, so that it can be cut out for training."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from inkdigit.networks.catalogue import FINDER, READER
from inkdigit.networks.network import Network
from inkdigit.page import cropping, decoding, finding
from inkdigit.page.alphabet import FRAME, GAP, INDEX, WORD
from inkdigit.page.geometry import Run, inverted
from inkdigit.training.pages import aligning
from inkdigit.training.pages.marks import Mark, rescaled
from inkdigit.training.pages.sources import Specimen

Networks = Mapping[str, Network]
# The least log chance for each character. A hard hand passes it, and a wrong place does not.
_PLAUSIBLE = -3.2
_SLACK = 0.15  # heights by which a wide digit may reach beyond the usual


def number(grey: np.ndarray, label: str, networks: Networks) -> list[Specimen]:
    """A picture of one number."""
    runs = sorted(_runs(grey, networks), key=lambda run: -run.score * run.length * run.height)[:2]
    if len(runs) == 2 and abs(runs[0].middle[0, 1] - runs[1].middle[0, 1]) < 0.6 * runs[0].height:
        first, second = sorted(runs, key=lambda run: run.middle[0, 0])
        runs.append(replace(runs[0], middle=np.array([first.middle[0], second.middle[-1]])))
    return _likeliest(grey, runs, {label: 0}, networks, True)


def corrected(grey: np.ndarray, label: str, networks: Networks) -> list[Specimen]:
    """A user's crop. It was corrected because it was misread, so no reading is too unlikely."""
    label = label.replace("X", "×")
    rows, columns = grey.shape
    framed = Run(
        np.array([[0.15 * rows, rows / 2], [columns - 0.15 * rows, rows / 2]]), 0.55 * rows
    )
    framed = replace(framed, is_light=bool(np.median(grey) < grey.mean()))
    runs = _runs(grey, networks) + [framed] * (framed.length > 0 and columns > 0.3 * rows)
    return _likeliest(grey, runs, {label: 0}, networks, False, -np.inf)


def weather_cell(grey: np.ndarray, label: str, networks: Networks) -> list[Specimen]:
    """The middle cell of several. The label is its value, so the written form has to be chosen."""
    middle = np.array(grey.shape[::-1]) / 2
    runs = [
        run
        for run in _runs(grey, networks)
        if (np.abs(run.middle.mean(axis=0) - middle) < 0.5 * middle).all()
    ]
    whole, _, tenths = label.partition(".")
    # Most of these writers put a comma, and a faint one is easily overlooked.
    forms = {whole + mark + (tenths or "0"): price for mark, price in ((",", 0), (".", 1), ("", 3))}
    forms |= {} if tenths else {whole: 0}
    return _likeliest(grey, runs, forms, networks, False, _PLAUSIBLE / 1.5)


def line(grey: np.ndarray, label: str, networks: Networks) -> list[Specimen]:
    """A line of words, perhaps with numbers, between parts of the lines above and below."""
    rows, columns = grey.shape
    runs = [
        run for run in _runs(grey, networks) if abs(run.middle[:, 1].mean() / rows - 0.55) < 0.2
    ]
    if not runs or re.search(r"[-+/()=:%]\s?\d|\d\s?[-+/()=:%]", label):
        return []
    run = max(runs, key=lambda run: run.length)
    if not any(map(str.isdigit, label)):
        is_clear = len(label) > 3 and run.length > 1.5 * run.height
        return [Specimen(grey, run, [Mark(WORD, 0, 1)], False)] * is_clear
    if run.length < 0.85 * columns:
        return []
    tokens = re.findall(r"\d+(?:[.,]\d+)*|[^\W\d]+", label)
    names = GAP.join(token if token[0] in "0123456789" else WORD for token in tokens)
    names = re.sub(f"{GAP}?{WORD}[{WORD}{GAP}]*", WORD, names)
    (answer,) = decoding.answers_for([cropping.cut(grey, run)], networks[READER])
    return _placed(grey, run, answer, names, False, _PLAUSIBLE / 2)


BY_SET: dict[str, Callable[[np.ndarray, str, Networks], list[Specimen]]] = {
    "register_numbers": number,
    "weather_cells": weather_cell,
    "register_lines": line,
}


def _runs(grey: np.ndarray, networks: Networks) -> list[Run]:
    look = finding.upright(grey, networks[FINDER], finding.survey(grey, networks[FINDER]), 0)
    return [run.moved(inverted(look.matrix)) for run in look.runs if run.along[0] > 0.9]


def _likeliest(
    grey: np.ndarray,
    runs: list[Run],
    forms: Mapping[str, float],
    networks: Networks,
    is_alone: bool,
    least: float = _PLAUSIBLE,
) -> list[Specimen]:
    """The finder may have missed an end, so longer runs are tried too. Each try has a price."""
    tried = [
        (run.part(-before * run.height, run.length + after * run.height), 2.5 * (before + after))
        for run in runs
        for before, after in ((0, 0), (0.6, 0), (0, 0.6))[: 3 if is_alone else 1]
    ]
    if not tried or not INDEX.keys() >= set("".join(forms)):
        return []
    answers = decoding.answers_for([cropping.cut(grey, run) for run, _ in tried], networks[READER])
    chances = decoding.chances_of([(each.spelt, form) for each in answers for form in forms], True)
    merit = np.log(chances + 1e-200).reshape(len(tried), -1) - [[price] for _, price in tried]
    merit -= list(forms.values())
    place, form = np.unravel_index(merit.argmax(), merit.shape)
    if merit[place, form] <= least * (len(text := list(forms)[form]) + 1):
        return []
    return _placed(grey, tried[place][0], answers[place], text, is_alone, -np.inf)


def _placed(
    grey: np.ndarray, run: Run, answer: decoding.Answer, names: str, is_alone: bool, least: float
) -> list[Specimen]:
    """With its characters in their places, and without what the run held of its neighbours."""
    marks, chance = aligning.marks_of(answer, names)
    if chance <= least:
        return []
    width = FRAME * len(answer.spelt)
    first, second = cropping.distances(run, width, np.array([0, FRAME])).tolist()
    marks = rescaled(marks, -first / (second - first), 1 / (second - first))
    slack = _SLACK * run.height if chance > _PLAUSIBLE / 2 else np.inf  # or its ends are a guess
    start = max(marks[0].left - slack, 0)
    end = max(min(marks[-1].right + slack, run.length), start + 1)
    return [Specimen(grey, run.part(start, end), rescaled(marks, start, end - start), is_alone)]

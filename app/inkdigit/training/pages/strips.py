"""The reader's training samples: crops, side by side in strips as they are when served."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from inkdigit.inputs.mnist import Labelled
from inkdigit.page import cropping
from inkdigit.page.alphabet import FRAME, GAP, INDEX, STRUCK_OUT, UNKNOWN, WORD
from inkdigit.page.geometry import Run
from inkdigit.training.handwriting.hand import pick
from inkdigit.training.pages import layouts, paper
from inkdigit.training.pages.camera import Scene, photograph
from inkdigit.training.pages.sources import Sources, Specimen
from inkdigit.training.pages.writer import Mark

WIDTH = 512
TEXT, PLACES = 0, 1  # the rows of a strip's label: its classes in order, and by frame where known
_LONGEST = 19  # heights
_LAYOUTS = [
    *[layouts.table] * 7, *[layouts.notes] * 8, *[layouts.prose] * 6, *[layouts.form] * 2,
    *[layouts.field] * 42, *[layouts.display] * 3, *[layouts.sketch] * 8,
]  # fmt: skip


class Crop(NamedTuple):
    image: np.ndarray
    text: str
    places: np.ndarray | None = None


def scene(rng: Generator, sources: Sources) -> Scene:
    size = pick(rng, [rng.uniform(11, 20), rng.uniform(17, 28), rng.uniform(20, 30)])
    sheet = pick(rng, _LAYOUTS)(rng, sources)
    made = photograph(sheet, size, rng.normal(0, 0.02), sheet.is_field and rng.random() < 0.15)
    return made._replace(ink=made.ink[:0], borders=[])


def crops_of(rng: Generator, made: Scene) -> Iterator[Crop]:
    """Cut as the finder would have them cut: a little off, in part, or two cells as one."""
    pairs = [pair for pair in made.neighbours if rng.random() < 0.09]
    joined = [_joined(made.runs[first], made.runs[second]) for first, second in pairs]
    for run, marks in [*made.runs, *joined]:
        is_words = all(mark.name == WORD for mark in marks)
        if is_words and rng.random() < 0.35 or run.height < 9:
            continue
        if run.length > _LONGEST * run.height:
            run, marks = _excerpt(rng, run, marks)
        text = label_of("".join(mark.name for mark in marks))
        # These look like nothing else when they are upside down.
        is_telling = len(re.findall("[3457]", text)) > len(text) / 3 or is_words
        if is_telling and run.length < 6 * run.height and rng.random() < 0.045:
            image = cropping.cut(made.grey, displaced(rng, run))
            places = np.full(image.shape[1] // FRAME, -1, np.int8)
            places[4:-4] = INDEX[UNKNOWN]
            yield Crop(image[::-1, ::-1], UNKNOWN, places)
            continue
        found = displaced(rng, run)
        image = cropping.cut(made.grey, found, np.exp(rng.normal(0, 0.08)))
        image = _bent(rng, image) if rng.random() < 0.6 else image
        yield Crop(image, text, _places(run, marks, found, image.shape[1]))
    if len(made.runs) > 1 and rng.random() < 0.5:
        yield from _bare_paper(rng, made)


def _bent(rng: Generator, image: np.ndarray) -> np.ndarray:
    """A crop comes round several times, and would be learnt by heart if it stayed the same."""
    shape = image.shape[0], image.shape[1]
    rows, columns = np.indices(shape, np.float32)
    columns += (rows - 16) * rng.normal(0, 0.1) + paper.cloud(rng, shape, 11) * 0.6
    rows += paper.cloud(rng, shape, 11) * 0.6
    return cv2.remap(image, columns, rows, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


def crop_of(rng: Generator, specimen: Specimen) -> Crop:
    """With another pen and on other paper, since there are only a few thousand of these."""
    image = cropping.cut(specimen.grey, displaced(rng, specimen.run), np.exp(rng.normal(0, 0.15)))
    image, shape = _bent(rng, image), (image.shape[0], image.shape[1])
    ink = (image.astype(np.float32) - cropping.PAPER).clip(0) / (255 - cropping.PAPER)
    if rng.random() < 0.3:
        ink = cv2.GaussianBlur(ink * rng.uniform(1, 2.2), (0, 0), rng.uniform(0.5, 0.9)).clip(0, 1)
    ink **= np.exp(rng.normal(0, 0.3))
    if rng.random() < 0.3:
        ink = np.maximum(ink, paper.marks(rng, shape, True) * rng.uniform(0.1, 0.4))
    image = cv2.convertScaleAbs(ink, alpha=255 - cropping.PAPER, beta=cropping.PAPER)
    if specimen.label != WORD:
        return Crop(image, specimen.label)
    places = np.full(shape[1] // FRAME, -1, np.int8)
    places[7:-7] = INDEX[WORD]
    return Crop(image, WORD, places)


def label_of(names: str) -> str:
    """A gap counts only between numbers, and a run of words is one."""
    others = re.escape(WORD + STRUCK_OUT)
    names = re.sub(f"{GAP}*([{others}]){GAP}*", r"\1", names).strip(GAP)
    return re.sub(rf"([{others}])\1+", r"\1", names)


def displaced(rng: Generator, run: Run) -> Run:
    start, end, rise, tilt, size = rng.standard_normal(5).clip(-2.2, 2.2) * pick(rng, [0.6, 1.15])
    height, shares = run.height, np.linspace(0, 1, len(run.middle))[:, None]
    tilt *= min(0.04 * run.length / height, 0.1)
    least = max(0.25 * height - run.length, 0) / 2
    before = min(0.1 * height * start, 0.3 * run.length) - least
    after = max(0.1 * height * end, -0.3 * run.length) + least
    middle = run.middle + run.along * (before + (after - before) * shares)
    middle += run.down * height * (0.06 * rise + tilt * (shares - 0.5))
    return replace(run, middle=middle, height=height * np.exp(0.11 * size))


def packed(crops: list[Crop]) -> Labelled:
    """Each crop goes into the first of the latest strips that has room for it."""
    strips: list[list[Crop]] = []
    room: list[int] = []
    for crop in crops:
        needed = crop.image.shape[1] + cropping.SPACING
        if needed > WIDTH or 2 * len(crop.text) > needed // FRAME:
            continue
        index = next((i for i in range(-min(len(room), 8), 0) if room[i] >= needed), None)
        if index is None:
            strips.append([])
            room.append(WIDTH)
            index = -1
        strips[index].append(crop)
        room[index] -= needed
    images = np.zeros((len(strips), cropping.HEIGHT, WIDTH), np.uint8)
    labels = np.zeros((len(strips), 2, WIDTH // FRAME), np.int8)
    for image, label, strip in zip(images, labels, strips, strict=True):
        left = cropping.SPACING // 2
        for crop in strip:
            right = left + crop.image.shape[1]
            image[:, left:right] = crop.image
            label[PLACES, left // FRAME : right // FRAME] = (
                -1 if crop.places is None else crop.places
            )
            left = right + cropping.SPACING
        text = [INDEX[name] for crop in strip for name in crop.text]
        label[TEXT, : len(text)] = text
    return Labelled(images, labels)


def _places(run: Run, marks: list[Mark], found: Run, width: int) -> np.ndarray:
    """The frames whose class is known: a character's middle, and all of a word. Others are -1."""
    places = np.full(width // FRAME, -1, np.int8)
    first, last = cropping.distances(found, width, np.array([0, width])).tolist()
    first_at = float((found.middle[0] - run.middle[0]) @ run.along) + first
    per_pixel, length, previous = len(places) / (last - first), run.length, ("", 0)
    for name, left, right in marks:
        start, end = ((share * length - first_at) * per_pixel for share in (left, right))
        middle = min(max(int((start + end) / 2), 0), len(places) - 1)
        if name in (WORD, STRUCK_OUT, UNKNOWN):
            since = previous[1] if previous[0] == name else min(max(int(start) + 2, 0), middle)
            places[since : max(int(end) - 1, middle + 1)] = INDEX[name]
        elif name != GAP:
            places[middle] = INDEX[name]
        previous = (name, middle) if name != GAP else previous
    return places


def _joined(
    first: tuple[Run, list[Mark]], second: tuple[Run, list[Mark]]
) -> tuple[Run, list[Mark]]:
    run = replace(first[0], middle=np.array([first[0].middle[0], second[0].middle[-1]]))
    before, after = first[0].length / run.length, second[0].length / run.length
    marks = [Mark(name, left * before, right * before) for name, left, right in first[1]]
    marks.append(Mark(GAP, before, 1 - after))
    marks += [Mark(name, 1 - (1 - a) * after, 1 - (1 - b) * after) for name, a, b in second[1]]
    return run, marks


def _excerpt(rng: Generator, run: Run, marks: list[Mark]) -> tuple[Run, list[Mark]]:
    """The start or the end of a long line."""
    share = rng.uniform(0.4, 1) * _LONGEST * run.height / run.length
    kept = [mark for mark in marks if mark.right <= share] or marks[:1]
    if rng.random() < 0.5:
        kept = [mark for mark in marks if mark.left >= 1 - share] or marks[-1:]
    start, span = kept[0].left, max(kept[-1].right - kept[0].left, 0.01)
    kept = [Mark(name, (left - start) / span, (right - start) / span) for name, left, right in kept]
    return run.part(start * run.length, (start + span) * run.length), kept


def _bare_paper(rng: Generator, made: Scene) -> Iterator[Crop]:
    """A place without writing, where the finder might take a rule or a crease for some."""
    model = pick(rng, made.runs)[0]
    start = rng.uniform(0, made.grey.shape[::-1])
    run = replace(
        model, middle=start + np.outer([0, rng.uniform(0.2, 2)], model.along) * model.height
    )
    others = np.vstack([each.at(np.arange(0, each.length + 5, 5)) for each, _ in made.runs])
    if np.linalg.norm(others[:, None] - run.middle, axis=2).min() > 1.3 * model.height:
        yield Crop(cropping.cut(made.grey, run), "")

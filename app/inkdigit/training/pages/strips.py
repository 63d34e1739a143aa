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
from inkdigit.page.alphabet import FRAME, GAP, INDEX, NOTHING, UNKNOWN, WORD
from inkdigit.page.geometry import Run
from inkdigit.training.handwriting.hand import pick
from inkdigit.training.pages import layouts, paper
from inkdigit.training.pages.camera import Scene, photograph
from inkdigit.training.pages.marks import ANY, Mark, by_frame, rescaled, text_of
from inkdigit.training.pages.sources import Sources, Specimen

WIDTH = 512
TEXT, PLACES, KINDS = range(3)  # the rows of a strip's label: in order, and twice by frame
_LONGEST = 19  # heights
_LAYOUTS = [
    *[layouts.table] * 7, *[layouts.notes] * 8, *[layouts.prose] * 6, *[layouts.form] * 2,
    *[layouts.field] * 42, *[layouts.display] * 3, *[layouts.sketch] * 8,
    *[layouts.worksheet] * 2,
]  # fmt: skip


class Crop(NamedTuple):
    image: np.ndarray
    text: str
    frames: np.ndarray  # see `marks.by_frame`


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
        if is_words and rng.random() < 0.45 or run.height < 9:
            continue
        run, marks = _excerpt(rng, run, marks)
        crop = _cut(rng, made.grey, run, marks, 0.08)
        # These look like nothing else when they are upside down. A hurried 5 still looks like a 5.
        is_telling = len(re.findall("[347]", crop.text)) > len(crop.text) / 4 or is_words
        if is_telling and run.length < 6 * run.height and rng.random() < 0.045:
            yield _all_of(crop.image[::-1, ::-1], [Mark(UNKNOWN, 0, 1)])
        else:
            yield crop._replace(image=_bent(rng, crop.image)) if rng.random() < 0.6 else crop
    if len(made.runs) > 1 and rng.random() < 0.5:
        yield from _bare_paper(rng, made)


def _cut(rng: Generator, grey: np.ndarray, run: Run, marks: list[Mark], stretch: float) -> Crop:
    found = displaced(rng, run)
    image = cropping.cut(grey, found, np.exp(rng.normal(0, stretch)))
    width = image.shape[1]
    first, last = cropping.distances(found, width, np.array([0, width])).tolist()
    start = (float((found.middle[0] - run.middle[0]) @ run.along) + first) / run.length
    return _all_of(image, rescaled(marks, start, (last - first) / run.length * FRAME / width))


def _all_of(image: np.ndarray, marks: list[Mark]) -> Crop:
    return Crop(image, text_of(marks), by_frame(marks, image.shape[1] // FRAME))


def _bent(rng: Generator, image: np.ndarray) -> np.ndarray:
    """A crop comes round several times, and would be learnt by heart if it stayed the same."""
    shape = image.shape[0], image.shape[1]
    rows, columns = np.indices(shape, np.float32)
    columns += (rows - 16) * rng.normal(0, 0.1) + paper.cloud(rng, shape, 11) * 0.6
    rows += paper.cloud(rng, shape, 11) * 0.6
    return cv2.remap(image, columns, rows, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


def crop_of(rng: Generator, specimen: Specimen) -> Crop:
    """With another pen and on other paper, since there are only a few thousand of these."""
    crop = _cut(rng, specimen.grey, *_excerpt(rng, specimen.run, specimen.marks), 0.15)
    image, shape = _bent(rng, crop.image), (crop.image.shape[0], crop.image.shape[1])
    ink = (image.astype(np.float32) - cropping.PAPER).clip(0) / (255 - cropping.PAPER)
    # Writing that rules or neighbours outshine is hard enough to read as it is.
    harm = 0.3 if specimen.is_alone else 0.1
    if rng.random() < harm:
        ink = cv2.GaussianBlur(ink * rng.uniform(1, 2.2), (0, 0), rng.uniform(0.5, 0.9)).clip(0, 1)
    ink **= np.exp(rng.normal(0, 0.25))
    if rng.random() < harm:
        ink = np.maximum(ink, paper.marks(rng, shape, True) * rng.uniform(0.1, 0.4))
    image = cv2.convertScaleAbs(ink, alpha=255 - cropping.PAPER, beta=cropping.PAPER)
    return crop._replace(image=image)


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
    labels = np.full((len(strips), 3, WIDTH // FRAME), INDEX[NOTHING], np.int8)
    labels[:, KINDS] = ANY
    for image, label, strip in zip(images, labels, strips, strict=True):
        left = cropping.SPACING // 2
        for crop in strip:
            right = left + crop.image.shape[1]
            image[:, left:right] = crop.image
            label[PLACES:, left // FRAME : right // FRAME] = crop.frames
            left = right + cropping.SPACING
        text = [INDEX[name] for crop in strip for name in crop.text]
        label[TEXT, : len(text)] = text
    return Labelled(images, labels)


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
    """Part of a long line. It ends within words, as half a number would teach dropping digits."""
    share = rng.uniform(0.4, 1) * _LONGEST * run.height / run.length
    if share >= 1:
        return run, marks
    start = min(max(rng.uniform(-0.3 * share, 1 - 0.7 * share), 0), 1 - share)
    kept = [Mark(name, max(a, start), min(b, start + share)) for name, a, b in marks]
    kept = [mark for mark in kept if mark.right > mark.left]
    words = [
        index
        for index, (name, left, right) in enumerate(kept)
        if name == WORD and (right - left) * run.length > 1.5 * run.height
    ]
    if not words:
        return run, marks
    kept = kept[words[0] if start else 0 : words[-1] + 1 if start < 1 - share else None]
    start, end = kept[0].left, kept[-1].right
    return run.part(start * run.length, end * run.length), rescaled(kept, start, end - start)


def _bare_paper(rng: Generator, made: Scene) -> Iterator[Crop]:
    """A place without writing, where the finder might take a rule or a crease for some."""
    model = pick(rng, made.runs)[0]
    start = rng.uniform(0, made.grey.shape[::-1])
    run = replace(
        model, middle=start + np.outer([0, rng.uniform(0.2, 2)], model.along) * model.height
    )
    others = np.vstack([each.at(np.arange(0, each.length + 5, 5)) for each, _ in made.runs])
    if np.linalg.norm(others[:, None] - run.middle, axis=2).min() > 1.3 * model.height:
        yield _all_of(cropping.cut(made.grey, run), [])

"""Real handwriting from the public sets that docs/accuracy.md names, as sources for training."""

import base64
import gzip
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

import cv2
import numpy as np

from inkdigit.digit import pictures
from inkdigit.networks.catalogue import default_network
from inkdigit.networks.network import Network
from inkdigit.page.alphabet import WORD
from inkdigit.training.pages import glyphs, locating, sources
from inkdigit.training.pages.glyphs import DENSITY, Points
from inkdigit.training.pages.sources import Part, Sources, Specimen, part_of

# A digit may come away broken, or with part of a rule, and then look like another. In the faint
# logs that is common, and the digit network has to be sure of each.
_LEAST_CHANCE = {"weather_cells": 0.8}


def load(folder: Path, part: Part, networks: Mapping[str, Network]) -> Sources:
    """The sets say what is written but not where, so `networks` look for it."""
    loaded = sources.with_fonts(folder, part)
    loaded.words, loaded.hands = words(folder, part), symbols(folder, part)
    hands: dict[str, dict[str, list[Points]]] = defaultdict(lambda: defaultdict(list))
    classifier = default_network(networks)
    for name, locate in locating.BY_SET.items():
        for writer, label, grey in samples(folder, name, part):
            for specimen in locate(grey, label, networks):
                loaded.specimens.setdefault(name, []).append(specimen)
                for digit, points in _digits_of(specimen):
                    if _chance_of(digit, points, classifier) > _LEAST_CHANCE.get(name, 0.02):
                        hands[writer][digit].append(points)
    loaded.hands *= 1 + len(hands) // 8  # the symbols are many writers' work
    loaded.hands += [dict(hand) for hand in hands.values() if len(hand) >= 8]
    return loaded


def _digits_of(specimen: Specimen) -> list[tuple[str, Points]]:
    """Those that touch nothing else, so that new numbers can be written in the same hand."""
    run, zoom = specimen.run, DENSITY / specimen.run.height
    marks = [mark for mark in specimen.marks if mark.name != WORD]
    if not marks:
        return []
    grey = cv2.resize(specimen.grey, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
    ink = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, np.ones((17, 17), np.uint8))
    ink = cv2.GaussianBlur(ink, (0, 0), 0.9)  # a rough edge would sprout twigs when thinned
    # Below the usual threshold, which would lose a dip pen's hairlines.
    mask = ink > 0.7 * cv2.threshold(ink, 0, 1, cv2.THRESH_BINARY | cv2.THRESH_OTSU)[0]
    labels, stats = cv2.connectedComponentsWithStats(mask.view(np.uint8))[1:3]
    middles = zoom * run.at(np.array([(mark.left + mark.right) / 2 * run.length for mark in marks]))
    found = []
    for mark, (x, y) in zip(marks, middles.astype(int).tolist(), strict=True):
        near = labels[max(y - DENSITY // 2, 0) : y + DENSITY // 2, max(x - 9, 0) : max(x + 9, 0)]
        counts = np.bincount(near[near > 0], minlength=1)
        left, _, width, height, _ = stats[blot := counts.argmax()]
        others = np.count_nonzero(np.abs(middles[:, 0] - left - width / 2) < width / 2 + 2) - 1
        is_whole = counts[blot] > 0.95 * counts.sum() and not others
        is_sized = 0.55 < height / DENSITY < 2.2 and width < 1.2 * DENSITY
        if is_whole and is_sized and mark.name.isdigit():
            points = glyphs.from_mask(labels == blot, True) - (left, y)
            found.append((mark.name, (points / DENSITY).astype(np.float32)))
    return found


def _chance_of(digit: str, points: Points, classifier: Network) -> float:
    x, y = (DENSITY * (points - points.min(axis=0)) + 8).astype(int).T
    image = np.zeros((y.max() + 9, x.max() + 9), np.uint8)
    image[y, x] = 255
    form = pictures.normalise(cv2.dilate(image, np.ones((4, 4))))
    return 0 if form is None else float(classifier.run(form)[int(digit)])


def samples(folder: Path, name: str, part: Part) -> Iterator[tuple[str, str, np.ndarray]]:
    """Writer, label and grey picture. A set that is not in the folder has none."""
    for path in folder.glob(f"{name}.jsonl.gz"):
        with gzip.open(path) as lines:
            for sample in map(json.loads, lines):
                writer = sample.get("page") or sample.get("station") or sample.get("writer") or ""
                if (part_of(writer) if writer else "training") == part:
                    content = np.frombuffer(base64.b64decode(sample["image"]), np.uint8)
                    yield writer, sample["label"], cv2.imdecode(content, cv2.IMREAD_GRAYSCALE)


def words(folder: Path, part: Part) -> list[list[Points]]:
    """Each writer's words, and the beginnings and ends of them, which stand for short ones."""
    by_writer: dict[str, list[Points]] = defaultdict(list)
    for writer, label, grey in samples(folder, "words", part):
        mask = cv2.threshold(grey, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
        if any(map(str.isdigit, label)) or not 0.005 < mask.mean() < 0.3:
            continue
        top, foot = np.quantile(np.nonzero(mask)[0], (0.02, 0.9))
        zoom = min(DENSITY / (foot - top + 1), 5)
        large = cv2.resize(mask * 255, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_LINEAR)
        points = glyphs.from_mask(large > 90, True)
        points = (points / DENSITY - (0, foot * zoom / DENSITY - 0.47)).astype(np.float32)
        left, right = points[:, 0].min(), points[:, 0].max()
        letters = 3 + len(by_writer[writer]) % 5
        reach = max((right - left) * letters / len(label), 1.8)
        by_writer[writer] += [points[points[:, 0] < left + reach]]
        by_writer[writer] += [points[points[:, 0] > right - reach]]
    return [each for each in by_writer.values() if each]


def symbols(folder: Path, part: Part) -> list[dict[str, list[Points]]]:
    """The set does not say who wrote what, so it is one hand, kept out of validation."""
    hand = defaultdict(list)
    for _, label, grey in samples(folder, "symbols", part):
        if label in "0123456789+/x":
            large = cv2.resize(np.pad(255 - grey, 2), None, fx=2, fy=2)
            points = glyphs.upright(glyphs.from_mask(large > 110, True))
            hand[label.replace("x", "×")].append(
                points * {"+": 0.65, "x": 0.6, "/": 1.2}.get(label, 1)
            )
    return [dict(hand)] if hand else []

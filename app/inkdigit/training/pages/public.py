"""Real handwriting from the public sets that docs/accuracy.md names, as sources for training."""

import base64
import gzip
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

import cv2
import numpy as np

from inkdigit.networks.network import Network
from inkdigit.training.pages import glyphs, locating, sources
from inkdigit.training.pages.glyphs import DENSITY, Points
from inkdigit.training.pages.sources import Part, Sources, Specimen, part_of


def load(folder: Path, part: Part, networks: Mapping[str, Network]) -> Sources:
    """The sets say what is written but not where, so `networks` look for it."""
    loaded = sources.with_fonts(folder, part)
    loaded.words, loaded.hands = words(folder, part), symbols(folder, part)
    hands: dict[str, dict[str, list[Points]]] = defaultdict(lambda: defaultdict(list))
    for name, locate in locating.BY_SET.items():
        for writer, label, grey in samples(folder, name, part):
            for specimen in locate(grey, label, networks):
                loaded.specimens.setdefault(name, []).append(specimen)
                for digit, points in _digits_of(specimen) if specimen.is_alone else []:
                    hands[writer][digit].append(points)
    loaded.hands *= 1 + len(hands) // 4  # the symbols are many writers' work
    loaded.hands += [dict(hand) for hand in hands.values() if len(hand) >= 8]
    return loaded


def _digits_of(specimen: Specimen) -> list[tuple[str, Points]]:
    """Where each digit is one blot of ink, so that new numbers can be written in the same hand."""
    run, zoom = specimen.run, DENSITY / specimen.run.height
    grey = cv2.resize(specimen.grey, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
    ink = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, np.ones((17, 17), np.uint8))
    mask = cv2.threshold(ink, 0, 1, cv2.THRESH_BINARY | cv2.THRESH_OTSU)[1]
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
    (start, level), (end, _) = run.middle[[0, -1]] * zoom
    left, top, width, height, area = stats.T
    is_near = (left + width > start) & (left < end) & (area > 0.012 * DENSITY**2)
    is_near &= (top < level + 0.7 * DENSITY) & (top + height > level - 0.7 * DENSITY)
    blots = sorted(np.flatnonzero(is_near[1:]) + 1, key=lambda i: left[i] + width[i] / 2)
    are_digits = (height[blots] > 0.45 * DENSITY) & (height[blots] < 2.2 * DENSITY)
    are_digits &= width[blots] < 1.3 * DENSITY
    if not (specimen.label.isdigit() and len(blots) == len(specimen.label) and are_digits.all()):
        return []
    clouds = (glyphs.from_mask(labels == i, True) - (left[i], level) for i in blots)
    return [
        (d, (p / DENSITY).astype(np.float32)) for d, p in zip(specimen.label, clouds, strict=True)
    ]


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

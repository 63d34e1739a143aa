"""Typefaces as glyphs, and seven-segment digits."""

from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
from fontTools.ttLib import TTFont
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from inkdigit.training.handwriting import printed
from inkdigit.training.pages import glyphs
from inkdigit.training.pages.glyphs import DENSITY, Points


class Font:
    def __init__(self, path: Path):
        self.path = path
        self._made: dict[tuple[str, bool], tuple[Points, float]] = {}

    @cached_property
    def characters(self) -> frozenset[str]:
        with TTFont(self.path, fontNumber=0, lazy=True) as font:
            return frozenset(map(chr, font.getBestCmap()))

    @cached_property
    def _face(self) -> ImageFont.FreeTypeFont:
        """At the size that makes tall letters one unit high."""
        face = ImageFont.truetype(self.path, 100)
        tall = [-face.getbbox(c, anchor="ls")[1] for c in "Edh8" if c in self.characters]
        return face.font_variant(size=100 * DENSITY / float(np.median(tall or [75])))

    def glyph(self, character: str, thin: bool) -> tuple[Points, float]:
        """Placed as the typeface places it, with the distance to the next character."""
        if (character, thin) not in self._made:
            image = Image.new("L", (4 * DENSITY, 3 * DENSITY))
            ImageDraw.Draw(image).text((DENSITY, 2 * DENSITY), character, 255, self._face, "ls")
            pixels = np.asarray(image)
            points = glyphs.from_mask(pixels >= max(0.35 * pixels.max(), 1), thin)
            points = points / DENSITY - np.array([1, 1.5], np.float32)
            points = points if len(points) else np.zeros((1, 2), np.float32)
            self._made[character, thin] = points, self._face.getlength(character) / DENSITY
        return self._made[character, thin]


def seven_segments(rng: Generator) -> dict[str, Points]:
    """One display's digits and signs. A 1 keeps to the right of its place."""
    width, bar = rng.uniform(0.42, 0.62) * DENSITY, rng.uniform(0.035, 0.085) * DENSITY
    gap = rng.uniform(0, 0.05) * DENSITY
    shown = {}
    for name, choices in [*enumerate(printed.LIT), ("-", "g")]:
        mask = np.zeros((2 * DENSITY, 2 * DENSITY), np.uint8)
        for segment in rng.choice(choices.split(",")):
            ends = np.reshape(printed.SEGMENTS[segment], (2, 2))
            start, end = ends * (width - bar, DENSITY / 2 - bar) + bar
            along = np.sign(end - start)
            start, end, across = start + along * gap, end - along * gap, along[::-1] * bar
            head, tail = start + along * bar, end - along * bar
            corners = [start, head + across, tail + across, end, tail - across, head - across]
            cv2.fillPoly(mask, [np.array(corners).round().astype(np.int32)], 1)
        shown[str(name)] = glyphs.from_mask(mask, False) / DENSITY - np.array([0, 0.5], np.float32)
    dot = np.argwhere(np.ones((int(2 * bar) + 1,) * 2)).astype(np.float32) / DENSITY
    shown["."] = dot + np.array([0, 0.38], np.float32)
    shown[":"] = np.vstack((dot - (0, 0.28), dot + (0, 0.14))).astype(np.float32)
    return shown

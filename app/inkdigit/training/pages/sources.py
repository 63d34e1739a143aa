"""What the generated pages are written with. Only MNIST and a few typefaces are always there."""

import zlib
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Literal, NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from inkdigit.inputs import mnist
from inkdigit.page.geometry import Run
from inkdigit.training.handwriting import printed
from inkdigit.training.handwriting.hand import pick
from inkdigit.training.pages import glyphs
from inkdigit.training.pages.fonts import Font
from inkdigit.training.pages.glyphs import Points
from inkdigit.training.pages.marks import Mark

Part = Literal["training", "validation"]
_HELD_OUT = 10  # one writer or typeface in so many is kept for validation


class Specimen(NamedTuple):
    """A real picture, where its writing lies, and what the reader should say of it."""

    grey: np.ndarray
    run: Run
    marks: list[Mark]  # placed by their share of the run's length
    is_alone: bool = True  # no other writing is in view


@dataclass
class Sources:
    part: Part
    print_fonts: list[Font]
    hand_fonts: list[Font] = field(default_factory=list)
    words: list[list[Points]] = field(default_factory=list)  # by writer
    hands: list[dict[str, list[Points]]] = field(default_factory=list)  # by writer and character
    specimens: dict[str, list[Specimen]] = field(default_factory=dict)  # by set
    _covering: dict[tuple[str, bool], list[Font]] = field(default_factory=dict)

    def fonts_with(self, character: str, is_printed: bool) -> list[Font]:
        """Printed ones stand in where no handwritten one has the character."""
        if (character, is_printed) not in self._covering:
            hand, set_type = (
                [font for font in fonts if character in font.characters]
                for fonts in (self.hand_fonts, self.print_fonts)
            )
            self._covering[character, is_printed] = set_type if is_printed else hand or set_type
        return self._covering[character, is_printed]

    def mnist_digit(self, rng: Generator, digit: int, thin: bool) -> Points:
        image = mnist.load(self.part).images[pick(rng, self._mnist_places[digit])]
        large = cv2.resize(image, None, fx=2.4, fy=2.4, interpolation=cv2.INTER_CUBIC)
        return glyphs.upright(glyphs.from_mask(large > (100 if thin else 150), thin))

    @cached_property
    def _mnist_places(self) -> list[list[int]]:
        labels = mnist.load(self.part).labels
        return [np.flatnonzero(labels == digit).tolist() for digit in range(10)]


def part_of(writer: str) -> Part:
    return "training" if zlib.crc32(writer.encode()) % _HELD_OUT else "validation"


@cache
def built_in(part: Part) -> Sources:
    return Sources(part, [Font(printed.font_file(name)) for name in printed.FONTS])


def with_fonts(folder: Path, part: Part) -> Sources:
    """Adds the typefaces in the subfolders print/ and hand/."""
    set_type, hand = (
        [
            Font(path)
            for path in sorted(folder.glob(f"{kind}/*"))
            if part_of(path.stem.partition("-latin")[0].partition("-chinese")[0]) == part
        ]
        for kind in ("print", "hand")
    )
    return Sources(part, built_in(part).print_fonts + set_type, hand)

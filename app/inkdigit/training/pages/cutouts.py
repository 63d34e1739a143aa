"""Single characters in the pages' hands, as they are cut from a scan, for the digit networks."""

import cv2
import numpy as np
from numpy.random import Generator

from inkdigit.digit import pictures
from inkdigit.digit.digits import NOT_A_DIGIT
from inkdigit.training.handwriting.hand import pick
from inkdigit.training.pages.camera import photograph
from inkdigit.training.pages.sheet import Sheet
from inkdigit.training.pages.sources import Sources
from inkdigit.training.pages.writer import HANDS, Writer

_HANDS = [*HANDS, *["mnist"] * 5]
_LETTERS = list("AEFHKMNPRUVWXYGJD??aefhkmnprtuvwx&#")  # none that a hand also writes for a digit
_PER_WRITER = 4


def some(rng: Generator, sources: Sources, count: int) -> tuple[list[np.ndarray | None], list[int]]:
    """Normal forms and their labels. Many were tiny or faint, and some have a dot after them."""
    forms, labels = [], []
    for index in range(count):
        if index % _PER_WRITER == 0:
            writer = Writer(rng, sources, pick(rng, _HANDS))
        label = int(rng.integers(NOT_A_DIGIT + 1))
        if label == NOT_A_DIGIT:
            phrase = writer.word(pick(rng, _LETTERS))
        else:
            phrase = writer.number(str(label) + "." * (rng.random() < 0.08))
        # Smaller still, a fat pen or a letter would leave a blot that nobody can read.
        least = 12 if label == NOT_A_DIGIT else 4 + 35 * writer.pen
        height = np.exp(rng.uniform(np.log(least), np.log(30)))
        sheet = Sheet(rng, phrase.width + 2, 3)
        sheet.write(writer, phrase, 1, 1.4)
        ink = 255 - photograph(sheet, height, rng.normal(0, 0.07), True).grey
        ink = cv2.GaussianBlur(ink, (0, 0), rng.uniform(0.25, 0.6))
        faint = cv2.convertScaleAbs(ink, alpha=rng.uniform(50, 255) / max(ink.max(), 1))
        forms.append(pictures.normalise(255 - faint))
        labels.append(label)
    return forms, labels

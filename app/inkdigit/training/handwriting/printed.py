"""Printed characters, from the fonts that Matplotlib ships, and seven-segment digits."""

from functools import cache
from pathlib import Path

import cv2
import matplotlib
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from inkdigit.training.handwriting.hand import pick

FONTS = (
    "DejaVuSans DejaVuSans-Bold DejaVuSans-Oblique DejaVuSansMono DejaVuSansMono-Bold DejaVuSerif "
    "DejaVuSerif-Bold DejaVuSerif-Italic STIXGeneral STIXGeneralBol STIXGeneralItalic "
    "cmr10 cmss10 cmtt10 cmb10"
).split()
LETTERS = "ACEFHKLMNPRUVWXYacdefhkmnprtuvwx#%&+=@"
PICTOGRAMS = "☀☁☂☃★☆☎☏☕☘☝☠☮☯☹☺☼♔♕♖♘♙♞♠♡♢♣♤♥♧♨♫⚐⚒⚓⚔⚖⚘⚙⚛⚠✂✄✈✉✌✍✎✏✔✘✚✿❀❄❤➔⌂⌘"

SEGMENTS = {
    "a": (0, 0, 1, 0), "b": (1, 0, 1, 1), "c": (1, 1, 1, 2), "d": (0, 2, 1, 2),
    "e": (0, 1, 0, 2), "f": (0, 0, 0, 1), "g": (0, 1, 1, 1),
}  # fmt: skip
LIT = "abcdef bc abged abgcd fgbc afgcd afgedc,fgedc abc,fabc abcdefg abcdfg,abcfg".split()


def font_file(font: str) -> Path:
    return Path(matplotlib.get_data_path(), "fonts", "ttf", f"{font}.ttf")


@cache
def glyph(text: str, font: str, size: int = 64) -> np.ndarray:
    """Light on dark, with a margin."""
    face = ImageFont.truetype(font_file(font), size)
    left, top, right, bottom = face.getbbox(text)
    margin = size // 3
    image = Image.new("L", (int(right - left) + 2 * margin, int(bottom - top) + 2 * margin))
    ImageDraw.Draw(image).text((margin - left, margin - top), text, 255, face)
    return np.asarray(image)


def printed_digit(rng: Generator, digit: int) -> np.ndarray:
    if rng.random() < 0.3:
        return askew(rng, seven_segment(rng, digit))
    return askew(rng, glyph(str(digit), pick(rng, FONTS)))


def printed_non_digit(rng: Generator) -> np.ndarray:
    if rng.random() < 0.6:
        return askew(rng, glyph(pick(rng, list(LETTERS)), pick(rng, FONTS)))
    return askew(rng, glyph(pick(rng, list(PICTOGRAMS)), "DejaVuSans"))


def seven_segment(rng: Generator, digit: int) -> np.ndarray:
    image = np.zeros((90, 70), np.uint8)
    cell, thickness = np.array([rng.uniform(22, 34), 26]), int(rng.integers(2, 8))
    gap = rng.uniform(0, 0.6 * thickness + 2)
    for name in pick(rng, LIT[digit].split(",")):
        start, end = np.reshape(SEGMENTS[name], (2, 2)) * cell + 19
        inset = np.sign(end - start) * gap
        cv2.polylines(
            image, [np.array([start + inset, end - inset], np.int32)], False, 255, thickness
        )
    return image


def askew(rng: Generator, image: np.ndarray) -> np.ndarray:
    linear = np.eye(2) + rng.normal(0, 1, (2, 2)) * [[0.1, 0.1], [0.05, 0.02]]
    middle = np.array(image.shape[::-1]) / 2
    matrix = np.column_stack((linear, middle - linear @ middle))
    return cv2.warpAffine(image, matrix, image.shape[::-1])

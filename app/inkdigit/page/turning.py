"""Which way up a page is. The finder gives the axis of its lines, and the reader does the rest."""

import math
from typing import NamedTuple

import numpy as np

from inkdigit.networks.network import Network
from inkdigit.page import cropping, decoding, finding, looks
from inkdigit.page.alphabet import KIND, NUMBER, UNKNOWN, WORD
from inkdigit.page.canvas import Canvas
from inkdigit.page.finding import Survey
from inkdigit.page.geometry import inverted
from inkdigit.page.looks import Look
from inkdigit.page.pieces import Piece

_ENOUGH = 1.7  # heights of writing, from which its axis means something
_MUCH = 15
_A_LONE_DIGIT = 1.0  # is never reason enough to turn a page
_COMPARED = 20  # runs that are read each way up
_AS_SENT = 1.25  # how much better another way up has to read, so that 69 stays as it was sent
_FRAMES_OF_A_LETTER = 16
_LOG_ODDS = 4  # for each clear character by which a turn wins; fitted on validation fields


class Turn(NamedTuple):
    quarters: int = 0  # clockwise
    chance: float = 1  # that it is the right one


def tilt_of(surveyed: Survey) -> float:
    """The turn that levels the writing if it is the right way up: radians, clockwise."""
    angle = looks.angle_of(surveyed.axis)
    is_clear = surveyed.amount > _ENOUGH and np.hypot(*surveyed.axis) > 0.6
    return -angle if is_clear and abs(angle) < math.pi / 4 else 0


def is_in_doubt(surveyed: Survey, found: list[Piece]) -> bool:
    """Whether the page reads so badly as sent that another way up is worth a try."""
    read = sum(len(piece.text) * max(piece.chances, default=0) for piece in found)
    whole = sum(max(len(piece.text), piece.run.length / piece.run.height) for piece in found)
    return read <= 0.5 * whole or surveyed.axis[0] < 0.6


def best(canvas: Canvas, surveyed: Survey, as_sent: Look, finder: Network, reader: Network) -> Turn:
    """The turn after which the page reads best."""
    upright, inverse = _legibility(canvas.grey, as_sent, reader)
    merits = {0: _AS_SENT * upright + _A_LONE_DIGIT, 2: inverse}
    # Digits that stand apart show the finder no axis, so only much level writing rules this out.
    if surveyed.axis[0] < 0.6 or upright < 0.5 * surveyed.amount < _MUCH or upright < _ENOUGH:
        grey = canvas.turned(1).grey
        sideways = finding.survey(grey, finder)
        look = finding.upright(grey, finder, sideways, tilt_of(sideways))
        merits[1], merits[3] = _legibility(grey, look, reader)
    first, second, *_ = sorted(merits, key=merits.__getitem__, reverse=True)
    lead = merits[first] - merits[second]
    return Turn(first, 1 / (1 + math.exp(-_LOG_ODDS * lead))) if first else Turn()


def _legibility(grey: np.ndarray, look: Look, reader: Network) -> list[float]:
    """About one for each clear character: as the look has the page, and upside down."""
    level = [run for run in look.runs if run.along[0] > 0.7]
    level.sort(key=lambda run: -run.score * (0.2 + run.numeric) * min(run.length / run.height, 3))
    short = [run.part(0, min(run.length, 8 * run.height)) for run in level[:_COMPARED]]
    crops = [cropping.cut(grey, run.moved(inverted(look.matrix))) for run in short]
    merits = []
    for spelt, kinds, _ in decoding.answers_for([*crops, *map(np.flip, crops)], reader):
        seen = decoding.sightings(spelt * kinds[:, [KIND[NUMBER]]])
        digits = sum(each.chance**3 for each in seen if each.name.isdigit())
        clear = digits + kinds[:, KIND[WORD]].sum() / _FRAMES_OF_A_LETTER
        merits.append(clear * (1 - kinds[:, KIND[UNKNOWN]].max()))
    return [sum(merits[: len(crops)]), sum(merits[len(crops) :])]

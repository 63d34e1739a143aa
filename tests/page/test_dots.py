import numpy as np
import pytest

from inkdigit.page import dots
from inkdigit.page.alphabet import CLASSES, INDEX, NOTHING
from inkdigit.page.cuts import Cut
from inkdigit.page.geometry import Run

DIGITS = [[0, -50, 60, 50], [100, -50, 160, 50]]


@pytest.mark.parametrize(
    ("strokes", "wanted"),
    [
        (DIGITS, 0.03),
        ([*DIGITS, [78, 44, 82, 48]], 0.97),  # a point
        ([*DIGITS, [74, 35, 84, 80]], 0.97),  # a comma
        ([*DIGITS, [78, 244, 82, 248]], 0.03),  # a point in the next line
        ([DIGITS[0], [90, -60, 120, -5], [130, -60, 160, -5]], 0.5),  # raised cents
    ],
)
def test_strokes_settle_a_point_that_the_reader_doubts(strokes, wanted):
    spelt = np.zeros((1, len(CLASSES)))
    spelt[0, [INDEX[NOTHING], INDEX["."]]] = 0.5
    run, unused = Run(np.array([[0.0, 0], [160, 0]]), 100), np.zeros((1, 1))
    cut = dots.weighed(Cut(spelt, unused, unused, 75, 85), run, np.array(strokes, float))
    assert cut.spelt[0, INDEX["."]] == pytest.approx(wanted, abs=0.01)

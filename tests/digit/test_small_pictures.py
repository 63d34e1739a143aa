import cv2
import numpy as np
import pytest
from drawings import written

from inkdigit.digit import box_edges, pictures
from inkdigit.inputs import mnist


def drawn(strokes, extent, pen):
    """Light on dark, 112 pixels square, for reducing to 28."""
    points = np.concatenate(strokes)
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    scale = extent(np.ptp(points, axis=0))
    lines = [np.int32((stroke - middle) * scale + 56) for stroke in strokes]
    return cv2.polylines(np.zeros((112, 112), np.uint8), lines, False, 255, pen)


def share_right(networks, make):
    right = []
    for strokes, label in written(150, 1):
        form = pictures.normalise(255 - cv2.resize(make(strokes), (28, 28), interpolation=3))
        right.append(form is not None and networks["deepcnn"].run(form)[:10].argmax() == label)
    return np.mean(right)


@pytest.mark.parametrize("sides", [1, 2, 3, 4])
def test_the_edges_of_a_box_are_not_the_digit(networks, sides):
    def in_box(strokes):
        corners = np.array([(5, 6), (105, 4), (107, 106), (4, 104), (5, 6)], np.int32)
        picture = drawn(strokes, lambda size: 62 / size.max(), 7)
        return cv2.polylines(picture, [corners[: sides + 1]], False, 220, 5)

    assert share_right(networks, in_box) > 0.93


def test_a_tiny_digit_is_taken_out_of_the_corner_of_its_box():
    digit, corner = np.zeros((2, 28, 28), np.uint8)
    cv2.ellipse(digit, (14, 14), (2, 3), 0, 0, 360, 255)
    corner[1, 1:] = corner[1:, 1] = 255
    assert np.array_equal(box_edges.without_box(digit | corner, 50, digit.shape), digit)


def test_a_bold_digit_that_fills_its_picture_is_not_blank(networks):
    def filling(strokes):
        return drawn(strokes, lambda size: 90 / np.maximum(size, size.max() / 2), 22)

    assert share_right(networks, filling) > 0.85


def test_no_stroke_of_an_ordinary_digit_is_taken_for_a_box():
    for image in mnist.load("validation").images[:1000]:
        assert box_edges.without_box(image, 50, image.shape) is image


@pytest.mark.parametrize("shape", [(1, 1), (1, 3), (4, 1), (2, 2)])
def test_a_speck_is_no_box(shape):
    picture = np.zeros((28, 28), np.uint8)
    picture[9 : 9 + shape[0], 9 : 9 + shape[1]] = 255
    assert pictures.normalise(picture).shape == (28, 28)

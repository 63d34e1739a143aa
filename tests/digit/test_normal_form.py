import cv2
import numpy as np
from drawings import SEVEN, cover
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from inkdigit.digit import from_strokes, normal_form, pictures
from inkdigit.inputs import mnist

coordinates = st.integers(-500, 500)
drawings = st.lists(
    st.lists(st.tuples(coordinates, coordinates), min_size=1, max_size=12), min_size=1, max_size=10
)
sides = st.integers(1, 70)
any_picture = arrays(np.uint8, st.tuples(sides, sides) | st.tuples(sides, sides, st.just(3)))


@given(drawings, st.integers(-20, 20), st.integers(-(10**6), 10**6))
def test_strokes_do_not_depend_on_units_or_place(drawn, power, shift):
    drawn = [np.array(stroke, float) for stroke in drawn]
    moved = [(stroke + shift) * 2.0**power for stroke in drawn]
    assert np.array_equal(from_strokes.normalise(drawn), from_strokes.normalise(moved))


@given(drawings)
def test_strokes_fill_the_box_of_twenty(drawn):
    form = from_strokes.normalise([np.array(stroke, float) for stroke in drawn])
    assert form.shape == (28, 28)
    assert max(cv2.boundingRect(form)[2:]) in (2, 20)  # a tap stays a dot


@given(any_picture)
def test_any_picture_gives_a_form_with_ink_or_none(picture):
    form = pictures.normalise(picture)
    assert form is None or form.shape == (28, 28) and form.dtype == np.uint8 and form.any()


def test_every_ink_of_three_by_four_pixels_fits_the_form():
    for pattern in range(1, 2**12):
        ink = np.uint8((pattern >> np.arange(12)) % 2 * 255).reshape(3, 4)
        left, top, width, height = cv2.boundingRect(ink)
        form = normal_form.from_ink(np.pad(ink[top : top + height, left : left + width], 1))
        assert form.shape == (28, 28)
        assert form.any()


@given(st.integers(0, 4999))
def test_polarity_does_not_matter(index):
    image = mnist.load("validation").images[index]
    assert np.array_equal(pictures.normalise(image), pictures.normalise(255 - image))


def test_mnist_stays_almost_as_it_is():
    images = mnist.load("validation").images[:500]
    changes = [np.abs(pictures.normalise(image) - image.astype(int)).mean() for image in images]
    assert np.median(changes) < 2


def test_a_stroke_that_touches_the_edge_is_not_taken_for_ruling():
    whole = np.uint8(255 - 200 * cover(SEVEN, 60, 2, (100, 100), (20, 20)))
    at_edge = np.uint8(255 - 200 * cover(SEVEN, 60, 2, (100, 100), (0, 20)))
    assert np.abs(pictures.normalise(whole) - pictures.normalise(at_edge).astype(int)).mean() < 8

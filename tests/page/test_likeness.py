import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkdigit.page import likeness, parting, spelling
from inkdigit.page.alphabet import CLASSES, INDEX, KIND, KINDS, NOTHING, NUMBER
from inkdigit.page.cuts import Cut
from inkdigit.page.geometry import Run
from inkdigit.training.pages import layouts, sources, validation
from inkdigit.training.pages.camera import photograph

FRAMES = 7  # of each character
FLAGGED, CROSSED, ROUND = np.eye(3)
ONE_OR_SEVEN = {"1": 0.3, "7": 0.7}


def span_of(*characters):
    """Each is given by its shape and the chances of its readings."""
    count = FRAMES * len(characters)
    spelt, shapes = np.eye(len(CLASSES))[[INDEX[NOTHING]] * count], np.zeros((count, 3))
    for frame, (shape, chances) in zip(range(3, count, FRAMES), characters, strict=True):
        spelt[frame], shapes[frame] = [chances.get(name, 0) for name in CLASSES], shape
    kinds = np.eye(len(KINDS))[[KIND[NUMBER]] * count]
    run = Run(np.array([[0.0, 0], [2 * count, 0]]), 20)
    return parting.parts_of(run, Cut(spelt, kinds, shapes, 0, 2 * count))[0]


def first_of(spans):
    return spelling.best_texts(likeness.vouched_for(spans, [0]))[0]


@pytest.mark.parametrize(("shape", "wanted"), [(FLAGGED, "1"), (CROSSED, "7")])
def test_a_doubtful_digit_is_read_like_its_lookalike_in_another_number(shape, wanted):
    found = first_of(
        [span_of((shape, ONE_OR_SEVEN)), span_of((FLAGGED, {"1": 1}), (CROSSED, {"7": 1}))]
    )
    assert found.text == wanted
    assert found.chances[0] > 0.99


def test_a_lookalike_in_the_same_number_counts():
    assert first_of([span_of((FLAGGED, {"1": 1}), (FLAGGED, ONE_OR_SEVEN))]).text == "11"


def test_neither_itself_nor_unlike_writing_vouches_for_a_digit():
    found = first_of([span_of((FLAGGED, ONE_OR_SEVEN)), span_of((ROUND, {"1": 1}))])
    assert (found.text, found.chances[0]) == ("7", pytest.approx(0.7, abs=0.001))


def test_a_point_does_not_turn_a_comma_into_one():
    digit = (CROSSED, {"7": 1})
    written = digit, (ROUND, {",": 0.8, ".": 0.2}), digit, digit, digit, (ROUND, {".": 1}), digit
    assert first_of([span_of(*written)]).text == "7,777.7"


@given(st.lists(st.tuples(st.integers(0, 2), st.floats(0.01, 0.99)), min_size=1, max_size=9))
def test_no_character_is_added_or_lost(written):
    span = span_of(*((np.eye(3)[shape], {"1": one, "7": 1 - one}) for shape, one in written))
    before, after = span.cuts[0].spelt, likeness.vouched_for([span], [0])[0].cuts[0].spelt
    assert after.sum(axis=1) == pytest.approx(1)
    assert np.array_equal(after == 0, before == 0)


def test_more_of_a_table_is_right_with_its_lookalikes(networks, monkeypatch):
    rng, known = np.random.default_rng(5), []
    for _ in range(40):
        scene = photograph(layouts.table(rng, sources.built_in("validation")), 24)
        known.append(validation.of_scene(scene))
    aided = validation.scores(known, networks)["numbers"]
    monkeypatch.setattr(likeness, "vouched_for", lambda spans, chosen: [spans[i] for i in chosen])
    assert aided > validation.scores(known, networks)["numbers"] + 0.003

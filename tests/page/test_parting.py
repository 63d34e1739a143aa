import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkdigit.page import parting, spelling
from inkdigit.page.alphabet import CLASSES, INDEX, KIND, KINDS, NOTHING, NUMBER, WORD
from inkdigit.page.cuts import Cut, Span
from inkdigit.page.geometry import Run

FRAMES = 7  # of each character


def pieces_of(spelt, kinds):
    """A kind is given by its name, or by the chance of a number against a word."""
    names = "".join(name.center(FRAMES, NOTHING) for name in spelt)
    chances = np.zeros((len(kinds), len(KINDS)))
    for row, kind in zip(chances, kinds, strict=True):
        if kind in KIND:
            row[KIND[kind]] = 1
        else:
            row[[KIND[NUMBER], KIND[WORD]]] = kind, 1 - kind
    length = 2 * len(names)
    frames = np.eye(len(CLASSES))[[INDEX[name] for name in names]]
    run = Run(np.array([[0.0, 0], [length, 0]]), 20, numeric=0.5)
    parts = parting.parts_of(run, Cut(frames, chances.repeat(FRAMES, axis=0), frames, 0, length))
    return [spelling.best_texts([p])[0] if isinstance(p, Span) else p for p in parts]


@pytest.mark.parametrize(
    ("spelt", "kinds", "wanted"),
    [
        ("61051978", "wwww####", ["word", "1978"]),
        ("12 34", "#####", ["12", "34"]),
        ("12 = 34", "#######", ["12=34"]),
        ("12 +34", "######", ["12", "+34"]),
        ("1884", "~~~~", ["struck_out"]),
        ("888_25", "~~~###", ["struck_out", "25"]),
        ("00", "??", ["unknown"]),
        ("-", "#", ["word"]),
    ],
)
def test_a_run_is_parted_by_its_kinds_and_gaps(spelt, kinds, wanted):
    assert [piece.text or piece.kind for piece in pieces_of(spelt, kinds)] == wanted


def test_a_digit_that_is_scribbled_over_is_left_out_and_noted():
    (piece,) = pieces_of("4825", "#~##")
    assert (piece.text, piece.is_amended) == ("425", True)


def test_a_wide_scribble_between_digits_leaves_one_number_in_doubt():
    (piece,) = pieces_of("27888195", "##~~~###")
    assert (piece.text, piece.is_flawed) == ("27195", True)


def test_doubt_about_a_word_takes_no_digit_out_of_a_number():
    (piece,) = pieces_of("40917", [0.55, 0.6, 0.9, 1, 1])
    assert (piece.text, piece.chances, piece.numeric) == ("40917", [1], pytest.approx(0.55))


def test_a_digit_that_went_to_the_next_word_lowers_the_chance():
    number, word = pieces_of("2007__", [1, 1, 1, 0.4, 0, 0])
    assert (number.text, word.kind, number.chances) == ("200", "word", [pytest.approx(0.6)])


@given(st.lists(st.tuples(st.sampled_from("0179.- ="), st.sampled_from("####w~?")), min_size=1))
def test_every_digit_of_a_number_is_in_some_piece(drawn):
    spelt, kinds = zip(*drawn, strict=True)
    read = "".join(piece.text for piece in pieces_of(spelt, kinds))
    wanted = [name for name, kind in drawn if name.isdigit() and kind == NUMBER]
    assert [name for name in read if name.isdigit()] == wanted

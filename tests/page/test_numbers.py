import cv2
import numpy as np
import pages
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkdigit.inputs.files import Picture
from inkdigit.page import formats, numbers, strips
from inkdigit.training.handwriting.doodles import doodle

LINES = ["100084", "3.14", "-27,5", "9 6"]


def text_of(networks, page):
    return numbers.read(Picture(page), networks).text


@pytest.mark.parametrize(
    "text", ["10", "007", "3.14", "-5", "1,024.50", "12 345", "0123456789" * 4]
)
def test_strokes(networks, text):
    assert numbers.read(pages.penned(text), networks).text == text


@pytest.mark.parametrize(
    "treat",
    [
        lambda page: page,
        lambda page: 255 - page,
        lambda page: pages.tilted(page, 14),
        lambda page: pages.tilted(page, -14),
        lambda page: cv2.resize(page, None, fx=7, fy=7),
        lambda page: cv2.resize(page, None, fx=0.45, fy=0.45, interpolation=cv2.INTER_AREA),
        pages.squared,
        pages.photographed,
        lambda page: pages.photographed(pages.tilted(pages.squared(page), 7)),
    ],
    ids=[
        "clean",
        "inverted",
        "tilted up",
        "tilted down",
        "huge",
        "tiny",
        "squared",
        "photo",
        "all",
    ],
)
def test_lines_come_in_reading_order(networks, treat):
    read = text_of(networks, treat(pages.page_of(LINES)))
    assert read.replace(" ", "") == "\n".join(LINES).replace(" ", "")


def test_touching_digits(networks):
    assert text_of(networks, pages.page_of(["20583"], gap=-3)) == "20583"


def test_broken_digits(networks):
    page = pages.page_of(["20583"])
    page[98:101] = 255
    assert text_of(networks, page) == "20583"


def test_the_boxes_of_a_form_are_not_read(networks):
    page = np.full((140, 480), 255, np.uint8)
    for index, digit in enumerate("100084"):
        cell = pages.page_of([digit], margin=0)[10:70]
        left = 30 + 70 * index
        page[40:100, left + 12 : left + 12 + cell.shape[1]] = cell
        cv2.rectangle(page, (left, 34), (left + 60, 106), 70, 2)
    assert text_of(networks, page).replace(" ", "") == "100084"


def ring(width):
    angles = np.linspace(0, 6.2, 60)
    return [
        np.column_stack((width / 2 + (0.6 * width + 60) * np.cos(angles), 130 * np.sin(angles)))
    ]


ORNAMENTS = {
    "ring": ring,
    "frame": lambda w: [[(-45, -90), (w + 50, -95), (w + 42, 95), (-52, 88), (-45, -90)]],
    "underline": lambda w: [[(-15, 76), (w + 15, 72)]],
    "double underline": lambda w: [[(-15, 76), (w + 15, 72)], [(-15, 97), (w + 15, 95)]],
    "blank to fill in": lambda w: [[(-220, 72), (w + 220, 72)]],
}


@pytest.mark.parametrize("ornament", ORNAMENTS)
@pytest.mark.parametrize("text", ["42", "2058", "100084"])
def test_what_is_drawn_around_a_number_is_left_out(networks, text, ornament):
    drawn = pages.penned(text)
    drawn += [np.array(s, float) for s in ORNAMENTS[ornament](np.concatenate(drawn)[:, 0].max())]
    assert numbers.read(drawn, networks).text == text
    page = np.full((400, 700), 255, np.uint8)
    cv2.polylines(page, [np.int32(0.44 * s + 200) for s in drawn], False, 30, 3, cv2.LINE_AA)
    assert text_of(networks, pages.photographed(page)) == text


@pytest.mark.parametrize("text", ["63", "9650", "30568"])
def test_the_line_that_a_number_stands_on_is_no_minus_sign(networks, text):
    page = pages.page_of([text], margin=130)
    _, top, _, height = cv2.boundingRect(255 - page)
    page[top + height - 3 : top + height - 1, 30:-30] = 40
    assert text_of(networks, page) == text


def test_a_stick_at_the_rim_counts_only_in_a_column(networks):
    page = np.full((400, 900), 255, np.uint8)
    cv2.line(page, (32, 40), (30, 86), 30, 3, cv2.LINE_AA)
    number = pages.page_of(["2058"], margin=0)
    for left, wanted in ((20, "1\n2058"), (400, "2058")):
        placed = page.copy()
        placed[200 : 200 + len(number), left : left + number.shape[1]] = number
        assert text_of(networks, placed) == wanted


def test_a_large_sketch_does_not_swallow_the_number_beside_it(networks):
    star = [
        np.array(
            [(-330, 170), (-230, -190), (-130, 170), (-400, -50), (-60, -50), (-330, 170)], float
        )
    ]
    assert numbers.read(star + pages.penned("2058"), networks).text == "2058"


def test_strokes_show_a_digit_that_overlaps_its_neighbour(networks):
    drawn = pages.penned("258")
    edge = np.concatenate(drawn)[:, 0].max()
    one = np.array([(edge - 6, -50), (edge - 8, 50)])
    rest = [stroke + (edge + 20, 0) for stroke in pages.penned("7")]
    assert numbers.read([*drawn, one, *rest], networks).text == "25817"


def test_a_page_of_five_hundred_digits(networks):
    lines = ["".join(map(str, row)) for row in np.random.default_rng(0).integers(10, size=(20, 25))]
    read = text_of(networks, pages.page_of(lines)).replace(" ", "").split("\n")
    assert len(read) == 20
    assert sum(got == wanted for got, wanted in zip(read, lines, strict=True)) >= 18


@pytest.mark.parametrize(
    ("printed", "wanted"),
    [("2048.75", "2048.75"), ("Amount  42", "42"), ("Hello world", ""), ("paper", "")],
)
def test_print_is_read_and_words_are_not(networks, printed, wanted):
    assert text_of(networks, pages.typeset(printed)) == wanted


def test_doodles_are_no_numbers(networks):
    rng = np.random.default_rng(5)
    assert (
        np.mean([numbers.read(doodle(rng), networks).status == "no_number" for _ in range(150)])
        > 0.9
    )


def test_signs_are_kept_among_real_digits(networks):
    right = [
        text_of(networks, page).replace(" ", "") == text
        for page, text in pages.from_mnist_test(200)
    ]
    assert np.mean(right) > 0.92


@pytest.mark.parametrize("seed", range(4))
def test_empty_paper_says_so(networks, seed):
    assert numbers.read([], networks).status == "blank"
    assert (
        text_of(
            networks, pages.photographed(pages.squared(np.full((500, 700), 255, np.uint8)), seed)
        )
        == ""
    )


def test_a_solid_bar_is_no_row_of_zeros(networks):
    page = np.full((120, 400), 255, np.uint8)
    page[50:70, 30:370] = 20
    assert text_of(networks, page) == ""


def test_boxes_are_in_the_input_s_coordinates(networks):
    strokes = [stroke * 0.01 + (7, -3) for stroke in pages.penned("27")]
    (line,) = numbers.read(strokes, networks).lines
    for character, stroke in zip(line.characters, strokes, strict=True):
        assert character.box == pytest.approx(
            [*stroke.min(axis=0), *np.ptp(stroke, axis=0)], abs=0.12
        )


@pytest.mark.parametrize(
    ("kind", "text", "problem"),
    [
        (6, "100084", None),
        ("postal", "10008", "not 6 digits"),
        ("card", "4000 0000 0000 0002", None),
        ("card", "4000 0000 0000 0003", "wrong check digit"),
        ("cn_id", "99999920000101002X", None),
        ("cn_id", "999999200001010023", "wrong check character"),
    ],
)
def test_a_format_judges_and_never_changes(networks, kind, text, problem):
    (line,) = numbers.read(pages.penned(text), networks, formats.parse(kind)).lines
    assert (line.text, line.valid, line.problem) == (text, not problem, problem)
    if problem:
        assert line.characters[line.doubtful[0]].confidence == min(
            c.confidence for c in line.characters
        )


@given(st.lists(st.tuples(st.sampled_from(strips.ALPHABET), st.floats(8, 40)), max_size=12))
def test_the_taught_answer_decodes_to_its_text(steps):
    columns = 4 + np.cumsum([step for _, step in steps])
    characters = [(text, column) for (text, _), column in zip(steps, columns, strict=True)]
    bumps, _ = strips.decode(strips.encode(characters, 512))
    assert [bump.text for bump in bumps] == [text for text, _ in steps]
    assert [bump.column for bump in bumps] == pytest.approx(columns, abs=1)


@given(
    st.lists(
        st.lists(st.tuples(st.floats(-1e9, 1e9), st.floats(-99, 99)), min_size=1, max_size=6),
        max_size=6,
    )
)
def test_any_strokes_give_a_consistent_reading(networks, drawn):
    reading = numbers.read([np.array(stroke) for stroke in drawn], networks)
    assert bool(reading.lines) == (reading.status in ("ok", "uncertain"))
    for line in reading.lines:
        assert line.text.replace(" ", "") == "".join(
            character.text for character in line.characters
        )
        assert 0 <= line.confidence <= 1

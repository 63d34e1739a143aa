import cv2
import numpy as np
import pages
import pytest
from drawings import file_of
from hypothesis import given
from hypothesis import strategies as st
from pages import read

from inkdigit.inputs import files
from inkdigit.training.handwriting.doodles import doodle
from inkdigit.training.handwriting.printed import seven_segment

LINES = ["100084", "3.14", "-27,5", "9 6"]


def text_of(networks, page):
    return read(networks, page).text


@pytest.mark.parametrize(
    "text",
    "10 007 3.14 .25 -5 1,024.50 12/03 9/11/24 11:58 3/4 75% (42) 7+5=12 96÷8=12 (3+4)×6".split()
    + ["12 345", "0123456789" * 4],
)
def test_strokes(networks, text):
    assert read(networks, pages.penned(text)).text == text


@pytest.mark.parametrize(
    "treat",
    [
        lambda page: page,
        lambda page: 255 - page,
        lambda page: pages.tilted(page, 14),
        lambda page: pages.tilted(page, -14),
        lambda page: cv2.resize(page, None, fx=7, fy=7),
        lambda page: cv2.resize(page, None, fx=0.45, fy=0.45, interpolation=cv2.INTER_AREA),
        lambda page: pages.tilted(page, 35),
        pages.in_perspective,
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
        "steep",
        "perspective",
        "squared",
        "photo",
        "all",
    ],
)
def test_lines_come_in_reading_order(networks, treat):
    text = text_of(networks, treat(pages.page_of(LINES)))
    assert text.replace(" ", "") == "\n".join(LINES).replace(" ", "")


@pytest.mark.parametrize(("written", "wanted"), [("3·96", "3.96"), ("-$42.50", "-42.50")])
def test_signs_that_are_given_in_another_form(networks, written, wanted):
    assert text_of(networks, pages.page_of([written])) == wanted


def test_raised_cents_follow_a_point(networks):
    page = np.full((160, 300), 255, np.uint8)
    pages.write_on(page, "75", pages.write_on(page, "38", 50, 80, 50) + 10, 64, 26)
    assert text_of(networks, page) == "38.75"


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_a_page_is_read_any_way_up(networks, quarters):
    lines = ["4275", "38214", "5730"]
    found = read(networks, np.rot90(pages.page_of(lines), quarters).copy())
    assert (found.text.split(), found.pages[0].turn) == (lines, 90 * quarters)


@pytest.mark.parametrize("text", ["6", "9", "69", "906"])
def test_what_reads_both_ways_up_is_read_as_sent(networks, text):
    assert text_of(networks, pages.page_of([text])) == text


@pytest.mark.parametrize("quarters", [1, 3])
@pytest.mark.parametrize("text", ["806", "9086", "6098", "8690"])
def test_a_sideways_number_that_reads_both_ways_is_in_doubt(networks, text, quarters):
    found = read(networks, np.rot90(pages.typeset(text), quarters).copy())
    assert found.text in (text, text[::-1].translate(str.maketrans("69", "96")))
    assert found.status == "uncertain"


@pytest.mark.parametrize(("shape", "height"), [((3508, 2480), 24), ((26_000, 600), 40)])
def test_small_writing_on_a_large_page(networks, shape, height):
    page, texts = np.full(shape, 255, np.uint8), ["4275", "38.21", "5730"]
    for index, text in enumerate(texts):
        pages.write_on(page, text, 200, shape[0] * (0.1 + 0.4 * index), height, index)
    assert read(networks, files.decode(file_of(page))).text.split() == texts


def test_a_column_of_tiny_numbers_is_not_one_tall_run(networks):
    lines = [str(value) for value in range(2345, 9000, 700)]
    column = cv2.resize(pages.page_of(lines, 48, 4), None, fx=0.3, fy=0.3, interpolation=3)
    page = np.full((3508, 2480), 255, np.uint8)
    page[: len(column), 100 : 100 + column.shape[1]] = column
    assert len(set(text_of(networks, page).split()) & set(lines)) >= 9


def test_small_numbers_are_kept_beside_large_ones(networks):
    page = np.full((700, 900), 255, np.uint8)
    pages.write_on(page, "582", 80, 220, 220, pen=9)
    pages.write_on(page, "3047", 100, 560, 26)
    assert text_of(networks, page) == "582\n3047"


def test_a_faint_last_digit_is_kept(networks):
    page = np.full((160, 400), 255, np.uint8)
    pages.write_on(page, "4", pages.write_on(page, "2583", 50, 80, 44) + 10, 80, 44, shade=175)
    assert text_of(networks, page) == "25834"


def test_the_ticks_of_a_comb_are_no_commas(networks):
    page = np.full((160, 520), 255, np.uint8)
    for index, digit in enumerate("6408523"):
        pages.write_on(page, digit, 52 + 48 * index, 76, 40, index)
    page[104:106, 40:474] = 40
    page[88:106, 40:480:48] = page[88:106, 41:480:48] = 40
    assert text_of(networks, page) == "6408523"


def test_a_display_is_right_or_uncertain(networks):
    rng = np.random.default_rng(1)
    left, right = (np.hstack([seven_segment(rng, d)[:, 8:-8] for d in p]) for p in ((2, 3), (5, 8)))
    colon = np.zeros((90, 16), np.uint8)
    colon[32:38, 4:10] = colon[54:60, 4:10] = 255
    found = read(networks, np.pad(np.hstack((left, colon, right)), 20))
    assert found.text == "23:58" or found.status == "uncertain"


@pytest.mark.parametrize("text", ["60 × 31 = 1860", "141+160  = 301", "84 ÷ 7 =  12"])
def test_a_sum_with_wide_gaps_is_one_number(networks, text):
    drawn = pages.penned(text, gap=30)
    assert read(networks, drawn).text == text.replace(" ", "")


def test_a_ruler_straight_stroke_is_a_one(networks):
    assert read(networks, [np.array([[50.0, 0], [50, 100]])]).text == "1"


def test_a_long_tail_is_part_of_its_digit(networks):
    page = np.full((260, 400), 255, np.uint8)
    right = int(pages.write_on(page, "258", 60, 90, 44))
    seven = np.array([(10, 68), (38, 68), (22, 112), (8, 150), (-6, 166)]) + (right, 0)
    cv2.polylines(page, [seven], False, 30, 2, cv2.LINE_AA)
    found = read(networks, page)
    assert (found.text, found.unread) == ("2587", [])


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
    assert read(networks, drawn).text == text
    page = np.full((400, 700), 255, np.uint8)
    cv2.polylines(page, [np.int32(0.44 * s + 200) for s in drawn], False, 30, 3, cv2.LINE_AA)
    assert text_of(networks, pages.photographed(page)) == text


@pytest.mark.parametrize("text", ["63", "9650", "30568"])
def test_the_line_that_a_number_stands_on_is_no_minus_sign(networks, text):
    page = pages.page_of([text], margin=130)
    _, top, _, height = cv2.boundingRect(255 - page)
    page[top + height - 3 : top + height - 1, 30:-30] = 40
    assert text_of(networks, page) == text


def test_a_large_sketch_does_not_swallow_the_number_beside_it(networks):
    star = [
        np.array(
            [(-330, 170), (-230, -190), (-130, 170), (-400, -50), (-60, -50), (-330, 170)], float
        )
    ]
    found = read(networks, star + pages.penned("2058"))
    assert found.text.endswith("2058")
    assert found.status == "uncertain"


def test_strokes_show_a_digit_that_overlaps_its_neighbour(networks):
    drawn = pages.penned("258")
    edge = np.concatenate(drawn)[:, 0].max()
    one = np.array([(edge - 6, -50), (edge - 8, 50)])
    rest = [stroke + (edge + 20, 0) for stroke in pages.penned("7")]
    assert read(networks, [*drawn, one, *rest]).text == "25817"


def test_a_page_of_five_hundred_digits(networks):
    lines = ["".join(map(str, row)) for row in np.random.default_rng(0).integers(10, size=(20, 25))]
    found = read(networks, pages.page_of(lines)).lines
    wrong = [line for line, wanted in zip(found, lines, strict=True) if line.text != wanted]
    assert len(wrong) <= 2
    assert all(line.confidence < 0.5 for line in wrong)


@pytest.mark.parametrize(
    ("printed", "wanted"),
    [("2048.75", "2048.75"), ("Amount  42", "42"), ("Hello world", ""), ("paper", "")],
)
def test_print_is_read_and_words_are_not(networks, printed, wanted):
    assert text_of(networks, pages.typeset(printed)) == wanted


def test_doodles_are_no_numbers(networks):
    rng = np.random.default_rng(5)
    assert np.mean([read(networks, doodle(rng)).status == "no_number" for _ in range(150)]) > 0.85


def test_signs_are_kept_among_real_digits(networks):
    right = [
        text_of(networks, page).replace(" ", "") == text
        for page, text in pages.from_mnist_test(200)
    ]
    assert np.mean(right) > 0.92


@pytest.mark.parametrize("seed", range(4))
def test_empty_paper_says_so(networks, seed):
    assert read(networks, []).status == "blank"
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
    (line,) = read(networks, strokes).lines
    for character, stroke in zip(line.characters, strokes, strict=True):
        corner, sides = np.reshape(character.box, (2, 2))
        middle = (stroke.min(axis=0) + stroke.max(axis=0)) / 2
        assert corner + sides / 2 == pytest.approx(middle, abs=0.12)
        # The finder only estimates the height.
        assert sides == pytest.approx(np.ptp(stroke, axis=0), abs=0.3)


def test_a_picture_s_boxes_are_those_before_it_was_turned(networks):
    page = np.full((500, 900), 255, np.uint8)
    right = pages.write_on(page, "27453", 100, 120, 50)
    (number,) = read(networks, np.rot90(page).copy()).numbers
    assert number.box == pytest.approx([95, 900 - right, 50, right - 100], abs=12)


@given(
    st.lists(
        st.lists(st.tuples(st.floats(-1e9, 1e9), st.floats(-99, 99)), min_size=1, max_size=6),
        max_size=6,
    )
)
def test_any_strokes_give_a_consistent_reading(networks, drawn):
    found = read(networks, [np.array(stroke) for stroke in drawn])
    assert bool(found.lines) == (found.status in ("ok", "uncertain"))
    assert (found.status == "blank") == (not drawn)
    assert found.text.split() == [number.text for number in found.numbers]
    for line in found.lines:
        assert line.text.replace(" ", "") == "".join(each.text for each in line.characters)
        assert 0 <= line.confidence <= 1


@given(st.integers(1, 90), st.integers(1, 90), st.integers(0, 2**32), st.sampled_from([2, 256]))
def test_any_picture_is_read_and_noise_is_never_ok(networks, rows, columns, seed, levels):
    noise = np.random.default_rng(seed).integers(levels, size=(rows, columns)) * 255 // (levels - 1)
    found = read(networks, noise.astype(np.uint8))
    assert (found.pages[0].width, found.pages[0].height) == (columns, rows)
    assert found.status != "ok"


@pytest.mark.parametrize("gap", [50, 60, 70])
@pytest.mark.parametrize("digits", ["407", "8"])
def test_a_leading_point_that_stands_apart_is_kept(networks, digits, gap):
    strokes = [np.array([[-gap, 44.0], [4 - gap, 48]]), *pages.penned(digits)]
    page = np.full((200, 400), 255, np.uint8)
    cv2.polylines(page, [np.int32(each / 2 + 100) for each in strokes], False, 30, 3, cv2.LINE_AA)
    assert [read(networks, each).text for each in (strokes, page)] == [f".{digits}"] * 2


def with_a_dot(digits, gap, level, shade=30):
    """`gap` and `level` are in hundredths of a digit's height, the latter below its middle."""
    page = np.full((200, 400), 255, np.uint8)
    strokes = [np.int32(each / 2 + 100) for each in pages.penned(digits)]
    cv2.polylines(page, strokes, False, 30, 3, cv2.LINE_AA)
    return cv2.circle(page, (100 - gap // 2, 100 + level // 2), 3, shade, -1, cv2.LINE_AA)


@pytest.mark.parametrize(("gap", "shade"), [(100, 30), (60, 150), (90, 130)])
@pytest.mark.parametrize("digits", ["375", "26", "8"])
def test_a_faint_or_distant_leading_point_is_not_dropped_in_silence(networks, digits, gap, shade):
    found = read(networks, with_a_dot(digits, gap, 46, shade))
    assert found.text == f".{digits}" or found.status == "uncertain"


@pytest.mark.parametrize("gap", [70, 100])
@pytest.mark.parametrize("digits", ["375", "26"])
def test_a_bullet_does_not_pass_for_a_leading_point(networks, digits, gap):
    found = read(networks, with_a_dot(digits, gap, 0))
    assert (found.text, found.status) == (f".{digits}", "uncertain") or found.text == digits

import cv2
import numpy as np
import pages
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from inkdigit.page import components, layout, rows

masks = arrays(bool, (9, 14)).filter(np.any).map(lambda mask: mask.astype(np.uint8) * 255)


@given(masks, st.data())
def test_chosen_marks_are_measured_as_opencv_does(mask, data):
    count, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
    chosen = sorted(data.draw(st.sets(st.integers(0, count - 2), min_size=1)))
    marks, wanted = components.marks_in(mask).only(chosen), stats[1:][chosen].tolist()
    assert marks.boxes() == [
        [x, y, x + width - 1, y + height - 1] for x, y, width, height, _ in wanted
    ]
    assert marks.sizes.tolist() == [area for *_, area in wanted]
    assert marks.means(labels) == [mark + 1 for mark in chosen]


@given(masks, arrays(np.uint8, (9, 14), elements=st.integers(0, 3)))
def test_regrouping_sorts_each_pixel_to_its_owner(mask, owners):
    marks = components.marks_in(mask)
    groups, present = marks.regrouped(owners.take(marks.places), 3)
    assert present == sorted(set(owners[mask > 0].tolist()) - {3})
    assert groups.sizes.tolist() == [np.sum(owners[mask > 0] == owner) for owner in present]
    assert groups.means(owners) == present


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(1, 5)), min_size=1))
def test_a_weight_counts_like_repetition(pairs):
    repeated = sorted(value for value, weight in pairs for _ in range(weight))
    median = components.weighted_median(*zip(*pairs, strict=True))
    assert median == repeated[(len(repeated) - 1) // 2]


@given(st.lists(st.lists(st.integers(20, 36), min_size=1, max_size=8), min_size=1, max_size=4))
def test_rows_keep_their_marks_and_their_points(heights):
    boxes, wanted = [], []
    for row, marks in enumerate(heights):
        first, foot = len(boxes), 80 * row
        boxes += [(40 * at, foot - height, 40 * at + 25, foot) for at, height in enumerate(marks)]
        boxes.append((30, foot - 4, 34, foot))
        wanted.append(list(range(first, len(boxes))))
    assert rows.rows_of(boxes) == wanted


@pytest.mark.parametrize("degrees", [-15, -6, 0, 9, 15])
def test_a_tilt_is_found_and_can_be_undone(degrees):
    page = pages.tilted(pages.page_of(["20583469", "74120356"]), degrees)
    lines = layout.find_lines(components.marks_in(cv2.compare(page, 128, cv2.CMP_LT)))
    assert [np.degrees(line.tilt) for line in lines] == pytest.approx([-degrees] * 2, abs=1.6)
    along = np.linspace(lines[0].start, lines[0].end, 5)
    assert lines[0].along(lines[0].on_page(along, np.array([9.0]))[:, 0]) == pytest.approx(
        along, abs=0.5
    )

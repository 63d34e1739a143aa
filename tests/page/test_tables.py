import cv2
import numpy as np
import pages
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pages import read

from inkdigit.page import blocks, grids
from inkdigit.page.blocks import Block, Item
from inkdigit.page.flattening import Rules
from inkdigit.page.geometry import Run
from inkdigit.page.pieces import Letter, Piece

ROWS = [
    ["335", "2.6", "787", "40"],
    ["273", "8.5", "", "52"],
    ["", "9.4", "310", "8"],
    ["639", "", "532", "76"],
    ["-6", "7.2", "8", "12"],
]
NO_RULES = Rules(np.empty((0, 2)), np.empty((0, 2)))


def texts_of(table):
    return [[cell.text for cell in row] for row in table.rows]


@pytest.mark.parametrize(
    "treat",
    [
        lambda page: page,
        lambda page: pages.photographed(pages.tilted(page, 5)),
        pages.in_perspective,
        pages.curved,
        lambda page: np.rot90(page).copy(),
    ],
    ids=["clean", "tilted photo", "perspective", "curved", "sideways"],
)
@pytest.mark.parametrize(
    "rules", [(1, 1), (1, 0), (0, 1), (0, 0)], ids=["ruled", "lined", "uprights", "aligned"]
)
def test_every_number_is_in_its_cell(networks, rules, treat):
    found = read(networks, treat(pages.table_of(ROWS, *rules)))
    assert [texts_of(table) for table in found.tables] == [ROWS]
    assert [number.text for number in found.numbers] == [t for row in ROWS for t in row if t]


def test_a_table_on_squared_paper(networks):
    (table,) = read(networks, pages.squared(pages.table_of(ROWS, False, False))).tables
    assert texts_of(table) == ROWS


def test_an_empty_row_and_column_keep_their_places(networks):
    rows = [["12", "", "34"], ["", "", ""], ["56", "", "78"]]
    (table,) = read(networks, pages.table_of(rows)).tables
    assert texts_of(table) == rows
    assert {cell.status for cell in table.rows[1]} == {"empty"}
    assert table.rows[2][2].box == pytest.approx([350, 166, 150, 58], abs=8)


def test_words_are_cells_of_their_own(networks):
    rows = [["Name", "Mark"], ["Apples", "42"], ["Sugar", "7.5"], ["Flour", "300"]]
    (table,) = read(networks, pages.table_of(rows)).tables
    assert [row[0].status for row in table.rows] == ["word"] * 4
    assert [row[1].text for row in table.rows] == ["", "42", "7.5", "300"]


def test_a_merged_heading_stands_in_its_first_place(networks):
    page = pages.table_of([["", "", ""], *[row[:3] for row in ROWS]])
    page[53:105, 55:495] = 255
    heading = pages.typeset("Marks obtained", 26)[22:-18, 24:-24]
    page[60:98, 170 : 170 + heading.shape[1]] = heading
    (table,) = read(networks, page).tables
    assert [cell.status for cell in table.rows[0]] == ["word", "empty", "empty"]


def test_a_cell_with_ink_that_cannot_be_read_is_uncertain(networks):
    page = pages.table_of(ROWS)
    scrawl = np.random.default_rng(0).uniform((385, 120), (450, 155), (16, 2))
    cv2.polylines(page, [np.int32(scrawl)], False, 30, 2, cv2.LINE_AA)
    found = read(networks, page)
    assert found.tables[0].rows[1][2].status == found.status == "uncertain"


def test_a_list_is_a_table_of_one_column_and_one_number_is_none(networks):
    (table,) = read(networks, pages.page_of(["12", "305", "48"])).tables
    assert texts_of(table) == [["12"], ["305"], ["48"]]
    assert read(networks, pages.page_of(["305"])).tables == []


def test_two_tables_on_a_page_stay_apart(networks):
    page = np.vstack((pages.table_of(ROWS), pages.table_of(ROWS[::-1])))
    assert [texts_of(table) for table in read(networks, page).tables] == [ROWS, ROWS[::-1]]


def item(text, x, y):
    width = 12 * len(text)
    letters = [Letter(name, 6 + 12 * index, 1, None) for index, name in enumerate(text)]
    piece = Piece("number", Run(np.array([[x, y], [x + width, y]]), 17), letters, [1])
    return Item(piece, x, x + width, y, 17)


def test_a_cell_unlike_its_column_is_marked_and_not_changed():
    texts = ["3.96", "4.10", "396", "2.75", "3.02", "5.55"]
    grid = grids.of(Block([item(text, 0, 30 * row) for row, text in enumerate(texts)], NO_RULES))
    pieces = [row[0][0].piece for row in grid.cells]
    assert [piece.text for piece in pieces] == texts
    assert [piece.text for piece in pieces if piece.is_like_column is False] == ["396"]


def test_cells_that_were_read_as_one_are_parted_and_doubted():
    items = [
        item(str(row), 3 + 24 * column, 30 * row) for row in range(1, 9) for column in range(2)
    ]
    grid = grids.of(Block([item("567", 3, 0), *items], NO_RULES))
    assert all(len(cell) == 1 and cell[0].piece.is_flawed for cell in grid.cells[0])
    assert "".join(cell[0].piece.text for cell in grid.cells[0]) == "567"


def uprights(*places):
    return Rules(np.empty((0, 2)), np.array([(x, y) for x in places for y in range(-15, 135)]))


def cells_of(grid):
    return [[" ".join(each.piece.text for each in cell) for cell in row] for row in grid.cells]


def test_a_rule_that_went_unseen_in_an_even_grid_still_parts_its_columns():
    places = [(0, 0), (1, 1), (2, 2), (3, 3), (4, 4), (0, 5), (2, 6)]
    items = [item(str(column), 30 * column + 9, 30 * row) for row, column in places]
    grid = grids.of(Block(items, uprights(0, 30, 60, 90, 120, 150, 210)))
    assert cells_of(grid)[0] == ["0", "", "", "", "", "5", ""]


def test_digits_in_boxes_within_one_cell_are_one_number_in_doubt():
    items = [item("1", 10, 0), item("63", 40, 0), *(item("2500", 12, y) for y in (30, 60, 90))]
    grid = grids.of(Block(items, uprights(0, 80)))
    assert (cells_of(grid)[0], grid.cells[0][0][0].piece.is_flawed) == (["163"], True)


@given(
    st.lists(st.tuples(st.integers(0, 99_999), st.floats(0, 600), st.floats(0, 400)), min_size=1)
)
def test_assembling_never_drops_or_repeats_a_digit(placed):
    items = [item(str(value), x, y) for value, x, y in placed]
    assert sorted(map(id, sum(blocks.lines_of(items), []))) == sorted(map(id, items))
    for block in blocks.tables_among(items, NO_RULES):
        grid = grids.of(block)
        assert {len(row) for row in grid.cells} == {len(grid.column_edges) - 1}
        assert len(grid.cells) == len(grid.row_edges) - 1
        tabled = "".join(each.piece.text for row in grid.cells for cell in row for each in cell)
        assert sorted(tabled) == sorted("".join(each.piece.text for each in block.items))

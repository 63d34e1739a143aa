import base64
import csv
import io
import json
import re
import zipfile

import numpy as np
import openpyxl
import pytest
from drawings import SEVEN, as_image
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from inkdigit.errors import UserError
from inkdigit.export import contents, delimited, ink, workbook
from inkdigit.inputs import limits
from inkdigit.inputs.files import Picture

STATUSES = [("1", "ok"), ("2", "uncertain"), ("", "word")]
INK = "data:image/png;base64," + as_image(np.eye(50, 150, dtype=np.uint8) * 255)["image"]


def table(*rows, **fields):
    cells = [[{"text": c} if isinstance(c, str) else c for c in row] for row in rows]
    return {"rows": cells, **fields}


def written(write, **body):
    file = io.BytesIO()
    write(contents.parse(json.dumps(body).encode()), file)
    return file


def opened(**body):
    return openpyxl.load_workbook(written(workbook.write, **body))


def shown(picture):
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(picture))))


def test_each_table_has_a_sheet_and_starts_at_a1():
    book = opened(
        tables=[
            table(["Name", "3,50", ""], ["007", "-1,250", "12/03"], file="scans/marks.pdf", page=2),
            table(["4111111111111111", "123456789012", "12%"]),
        ],
        numbers=[{"text": "42", "file": "7", "status": "uncertain"}],
        failures=[{"file": "b.pdf", "problem": "encrypted"}],
    )
    assert {sheet.title: list(sheet.values) for sheet in book} == {
        "marks p2": [("Name", 3.5, None), ("007", -1.25, "12/03")],
        "Table p1": [("4111111111111111", 123456789012, 0.12)],
        "Numbers": [("file", "page", "number", "status"), ("7", 1, 42, "uncertain")],
        "Not read": [("file", "problem"), ("b.pdf", "encrypted")],
    }
    assert book["marks p2"]["B1"].number_format == "0.00"
    assert [cell.number_format for cell in book["Table p1"][1]] == ["@", "0", "0%"]


@pytest.mark.parametrize(
    "text", ["=1+1", "{=A1}", "+A1", "@SUM(A1)", "http://a.example", "<r><f>1</f></r>", "_x0041_"]
)
def test_no_cell_is_a_formula_or_a_link(text):
    cell = opened(tables=[table([text])]).active["A1"]
    assert (cell.value, cell.data_type, cell.hyperlink) == (text, "s", None)


def test_cells_that_need_a_look_are_coloured_and_show_their_ink():
    row = [{"text": text, "status": status, "ink": INK} for text, status in STATUSES]
    file = written(workbook.write, tables=[table(row)])
    sheet = openpyxl.load_workbook(file).active
    assert [cell.fill.fgColor.rgb for cell in sheet[1]] == ["00000000", "FFFFE699", "FFEDEDED"]
    assert [cell.value for cell in sheet[1]] == [1, 2, None]
    drawn = zipfile.ZipFile(file).read("xl/drawings/drawing1.xml").decode()
    assert re.findall(r"<xdr:col>(\d+)", drawn) == ["1", "1", "2", "2"]  # from and to


@settings(max_examples=30)
@given(st.lists(st.sampled_from(["a", "A", "'", "[1]:?", "😀" * 40]) | st.text(), max_size=5))
def test_any_file_names_make_sheet_names(names):
    book = opened(tables=[table(["1"], file=name, page=500) for name in names * 2])
    assert len(book.sheetnames) == max(2 * len(names), 1)


def test_the_csv_has_the_grids_and_then_the_other_numbers():
    body = {"tables": [table(["3,5", "=A1"], ["1,234", "名"])], "numbers": [{"text": "4" * 16}]}
    text = written(delimited.write_grids, **body).getvalue().decode()
    assert text.startswith("\ufeff")
    rows = list(csv.reader(io.StringIO(text[1:])))
    assert rows == [["3.5", "'=A1"], ["1.234", "名"], [], ["'" + "4" * 16]]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"tables": [table([{"text": 1}])]}, r"tables\[0\].rows\[0\]\[0\].text"),
        ({"tables": [table(["x" * 10_001])]}, "must have at most 10000 characters"),
        ({"numbers": [{"text": "1", "ink": "AAAA"}]}, "ink: "),
        ({"numbers": [{"text": ""}] * 2 * limits.EXPORT_CELLS}, "more than"),
        ({"numbers": [{"text": "", "ink": "x"}] * (limits.EXPORT_PICTURES + 1)}, "more than"),
    ],
)
def test_a_bad_body_is_named(body, cause):
    with pytest.raises(UserError, match=cause):
        contents.parse(json.dumps(body).encode())


def test_ink_is_cut_from_the_input_s_coordinates_and_turned_upright():
    page = np.full((100, 100), 255, np.uint8)
    page[20:40, 40:50] = 0  # the top half of the box, which a quarter turn brings to the right
    cut = shown(ink.cut_out(Picture(page, (200, 200)), [80, 40, 20, 80], 90))
    height, width = cut.shape
    assert width > 3 * height
    assert cut[height // 2, 3 * width // 4] < 50 < 200 < cut[height // 2, width // 4]
    assert ink.cut_out(Picture(page), [300, 300, 5, 5], 0) is None


def test_strokes_have_ink_too():
    cut = shown(ink.cut_out([np.array(SEVEN[0], float)], [20, 20, 60, 90], 0))
    assert 0.02 < np.mean(cut < 128) < 0.3

"""An XLSX workbook: a sheet for each table, then the other numbers, then the files not read."""

import base64
import io
import re
from collections.abc import Sequence
from pathlib import PurePath
from typing import IO, Any

import xlsxwriter
from PIL import Image

from inkdigit.export import ink
from inkdigit.export.contents import Contents, Entry, Grid, LooseNumber
from inkdigit.export.values import Value, value_of, values_of

MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

_NUMBERS, _FAILURES = "Numbers", "Not read"
_COLOURS = {"uncertain": "#FFE699", "word": "#EDEDED"}
_NOT_IN_A_NAME = re.compile(r"[\[\]:*?/\\'\x00-\x1f\ufffe-\U0010ffff]")
_LONGEST_STEM = 18  # leaves room for the page and a count within Excel's 31 characters
# In screen pixels.
_INK_SCALE, _PADDING, _LINE, _LETTER, _NARROWEST, _WIDEST = 0.5, 2, 20, 8, 64, 480


def write(contents: Contents, file: IO[bytes]) -> None:
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        writer = _Writer(book)
        for name, table in zip(_sheet_names(contents.tables), contents.tables, strict=True):
            texts = [[entry.text for entry in row] for row in table.rows]
            writer.add_sheet(name, table.rows, values_of(texts))
        if contents.numbers or not contents.tables:
            writer.add_numbers(contents.numbers)
        if contents.failures:
            texts = [["file", "problem"], *([f.file, f.problem] for f in contents.failures)]
            writer.add_sheet(
                _FAILURES,
                [list(map(Entry, row)) for row in texts],
                [list(map(Value, row)) for row in texts],
            )


class _Writer:
    def __init__(self, book: xlsxwriter.Workbook):
        self._book = book
        self._formats: dict[tuple[str, str], Any] = {}

    def add_numbers(self, numbers: list[LooseNumber]) -> None:
        heading = ("file", "page", "number", "status")
        rows = [list(map(Entry, heading))]
        rows += [[Entry(n.file), Entry(str(n.page)), n, Entry(n.status)] for n in numbers]
        values = [[Value(row[0].text), *(value_of(cell.text) for cell in row[1:])] for row in rows]
        self.add_sheet(_NUMBERS, rows, values)

    def add_sheet(
        self, name: str, rows: Sequence[Sequence[Entry]], values: list[list[Value]]
    ) -> None:
        sheet = self._book.add_worksheet(name)
        widths: dict[int, float] = {}
        for y, row in enumerate(rows):
            for x, (entry, value) in enumerate(zip(row, values[y], strict=True)):
                self._write_value(sheet, y, x, value, entry.status)
                width: float = _LETTER * len(entry.text)
                if entry.ink and entry.status in _COLOURS:
                    width = max(width, _place_ink(sheet, y, x, entry.ink))
                widths[x] = max(widths.get(x, _NARROWEST), width + 4 * _PADDING)
        for x, width in widths.items():
            sheet.set_column_pixels(x, x, round(min(width, _WIDEST)))
        # Excel would offer to turn each kept leading zero into a number.
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})

    def _write_value(self, sheet: Any, y: int, x: int, value: Value, status: str) -> None:
        """Never through `write`, which makes formulas and links of some texts."""
        key = _number_format(value), status
        if key not in self._formats:
            colour = {"bg_color": _COLOURS[status]} if status in _COLOURS else {}
            self._formats[key] = self._book.add_format({"num_format": key[0]} | colour)
        if value.amount is not None:
            sheet.write_number(y, x, value.plain, self._formats[key])
        elif value.text:
            sheet.write_string(y, x, value.text, self._formats[key])
        else:
            sheet.write_blank(y, x, None, self._formats[key])


def _number_format(value: Value) -> str:
    """Shows a number with the places that were written, so that it can be checked by eye."""
    if value.amount is None:
        return "@" if value.text else "General"
    # A fixed format would hide the decimals of a correction. General writes 12 digits as 1.2E+11.
    has_last_zero = value.places and f"{value.amount:f}".endswith("0")
    if not (has_last_zero or value.is_grouped or value.is_percent or len(value.text) > 9):
        return "General"
    whole, fraction = "#,##0" if value.is_grouped else "0", "0" * value.places
    return whole + (f".{fraction}" if fraction else "") + ("%" if value.is_percent else "")


def _place_ink(sheet: Any, y: int, x: int, picture: str) -> float:
    """In the top of its cell, above the text. Gives the picture's width."""
    content = base64.b64decode(picture)
    options = {
        "x_scale": _INK_SCALE,
        "y_scale": _INK_SCALE,
        "x_offset": _PADDING,
        "y_offset": _PADDING,
        "description": "The handwriting in this cell",
    }
    sheet.insert_image(y, x, io.BytesIO(content), options)
    sheet.set_row_pixels(y, round(ink.HEIGHT * _INK_SCALE) + _PADDING + _LINE)
    return Image.open(io.BytesIO(content), formats=["JPEG"]).width * _INK_SCALE


def _sheet_names(tables: list[Grid]) -> list[str]:
    """Such as "marks p2" and "marks p2 (2)". Excel ignores case when it compares them."""
    counts: dict[str, int] = {}
    names = []
    for table in tables:
        stem = _NOT_IN_A_NAME.sub("_", PurePath(table.file).stem)
        # Scanners and cameras number their files at the end.
        name = f"{stem[-_LONGEST_STEM:].strip() or 'Table'} p{table.page}"[-24:]
        count = counts[name.upper().lower()] = counts.get(name.upper().lower(), 0) + 1
        names.append(name if count == 1 else f"{name} ({count})")
    return names

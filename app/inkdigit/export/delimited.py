"""CSV files that a spreadsheet opens without running or altering a cell."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import IO

from inkdigit.export.contents import Contents
from inkdigit.export.values import Value, value_of, values_of

MEDIA_TYPE = "text/csv; charset=utf-8"
BYTE_ORDER_MARK = "\ufeff"  # without it, Excel does not read UTF-8

# Excel shows 12 digits as 1.2E+11, and saves them so. It takes 1,234 by the computer's language.
_SAFE_NUMBER = re.compile(r"-?\d{0,11}(\.\d+|,\d\d?|,\d{4,})?%?")
_SEVERAL_NUMBERS = re.compile(r"\d[\d.]*( [\d.]+)+")  # stay text, as words do
_MONTH = r"\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b"
_CONVERTED = re.compile(rf"(?=.*\d)([\W\d]|e|[ap]m|{_MONTH})+", re.IGNORECASE | re.DOTALL)
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def inert(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running a text, or making it a date or a number."""
    if _SAFE_NUMBER.fullmatch(text) and value_of(text).amount is not None:
        return text
    is_converted = _CONVERTED.fullmatch(text) and not _SEVERAL_NUMBERS.fullmatch(text)
    return f"'{text}" if is_converted or text.lstrip().startswith(_FORMULA_STARTS) else text


def text_of(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO(newline="")
    # With every cell quoted, a spreadsheet that splits at semicolons finds no new cell to start.
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue()


def write_grids(contents: Contents, file: IO[bytes]) -> None:
    """The tables and then the other numbers, with an empty line between them."""
    file.write((BYTE_ORDER_MARK + text_of(map(_cell, row) for row in _rows(contents))).encode())


def _rows(contents: Contents) -> Iterator[list[Value]]:
    blocks = [
        values_of([[entry.text for entry in row] for row in table.rows])
        for table in contents.tables
    ]
    blocks.append([[value_of(number.text)] for number in contents.numbers])
    for index, block in enumerate(filter(None, blocks)):
        yield from [[], *block] if index else block


def _cell(value: Value) -> str:
    if value.amount is None:
        return inert(value.text)
    return inert(f"{value.amount:f}{'%' if value.is_percent else ''}")

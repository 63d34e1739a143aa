"""What reading a document gives. docs/api.md describes each field."""

from typing import Literal

import msgspec

from inkdigit.export.values import values_of

Box = list[float]  # x, y, width and height, in the input's coordinates
Status = Literal["ok", "uncertain"]

DEFAULT_THRESHOLD = 0.94  # chosen on validation pages; see docs/accuracy.md


class Character(msgspec.Struct):
    text: str
    confidence: float
    box: Box


class Number(msgspec.Struct):
    text: str
    status: Status
    confidence: float
    page: int
    box: Box


class Line(msgspec.Struct, omit_defaults=True):
    text: str
    status: Status
    confidence: float
    page: int
    box: Box
    characters: list[Character]
    valid: bool | None = None
    problem: str | None = None
    doubtful: list[int] | None = None


class Unread(msgspec.Struct):
    kind: Literal["word", "struck_out", "unknown"]
    page: int
    box: Box


class Cell(msgspec.Struct):
    text: str
    status: Literal["ok", "uncertain", "empty", "word"]
    confidence: float
    box: Box


class Table(msgspec.Struct):
    page: int
    box: Box
    rows: list[list[Cell]]

    def to_rows(self) -> list[list[int | float | str | None]]:
        """Plain values, as `pandas.DataFrame` takes them, and as a workbook would hold them."""
        texts = [[cell.text for cell in row] for row in self.rows]
        return [[value.plain for value in row] for row in values_of(texts)]


class Page(msgspec.Struct):
    width: int
    height: int
    turn: int  # degrees clockwise, by which the page was turned to read it


class Reading(msgspec.Struct):
    status: Literal["ok", "uncertain", "no_number", "blank"]
    text: str
    lines: list[Line]
    numbers: list[Number]
    unread: list[Unread]
    pages: list[Page]
    tables: list[Table]

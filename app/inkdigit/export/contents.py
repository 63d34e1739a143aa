"""What goes into a workbook: tables and numbers, as they were read or as someone edited them."""

from collections.abc import Iterator
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from inkdigit.errors import UserError, located
from inkdigit.export import ink
from inkdigit.inputs import drawing, limits

_Text = Annotated[str, Meta(max_length=10_000)]  # Excel cuts a longer cell short, at 32,767
_PageNumber = Annotated[int, Meta(ge=1, le=10**6)]
_MOST_COLUMNS = 16_384  # Excel's


class Entry(msgspec.Struct):
    text: _Text
    status: Literal["ok", "uncertain", "empty", "word"] = "ok"
    ink: str | None = None  # a picture, as a data URL or in base64


class LooseNumber(Entry):
    """One that stands in no table."""

    file: _Text = ""
    page: _PageNumber = 1


class Grid(msgspec.Struct):
    rows: list[Annotated[list[Entry], Meta(max_length=_MOST_COLUMNS)]]
    file: _Text = ""
    page: _PageNumber = 1


class Failure(msgspec.Struct):
    """A file that could not be read, so that the workbook does not pass for complete."""

    file: _Text
    problem: _Text


class Contents(msgspec.Struct):
    tables: Annotated[list[Grid], Meta(max_length=limits.EXPORT_TABLES)] = []
    numbers: list[LooseNumber] = []
    failures: list[Failure] = []

    def extend(self, other: Contents) -> None:
        self.tables += other.tables
        self.numbers += other.numbers
        self.failures += other.failures

    def entries(self) -> Iterator[Entry]:
        yield from (entry for table in self.tables for row in table.rows for entry in row)
        yield from self.numbers


_DECODER = msgspec.json.Decoder(Contents)


def parse(body: bytes, budget: drawing.Budget | None = None) -> Contents:
    """Each picture is decoded and saved anew, so that nothing but pixels reaches a workbook."""
    too_large = UserError(
        "too_many_cells",
        f"body: more than {limits.EXPORT_CELLS:,} cells or {limits.EXPORT_PICTURES:,} pictures",
        413,
    )
    # Counted before parsing, since parsed objects take many times the memory of their text.
    if max(body.count(b"{"), body.count(b"[")) > limits.EXPORT_CELLS + 2 * limits.EXPORT_TABLES + 4:
        raise too_large
    contents = drawing.parse_json(_DECODER, body)
    inked = [entry for entry in contents.entries() if entry.ink]
    if len(inked) > limits.EXPORT_PICTURES:
        raise too_large
    budget = budget or drawing.Budget()
    with located("ink"):
        for entry in inked:
            picture = drawing.from_file(drawing.unbase64(entry.ink or ""), budget)
            entry.ink = ink.encoded(picture.pixels)
    return contents

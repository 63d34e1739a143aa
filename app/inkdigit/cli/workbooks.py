"""From the reading of one page to what a workbook holds of it."""

from inkdigit.export import ink
from inkdigit.export.contents import Contents, Entry, Grid, LooseNumber
from inkdigit.inputs.drawing import Drawing
from inkdigit.page.results import Box, Cell, Number, Reading


def contents_of(reading: Reading, drawing: Drawing, file: str) -> Contents:
    """Doubtful numbers, invalid lines, words and unknown writing get a picture of their ink."""
    turn = reading.pages[0].turn
    invalid = [line.box for line in reading.lines if line.valid is False]

    def entry_of(item: Cell | Number) -> Entry:
        entry = Entry(item.text, item.status)
        if item.status == "ok" and any(_lies_in(item.box, box) for box in invalid):
            entry.status = "uncertain"
        if entry.status in ("uncertain", "word"):
            entry.ink = ink.cut_out(drawing, item.box, turn)
        return entry

    contents = Contents()
    for table in reading.tables:
        rows = [[entry_of(cell) for cell in row] for row in table.rows]
        contents.tables.append(Grid(rows, file, table.page))
    # The text is compared too, so that a number which no cell took up is not lost.
    held = [
        (table.box, {part for row in table.rows for cell in row for part in cell.text.split()})
        for table in reading.tables
    ]
    loose = [
        number
        for number in reading.numbers
        if not any(
            _lies_in(number.box, box) and texts >= {*number.text.split()} for box, texts in held
        )
    ]
    loose += [
        Number("", "uncertain", 0, unread.page, unread.box)
        for unread in reading.unread
        if unread.kind == "unknown" and not any(_lies_in(unread.box, box) for box, _ in held)
    ]
    for number in loose:
        entry = entry_of(number)
        contents.numbers.append(LooseNumber(entry.text, entry.status, entry.ink, file, number.page))
    return contents


def _lies_in(inner: Box, outer: Box) -> bool:
    """Whether its centre does."""
    return all(
        0 <= inner[axis] + inner[axis + 2] / 2 - outer[axis] <= outer[axis + 2] for axis in (0, 1)
    )

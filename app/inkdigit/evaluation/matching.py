"""Compares a reading with the truth, and counts."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from inkdigit.page.grammar import plain
from inkdigit.page.results import Cell, Reading

Tally = Counter[str]  # total, right, accepted, ok, wrong_ok, found and lost

ANYTHING = "*"  # in a true table, a word or a cell that does not count
_VALUE = re.compile(r"-?\.?\d+(?:[.:/-]\d+)*")
_NO_CELL = Cell("", "empty", 1, [])


def _tally(is_right: bool, is_ok: bool) -> Tally:
    return Counter(
        right=is_right, accepted=is_right and is_ok, ok=is_ok, wrong_ok=is_ok and not is_right
    )


def of_field(label: str, reading: Reading, digits_only: bool = False) -> Tally:
    """The whole text has to be right. It counts as found if it has the right number of lines."""
    texts = [re.sub(r"\D", "", t) if digits_only else plain(t) for t in (label, reading.text)]
    is_right = texts[0] == texts[1]
    tally = _tally(is_right, reading.status == "ok")
    tally.update(
        total=1,
        found=is_right or len(reading.lines) == len(label.splitlines()),
        exact=label.split() == reading.text.split(),
    )
    return tally


def of_page(numbers: list[str], optional: list[str] | None, reading: Reading) -> Tally:
    """Numbers in any order. Without `optional`, the page may hold others that nobody listed."""
    wanted = Counter(map(plain, numbers))
    read: Counter[str] = Counter()
    sure: Counter[str] = Counter()
    for number in reading.numbers:
        values = _VALUE.findall(plain(number.text))
        read.update(values)
        sure.update(values if number.status == "ok" else [])
    tally = Counter(total=wanted.total(), right=(read & wanted).total())
    tally["accepted"] = (sure & wanted).total()
    if optional is not None:
        for value in set(optional) - set(wanted):
            del sure[value]
        tally.update(ok=sure.total(), wrong_ok=(sure - wanted - Counter(optional)).total())
    return tally


def of_sheet(tables: list[list[list[str]]], reading: Reading) -> Tally:
    """Each true table against the best of those that were found, or all of them joined."""
    found = [table.rows for table in reading.tables]
    width = max((len(rows[0]) for rows in found), default=0)
    found.append([row + [_NO_CELL] * (width - len(row)) for rows in found for row in rows])
    tally: Tally = Counter()
    for truth in tables:
        tally.update(max((_of_table(truth, rows) for rows in found), key=lambda t: t["right"]))
    tally["lost"] = tally["total"] - tally["found"]
    return tally


def _of_table(truth: list[list[str]], rows: list[list[Cell]]) -> Tally:
    """Whole rows and columns are paired, so an extra one is forgiven, and a shifted cell is not."""

    def worth(texts: Sequence[str], cells: Sequence[Cell]) -> float:
        return _pairing(texts, cells, _likeness)[0]

    columns = _pairing(list(zip(*truth, strict=True)), list(zip(*rows, strict=True)), worth)[1]
    tally = Counter(total=sum(text not in ("", ANYTHING) for row in truth for text in row))
    for texts, cells in ((truth[a], rows[b]) for a, b in _pairing(truth, rows, worth)[1]):
        for text, cell in ((texts[a], cells[b]) for a, b in columns if texts[a] != ANYTHING):
            tally.update(
                _tally(bool(text) and plain(text) == plain(cell.text), cell.status == "ok")
            )
            tally["found"] += bool(text) and cell.status in ("ok", "uncertain")
    return tally


def _likeness(text: str, cell: Cell) -> float:
    if text in ("", ANYTHING):
        return 0.05 * ((cell.status == "empty") == (text == ""))
    return 1 if plain(text) == plain(cell.text) else 0.2 * (cell.status != "empty")


def _pairing[A, B](
    first: Sequence[A], second: Sequence[B], worth: Callable[[A, B], float]
) -> tuple[float, list[tuple[int, int]]]:
    """The pairs of indices, in order, whose worth adds up to the most."""
    totals = np.zeros((len(first) + 1, len(second) + 1)).tolist()
    paired = set()
    for a, one in enumerate(first):
        for b, other in enumerate(second):
            together = totals[a][b] + worth(one, other)
            totals[a + 1][b + 1] = max(together, totals[a][b + 1], totals[a + 1][b])
            if together == totals[a + 1][b + 1]:
                paired.add((a, b))
    pairs, a, b = [], len(first), len(second)
    while a and b:
        if (a - 1, b - 1) in paired:
            a, b = a - 1, b - 1
            pairs.append((a, b))
        elif totals[a][b] == totals[a - 1][b]:
            a -= 1
        else:
            b -= 1
    return totals[-1][-1], pairs[::-1]

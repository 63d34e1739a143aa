"""Which texts are numbers. What a spreadsheet would alter, or could mean two things, stays text."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

_MOST_DIGITS = 15  # that Excel keeps
_MOST_AFTER_PLUS = 6  # a longer one is a telephone number
_TYPED_FORMS = str.maketrans("０１２３４５６７８９．，－＋％−", "0123456789.,-+%-")
_OTHER_MARK = {".": ",", ",": "."}
_PATTERNS = {  # by decimal mark
    mark: re.compile(
        rf"(?P<sign>[-+]?)(?=[{mark}]?[0-9])"
        rf"(?P<whole>0?|[1-9][0-9]*|[1-9][0-9]{{0,2}}(?:[{other}][0-9]{{3}})+)"
        rf"(?:[{mark}](?P<fraction>[0-9]*))?(?P<percent> ?%)?"
    )
    for mark, other in _OTHER_MARK.items()
}


class Value(NamedTuple):
    text: str  # as it was written
    amount: Decimal | None = None  # with the places that were written; 12.5% is 12.5
    is_percent: bool = False
    is_grouped: bool = False

    @property
    def places(self) -> int:
        return 0 if self.amount is None else len(f"{self.amount:f}".partition(".")[2])

    @property
    def plain(self) -> int | float | str | None:
        if self.amount is None:
            return self.text or None
        if self.is_percent:
            return float(self.amount / 100)
        return float(self.amount) if self.places else int(self.amount)


Meanings = dict[str, Value]  # what a text means under each decimal mark that fits it


def value_of(text: str) -> Value:
    """Of a text that has no column to settle it."""
    return values_of([[text]])[0][0]


def values_of(rows: Sequence[Sequence[str]]) -> list[list[Value]]:
    """Only texts such as 1,234 and 1.234 can mean two things. Their column decides."""
    meanings = [[_meanings(text) for text in row] for row in rows]
    shown: dict[int, set[tuple[str, int]]] = {}
    for row in meanings:
        for column, cell in enumerate(row):
            if len(cell) == 1:
                shown.setdefault(column, set()).update((mark, cell[mark].places) for mark in cell)
    has_commas = any(mark == "," for column in shown.values() for mark, _ in column)
    return [
        [
            _settled(text, cell, shown.get(column, set()), has_commas)
            for column, (text, cell) in enumerate(zip(texts, row, strict=True))
        ]
        for texts, row in zip(rows, meanings, strict=True)
    ]


def _meanings(text: str) -> Meanings:
    meanings = {}
    for mark, pattern in _PATTERNS.items():
        if match := pattern.fullmatch(text.strip().translate(_TYPED_FORMS)):
            whole, fraction = match["whole"].replace(_OTHER_MARK[mark], ""), match["fraction"] or ""
            most = _MOST_AFTER_PLUS if match["sign"] == "+" else _MOST_DIGITS
            if len(whole.lstrip("0") + fraction) <= most:
                amount = Decimal(f"{match['sign']}{whole or 0}.{fraction}")
                meanings[mark] = Value(
                    text, amount, bool(match["percent"]), whole != match["whole"]
                )
    return meanings


def _settled(text: str, meanings: Meanings, shown: set[tuple[str, int]], has_commas: bool) -> Value:
    """`shown` has the decimal mark and the places of each cell in the column that fits one mark."""
    if len(set(meanings.values())) < 2:
        return next(iter(meanings.values()), Value(text))
    marks = {mark for mark, _ in shown}
    if len(marks) == 1:
        (mark,) = marks
        # Among numbers with three places, the other mark is as likely a slip as a thousands mark.
        if not (meanings[mark].is_grouped and (mark, 3) in shown):
            return meanings[mark]
    elif not has_commas and not meanings["."].is_grouped:
        return meanings["."]
    return Value(text)

"""Drawings of digits and of numbers, with the label that someone gave them."""

import json
import re
import time
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, func, insert, select, true, update

from inkdigit.digit.normalising import normalise
from inkdigit.errors import UserError, located
from inkdigit.inputs import drawing, limits, samples
from inkdigit.inputs.drawing import Drawing
from inkdigit.networks.weights import digest
from inkdigit.store import kept_drawings
from inkdigit.store.database import Database
from inkdigit.store.tables import corrections

_SIGNS = ".,-+/:=×÷%()X"
_NUMBER = re.compile(f"(?=.*[0-9])[0-9 {re.escape(_SIGNS)}]+")
_LOOK_ALIKES = str.maketrans("−–·", "--.")
_HELD_OUT = 5  # one in so many is never trained on
_PAGE = 200


class Correction(NamedTuple):
    """A row of the table. It is of a number if it has `text`, and of a digit otherwise."""

    digest: str
    label: int | None
    form: bytes
    drawing: kept_drawings.Kept
    text: str | None = None

    @property
    def size(self) -> int:
        return len(json.dumps(self.drawing)) + len(self.form)


class ApprovedDigit(NamedTuple):
    digit: int | None  # None for "not a digit"
    drawing: Drawing
    is_held_out: bool


class ApprovedNumber(NamedTuple):
    text: str
    drawing: Drawing
    is_held_out: bool


class Added(NamedTuple):
    new: int  # how many were not there yet
    conflicts: dict[int, str | None]  # by index: the other label that a drawing has, and keeps


def prepare(label: str | None, drawn: Drawing, is_number: bool = False) -> Correction:
    digit, text = parse_label(label, is_number)
    kept = kept_drawings.of_number(drawn) if text else kept_drawings.of_digit(drawn)
    drawn = drawing.from_builtins(kept)
    if text:
        return Correction(kept_drawings.digest_of(drawn), None, b"", kept, text)
    if (form := normalise(drawn)) is None:
        raise kept_drawings.blank()
    return Correction(kept_drawings.digest_of(drawn), digit, form.tobytes(), kept)


def parse_label(label: str | None, is_number: bool) -> tuple[int | None, str | None]:
    """The digit, or else the number's text."""
    # A Chinese keyboard types full-width digits and signs.
    narrowed = (
        unicodedata.normalize("NFKC", c) if unicodedata.east_asian_width(c) == "F" else c
        for c in (label or "")[: limits.CORRECTION_CHARACTERS + 1]
    )
    text = " ".join("".join(narrowed).translate(_LOOK_ALIKES).split())
    if label is None and not is_number:
        return None, None
    if label is None:
        problem = "a number needs its text, not null"
    elif len(label) > limits.CORRECTION_CHARACTERS:
        problem = f"longer than {limits.CORRECTION_CHARACTERS} characters"
    elif not _NUMBER.fullmatch(text):
        problem = f"{label[:20]!r} is not a digit, or digits with signs from {' '.join(_SIGNS)}"
    else:
        return (None, text) if is_number or len(text) > 1 else (int(text), None)
    raise UserError("invalid_label", f"label: {problem}", 400, "label")


def label_of(row: Any) -> str | None:
    """As a labelled sample has it."""
    return row.text or (None if row.label is None else str(row.label))


def add(
    connection: Connection, new: list[Correction], approved: bool = False, sender: str | None = None
) -> Added:
    """A drawing that is stored already keeps its label, which may be the operator's."""
    labels: dict[str, str | None] = {}
    for page in _pages([correction.digest for correction in new]):
        query = select(*corrections.c["digest", "label", "text"])
        rows = connection.execute(query.where(corrections.c.digest.in_(page)))
        labels |= {row.digest: label_of(row) for row in rows}
    unseen, agreeing, conflicts = [], [], {}
    for index, correction in enumerate(new):
        if correction.digest not in labels:
            labels[correction.digest] = label_of(correction)
            unseen.append(correction)
        elif labels[correction.digest] == label_of(correction):
            agreeing.append(correction.digest)
        else:
            conflicts[index] = labels[correction.digest]
    shared = {"approved": approved, "created": time.time(), "sender": sender}
    for page in _pages(unseen):
        values = [each._asdict() | shared | {"size": each.size} for each in page]
        connection.execute(insert(corrections), values)
    if approved:
        for page in _pages(agreeing):
            approve(connection, corrections.c.digest.in_(page))
    if unseen and sender:
        _check_share(connection, sender)
    if unseen or approved:
        check_room(connection, approved)
    return Added(len(unseen), conflicts)


def approve(connection: Connection, which: ColumnElement[bool]) -> int:
    change = update(corrections).where(which).values(approved=True, sender=None)
    return connection.execute(change).rowcount


def check_room(connection: Connection, approved: bool) -> None:
    """Call after adding: the error rolls the transaction back."""
    most = limits.CORRECTIONS if approved else limits.PENDING_CORRECTIONS
    if count(connection, approved, most + 1) > most:
        state = "approved" if approved else "waiting for review"
        raise UserError("corrections_full", f"At most {most:,} corrections can be {state}.", 429)


def count(connection: Connection, approved: bool, most: int) -> int:
    """Stops at `most`, so that a page costs the same however many there are."""
    rows = select(corrections.c.id).where(corrections.c.approved == approved).limit(most).subquery()
    return connection.execute(select(func.count()).select_from(rows)).scalar_one()


def import_samples(
    database: Database, found: Iterable[samples.Sample], approved: bool
) -> dict[str, Any]:
    """All or nothing. "conflicts" has the places of those that are stored under another label."""
    new, places, size = [], [], 0
    for sample in islice(found, limits.IMPORT_SAMPLES + 1):
        with located(sample.place):
            new.append(prepare(sample.label, sample.drawing, sample.is_number))
        places.append(sample.place)
        if (size := size + new[-1].size) > limits.IMPORT_BYTES:
            message = f"file: more than {limits.IMPORT_BYTES >> 20} MiB as stored; split it"
            raise UserError("file_too_large", message, 413)
    if not 0 < len(new) <= limits.IMPORT_SAMPLES:
        raise UserError("sample_count", f"file: expected 1 to {limits.IMPORT_SAMPLES:,} samples")
    with database.writing() as connection:
        added = add(connection, new, approved)
    return {
        "added": added.new,
        "known": len(new) - added.new - len(added.conflicts),
        "conflicts": [places[index] for index in added.conflicts],
    }


def approved_digits(database: Database) -> Iterator[ApprovedDigit]:
    for each in _each(database, True, corrections.c.text.is_(None)):
        # By the normal form, so that drawings that the networks cannot tell apart stay together.
        is_held_out = _is_held_out(digest(each.form))
        yield ApprovedDigit(each.label, drawing.from_builtins(each.drawing), is_held_out)


def approved_numbers(database: Database) -> Iterator[ApprovedNumber]:
    for each in _each(database, True, corrections.c.text.is_not(None)):
        drawn = drawing.from_builtins(each.drawing)
        yield ApprovedNumber(each.text, drawn, _is_held_out(each.digest))


def export_lines(database: Database, approved: bool = True) -> Iterator[str]:
    for each in _each(database, approved, true()):
        sample = {"label": label_of(each), **({"number": True} if each.text else {})}
        yield json.dumps(sample | each.drawing, separators=(",", ":")) + "\n"


def _each(database: Database, approved: bool, which: ColumnElement[bool]) -> Iterator[Any]:
    query = select(corrections).where(corrections.c.approved == approved, which)
    query, last = query.order_by(corrections.c.id).limit(_PAGE), 0
    while True:
        with database.reading() as connection:
            rows = connection.execute(query.where(corrections.c.id > last)).all()
        if not rows:
            return
        yield from rows
        last = rows[-1].id


def _check_share(connection: Connection, sender: str) -> None:
    query = select(func.count(), func.sum(corrections.c.size)).where(corrections.c.sender == sender)
    waiting, size = connection.execute(query).one()
    if waiting > limits.SENDER_CORRECTIONS or (size or 0) > limits.SENDER_BYTES:
        raise share_full()


def share_full() -> UserError:
    share = f"{limits.SENDER_CORRECTIONS:,} corrections or {limits.SENDER_BYTES >> 20} MiB"
    return UserError("share_full", f"At most {share} from one address can wait for review.", 429)


def _is_held_out(hexadecimal: str) -> bool:
    return int(hexadecimal, 16) % _HELD_OUT == 0


def _pages(items: list[Any]) -> Iterator[list[Any]]:
    return (items[start : start + _PAGE] for start in range(0, len(items), _PAGE))

"""What the operator does with corrections."""

import time
from typing import Any

from sqlalchemy import Connection, delete, func, insert, literal, select, update

from inkdigit.errors import UserError
from inkdigit.store import kept_drawings
from inkdigit.store.corrections import approve as approve_where
from inkdigit.store.corrections import check_room, label_of, parse_label
from inkdigit.store.database import as_dict
from inkdigit.store.tables import corrections, deleted_corrections

UNDO_SECONDS = 3600

_COLUMNS = tuple(corrections.c.keys())


def listing(
    connection: Connection, approved: bool, before: int | None, most: int
) -> list[dict[str, Any]]:
    query = select(*corrections.c["id", "label", "text", "form"])
    query = query.where(corrections.c.approved == approved).order_by(corrections.c.id.desc())
    query = query.where(corrections.c.id < before) if before else query
    return [
        {"id": row.id, "label": label_of(row), "number": bool(row.text), "form": row.form}
        for row in connection.execute(query.limit(most))
    ]


def picture(connection: Connection, correction: int) -> bytes:
    query = select(corrections.c.drawing).where(corrections.c.id == correction)
    kept = connection.scalar(query) if correction < 2**31 else None
    if kept is None:
        raise UserError("unknown_correction", f"id: there is no correction {correction}", 404)
    return kept_drawings.as_png(kept)


def largest_senders(connection: Connection, most: int) -> list[dict[str, Any]]:
    waiting, size = func.count().label("count"), func.sum(corrections.c.size).label("bytes")
    query = select(corrections.c.sender, waiting, size).where(corrections.c.sender.is_not(None))
    query = query.group_by(corrections.c.sender).order_by(waiting.desc()).limit(most)
    return [as_dict(row) for row in connection.execute(query)]


def approve(connection: Connection, ids: list[int]) -> int:
    changed = approve_where(connection, corrections.c.id.in_(ids))
    check_room(connection, approved=True)
    return changed


def relabel(connection: Connection, ids: list[int], label: str | None) -> int:
    """A number stays one, whatever its label. A digit with a longer label becomes one."""
    changed = 0
    for is_number in (True, False):
        which = corrections.c.id.in_(ids) & (corrections.c.text.is_not(None) == is_number)
        if connection.scalar(select(corrections.c.id).where(which).limit(1)):
            digit, text = parse_label(label, is_number)
            values = {"label": digit, "text": text} | ({"form": b""} if text else {})
            changed += connection.execute(update(corrections).where(which).values(values)).rowcount
    return changed


def remove(connection: Connection, ids: list[int]) -> int:
    which = corrections.c.id.in_(ids)
    rows = select(corrections, literal(time.time() + UNDO_SECONDS)).where(which)
    connection.execute(insert(deleted_corrections).from_select([*_COLUMNS, "expires"], rows))
    return connection.execute(delete(corrections).where(which)).rowcount


def restore(connection: Connection, ids: list[int]) -> int:
    """Undoes `remove`, except for drawings that have been sent again since."""
    forget_deleted(connection)
    deleted = deleted_corrections.c
    is_back = select(corrections.c.id).where(corrections.c.digest == deleted.digest).exists()
    # One drawing may have been sent and deleted several times.
    latest = select(func.max(deleted.id)).where(deleted.id.in_(ids), ~is_back)
    which = deleted.id.in_(connection.scalars(latest.group_by(deleted.digest)).all())
    rows = select(*deleted[_COLUMNS]).where(which)
    connection.execute(insert(corrections).from_select(_COLUMNS, rows))
    return connection.execute(delete(deleted_corrections).where(which)).rowcount


def forget_deleted(connection: Connection) -> None:
    expired = deleted_corrections.c.expires <= time.time()
    connection.execute(delete(deleted_corrections).where(expired))


def purge(connection: Connection, sender: str) -> int:
    """Deletes for good what one sender has waiting."""
    return connection.execute(delete(corrections).where(corrections.c.sender == sender)).rowcount

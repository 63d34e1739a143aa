"""Corrections of numbers, their senders, undoing a deletion, and when the operator last chose."""

import base64
import hashlib
import io
import json
import time
from typing import Any

import numpy as np
from alembic import op
from PIL import Image
from sqlalchemy import JSON, Boolean, Column, Double, Integer, LargeBinary, Text, text

revision = "0002"
down_revision = "0001"


def _new_columns() -> list[Column[Any]]:
    return [Column("text", Text), Column("sender", Text), Column("size", Integer)]


def upgrade() -> None:
    for column in _new_columns():
        op.add_column("corrections", column)
    op.create_index("corrections_by_sender", "corrections", ["sender", "size"])
    required = {"expires": Double, "digest": Text, "approved": Boolean, "created": Double}
    required |= {"form": LargeBinary, "drawing": JSON}
    op.create_table(
        "deleted_corrections",
        Column("id", Integer, primary_key=True, autoincrement=False),
        *(Column(name, kind, nullable=False) for name, kind in required.items()),
        Column("label", Integer),
        *_new_columns(),
    )
    op.add_column("models", Column("last_choice", Double))
    _note_rollbacks_during_jobs()
    _tell_corrections_apart_by_their_drawings()


def _note_rollbacks_during_jobs() -> None:
    statement = text(
        "UPDATE models SET last_choice = :now WHERE chosen_by_hand AND EXISTS (SELECT 1 FROM jobs"
        " WHERE model = name AND state IN ('queued', 'running') AND parent != live)"
    )
    op.execute(statement.bindparams(now=time.time()))


def _tell_corrections_apart_by_their_drawings() -> None:
    """The digest was of the normal form, which different drawings can share."""
    connection, last = op.get_bind(), 0
    page = text("SELECT id, drawing FROM corrections WHERE id > :last ORDER BY id LIMIT 200")
    while rows := connection.execute(page.columns(drawing=JSON), {"last": last}).all():
        digests = [{"id": row.id, "digest": _digest(row.drawing)} for row in rows]
        connection.execute(text("UPDATE corrections SET digest = :digest WHERE id = :id"), digests)
        last = rows[-1].id


def _digest(kept: dict[str, Any]) -> str:
    if "strokes" in kept:
        return hashlib.sha256(json.dumps(kept["strokes"]).encode()).hexdigest()
    pixels = np.asarray(Image.open(io.BytesIO(base64.b64decode(kept["image"]))))
    return hashlib.sha256(str(pixels.shape).encode() + pixels.tobytes()).hexdigest()

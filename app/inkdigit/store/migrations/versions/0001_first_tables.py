"""The first tables."""

from typing import Any

from alembic import op
from sqlalchemy import JSON, Boolean, Column, Double, Integer, LargeBinary, Text

revision = "0001"
down_revision = None


def _columns(nullable: bool = False, **kinds: Any) -> list[Column[Any]]:
    return [Column(name, kind, nullable=nullable) for name, kind in kinds.items()]


def upgrade() -> None:
    op.create_table(
        "models",
        Column("name", Text, primary_key=True),
        *_columns(live=Integer, last_number=Integer, chosen_by_hand=Boolean),
    )
    op.create_table(
        "versions",
        Column("model", Text, primary_key=True),
        Column("number", Integer, primary_key=True),
        Column("objection", Text),
        *_columns(created=Double, origin=Text, was_live=Boolean, summary=JSON),
        *_columns(keras_sha256=Text, tflite_sha256=Text),
        *_columns(record=JSON, tflite=LargeBinary, keras=LargeBinary),
    )
    op.create_table(
        "jobs",
        Column("id", Integer, primary_key=True),
        *_columns(model=Text, recipe=JSON, state=Text, progress=Double, promoted=Boolean),
        *_columns(attempt=Integer, crashes=Integer, created=Double),
        *_columns(True, parent=Integer, heartbeat=Double, finished=Double, seconds_left=Double),
        *_columns(True, version=Integer, reason=Text, comparison=JSON, curve=JSON),
        sqlite_autoincrement=True,
    )
    op.create_index("jobs_by_state", "jobs", ["state"])
    op.create_table(
        "checkpoints",
        Column("job", Integer, primary_key=True, autoincrement=False),
        *_columns(state=LargeBinary),
    )
    op.create_table(
        "corrections",
        Column("id", Integer, primary_key=True),
        Column("digest", Text, nullable=False, unique=True),
        Column("label", Integer),
        *_columns(approved=Boolean, created=Double, form=LargeBinary, drawing=JSON),
        sqlite_autoincrement=True,
    )
    op.create_index("corrections_by_approval", "corrections", ["approved", "id"])
    op.create_table(
        "leases", Column("key", Text, primary_key=True), *_columns(count=Integer, expires=Double)
    )
    op.create_index("leases_by_expiry", "leases", ["expires"])

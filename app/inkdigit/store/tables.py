"""The tables. A change here needs a migration beside it. Times are Unix seconds."""

from typing import Any

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

metadata = MetaData()


def _required(name: str, kind: Any, default: Any = None) -> Column[Any]:
    return Column(name, kind, nullable=False, default=default)


models = Table(
    "models",
    metadata,
    Column("name", Text, primary_key=True),
    _required("live", Integer, 0),
    _required("last_number", Integer, 0),  # so that a deleted version's number is not used again
    _required("chosen_by_hand", Boolean, False),
    Column("last_choice", Double),  # when the operator last made a version live
)
versions = Table(
    "versions",
    metadata,
    Column("model", Text, primary_key=True),
    Column("number", Integer, primary_key=True),
    _required("created", Double),
    _required("origin", Text),  # shipped, trained or imported
    _required("was_live", Boolean, False),
    Column("objection", Text),  # the gate's, if it had one
    _required("summary", JSON),  # the small part of the record, for listings
    _required("keras_sha256", Text),
    _required("tflite_sha256", Text),
    _required("record", JSON),
    _required("tflite", LargeBinary),
    _required("keras", LargeBinary),
)
jobs = Table(
    "jobs",
    metadata,
    Column("id", Integer, primary_key=True),
    _required("model", Text),
    _required("recipe", JSON),
    Column("parent", Integer),
    _required("state", Text, "queued"),
    _required("progress", Double, 0.0),
    _required("attempt", Integer, 0),  # fences off a trainer that was taken for dead
    _required("crashes", Integer, 0),
    _required("created", Double),
    Column("heartbeat", Double),
    Column("finished", Double),
    Column("seconds_left", Double),
    Column("version", Integer),
    _required("promoted", Boolean, False),
    Column("reason", Text),
    Column("comparison", JSON),
    Column("curve", JSON),
    Index("jobs_by_state", "state"),
    sqlite_autoincrement=True,
)
checkpoints = Table(
    "checkpoints",
    metadata,
    Column("job", Integer, primary_key=True, autoincrement=False),
    _required("state", LargeBinary),
)


def _correction_columns() -> list[Column[Any]]:
    return [
        _required("approved", Boolean),
        Column("label", Integer),  # null for "not a digit", and for a number
        _required("created", Double),
        _required("form", LargeBinary),  # empty for a number
        _required("drawing", JSON),
        Column("text", Text),  # only a number has it
        Column("sender", Text),  # a keyed hash of the address, kept only while it waits
        Column("size", Integer),  # bytes, counted against the sender's share
    ]


corrections = Table(
    "corrections",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("digest", Text, nullable=False, unique=True),
    *_correction_columns(),
    Index("corrections_by_approval", "approved", "id"),
    Index("corrections_by_sender", "sender", "size"),
    sqlite_autoincrement=True,
)
# Kept for a while, so that a deletion can be undone.
deleted_corrections = Table(
    "deleted_corrections",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    _required("expires", Double),
    _required("digest", Text),
    *_correction_columns(),
)
# Short-lived facts that all hosts share: sign-ins, rate counters, and which workers are alive.
leases = Table(
    "leases",
    metadata,
    Column("key", Text, primary_key=True),
    _required("count", Integer),
    _required("expires", Double),
    Index("leases_by_expiry", "expires"),
)

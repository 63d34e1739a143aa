"""Versions of each network's weights, and which one is live."""

import time
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, delete, insert, select, update

from inkdigit.errors import UserError
from inkdigit.networks.network import Network
from inkdigit.networks.weights import Weights, digest, shipped_models, shipped_record
from inkdigit.settings import Settings
from inkdigit.store import jobs
from inkdigit.store.database import Database, as_dict
from inkdigit.store.tables import models, versions

_SUMMARY = ("task", "parameters", "recipe", "data", "parent", "validation", "test")
_LISTED = [
    versions.c[name]
    for name in ("model", "number", "created", "origin", "was_live", "objection", "summary")
]


def open_store(settings: Settings) -> Database:
    database = Database(settings)
    prepare(database)
    return database


def prepare(database: Database) -> None:
    """Brings the store up to this release. One that is there already is not locked."""
    database.migrate()
    for weights in map(Weights.load, shipped_models()):
        with database.reading() as connection:
            if _shipped_number(connection, weights) and not is_outdated(connection, weights):
                continue
        with database.writing() as connection:
            _install(connection, weights)


def is_outdated(connection: Connection, shipped: Weights) -> bool:
    """Whether this release's weights are to take the live version's place."""
    query = select(models.c.chosen_by_hand, versions.c.origin, versions.c.summary)
    live = connection.execute(
        query.where(models.c.name == shipped.model, _is(shipped.model, models.c.live))
    ).first()
    if live is None or live.summary["task"] != shipped.record["task"]:
        return True
    is_untouched = live.origin == "shipped" and not live.chosen_by_hand
    return is_untouched and not _shipped_number(connection, shipped)


def add(connection: Connection, weights: Weights, origin: str, objection: str | None = None) -> int:
    counter = (
        update(models)
        .where(models.c.name == weights.model)
        .values(last_number=models.c.last_number + 1)
    )
    number: int = connection.execute(counter.returning(models.c.last_number)).scalar_one()
    connection.execute(
        insert(versions).values(
            model=weights.model,
            number=number,
            created=time.time(),
            origin=origin,
            objection=objection,
            summary={key: weights.record[key] for key in _SUMMARY if key in weights.record},
            record=weights.record,
            keras=weights.keras,
            tflite=weights.tflite,
            keras_sha256=digest(weights.keras),
            tflite_sha256=digest(weights.tflite),
        )
    )
    return number


def live_numbers(connection: Connection) -> dict[str, int]:
    return dict(connection.execute(select(models.c.name, models.c.live)).all())


def listing(
    connection: Connection, model: str, before: int | None, count: int
) -> list[dict[str, Any]]:
    query = select(*_LISTED).where(versions.c.model == model).order_by(versions.c.number.desc())
    query = query.where(versions.c.number < before) if before else query
    task = shipped_record(model)["task"]
    return [
        as_dict(row) | {"usable": row.summary["task"] == task}
        for row in connection.execute(query.limit(count))
    ]


def describe(connection: Connection, model: str, number: int) -> dict[str, Any]:
    return as_dict(_find(connection, model, number, *_LISTED, versions.c.record))


def load(connection: Connection, model: str, number: int) -> Weights:
    """To be run or trained further, which only this release's kind of network can be."""
    weights = load_any_kind(connection, model, number)
    if weights.record["task"] != shipped_record(model)["task"]:
        message = (
            f"version: {model} {number} is of a kind that this release no longer runs; "
            "it can only be downloaded"
        )
        raise UserError("old_kind", message, 409)
    return weights


def load_any_kind(connection: Connection, model: str, number: int) -> Weights:
    row = _find(connection, model, number, versions)
    if (digest(row.keras), digest(row.tflite)) != (row.keras_sha256, row.tflite_sha256):
        raise _damaged(model, number, "its checksum does not match")
    return Weights(model, row.keras, row.tflite, row.record)


def load_network(connection: Connection, model: str, number: int) -> Network:
    weights = load(connection, model, number)
    try:
        return Network(weights.tflite, weights.record, number)
    except ValueError, RuntimeError:
        raise _damaged(model, number, "LiteRT cannot load it") from None


def damaged(connection: Connection) -> list[str]:
    """The versions that fail their checksum."""
    found = []
    for model, number in connection.execute(select(*versions.c["model", "number"])).all():
        try:
            load_any_kind(connection, model, number)
        except UserError:
            found.append(f"{model} {number}")
    return found


def make_live(connection: Connection, model: str, number: int, by_hand: bool = False) -> None:
    connection.execute(
        update(models).where(models.c.name == model).values(live=number, chosen_by_hand=by_hand)
    )
    connection.execute(update(versions).where(_is(model, number)).values(was_live=True))


def promote(connection: Connection, model: str, number: int, force: bool = False) -> None:
    """The operator's choice. `force` overrides the gate, but never lets damaged weights through."""
    load_network(connection, model, number)
    row = _find(connection, model, number, versions.c.objection, versions.c.was_live)
    if row.objection and not row.was_live and not force:
        message = (
            f"version: the gate turned {number} down. {row.objection} Use force to override it."
        )
        raise UserError("gate_refused", message, 409)
    make_live(connection, model, number, by_hand=True)
    connection.execute(update(models).where(models.c.name == model).values(last_choice=time.time()))


def is_chosen_since(connection: Connection, model: str, moment: float) -> bool:
    """Whether the operator has made a version live since then. No training may undo that."""
    choice = connection.scalar(select(models.c.last_choice).where(models.c.name == model))
    return choice is not None and choice > moment


def remove(connection: Connection, model: str, number: int) -> None:
    origin = _find(connection, model, number, versions.c.origin).origin
    is_parent = any(job["parent"] == number for job in jobs.unfinished(connection, model))
    for is_needed, why in (
        (live_numbers(connection)[model] == number, "it is live"),
        (origin == "shipped", "it came with the package"),
        (is_parent, "an unfinished job starts from it"),
    ):
        if is_needed:
            raise UserError("version_in_use", f"version: {number} cannot be deleted, as {why}", 409)
    connection.execute(delete(versions).where(_is(model, number)))


def _install(connection: Connection, shipped: Weights) -> None:
    name, live = shipped.model, live_numbers(connection).get(shipped.model)
    if live is None:
        connection.execute(insert(models).values(name=name))
    elif describe(connection, name, live)["summary"]["task"] != shipped.record["task"]:
        # Their recipes, parents and checkpoints are all for the old kind.
        reason = f"An upgrade replaced {name} with a new kind of network. Start a new job."
        jobs.fail_unfinished(connection, name, reason)
    takes_over = is_outdated(connection, shipped)
    number = _shipped_number(connection, shipped) or add(connection, shipped, "shipped")
    if takes_over:
        make_live(connection, name, number)


def _shipped_number(connection: Connection, shipped: Weights) -> int | None:
    return connection.scalar(
        select(versions.c.number).where(
            versions.c.model == shipped.model,
            versions.c.origin == "shipped",
            versions.c.tflite_sha256 == digest(shipped.tflite),
        )
    )


def _is(model: str, number: int | ColumnElement[int]) -> ColumnElement[bool]:
    return (versions.c.model == model) & (versions.c.number == number)


def _find(connection: Connection, model: str, number: int, *columns: Any) -> Row[Any]:
    is_possible = model in shipped_models() and 0 < number < 2**31
    row = (
        connection.execute(select(*columns).where(_is(model, number))).first()
        if is_possible
        else None
    )
    if row is None:
        raise UserError("unknown_version", f"version: {model[:40]} has no version {number}", 404)
    return row


def _damaged(model: str, number: int, why: str) -> UserError:
    return UserError("damaged_version", f"version: {model} {number} is damaged ({why})", 409)

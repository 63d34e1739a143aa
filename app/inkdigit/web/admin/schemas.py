"""What the admin API takes and gives."""

from typing import Annotated, Any, Literal

import msgspec
from flask import request
from msgspec import Meta

from inkdigit.errors import UserError
from inkdigit.training import recipes
from inkdigit.web import bodies, services
from inkdigit.web.admission import Ticket

Id = Annotated[int, Meta(ge=1, lt=2**31)]


class NewJob(msgspec.Struct, forbid_unknown_fields=True):
    """The recipe fills in what is left out. A fine-tune starts from the live version."""

    model: str
    recipe: str = recipes.FINE_TUNE
    from_version: Id | None = None
    epochs: int | None = None
    iterations: int | None = None
    learning_rate: float | None = None
    batch_size: int | None = None
    noise: float | None = None
    seed: int | None = None
    loss: str | None = None


class Job(msgspec.Struct):
    id: int
    model: str
    recipe: dict[str, Any]
    parent: int | None
    state: Literal["queued", "running", "succeeded", "failed", "cancelled"]
    progress: float
    seconds_left: float | None
    created: float
    finished: float | None
    version: int | None
    promoted: bool
    reason: str | None
    curve: list[dict[str, float | None]] | None = None
    comparison: list[dict[str, Any]] | None = None


class Promotion(msgspec.Struct, forbid_unknown_fields=True):
    version: Id
    force: bool = False


class Promoted(msgspec.Struct):
    model: str
    version: int


class Review(msgspec.Struct, forbid_unknown_fields=True):
    action: Literal["approve", "relabel", "delete", "restore"]
    ids: Annotated[list[Id], Meta(max_length=1000)]
    label: str | None | msgspec.UnsetType = msgspec.UNSET


class Purge(msgspec.Struct, forbid_unknown_fields=True):
    sender: Annotated[str, Meta(pattern=r"^[0-9a-f]+\Z")]


def body_as[T](kind: type[T]) -> T:
    with services.current().ticket() as ticket:
        return bodies.parse(bodies.read_body(ticket), kind)


def uploads(ticket: Ticket, *names: str) -> list[bytes]:
    _, files = bodies.read_form(bodies.read_body(ticket))
    for name in names:
        if name not in files:
            raise UserError("no_file", f"{name}: choose a file", 400, name)
    return [files[name].read() for name in names]


def page_start() -> int | None:
    """The `before` of a listing: the last id of the page before."""
    before = request.args.get("before", type=int)
    return None if before is None else min(max(before, 1), 2**31 - 1)

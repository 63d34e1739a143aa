"""What the server says about itself."""

from contextlib import suppress

import msgspec
from flask import Blueprint, Response, current_app

from inkdigit.networks.catalogue import digit_models
from inkdigit.store import jobs
from inkdigit.store.database import UnavailableError
from inkdigit.web import openapi, services
from inkdigit.web.openapi import described
from inkdigit.web.replies import reply

blueprint = Blueprint("status", __name__)

_METRICS = "text/plain; version=0.0.4; charset=utf-8"


class Health(msgspec.Struct, omit_defaults=True):
    status: str
    versions: dict[str, int] | None = None


class Model(msgspec.Struct):
    """A live network. `accuracy` is on MNIST's test set, for those that read one digit."""

    name: str
    version: int
    task: str
    parameters: int
    accuracy: float | None
    validation: dict[str, float]


class Models(msgspec.Struct):
    default: str
    models: list[Model]


@blueprint.get("/healthz")
@described("Alive", reply=Health)
def alive() -> Response:
    return reply(Health("ok"))


@blueprint.get("/readyz")
@described("Networks loaded", reply=Health)
def ready() -> Response:
    """Not tied to the database, since predictions do not need it."""
    return reply(Health("ready", _versions()))


@blueprint.get("/models")
@described("The live versions", reply=Models)
def models() -> Response:
    networks = services.current().networks
    names = [*digit_models(), *(name for name in networks if name not in digit_models())]
    live = [
        Model(
            network.name,
            network.version,
            network.record["task"],
            network.record["parameters"],
            network.record.get("test", {}).get("mnist"),
            network.record["validation"],
        )
        for network in (networks[name] for name in names)
    ]
    return reply(Models(names[0], live))


@blueprint.get("/metrics")
@described("Prometheus metrics", reply=str, media=("text/plain",))
def metrics() -> Response:
    shared, counts = services.current(), {}
    with suppress(UnavailableError), shared.database.reading() as connection:
        counts = jobs.count_by_state(connection)
    return Response(shared.metrics.render(_versions(), counts), content_type=_METRICS)


@blueprint.get("/openapi.json")
def description() -> Response:
    return reply(openapi.document(current_app))


def _versions() -> dict[str, int]:
    return {name: network.version for name, network in services.current().networks.items()}

"""What the server says about itself."""

from contextlib import suppress

from flask import Blueprint, Response

from inkdigit.networks.catalogue import digit_models
from inkdigit.store import jobs
from inkdigit.store.database import UnavailableError
from inkdigit.web import openapi, services
from inkdigit.web.replies import reply

blueprint = Blueprint("status", __name__)


@blueprint.get("/healthz")
def alive() -> Response:
    return reply({"status": "ok"})


@blueprint.get("/readyz")
def ready() -> Response:
    """Not tied to the database, since predictions do not need it."""
    return reply({"status": "ready", "versions": _versions()})


@blueprint.get("/models")
def models() -> Response:
    networks = services.current().networks
    names = [*digit_models(), *(name for name in networks if name not in digit_models())]
    described = [
        openapi.Model(
            network.name,
            network.version,
            network.record["task"],
            network.record["parameters"],
            network.record.get("test", {}).get("mnist"),
            network.record["validation"],
        )
        for network in (networks[name] for name in names)
    ]
    return reply(openapi.Models(names[0], described))


@blueprint.get("/metrics")
def metrics() -> Response:
    shared, counts = services.current(), {}
    with suppress(UnavailableError), shared.database.reading() as connection:
        counts = jobs.count_by_state(connection)
    return Response(
        shared.metrics.render(_versions(), counts),
        content_type="text/plain; version=0.0.4; charset=utf-8",
    )


@blueprint.get("/openapi.json")
def description() -> Response:
    return reply(openapi.document())


def _versions() -> dict[str, int]:
    return {name: network.version for name, network in services.current().networks.items()}

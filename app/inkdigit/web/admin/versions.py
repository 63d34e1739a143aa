"""Listing, promoting, downloading and deleting versions."""

import io

from flask import Blueprint, Response, abort, send_file

from inkdigit import extras
from inkdigit.errors import UserError
from inkdigit.inputs import mnist
from inkdigit.networks.weights import shipped_models
from inkdigit.store import versions
from inkdigit.training import blog
from inkdigit.web import services
from inkdigit.web.admin.schemas import Promoted, Promotion, body_as, page_start
from inkdigit.web.openapi import described
from inkdigit.web.replies import reply

blueprint = Blueprint("versions", __name__, url_prefix="/models/<model>")

_PAGE = 20


@blueprint.get("/versions")
def listing(model: str) -> Response:
    if model not in shipped_models():
        raise UserError("unknown_model", f"model: choose one of {', '.join(shipped_models())}", 404)
    with services.current().database.reading() as connection:
        rows, live = (
            versions.listing(connection, model, page_start(), _PAGE + 1),
            versions.live_numbers(connection),
        )
    return reply({"live": live[model], "versions": rows[:_PAGE], "more": len(rows) > _PAGE})


@blueprint.get("/versions/<int:number>")
def describe(model: str, number: int) -> Response:
    """The whole record, with the validation images that it refers to."""
    with services.current().database.reading() as connection:
        version = versions.describe(connection, model, number)
    record = version["record"]
    if "mistakes" in record:
        images, labels = mnist.load("validation")
        version["mistakes"] = [
            {
                "form": images[index].tobytes(),
                "label": int(labels[index]),
                "digit": digit,
                "confidence": confidence,
            }
            for index, digit, confidence in record["mistakes"]
        ]
        version["first_labels"] = labels[: len(record["first_predictions"])].tolist()
    return reply(version)


@blueprint.get("/versions/<int:number>/<name>")
def download(model: str, number: int, name: str) -> Response:
    with services.current().database.reading() as connection:
        weights = versions.load_any_kind(connection, model, number)
    if name in ("keras", "tflite"):
        content, name = getattr(weights, name), f"{model}-{number}.{name}"
    elif model == "feedforward" and name in ("w12.mat", "w23.mat"):
        extras.require("train", "Writing the blog's files")
        content = blog.export_files(weights.keras)[name]
    else:
        abort(404)
    return send_file(io.BytesIO(content), "application/octet-stream", True, name)


@blueprint.delete("/versions/<int:number>")
def remove(model: str, number: int) -> Response:
    with services.current().database.writing() as connection:
        versions.remove(connection, model, number)
    return reply({"model": model, "deleted": number})


@blueprint.post("/promote")
@described("Make a version live", Promotion, Promoted)
def promote(model: str) -> Response:
    shared, wish = services.current(), body_as(Promotion)
    with shared.database.writing() as connection:
        versions.promote(connection, model, wish.version, wish.force)
    shared.networks.refresh()
    return reply(Promoted(model, wish.version))

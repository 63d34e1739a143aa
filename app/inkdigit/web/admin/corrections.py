"""Reviewing, importing and exporting corrections."""

import io

import msgspec
from flask import Blueprint, Response, request

from inkdigit.errors import UserError
from inkdigit.inputs import samples
from inkdigit.store import corrections, review
from inkdigit.web import services
from inkdigit.web.admin.schemas import Purge, Review, body_as, page_start, uploads
from inkdigit.web.replies import reply

blueprint = Blueprint("corrections", __name__, url_prefix="/corrections")

_PAGE = 60
_COUNTED = 1000
_SENDERS = 5


@blueprint.get("")
def listing() -> Response:
    with services.current().database.reading() as connection:
        rows = review.listing(connection, _wants_approved("pending"), page_start(), _PAGE + 1)
        counts = {
            state: corrections.count(connection, state == "approved", _COUNTED)
            for state in ("pending", "approved")
        }
        senders = review.largest_senders(connection, _SENDERS)
    return reply(
        {
            "corrections": rows[:_PAGE],
            "more": len(rows) > _PAGE,
            "counts": counts,
            "counted_up_to": _COUNTED,
            "senders": senders,
        }
    )


@blueprint.get("/<int:correction>/picture")
def picture(correction: int) -> Response:
    with services.current().database.reading() as connection:
        return Response(review.picture(connection, correction), content_type="image/png")


@blueprint.post("/review")
def decide() -> Response:
    wish = body_as(Review)
    actions = {"approve": review.approve, "delete": review.remove, "restore": review.restore}
    with services.current().database.writing() as connection:
        if wish.action in actions:
            changed = actions[wish.action](connection, wish.ids)
        elif isinstance(wish.label, msgspec.UnsetType):
            raise UserError("invalid_label", "label: needed to relabel", 400, "label")
        else:
            changed = review.relabel(connection, wish.ids, wish.label)
    return reply({"changed": changed})


@blueprint.post("/purge")
def purge() -> Response:
    sender = body_as(Purge).sender
    with services.current().database.writing() as connection:
        changed = review.purge(connection, sender)
    return reply({"changed": changed})


@blueprint.post("/import")
def import_file() -> Response:
    shared = services.current()
    left_out = []

    def note(name: str, reason: str) -> None:
        left_out.append({"name": name, "reason": reason})

    with shared.ticket() as ticket:
        found = samples.read_file(io.BytesIO(*uploads(ticket, "file")), "file", note)
        counts = corrections.import_samples(shared.database, found, _wants_approved("pending"))
    return reply(counts | {"left_out": left_out})


@blueprint.get("/export")
def export() -> Response:
    lines = corrections.export_lines(services.current().database, _wants_approved("approved"))
    headers = {"Content-Disposition": "attachment; filename=corrections.jsonl"}
    return Response(lines, content_type="application/jsonl", headers=headers)


def _wants_approved(default: str) -> bool:
    state = request.args.get("state", default)
    if state not in ("pending", "approved"):
        raise UserError("invalid_value", "state: choose pending or approved", 400, "state")
    return state == "approved"

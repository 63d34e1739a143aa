"""Reviewing, importing and exporting corrections."""

import io

import msgspec
from flask import Blueprint, Response, request

from inkdigit.errors import UserError
from inkdigit.inputs import samples
from inkdigit.store import corrections
from inkdigit.web import services
from inkdigit.web.admin.schemas import Review, body_as, page_start, uploads
from inkdigit.web.admission import Ticket
from inkdigit.web.replies import reply

blueprint = Blueprint("corrections", __name__, url_prefix="/corrections")

_PAGE = 60
_COUNTED = 1000


@blueprint.get("")
def listing() -> Response:
    with services.current().database.reading() as connection:
        rows = corrections.listing(connection, _wants_approved("pending"), page_start(), _PAGE + 1)
        counts = {
            state: corrections.count(connection, state == "approved", _COUNTED)
            for state in ("pending", "approved")
        }
    return reply(
        {
            "corrections": rows[:_PAGE],
            "more": len(rows) > _PAGE,
            "counts": counts,
            "counted_up_to": _COUNTED,
        }
    )


@blueprint.post("/review")
def review() -> Response:
    wish = body_as(Review)
    with services.current().database.writing() as connection:
        if wish.action == "delete":
            changed = corrections.remove(connection, wish.ids)
        elif wish.action == "approve":
            changed = corrections.change(connection, wish.ids, approved=True)
        elif isinstance(wish.label, msgspec.UnsetType):
            raise UserError("invalid_label", "label: needed to relabel", 400, "label")
        else:
            changed = corrections.change(connection, wish.ids, label=samples.digit_of(wish.label))
    return reply({"changed": changed})


@blueprint.post("/import")
def import_file() -> Response:
    shared = services.current()
    with Ticket(shared.admission) as ticket:
        found = samples.read_file(io.BytesIO(*uploads(ticket, "file")), "file")
        return reply(corrections.import_samples(shared.database, found, _wants_approved("pending")))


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

"""POST /export and /check: what a client needs for tables that it has edited. Nothing is stored."""

import io
from typing import Annotated, Literal

import msgspec
from flask import Blueprint, Response, request
from msgspec import Meta

from inkdigit.export import contents, delimited, workbook
from inkdigit.inputs import limits
from inkdigit.inputs.drawing import Budget
from inkdigit.page import formats
from inkdigit.web import bodies, services
from inkdigit.web.openapi import described
from inkdigit.web.replies import reply
from inkdigit.web.schemas import Format

blueprint = Blueprint("tables", __name__)

_WRITERS = {
    "xlsx": (workbook.write, workbook.MEDIA_TYPE),
    "csv": (delimited.write_grids, delimited.MEDIA_TYPE),
}
CHECK_BYTES = 8 * 2**20  # parsed, a list of short texts takes many times its size


class ExportOptions(msgspec.Struct):
    format: Literal["xlsx", "csv"] = "xlsx"


class Texts(msgspec.Struct):
    format: Format
    texts: Annotated[list[str], Meta(max_length=limits.CHECKED_TEXTS)]


class Check(msgspec.Struct, omit_defaults=True):
    valid: bool
    problem: str | None = None


class Checks(msgspec.Struct):
    checks: list[Check]


@blueprint.post("/export")
@described(
    "Make a workbook or a CSV file of tables",
    contents.Contents,
    query=ExportOptions,
    media=(workbook.MEDIA_TYPE, delimited.MEDIA_TYPE),
)
def export() -> Response:
    kind = bodies.with_options(ExportOptions(), request.args).format
    (write, media), file = _WRITERS[kind], io.BytesIO()
    with services.current().ticket() as ticket:
        body = bodies.read_body(ticket)
        ticket.reserve_pixels(len(body))  # large tables take turns, as large pictures do
        write(contents.parse(body, Budget(ticket.reserve_pixels)), file)
    headers = {"Content-Disposition": f"attachment; filename=inkdigit.{kind}"}
    return Response(file.getvalue(), content_type=media, headers=headers)


@blueprint.post("/check")
@described("Check texts against a format", Texts, Checks)
def check() -> Response:
    with services.current().ticket() as ticket:
        body = bodies.read_body(ticket, CHECK_BYTES)
        ticket.reserve_pixels(len(body))
        sent = bodies.parse(body, Texts)
        problems = map(formats.parse(sent.format).problem, sent.texts)
        return reply(Checks([Check(problem is None, problem) for problem in problems]))

"""Reads a request's body, in each of the ways that clients send one."""

import io
import re
from typing import Annotated, TypeVar

import msgspec
from flask import Request
from msgspec import Meta, Raw
from werkzeug.datastructures import FileStorage, MultiDict
from werkzeug.exceptions import ClientDisconnected
from werkzeug.formparser import FormDataParser

from inkdigit.digit.digits import DEFAULT_THRESHOLD
from inkdigit.errors import UserError, invalid
from inkdigit.inputs import drawing, limits
from inkdigit.inputs.drawing import Sent
from inkdigit.web.admission import SMALL_BODY, Ticket
from inkdigit.web.replies import body_too_large

T = TypeVar("T")

_JSON_START = re.compile(rb"(\xef\xbb\xbf)?\s*[{\[]")
_CHUNK = 2**20
_MOST_PARTS = 20


class Question(Sent):
    """A body of /predict or /read."""

    instances: Raw = drawing.ABSENT
    model: str | None = None
    threshold: Annotated[float, Meta(ge=0, le=1)] = DEFAULT_THRESHOLD
    models: Annotated[list[str], Meta(max_length=8)] = []
    seen: bool = False
    inside: bool = False
    format: str | int | None = None


_OPTIONS = frozenset(Question.__struct_fields__) - {"instances", *Sent.__struct_fields__}
_QUESTION = msgspec.json.Decoder(Question)
# A list would be checked for length only after millions of tiny elements had filled the memory.
# A struct with a slot for each stops at the first that is one too many.
_SLOTS = [(f"slot{index}", Raw, None) for index in range(limits.INSTANCES)]
_INSTANCES = msgspec.json.Decoder(
    msgspec.defstruct("Instances", _SLOTS, array_like=True, forbid_unknown_fields=True)
)
_SENT = msgspec.json.Decoder(Sent)


def read_body(request: Request, ticket: Ticket) -> bytes:
    """Flask's own `get_data` would cut a chunked body short without a word."""
    length = request.content_length
    if length is not None and length > limits.BODY_BYTES:
        raise body_too_large()
    stream = (
        request.environ["wsgi.input"]
        if request.environ.get("wsgi.input_terminated")
        else request.stream
    )
    try:
        if length is not None and length <= SMALL_BODY:
            return bytes(stream.read(length))
        # Counted as it arrives, so that a client cannot hold memory that it never fills.
        body = io.BytesIO()
        while chunk := stream.read(_CHUNK):
            if body.tell() + len(chunk) > limits.BODY_BYTES:
                raise body_too_large()
            if body.write(chunk) > SMALL_BODY:
                ticket.reserve_bytes(len(chunk))
        return body.getvalue()
    except (OSError, TypeError, ClientDisconnected):
        raise UserError(
            "incomplete_body", "body: it broke off, or its chunks are malformed"
        ) from None


def read_json(request: Request, ticket: Ticket, kind: type[T]) -> T:
    return drawing.parse_json(msgspec.json.Decoder(kind), read_body(request, ticket))


def read_form(
    request: Request, body: bytes
) -> tuple[MultiDict[str, str], MultiDict[str, FileStorage]]:
    parser = FormDataParser(lambda **_: io.BytesIO(), max_form_parts=_MOST_PARTS)  # type: ignore[arg-type]
    _, fields, files = parser.parse(
        io.BytesIO(body), request.mimetype, len(body), request.mimetype_params
    )
    return fields, files


def read_question(request: Request, ticket: Ticket) -> tuple[Question, bytes | None]:
    """The question and, unless its drawings are in the JSON, the picture file."""
    body = read_body(request, ticket)
    kind = request.environ.get("CONTENT_TYPE", "").lower()
    if kind.startswith("multipart/"):
        fields, files = read_form(request, body)
        uploads = [file for _, file in files.items(multi=True)]
        if len(uploads) != 1:
            message = (
                f"body: expected one file, got {len(uploads)}; several go under instances, as JSON"
            )
            raise UserError("several_drawings" if uploads else "no_drawing", message)
        return _with_options(
            Question(), MultiDict([*fields.items(multi=True), *request.args.items(multi=True)])
        ), uploads[0].read()
    # curl labels both JSON and pictures as a form, so the content decides.
    if "json" in kind or _JSON_START.match(body):
        question, file = drawing.parse_json(_QUESTION, body), None
    elif body:
        question, file = Question(), body
    else:
        raise UserError(
            "no_drawing", "body: empty; send JSON with strokes, image or pixels, or a picture"
        )
    return _with_options(question, request.args) if request.query_string else question, file


def instances_of(sent: Sent, instances: Raw) -> list[Raw] | None:
    if instances == drawing.ABSENT:
        return None
    if given := sent.given():
        raise UserError("several_drawings", f"instances and {given[0]}: send only one of them")
    too_many = UserError(
        "too_many_instances", f"instances: more than {limits.INSTANCES:,} drawings", 413
    )
    try:
        slots = msgspec.structs.astuple(_INSTANCES.decode(instances))
    except msgspec.ValidationError as error:
        raise too_many if "at most" in str(error) else invalid(error, "instances") from None
    return [slot for slot in slots if slot is not None]


def sent_in(instance: Raw) -> Sent:
    """An instance is a drawing, a bare array of pixels, or a bare picture in base64."""
    if drawing.first_byte(instance) == b"[":
        return Sent(pixels=instance)
    if drawing.first_byte(instance) == b'"':
        return Sent(image=instance)
    return drawing.parse_json(_SENT, instance, "instance")


def _with_options(question: Question, given: MultiDict[str, str]) -> Question:
    options: dict[str, object] = {name: given[name] for name in _OPTIONS & given.keys()}
    if "models" in options:
        options["models"] = ",".join(given.getlist("models")).split(",")
    try:
        checked = msgspec.convert(options, Question, strict=False)
    except msgspec.ValidationError as error:
        raise invalid(error) from None
    return msgspec.structs.replace(question, **{name: getattr(checked, name) for name in options})

"""Reads a request's body, in each of the ways that clients send one."""

import io
import re
from collections.abc import Callable
from functools import cache
from typing import Any

import msgspec
from flask import request
from msgspec import Raw
from werkzeug.datastructures import FileStorage, MultiDict
from werkzeug.exceptions import ClientDisconnected
from werkzeug.formparser import FormDataParser
from werkzeug.wsgi import get_content_length

from inkdigit.errors import UserError, invalid
from inkdigit.inputs import drawing, limits
from inkdigit.inputs.drawing import Sent
from inkdigit.web.admission import SMALL_BODY, Ticket
from inkdigit.web.replies import body_too_large

_JSON_START = re.compile(rb"(\xef\xbb\xbf)?\s*[{\[]")
_CHUNK = 2**20
_MOST_PARTS = 20

_decoder: Callable[[Any], msgspec.json.Decoder[Any]] = cache(msgspec.json.Decoder)
# A list would be checked for length only after millions of tiny elements had filled the memory.
# A struct with a slot for each stops at the first that is one too many.
_SLOTS = [(f"slot{index}", Raw, None) for index in range(limits.INSTANCES)]
_INSTANCES = msgspec.json.Decoder(
    msgspec.defstruct("Instances", _SLOTS, array_like=True, forbid_unknown_fields=True)
)


class _Instance(Sent):
    b64: Raw = drawing.ABSENT  # how TensorFlow Serving's clients send a file


def read_body(ticket: Ticket, most: int = limits.BODY_BYTES) -> bytes:
    """Flask's own `get_data` would cut a chunked body short without a word."""
    environ = ticket.environ
    length = get_content_length(environ)
    if length is not None and length > most:
        raise body_too_large(most)
    stream = environ["wsgi.input"] if environ.get("wsgi.input_terminated") else request.stream
    try:
        if length is not None and length <= SMALL_BODY:
            return bytes(stream.read(length))
        # Counted as it arrives, so that a client cannot hold memory that it never fills.
        body = io.BytesIO()
        while chunk := stream.read(_CHUNK):
            if body.tell() + len(chunk) > most:
                raise body_too_large(most)
            if body.write(chunk) > SMALL_BODY:
                ticket.reserve_bytes(len(chunk))
        return body.getvalue()
    except OSError, TypeError, ClientDisconnected:
        raise UserError(
            "incomplete_body", "body: it broke off, or its chunks are malformed"
        ) from None


def parse[T](text: bytes | Raw, kind: type[T], field: str = "body") -> T:
    return drawing.parse_json(_decoder(kind), text, field)


def read_form(body: bytes) -> tuple[MultiDict[str, str], MultiDict[str, FileStorage]]:
    parser = FormDataParser(lambda **_: io.BytesIO(), max_form_parts=_MOST_PARTS)  # type: ignore[arg-type]
    _, fields, files = parser.parse(
        io.BytesIO(body), request.mimetype, len(body), request.mimetype_params
    )
    return fields, files


def read_question[Options: msgspec.Struct](
    ticket: Ticket, kind: type[Options]
) -> tuple[Options, bytes | None]:
    """The question and, unless its drawings are in the JSON, the picture file."""
    body = read_body(ticket)
    environ = ticket.environ
    media = environ.get("CONTENT_TYPE", "").lower()
    if media.startswith("multipart/"):
        fields, files = read_form(body)
        uploads = [file for _, file in files.items(multi=True)]
        if len(uploads) != 1:
            message = (
                f"body: expected one file, got {len(uploads)}; several go under instances, as JSON"
            )
            raise UserError("several_drawings" if uploads else "no_drawing", message)
        options = MultiDict([*fields.items(multi=True), *request.args.items(multi=True)])
        return with_options(kind(), options), uploads[0].read()
    # curl labels both JSON and pictures as a form, so the content decides.
    if "json" in media or _JSON_START.match(body):
        question, file = parse(body, kind), None
    elif body:
        question, file = kind(), body
    else:
        raise UserError(
            "no_drawing", "body: empty; send JSON with strokes, image or pixels, or a picture"
        )
    return with_options(question, request.args) if environ.get("QUERY_STRING") else question, file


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
    sent = parse(instance, _Instance, "instance")
    return Sent(image=instance) if sent.b64 != drawing.ABSENT and not sent.given() else sent


@cache
def options_of(kind: type[msgspec.Struct]) -> dict[str, str]:
    """The fields that a query or a form can set: their names there, and in the type."""
    fields = msgspec.structs.fields(kind)
    return {field.encode_name: field.name for field in fields if field.type is not Raw}


def with_options[Options: msgspec.Struct](question: Options, given: MultiDict[str, str]) -> Options:
    names = options_of(type(question))
    options: dict[str, Any] = {name: given[name] for name in names.keys() & given.keys()}
    if "models" in options:
        options["models"] = ",".join(given.getlist("models")).split(",")
    try:
        checked = msgspec.convert(options, type(question), strict=False)
    except msgspec.ValidationError as error:
        raise invalid(error) from None
    changes = {names[name]: getattr(checked, names[name]) for name in options}
    return msgspec.structs.replace(question, **changes)

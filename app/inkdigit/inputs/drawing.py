"""A drawing, in whichever of its three forms it was sent."""

import binascii
import codecs
from collections.abc import Callable
from typing import Any

import msgspec
import pybase64
from msgspec import Raw

from inkdigit.errors import UserError, invalid
from inkdigit.inputs import arrays, documents, limits
from inkdigit.inputs.documents import Document
from inkdigit.inputs.files import Picture
from inkdigit.inputs.strokes import Strokes

Drawing = Strokes | Picture

ABSENT = Raw(b"null")
_TEXT = msgspec.json.Decoder(str)
_URL_SAFE = bytes.maketrans(b"-_", b"+/")


class Sent(msgspec.Struct):
    """Left unparsed until needed, so that one bad drawing cannot spoil a batch."""

    strokes: Raw = ABSENT
    image: Raw = ABSENT
    pixels: Raw = ABSENT

    def given(self) -> list[str]:
        return [field for field in ("strokes", "image", "pixels") if getattr(self, field) != ABSENT]


class _Binary(msgspec.Struct):
    """How TensorFlow Serving's clients send a file."""

    b64: str


_BINARY = msgspec.json.Decoder(_Binary)


class Budget:
    """The work that one request may still ask for."""

    def __init__(self, reserve: Callable[[int], None] | None = None):
        self._pixels, self._points = limits.BATCH_PIXELS, limits.BATCH_POINTS
        self._pages, self._reserve = limits.PAGES, reserve

    def spend(self, pixels: int = 0, points: int = 0) -> None:
        if pixels > self._pixels or points > self._points:
            allowed = f"{limits.BATCH_PIXELS:,} pixels or {limits.BATCH_POINTS:,} points"
            raise UserError("over_budget", f"instances: more than {allowed} in one request", 413)
        self._pixels -= pixels
        self._points -= points
        if self._reserve and pixels:
            self._reserve(limits.BATCH_PIXELS - self._pixels)

    def spend_on_page(self, pixels: int, pages_in_file: int) -> None:
        """Pages of a document are counted instead of their pixels, so that a long scan fits."""
        if pages_in_file == 1:
            self.spend(pixels)
            return
        if not self._pages:
            message = f"instances: more than {limits.PAGES:,} pages in one request"
            raise UserError("over_budget", message, 413)
        self._pages -= 1
        if self._reserve:
            self._reserve((limits.PAGES - self._pages) * pixels)


def parse_json[T](decoder: msgspec.json.Decoder[T], text: bytes | Raw, field: str = "body") -> T:
    try:
        return decoder.decode(
            text.removeprefix(codecs.BOM_UTF8) if isinstance(text, bytes) else text
        )
    except msgspec.ValidationError as error:
        raise invalid(error, field) from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        hint = "; NaN and Infinity are not JSON" if _mentions_nan(bytes(text)) else ""
        raise UserError("invalid_json", f"{field}: {error}{hint}") from None
    except RecursionError:
        raise UserError("too_deep", f"{field}: the JSON is nested too deeply") from None


def first_byte(raw: Raw) -> bytes:
    """Tells a JSON value's type without copying it."""
    return bytes(memoryview(raw)[:1])


def from_json(sent: Sent, budget: Budget | None = None) -> Drawing:
    return pages_from_json(sent, budget).only_page()


def from_file(content: bytes, budget: Budget | None = None) -> Picture:
    return pages_from_file(content, budget).only_page()


def pages_from_json(sent: Sent, budget: Budget | None = None) -> Document[Drawing]:
    budget, given = budget or Budget(), sent.given()
    if not given:
        raise UserError("no_drawing", "body: send one of strokes, image or pixels")
    if len(given) > 1:
        message = f"{' and '.join(given)}: send only one drawing, or several under instances"
        raise UserError("several_drawings", message)
    field = given[0]
    raw = getattr(sent, field)
    if field == "image" and first_byte(raw) == b'"':
        return pages_from_file(unbase64(parse_json(_TEXT, raw, field)), budget)
    if field == "image" and first_byte(raw) == b"{":
        return pages_from_file(unbase64(parse_json(_BINARY, raw, field).b64), budget)
    text = bytes(raw)
    if field == "strokes":
        drawn = arrays.strokes_from(text)
        budget.spend(points=sum(map(len, drawn)))
        return documents.of_one(drawn)
    budget.spend(pixels=arrays.count_values(text, field))
    return documents.of_one(Picture(arrays.picture_from(text, field)))


def pages_from_file(content: bytes, budget: Budget | None = None) -> Document[Picture]:
    return documents.from_file(content, budget.spend_on_page if budget else None)


def from_builtins(fields: dict[str, Any]) -> Drawing:
    return from_json(msgspec.json.decode(msgspec.json.encode(fields), type=Sent))


def unbase64(text: str) -> bytes:
    if text.lstrip()[:5].lower() == "data:":
        text = text.partition(",")[2]
    try:
        return pybase64.b64decode(text, validate=True)
    except ValueError:
        bare = text.encode(errors="replace").translate(_URL_SAFE, b" \t\r\n=")
    try:
        return pybase64.b64decode(bare + b"=" * (-len(bare) % 4), validate=True)
    except binascii.Error:
        message = "image: neither a base64 data URL nor base64; addresses are not fetched"
        raise UserError("invalid_base64", message, 400, "image") from None


def _mentions_nan(text: bytes) -> bool:
    return b"NaN" in text or b"Infinity" in text

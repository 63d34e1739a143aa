"""Readings with known doubts and boxes, for tests of the pages that need no trained network."""

import base64
import io
import json
from urllib.parse import parse_qs, urlsplit

import msgspec
from PIL import Image, ImageDraw

from inkdigit.page.results import Cell, Character, Line, Number, Page, Reading, Table, Unread

WIDTH, HEIGHT, INK = 120, 60, (90, 30)


def number_reading(text):
    characters = [Character(sign, 0.99, [40 * at, 50, 30, 90]) for at, sign in enumerate(text)]
    place = (text, "ok", 0.99, 1, [0, 50, 40 * len(text), 90])
    lines, numbers = [Line(*place, characters)], [Number(*place)]
    return msgspec.to_builtins(Reading("ok", text, lines, numbers, [], [Page(0, 0, 0)], []))


def sheet(rows, outside=(), turn=0):
    """A JPEG with a dark block for each writing, and its reading.

    "7?" is a doubtful 7, "?" is ink that was not read, and letters are a word.
    """
    size = (WIDTH * (len(rows[0]) + 1), HEIGHT * (len(rows) + len(outside) + 1))
    picture, numbers, unread = Image.new("L", size, 255), [], []

    def cell_of(written, row, column):
        left, top, text = WIDTH * (column + 0.5), HEIGHT * (row + 0.5), written.rstrip("?")
        ink, box = [left + 15, top + 15, *INK], [left, top, WIDTH, HEIGHT]
        if not written:
            return Cell("", "empty", 1, box)
        ImageDraw.Draw(picture).rectangle((*ink[:2], ink[0] + INK[0] - 1, ink[1] + INK[1] - 1), 0)
        if text.isalpha() or not text:
            unread.append(Unread("word" if text else "unknown", 1, ink))
            return Cell("", "word" if text else "uncertain", 0, box)
        verdict = ("ok", 0.99) if text == written else ("uncertain", 0.6)
        numbers.append(Number(text, *verdict, 1, ink))
        return Cell(text, *verdict, box)

    cells = [[cell_of(text, y, x) for x, text in enumerate(row)] for y, row in enumerate(rows)]
    for below, text in enumerate(outside):
        cell_of(text, len(rows) + below, 0)
    lines = [Line(n.text, n.status, n.confidence, 1, n.box, []) for n in numbers]
    tables = [Table(1, [0, 0, *size], cells)]
    reading = Reading("uncertain", "", lines, numbers, unread, [Page(*size, turn)], tables)
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=95)
    return file.getvalue(), msgspec.to_builtins(reading)


def serve(page, *sheets, breaks_after=None):
    """Makes every file read as these sheets. The connection may break after some of them."""

    def respond(route):
        first = int(parse_qs(urlsplit(route.request.url).query)["from"][0])
        lines = [
            {"page": number, "of": len(sheets), "reading": reading}
            | {"preview": base64.b64encode(picture).decode()}
            for number, (picture, reading) in enumerate(sheets, 1)
        ]
        route.fulfill(
            body="".join(json.dumps(line) + "\n" for line in lines[first - 1 : breaks_after])
        )

    page.route("**/read/pages*", respond)

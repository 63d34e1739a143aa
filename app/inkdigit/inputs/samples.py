"""Labelled samples, read from JSON or from pictures in folders named after their label."""

import codecs
import gzip
import io
import logging
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

import msgspec

from inkdigit.errors import UserError, located
from inkdigit.inputs import drawing, folders, limits, sources
from inkdigit.inputs.drawing import Budget, Drawing, Sent
from inkdigit.inputs.folders import LeftOut

NOT_A_DIGIT_FOLDER = "none"
_LAYOUT = f"pictures in folders named after their label, such as 7, 3.14 or {NOT_A_DIGIT_FOLDER}"
_LABEL_FOLDER = re.compile(rf"{NOT_A_DIGIT_FOLDER}|(?=.*[0-9])[0-9.,+:=×÷%() -]+X?")
_ARRAY_START = re.compile(rb"(\xef\xbb\xbf)?\s*\[")
_MOST_OBJECTS = 5 * limits.CORRECTIONS

log = logging.getLogger(__name__)


class Labelled(Sent, kw_only=True):
    label: str | int | None
    number: bool = False  # a label of one digit is that of a whole number


class Sample(NamedTuple):
    place: str  # for messages
    label: str | None
    drawing: Drawing
    is_number: bool = False


class _Filed(NamedTuple):
    place: str
    folders: tuple[str, ...]  # that it lies in, the innermost last
    read: Callable[[], Drawing]


_DECODER = msgspec.json.Decoder(Labelled)
_ARRAY = msgspec.json.Decoder(list[Labelled])


def parse(text: bytes, budget: Budget | None = None, place: str = "body") -> Sample:
    return _sample(drawing.parse_json(_DECODER, text), budget, place)


def digit_of(label: str | None) -> int | None:
    if label is not None and not (len(label) == 1 and label in "0123456789"):
        raise UserError(
            "invalid_label", f'label: {label[:20]!r} is not "0" to "9" or null', 400, "label"
        )
    return None if label is None else int(label)


def _warn(name: str, reason: str) -> None:
    log.warning("%r: left out, %s", name, reason)


def read_path(path: Path, left_out: LeftOut = _warn) -> Iterator[Sample]:
    if not path.is_dir():
        with path.open("rb") as file:
            yield from read_file(file, str(path), left_out)
        return
    found = [
        _Filed(
            str(file),
            file.relative_to(path).parts[:-1] or (path.resolve().name,),
            partial(_picture_at, file),
        )
        for file in folders.pictures_in(path, left_out)
    ]
    yield from _from_folders(found, str(path))


def read_file(file: IO[bytes], name: str, left_out: LeftOut = _warn) -> Iterator[Sample]:
    """JSON Lines or one JSON array, gzipped or not, or a ZIP of folders."""
    start = file.read(4)
    file.seek(0)
    try:
        if start.startswith(b"PK"):
            yield from _from_zip(zipfile.ZipFile(file), name, left_out)
            return
        text = gzip.GzipFile(fileobj=file) if start.startswith(b"\x1f\x8b") else file
        is_array = _ARRAY_START.match(text.read(1024))
        text.seek(0)
        yield from (_from_array if is_array else _from_lines)(text, name)
    except (OSError, EOFError, RuntimeError, zlib.error, zipfile.BadZipFile) as error:
        raise UserError(
            "damaged_file", f"{name}: the file is damaged or locked ({error})"
        ) from None


def _sample(sent: Labelled, budget: Budget | None, place: str) -> Sample:
    label = None if sent.label is None else str(sent.label).strip()
    return Sample(place, label, drawing.from_json(sent, budget), sent.number)


def _from_lines(file: IO[bytes] | io.BufferedIOBase, name: str) -> Iterator[Sample]:
    for number, line in enumerate(iter(partial(file.readline, limits.BODY_BYTES), b""), 1):
        if (
            file.tell() > limits.IMPORT_BYTES
            or len(line) == limits.BODY_BYTES
            or number > 20 * limits.CORRECTIONS
        ):
            raise _too_large(name)
        if line.strip(codecs.BOM_UTF8 + b" \t\r\n"):
            place = f"{name}, line {number}"
            if b"\0" in line[:4]:
                raise UserError("invalid_json", f"{place}: not JSON Lines in UTF-8")
            with located(place):
                yield parse(line, place=place)


def _from_array(file: IO[bytes] | io.BufferedIOBase, name: str) -> Iterator[Sample]:
    with located(name):
        text = sources.content_of(file)
        if b"\0" in text[:4]:
            raise UserError("invalid_json", "not JSON in UTF-8")
        # Counted before parsing, since parsed objects take many times the memory of their text.
        if text.count(b"{") > _MOST_OBJECTS:
            raise UserError("file_too_large", "too many samples for one array; use JSON Lines", 413)
        array = drawing.parse_json(_ARRAY, text, "samples")
    for number, sent in enumerate(array, 1):
        place = f"{name}, sample {number}"
        with located(place):
            yield _sample(sent, None, place)


def _picture_at(path: Path) -> Drawing:
    return sources.pages_of(path).only_page()


def _picture_in(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Drawing:
    return drawing.from_file(archive.read(entry))


def _from_zip(archive: zipfile.ZipFile, name: str, left_out: LeftOut) -> Iterator[Sample]:
    found, sizes = [], []
    for entry in archive.infolist():
        place = entry.filename.replace("\\", "/")  # Windows tools write backslashes
        parts = PurePosixPath(place).parts
        if place.endswith("/") or any(map(folders.is_system_file, parts)):
            continue
        if any(part.startswith(".") for part in parts):
            left_out(place, "hidden")
        elif folders.has_picture_suffix(place) or folders.holds_picture(archive.open(entry)):
            found.append(_Filed(place, parts[:-1], partial(_picture_in, archive, entry)))
            sizes.append(entry.file_size)
        else:
            left_out(place, "not a picture")
    if sum(sizes) > limits.IMPORT_BYTES or max(sizes, default=0) > limits.BODY_BYTES:
        raise _too_large(name)
    yield from _from_folders(found, name)


def _from_folders(pictures: list[_Filed], name: str) -> Iterator[Sample]:
    if not pictures:
        raise UserError("no_samples", f"{name}: expected {_LAYOUT}")
    for picture in pictures:
        with located(picture.place):
            drawn = picture.read()
            yield Sample(picture.place, _label_of(picture.folders), drawn)


def _label_of(names: tuple[str, ...]) -> str | None:
    labels = list(dict.fromkeys(filter(_LABEL_FOLDER.fullmatch, names)))
    if not labels or names[-1] not in labels:
        raise UserError("invalid_label", f"expected {_LAYOUT}")
    if len(labels) > 1:
        message = f"the label could be {' or '.join(labels)}; rename the folder that is no label"
        raise UserError("ambiguous_label", message)
    return None if labels[0] == NOT_A_DIGIT_FOLDER else labels[0]


def _too_large(name: str) -> UserError:
    whole, each = limits.IMPORT_BYTES >> 20, limits.BODY_BYTES >> 20
    return UserError(
        "file_too_large",
        f"{name}: more than {whole} MiB unpacked, or {each} MiB in one sample",
        413,
    )

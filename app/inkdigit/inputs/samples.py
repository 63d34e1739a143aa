"""Labelled samples, read from JSON Lines or from pictures in folders named after their label."""

import gzip
import io
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, NamedTuple

import msgspec

from inkdigit.errors import UserError, located
from inkdigit.inputs import drawing, limits
from inkdigit.inputs.drawing import Budget, Drawing, Sent
from inkdigit.inputs.files import SUFFIXES

NOT_A_DIGIT_FOLDER = "none"
_LAYOUT = f"pictures in folders named after their label, such as 7, 3.14 or {NOT_A_DIGIT_FOLDER}"
_NUMBER = re.compile(r"(?=.*[0-9])[0-9.,+:=×÷%() -]+X?")


class Labelled(Sent, kw_only=True):
    label: str | int | None
    number: bool = False  # a label of one digit is that of a whole number


class Sample(NamedTuple):
    place: str  # for messages
    label: str | None
    drawing: Drawing
    is_number: bool = False


_DECODER = msgspec.json.Decoder(Labelled)


def parse(text: bytes, budget: Budget | None = None, place: str = "body") -> Sample:
    sent = drawing.parse_json(_DECODER, text)
    label = None if sent.label is None else str(sent.label).strip()
    return Sample(place, label, drawing.from_json(sent, budget), sent.number)


def digit_of(label: str | None) -> int | None:
    if label is not None and not (len(label) == 1 and label in "0123456789"):
        raise UserError(
            "invalid_label", f'label: {label[:20]!r} is not "0" to "9" or null', 400, "label"
        )
    return None if label is None else int(label)


def read_path(path: Path) -> Iterator[Sample]:
    if path.is_dir():
        found = [
            (PurePath(path.resolve().name, file.relative_to(path)), file.read_bytes)
            for file in pictures_in(path)
        ]
        yield from _from_folders(found, str(path))
    else:
        with path.open("rb") as file:
            yield from read_file(file, str(path))


def read_file(file: IO[bytes], name: str) -> Iterator[Sample]:
    """JSON Lines, gzipped or not, or a ZIP of folders."""
    start = file.read(4)
    file.seek(0)
    try:
        if start.startswith(b"PK"):
            yield from _from_zip(zipfile.ZipFile(file), name)
        else:
            yield from _from_lines(
                gzip.GzipFile(fileobj=file) if start.startswith(b"\x1f\x8b") else file, name
            )
    except (OSError, EOFError, RuntimeError, zlib.error, zipfile.BadZipFile) as error:
        raise UserError(
            "damaged_file", f"{name}: the file is damaged or locked ({error})"
        ) from None


def pictures_in(folder: Path) -> list[Path]:
    """With `os.walk`, since pathlib takes as long to list a picture as a core takes to read it."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not _is_hidden(name))
        place = Path(parent)
        found += [place / name for name in sorted(names) if _is_picture(name)]
    return [path for path in found if path.is_file()]


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


def _is_picture(*parts: str) -> bool:
    suffix = parts[-1][parts[-1].rfind(".") :].lower() if parts else ""
    return suffix in SUFFIXES and not any(map(_is_hidden, parts))


def _from_lines(file: IO[bytes] | io.BufferedIOBase, name: str) -> Iterator[Sample]:
    for number, line in enumerate(iter(partial(file.readline, limits.BODY_BYTES), b""), 1):
        if (
            file.tell() > limits.IMPORT_BYTES
            or len(line) == limits.BODY_BYTES
            or number > 20 * limits.CORRECTIONS
        ):
            raise _too_large(name)
        if line.strip(b"\xef\xbb\xbf \t\r\n"):
            place = f"{name}, line {number}"
            if b"\0" in line[:4]:
                raise UserError("invalid_json", f"{place}: not JSON Lines in UTF-8")
            with located(place):
                yield parse(line, place=place)


def _from_zip(archive: zipfile.ZipFile, name: str) -> Iterator[Sample]:
    entries = [
        entry for entry in archive.infolist() if _is_picture(*PurePosixPath(entry.filename).parts)
    ]
    sizes = [entry.file_size for entry in entries]
    if sum(sizes) > limits.IMPORT_BYTES or max(sizes, default=0) > limits.BODY_BYTES:
        raise _too_large(name)
    # Windows tools write backslashes.
    paths = (PurePath(entry.filename.replace("\\", "/")) for entry in entries)
    yield from _from_folders(
        [(path, partial(archive.read, entry)) for path, entry in zip(paths, entries, strict=True)],
        name,
    )


def _from_folders(
    pictures: list[tuple[PurePath, Callable[[], bytes]]], name: str
) -> Iterator[Sample]:
    if not pictures:
        raise UserError("no_samples", f"{name}: expected {_LAYOUT}")
    for path, read in pictures:
        folder = path.parent.name
        if folder != NOT_A_DIGIT_FOLDER and not _NUMBER.fullmatch(folder):
            raise UserError("invalid_label", f"{path}: expected {_LAYOUT}")
        label = None if folder == NOT_A_DIGIT_FOLDER else folder
        with located(str(path)):
            yield Sample(str(path), label, drawing.from_file(read()))


def _too_large(name: str) -> UserError:
    whole, each = limits.IMPORT_BYTES >> 20, limits.BODY_BYTES >> 20
    return UserError(
        "file_too_large",
        f"{name}: more than {whole} MiB unpacked, or {each} MiB in one sample",
        413,
    )

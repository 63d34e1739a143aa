"""Which files in a folder or an archive are read. All others are named, bar a system's own."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

from inkdigit.inputs.documents import is_pdf

LeftOut = Callable[[str, str], None]  # told a file's name and the reason

ONE_PAGE_SUFFIXES = frozenset(".png .jpg .jpeg .jfif .webp .bmp .gif .avif .heic .heif".split())
# These cannot be read, and are tried so that they fail aloud.
_OTHER_PICTURES = ".jp2 .jxl .pbm .pgm .ppm .pnm .psd .tga .djvu .cr2 .cr3 .nef .arw .dng"
SUFFIXES = ONE_PAGE_SUFFIXES | {".pdf", ".tif", ".tiff", *_OTHER_PICTURES.split()}
_SIGNATURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0|II[*+]\0|MM\0[*+]"
    rb"|....ftyp(avi[fs]|hei[cxms]|hevc|m[is]f1)",
    re.DOTALL,
)
_SYSTEM_FILES = frozenset((".DS_Store", "__MACOSX", "Thumbs.db", "desktop.ini"))


def is_system_file(name: str) -> bool:
    return name in _SYSTEM_FILES or name.startswith("._")


def holds_picture(file: IO[bytes]) -> bool:
    start = file.read(1024)
    return bool(_SIGNATURE.match(start)) or is_pdf(start)


def has_picture_suffix(name: str) -> bool:
    return name[name.rfind(".") :].lower() in SUFFIXES


def pictures_in(folder: Path, left_out: LeftOut) -> list[Path]:
    """At any depth, through links. What cannot be opened is listed too, to fail when it is read."""
    return list(_walk(folder, left_out, frozenset()))


def _walk(folder: Path, left_out: LeftOut, above: frozenset[str]) -> Iterator[Path]:
    real = os.path.realpath(folder)
    if real in above:
        return  # a link back to a folder that is being listed
    try:
        # With scandir, since pathlib takes as long to list a picture as a core takes to read it.
        entries = sorted(os.scandir(folder), key=lambda entry: _natural(entry.name))
    except OSError:
        yield folder
        return
    subfolders = []
    for entry in entries:
        if is_system_file(entry.name):
            continue
        try:
            if entry.name.startswith("."):
                left_out(str(folder / entry.name), "hidden")
            elif entry.is_dir():
                subfolders.append(folder / entry.name)
            elif _is_picture(entry):
                yield folder / entry.name
            else:
                left_out(str(folder / entry.name), "not a picture")
        except OSError:
            yield folder / entry.name
    for subfolder in subfolders:
        yield from _walk(subfolder, left_out, above | {real})


def _is_picture(entry: os.DirEntry[str]) -> bool:
    if not entry.is_file():
        entry.stat()  # raises for a link that leads nowhere
        return False  # a pipe, which would never open
    if has_picture_suffix(entry.name):
        return True
    with Path(entry).open("rb") as file:
        return holds_picture(file)


def _natural(name: str) -> tuple[list[str | int], str]:
    """Puts page-2 before page-10."""
    parts = re.split("([0-9]+)", name)
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name

"""Answers for many files, on all cores and in order."""

import gc
import multiprocessing
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from inkdigit.cli.common import cores
from inkdigit.errors import UserError
from inkdigit.inputs import drawing, limits, samples
from inkdigit.inputs.drawing import Drawing

Result = dict[str, Any]

_SENT = msgspec.json.Decoder(drawing.Sent)
_answer: Callable[[int], Result]


def files_in(paths: tuple[Path, ...]) -> list[Path]:
    files = [
        file for path in paths for file in (samples.pictures_in(path) if path.is_dir() else [path])
    ]
    if not files:
        raise UserError("no_files", f"No pictures in {', '.join(map(str, paths))}")
    return files


def answer_files(files: list[Path], answer: Callable[[Drawing], object]) -> Iterator[Result]:
    """Each result has "file", and either the answer's fields or "error"."""
    global _answer

    def _answer(index: int) -> Result:
        return _answer_file(files[index], answer)

    gc.freeze()  # spares the children, and the exit, a walk through everything that was imported
    if min(cores(), len(files)) < 2:
        return map(_answer, range(len(files)))
    # Forked children inherit the files and `answer`; their interpreters have no threads to lose.
    pool = multiprocessing.get_context("fork").Pool(min(cores(), len(files)))

    def results() -> Iterator[Result]:
        with pool:
            yield from pool.imap(
                _inherited, range(len(files)), min(len(files) // (8 * cores()) + 1, 100)
            )

    return results()


def _inherited(index: int) -> Result:
    return _answer(index)


def _answer_file(path: Path, answer: Callable[[Drawing], object]) -> Result:
    # A name that is not valid Unicode cannot be printed or put into JSON as it is.
    named = {"file": str(path).encode(errors="surrogateescape").decode(errors="backslashreplace")}
    try:
        result: Result = msgspec.to_builtins(answer(_load(path)))
    except UserError as error:
        return named | error.as_json()
    except OSError as error:
        return named | UserError("unreadable_file", error.strerror or str(error)).as_json()
    return named | result


def _load(path: Path) -> Drawing:
    if path.stat().st_size > limits.FILE_BYTES:
        raise UserError("file_too_large", f"larger than {limits.FILE_BYTES >> 20} MiB")
    content = path.read_bytes()
    if path.suffix.lower() == ".json":
        return drawing.from_json(drawing.parse_json(_SENT, content))
    return drawing.from_file(content)

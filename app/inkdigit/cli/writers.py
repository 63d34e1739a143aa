"""The forms in which `inkdigit read` gives its results. Each takes them a page at a time."""

import io
import json
import sys
from abc import ABC, abstractmethod
from typing import BinaryIO

import msgspec

from inkdigit.cli.batch import Result
from inkdigit.cli.common import printable
from inkdigit.errors import UserError
from inkdigit.export import delimited
from inkdigit.export.contents import Contents, Failure
from inkdigit.page.reading import joined
from inkdigit.page.results import Page, Reading

_CSV_COLUMNS = ("file", "line", "text", "confidence", "status", "valid", "problem")
_UNKNOWN_WRITING = "some writing could not be read"


class Writer(ABC):
    """Writes to standard output where there is no file."""

    def __init__(self, file: BinaryIO | None):
        self._file = file

    @abstractmethod
    def add(self, result: Result) -> None: ...

    def finish(self) -> None:  # noqa: B027
        """Writes what was held back. It is called after an interruption too."""

    def _write(self, text: str) -> None:
        if self._file:
            self._file.write(text.encode())
            self._file.flush()
        else:
            sys.stdout.write(text.replace("\r\n", "\n") if sys.platform == "win32" else text)


class Text(Writer):
    def add(self, result: Result) -> None:
        name = printable(result.file) + (f", page {result.page}" if result.pages > 1 else "")
        if not (reading := result.reading):
            if self._file and result.error:
                self._write(f"{printable(f'{result.file}: {result.error.message}')}\n")
            return
        said = []
        for line in reading.lines:
            notes = [f"{line.confidence:.1%}"]
            notes += ["uncertain"] if line.status == "uncertain" else []
            notes += [] if line.valid is None else [line.problem or "valid"]
            said.append(f"{line.text} ({', '.join(notes)})")
        if _has_unknown_writing(reading):
            said.append(_UNKNOWN_WRITING)
        self._write("".join(f"{name}: {s}\n" for s in said or [reading.status.replace("_", " ")]))


class JsonLines(Writer):
    """One object for a file. Where pages failed, it has the others and the first error."""

    def __init__(self, file: BinaryIO | None):
        super().__init__(file)
        self._pages: list[Result] = []

    def add(self, result: Result) -> None:
        self._pages.append(result)
        if result.page == result.pages:
            self.finish()

    def finish(self) -> None:
        pages, self._pages = self._pages, []
        if not pages:
            return
        errors = [page.error for page in pages if page.error]
        if (last := pages[-1]).page < last.pages:
            errors.append(UserError("interrupted", f"stopped after page {last.page}"))
        whole: dict[str, object] = {"file": last.file}
        if any(page.reading for page in pages):
            failed = Reading("uncertain", "", [], [], [], [Page(0, 0, 0)], [])
            whole |= msgspec.to_builtins(joined(page.reading or failed for page in pages))
        self._write(json.dumps(whole | (errors[0].as_json() if errors else {})) + "\n")


class Csv(Writer):
    def __init__(self, file: BinaryIO | None):
        super().__init__(file)
        self._lines = 0  # of the file so far
        self._write((delimited.BYTE_ORDER_MARK if file else "") + delimited.text_of([_CSV_COLUMNS]))

    def add(self, result: Result) -> None:
        self._lines = 0 if result.page == 1 else self._lines
        name, reading = delimited.inert(printable(result.file)), result.reading
        rows: list[tuple[object, ...]] = []
        for line in reading.lines if reading else ():
            self._lines += 1
            text, valid = delimited.inert(line.text), "" if line.valid is None else line.valid
            checks = str(valid).lower(), line.problem or ""
            rows.append((name, self._lines, text, f"{line.confidence:.4f}", line.status, *checks))
        page = f"page {result.page}" if result.pages > 1 else ""
        if result.error:
            problem = delimited.inert(printable(result.error.message))
            rows.append((name, "", "", "", "error", "", problem))
        elif reading and _has_unknown_writing(reading):
            problem = f"{page}: {_UNKNOWN_WRITING}" if page else _UNKNOWN_WRITING
            rows.append((name, "", "", "", "uncertain", "", problem))
        elif reading and not rows:
            rows.append((name, "", "", "", reading.status, "", page))
        self._write(delimited.text_of(rows))


class Workbook(Writer):
    def __init__(self, file: BinaryIO | None):
        super().__init__(file)
        self._contents = Contents()

    def add(self, result: Result) -> None:
        if result.contents:
            self._contents.extend(result.contents)
        if result.error:
            self._contents.failures.append(Failure(result.file, result.error.message))

    def finish(self) -> None:
        from inkdigit.export import workbook

        # Through memory, since XlsxWriter rewords a full disk as an error of its own.
        content = io.BytesIO()
        workbook.write(self._contents, content)
        (self._file or sys.stdout.buffer).write(content.getbuffer())


def _has_unknown_writing(reading: Reading) -> bool:
    return any(unread.kind == "unknown" for unread in reading.unread)


FORMS: dict[str, type[Writer]] = {"text": Text, "json": JsonLines, "csv": Csv, "xlsx": Workbook}

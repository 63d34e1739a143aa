"""Commands that read pictures, with no server."""

import json
import os
import signal
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from inkdigit.cli.common import NEW_FILE, model_option, printable, threshold_option, with_progress
from inkdigit.errors import UserError

if TYPE_CHECKING:
    from inkdigit.cli.batch import Result
    from inkdigit.cli.writers import Writer

_FORM_OF = {".xlsx": "xlsx", ".csv": "csv", ".jsonl": "json", ".json": "json", ".txt": "text"}
_paths = click.argument(
    "paths",
    metavar="FILE...",
    nargs=-1,
    required=True,
    type=click.Path(readable=False, path_type=Path),
)
_as_json = click.option(
    "--json", "as_json", is_flag=True, help="One JSON object for each file, a line each."
)


@click.command()
@_paths
@model_option
@threshold_option
@_as_json
def predict(paths: tuple[Path, ...], model: str | None, threshold: float, as_json: bool) -> None:
    """Read one digit from each picture, in files or folders."""
    import msgspec

    from inkdigit.cli import batch

    files, tally = _files_in(paths), _Tally()
    with batch.predictions(files, batch.Predicting(model, threshold)) as results:
        for result in tally.counting(results, len(files)):
            name, answer = printable(result.file), result.prediction
            if as_json:
                fields = result.error.as_json() if result.error else msgspec.to_builtins(answer)
                print(json.dumps({"file": result.file} | fields))
            elif answer and answer.status == "ok":
                print(f"{name}: {answer.digit} ({answer.confidence:.1%})")
            elif answer:
                print(f"{name}: {answer.status.replace('_', ' ')}")
    raise SystemExit(1 if tally.failed else 0)


@click.command()
@_paths
@click.option(
    "--format", "kind", help="Check each line: a length such as 6, postal, card or cn_id."
)
@click.option(
    "--threshold",
    type=click.FloatRange(0, 1),
    help="Below this, a number is uncertain.  [default: that of /read]",
)
@_as_json
@click.option("--csv", "as_csv", is_flag=True, help="One row for each line that was read.")
@click.option("--out", type=NEW_FILE, help="Write to this .xlsx, .csv, .jsonl or .txt file.")
def read(
    paths: tuple[Path, ...],
    kind: str | None,
    threshold: float | None,
    as_json: bool,
    as_csv: bool,
    out: Path | None,
) -> None:
    """Read the numbers and tables in pictures, PDFs and TIFFs, in files or folders."""
    from inkdigit.cli import batch, writers

    files, tally = _files_in(paths, out), _Tally()
    if out:
        _refuse_to_overwrite_inputs(out, files)
    form, tasks = _form_of(out, as_json, as_csv), batch.by_page(files)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # keeps what is finished, as Ctrl-C
    with batch.readings(tasks, batch.ReadingPages(kind, threshold, form == "xlsx")) as results:
        results = tally.counting(results, len(tasks))
        if not out:
            _write(results, writers.FORMS[form](None))
        elif out.exists() and not out.is_file():  # a pipe or a device, which keeps nothing
            with out.open("wb") as file:
                _write(results, writers.FORMS[form](file))
        else:
            _write_whole(results, writers.FORMS[form], out, tally, all(map(os.path.exists, paths)))
    raise SystemExit(1 if tally.failed else 0)


class _Tally:
    """A bad file does not stop the others, but it is reported and sets the exit status."""

    def __init__(self) -> None:
        self.answered = self.failed = 0

    def counting(self, results: Iterable[Result], total: int) -> Iterator[Result]:
        for result in with_progress(results, total, "Reading"):
            if result.error:
                click.echo(printable(f"{result.file}: {result.error.message}"), err=True)
            self.failed += result.error is not None
            self.answered += result.error is None
            yield result


def _files_in(paths: tuple[Path, ...], out: Path | None = None) -> list[Path]:
    from inkdigit.inputs import folders

    def left_out(name: str, reason: str) -> None:
        if not out or Path(name).absolute() != out.absolute():
            click.echo(printable(f"{name}: left out, {reason}"), err=True)

    files = []
    for path in paths:
        found = folders.pictures_in(path, left_out) if os.path.isdir(path) else [path]
        if not found:
            click.echo(printable(f"{path}: holds no pictures"), err=True)
        files += found
    if not files:
        raise UserError("no_files", "There is nothing to read.")
    return files


def _form_of(out: Path | None, as_json: bool, as_csv: bool) -> str:
    if as_json and as_csv:
        raise click.UsageError("Choose --json or --csv, not both.")
    asked = "json" if as_json else "csv" if as_csv else None
    named = _FORM_OF.get(out.suffix.lower()) if out else "text"
    if asked and named not in (asked, "text", None):
        raise click.UsageError(f"--{asked} does not go with --out {out}.")
    if form := asked or named:
        return form
    raise click.UsageError(f"--out {out}: the extension must be one of {', '.join(_FORM_OF)}.")


def _refuse_to_overwrite_inputs(out: Path, files: list[Path]) -> None:
    from inkdigit.inputs import folders

    is_picture = folders.has_picture_suffix(out.name)
    if out.is_file():
        if any(os.path.exists(file) and out.samefile(file) for file in files):
            raise click.UsageError(f"--out would overwrite {out}, which is to be read.")
        with out.open("rb") as file:
            if is_picture or folders.holds_picture(file):
                raise click.UsageError(f"--out would overwrite {out}, which is a picture.")
    if is_picture:
        raise click.UsageError(f"--out {out}: the extension is that of a picture.")


def _write(results: Iterable[Result], writer: Writer) -> None:
    try:
        for result in results:
            writer.add(result)
    finally:
        writer.finish()


def _write_whole(
    results: Iterable[Result], form: type[Writer], out: Path, tally: _Tally, all_exist: bool
) -> None:
    """A run that was cut short or mistyped never takes the place of an earlier file."""
    from inkdigit.cli.drafts import Draft

    draft, is_published = Draft(out), False
    try:
        _write(results, form(draft.file))
        if tally.answered and (all_exist or not out.exists()):
            draft.publish()
            is_published = True
        draft.file.close()
    except OSError as error:
        tally.answered = 0  # the draft may end in the middle of a row
        error.filename = error.filename or str(out)
        raise
    finally:
        if not is_published:
            note = f"{out} was {'left as it was' if out.exists() else 'not written'}."
            if tally.answered:
                note += f" What was read is in {draft.path}."
            else:
                draft.discard()
            click.echo(printable(note), err=True)

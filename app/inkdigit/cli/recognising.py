"""Commands that read pictures, with no server."""

import csv
import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any, TextIO

import click

from inkdigit.cli.common import (
    NEW_FILE,
    live_networks,
    model_option,
    threshold_option,
    with_progress,
)

Result = dict[str, Any]

_CSV_COLUMNS = ("file", "line", "text", "confidence", "status", "valid", "problem")
_paths = click.argument(
    "paths", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path)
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
    from inkdigit.cli import batch
    from inkdigit.digit import digits
    from inkdigit.digit.normalising import normalise
    from inkdigit.networks import catalogue

    files, networks = batch.files_in(paths), live_networks()
    network, referee = catalogue.digit_network(networks, model), catalogue.default_network(networks)
    results = batch.answer_files(
        files, lambda drawn: digits.answer(normalise(drawn), network, referee, threshold)
    )
    for result in _reporting_errors(results, len(files)):
        if as_json:
            print(json.dumps(result))
        elif result.get("status") == "ok":
            print(f"{_printable(result['file'])}: {result['digit']} ({result['confidence']:.1%})")
        elif "status" in result:
            print(f"{_printable(result['file'])}: {result['status'].replace('_', ' ')}")


@click.command()
@_paths
@click.option(
    "--format", "kind", help="Check each line: a length such as 6, postal, card or cn_id."
)
@threshold_option
@_as_json
@click.option("--csv", "as_csv", is_flag=True, help="One row for each line that was read.")
@click.option("--out", type=NEW_FILE, help="Write to this file; .csv and .jsonl choose the form.")
def read(
    paths: tuple[Path, ...],
    kind: str | None,
    threshold: float,
    as_json: bool,
    as_csv: bool,
    out: Path | None,
) -> None:
    """Read the whole numbers in each picture, in files or folders."""
    from inkdigit.cli import batch
    from inkdigit.page import formats, numbers

    if as_json and as_csv:
        raise click.UsageError("Choose --json or --csv, not both.")
    if out and not (as_json or as_csv):
        as_json, as_csv = out.suffix.lower() in (".json", ".jsonl"), out.suffix.lower() == ".csv"
    files, checked = batch.files_in(paths), None if kind is None else formats.parse(kind)
    if out and out.exists() and any(file.exists() and out.samefile(file) for file in files):
        raise click.UsageError(f"--out would overwrite {out}, which is to be read.")
    networks = dict(live_networks())
    results = batch.answer_files(
        files, lambda drawn: numbers.read(drawn, networks, checked, threshold)
    )
    # Excel reads UTF-8 only after a byte order mark.
    with (
        out.open("w", encoding="utf-8-sig" if as_csv else "utf-8", newline="")
        if out
        else nullcontext(sys.stdout) as file
    ):
        write = _write_json if as_json else _write_csv if as_csv else _write_text
        write(_reporting_errors(results, len(files)), file)


def _reporting_errors(results: Iterable[Result], total: int) -> Iterator[Result]:
    """A bad file does not stop the others, but it does set the exit status."""
    failed = False
    for result in with_progress(results, total, "Reading"):
        if "error" in result:
            failed = True
            click.echo(f"{_printable(result['file'])}: {result['error']['message']}", err=True)
        yield result
    if failed:
        raise SystemExit(1)


def _write_json(results: Iterable[Result], file: TextIO) -> None:
    file.writelines(json.dumps(result) + "\n" for result in results)


def _write_text(results: Iterable[Result], file: TextIO) -> None:
    for result in results:
        name = _printable(result["file"])
        for line in result.get("lines", ()):
            verdict = f", {line.get('problem', 'valid')}" if "valid" in line else ""
            print(f"{name}: {line['text']} ({line['confidence']:.1%}{verdict})", file=file)
        if result.get("lines") == []:
            print(f"{name}: {result['status'].replace('_', ' ')}", file=file)


def _write_csv(results: Iterable[Result], file: TextIO) -> None:
    # With every cell quoted, a spreadsheet that splits at semicolons finds no new cell to start.
    table = csv.writer(file, quoting=csv.QUOTE_ALL)
    table.writerow(_CSV_COLUMNS)
    for result in results:
        name, status = _inert(result["file"]), result.get("status", "error")
        for number, line in enumerate(result.get("lines", ()), 1):
            checks = str(line.get("valid", "")).lower(), line.get("problem", "")
            table.writerow(
                (name, number, _inert(line["text"]), f"{line['confidence']:.4f}", status, *checks)
            )
        if not result.get("lines"):
            table.writerow(
                (name, "", "", "", status, "", _inert(result.get("error", {}).get("message", "")))
            )


def _inert(cell: str) -> str:
    """Spreadsheets run a cell that starts like a formula, unless an apostrophe comes first."""
    cell = _printable(cell)
    return f"'{cell}" if cell.lstrip().startswith(tuple("=+-@＝＋－＠")) else cell


def _printable(text: str) -> str:
    """A file's name must not steer the terminal."""
    return (
        text
        if text.isprintable()
        else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
    )

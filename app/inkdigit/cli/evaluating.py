"""`inkdigit evaluate`."""

import json
from pathlib import Path
from typing import Any

import click

from inkdigit.cli.common import (
    EXISTING,
    FOLDER,
    live_networks,
    model_option,
    with_progress,
)


@click.command()
@click.argument("source", required=False, type=EXISTING)
@click.option(
    "--mnist",
    "first",
    type=click.IntRange(1, 10_000),
    metavar="N",
    help="The first N of MNIST's test images.  [default: all, without SOURCE]",
)
@click.option("--noise", is_flag=True, help="Add the paper's three noises to MNIST.")
@model_option
@click.option(
    "--threshold",
    type=click.FloatRange(0, 1),
    help="The least confidence that is ok.  [default: that of predict, or of read]",
)
@click.option("--digits-only", is_flag=True, help="For labels that leave out points and signs.")
@click.option("--stages", is_flag=True, help="Draw each stage over the pages that are misread.")
@click.option("--out", type=FOLDER, default="evaluation", help="The folder for the figures.")
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
def evaluate(
    source: Path | None,
    first: int | None,
    noise: bool,
    model: str | None,
    threshold: float | None,
    digits_only: bool,
    stages: bool,
    out: Path,
    as_json: bool,
) -> None:
    """Measure the networks on labelled samples or on MNIST.

    SOURCE is a JSON Lines file, a folder or ZIP of pictures in folders named after their label,
    or a folder of pages with a labels.json. If any label is longer than one digit, all samples
    are read as whole numbers.
    """
    from inkdigit import extras
    from inkdigit.digit.digits import DEFAULT_THRESHOLD
    from inkdigit.evaluation import pages
    from inkdigit.inputs import samples

    if source and (first or noise):
        raise click.UsageError("--mnist and --noise take the place of SOURCE.")
    networks = live_networks()
    if source and (
        (source / pages.LABELS).is_file()
        or any(
            sample.is_number or len(sample.label or "") > 1
            for sample in samples.read_path(source, lambda *_: None)
        )
    ):
        cases = with_progress(pages.cases_in(source), None, "Reading")
        pictures = out if stages else None
        report = pages.measure(cases, networks, model, threshold, digits_only, pictures)
    elif digits_only or stages:
        raise click.UsageError("--digits-only and --stages are for whole numbers and pages.")
    else:
        extras.require("train", "Measuring single digits")
        from inkdigit.evaluation import digits

        found = samples.read_path(source) if source else digits.mnist_samples(first, noise)
        least = DEFAULT_THRESHOLD if threshold is None else threshold
        report = digits.measure(with_progress(found, first, "Reading"), networks, model, least, out)
    click.echo(json.dumps(report) if as_json else _as_text(report))


def _as_text(report: dict[str, Any]) -> str:
    lines = []
    for key, value in report.items():
        name = key.replace("_", " ").capitalize()
        if key == "confusion":
            lines += [
                "",
                "True digit down, answer across:",
                "  " + "".join(f"{digit:6}" for digit in range(10)),
            ]
            lines += [
                f"{digit} " + "".join(f"{count or '.':>6}" for count in row)
                for digit, row in enumerate(value)
            ]
            lines += [""]
        elif isinstance(value, list):
            lines += [f"{name}:", *(f"  {item}" for item in value[:20])] if value else []
        else:
            lines.append(
                f"{name + ':':24}{value:.2%}"
                if isinstance(value, float)
                else f"{name + ':':24}{value}"
            )
    return "\n".join(lines)

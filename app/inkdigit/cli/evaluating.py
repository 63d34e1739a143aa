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
    threshold_option,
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
@threshold_option
@click.option("--out", type=FOLDER, default="evaluation", help="The folder for the figures.")
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
def evaluate(
    source: Path | None,
    first: int | None,
    noise: bool,
    model: str | None,
    threshold: float,
    out: Path,
    as_json: bool,
) -> None:
    """Measure a network on labelled samples or on MNIST.

    SOURCE is a JSON Lines file, or a folder or ZIP of pictures in folders named after their
    label. If any label is longer than one digit, all samples are read as whole numbers.
    """
    from inkdigit.evaluation import measuring
    from inkdigit.inputs import samples

    if source and (first or noise):
        raise click.UsageError("--mnist and --noise take the place of SOURCE.")
    networks = live_networks()
    if source and any(len(sample.label or "") > 1 for sample in samples.read_path(source)):
        report = measuring.of_numbers(
            with_progress(samples.read_path(source), None, "Reading"), networks
        )
    else:
        found = samples.read_path(source) if source else measuring.mnist_samples(first, noise)
        report = measuring.of_digits(
            with_progress(found, first, "Reading"), networks, model, threshold, out
        )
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

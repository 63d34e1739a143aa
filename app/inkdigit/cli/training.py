"""Commands that train."""

import time
from pathlib import Path
from typing import Any

import click

from inkdigit.cli.common import EXISTING, FOLDER, load_tensorflow, store


@click.command()
@click.argument("model")
@click.option(
    "--recipe", "name", default="shipped", help="shipped, fine-tune, quick, paper or blog."
)
@click.option("--epochs", "--iterations", type=int)
@click.option("--learning-rate", type=float)
@click.option("--batch-size", type=int)
@click.option("--noise", type=float, help="The share of MNIST's images that get the three noises.")
@click.option("--loss", type=click.Choice(["cross_entropy", "squared_error"]))
@click.option("--seed", type=int)
@click.option(
    "--from-version", type=int, help="Continue from this version.  [default: live, for fine-tune]"
)
@click.option(
    "--samples", "sources", type=EXISTING, multiple=True, help="Labelled samples to train on too."
)
@click.option(
    "--out", type=FOLDER, help="Where to write the weights.  [default: trained/ in the data folder]"
)
@click.option(
    "--register",
    is_flag=True,
    help="Train on the approved corrections too, and offer the result to the gate.",
)
def train(
    model: str,
    name: str,
    from_version: int | None,
    sources: tuple[Path, ...],
    out: Path | None,
    register: bool,
    **changes: Any,
) -> None:
    """Train MODEL: feedforward, bpcnn, deepcnn, linereader or inkfinder."""
    from inkdigit.settings import Settings
    from inkdigit.training import recipes

    recipe = recipes.build(model, name, changes)
    out = out or Settings.from_environment().writable_folder() / "trained"
    out.mkdir(parents=True, exist_ok=True)
    load_tensorflow()

    from dataclasses import replace

    from inkdigit.cli.progress import TrainingBar
    from inkdigit.inputs import mnist
    from inkdigit.store import versions
    from inkdigit.training import digit_data, run
    from inkdigit.worker import publishing

    began, parent, extra = time.time(), None, digit_data.from_files(sources)
    if from_version or recipe.name == recipes.FINE_TUNE:
        with store().reading() as connection:
            from_version = from_version or versions.live_numbers(connection)[model]
            parent = versions.load(connection, model, from_version)
    if register:
        approved, held_out = publishing.approved_corrections(store())
        extra = mnist.join(extra, approved)
    with TrainingBar(model) as bar:
        weights = run.train(model, recipe, parent, extra, bar)
    weights = replace(weights, record=weights.record | {"parent": from_version})
    weights.save(out)
    for part in ("validation", "test"):
        for key, score in weights.record.get(part, {}).items():
            click.echo(f"{part:12}{key:18}{score:.2%}")
    click.echo(f"Written to {out}")
    if register:
        click.echo(describe_outcome(publishing.publish(store(), weights, held_out, began=began)))


def describe_outcome(outcome: dict[str, Any]) -> str:
    return f"Version {outcome['version']} " + (
        "is live." if outcome["promoted"] else f"is not live. {outcome['reason']}"
    )


@click.command()
@click.argument("experiments", nargs=-1)
@click.option(
    "--out",
    type=FOLDER,
    required=True,
    help="The report's folder. A stopped study resumes from it.",
)
@click.option("--quick", is_flag=True, help="Run on a small subset.")
def study(experiments: tuple[str, ...], out: Path, quick: bool) -> None:
    """Reproduce the two published methods, and write a report.

    EXPERIMENTS default to all: models, time, pca, isomap, kfold, optimiser, noise, confusion, blog.
    """
    load_tensorflow()

    from inkdigit.study.running import run_study

    click.echo(f"The report is {run_study(experiments, out, quick, click.echo)}")

"""Commands that train."""

import time
from pathlib import Path
from typing import Any

import click

from inkdigit.cli.common import EXISTING, FOLDER, load_tensorflow, store

_EXISTING_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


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
    "--from-folder",
    type=_EXISTING_FOLDER,
    help="Continue from the weights that an earlier run of yours wrote there.",
)
@click.option("--samples", type=EXISTING, multiple=True, help="Labelled samples to train on too.")
@click.option(
    "--sources",
    type=_EXISTING_FOLDER,
    help="Public sets and typefaces, for the page networks and deepcnn.",
)
@click.option(
    "--bfloat16", is_flag=True, default=None, help="Faster on a processor that has bfloat16."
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
    from_folder: Path | None,
    samples: tuple[Path, ...],
    sources: Path | None,
    out: Path | None,
    register: bool,
    **changes: Any,
) -> None:
    """Train MODEL: feedforward, bpcnn, deepcnn, linereader or inkfinder.

    After an interruption, the same command carries on from the last finished epoch.
    """
    from inkdigit.settings import Settings
    from inkdigit.training import recipes

    if from_version and from_folder:
        raise click.UsageError("Give either --from-version or --from-folder.")
    recipe = recipes.build(model, name, changes)
    out = out or Settings.from_environment().writable_folder() / "trained"
    out.mkdir(parents=True, exist_ok=True)
    load_tensorflow()

    from inkdigit.cli.drafts import written_whole
    from inkdigit.cli.progress import TrainingBar
    from inkdigit.networks.weights import Weights, digest
    from inkdigit.store import versions
    from inkdigit.training import material
    from inkdigit.worker import publishing, training

    began, lessons = time.time(), material.from_files(model, samples, sources)
    continues_live = recipe.name == recipes.FINE_TUNE and not (from_version or from_folder)
    database = store() if register or from_version or continues_live else None
    if database and continues_live:
        with database.reading() as connection:
            from_version = versions.live_numbers(connection)[model]
    if database and register:
        lessons = lessons.plus(training.approved(database, model, held_out=False))
    start = Weights.load(model, from_folder) if from_folder else None
    # The name tells runs apart, so that only the very same one is carried on.
    run = repr((recipe, from_version, start and digest(start.keras), samples, sources, register))
    checkpoint = out / f"{model}-{digest(run.encode())[:12]}.checkpoint"
    state = checkpoint.read_bytes() if checkpoint.exists() else None
    if state:
        click.echo(f"Carrying on from {checkpoint}", err=True)
    with TrainingBar(model, checkpoint) as bar:
        weights = training.train(
            database, model, recipe, start or from_version, lessons, bar, state
        )
    for name, content in weights.files().items():
        with written_whole(out / name) as file:
            file.write(content)
    checkpoint.unlink(missing_ok=True)
    for part in ("validation", "test"):
        for key, score in weights.record.get(part, {}).items():
            click.echo(f"{part:12}{key:18}{score:.2%}")
    click.echo(f"Written to {out}")
    if register:
        click.echo(describe_outcome(publishing.publish(store(), weights, began=began)))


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

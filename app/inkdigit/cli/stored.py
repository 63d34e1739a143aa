"""Commands on what is stored: versions, the blog's files, corrections and backups."""

from contextlib import nullcontext
from pathlib import Path

import click

from inkdigit.cli.common import EXISTING, FILE, FOLDER, NEW_FILE, load_tensorflow, printable, store
from inkdigit.cli.drafts import written_whole
from inkdigit.cli.training import describe_outcome
from inkdigit.settings import Settings


@click.command()
def versions() -> None:
    """List every network's versions."""
    from inkdigit.store import versions

    with store().reading() as connection:
        for model, live in sorted(versions.live_numbers(connection).items()):
            for row in reversed(versions.listing(connection, model, None, 10_000)):
                name, score = next(iter(row["summary"]["validation"].items()))
                state = (
                    "live" if row["number"] == live else "turned down" if row["objection"] else ""
                )
                state = state if row["usable"] else "old kind"
                version = f"{model:12}{row['number']:4}  {row['origin']:9}"
                click.echo(f"{version}{name:9}{score:7.2%}  {state}".rstrip())


@click.command()
@click.argument("model")
@click.argument("version", type=int)
@click.option("--force", is_flag=True, help="Override the quality gate.")
def promote(model: str, version: int, force: bool) -> None:
    """Make a version live. Promote an older one to roll back."""
    from inkdigit.store import versions

    with store().writing() as connection:
        versions.promote(connection, model, version, force)
    click.echo(f"{model} {version} is live.")


@click.group()
def mat() -> None:
    """The feed-forward network as the blog's w12.mat and w23.mat."""


@mat.command("export")
@click.argument("folder", type=FOLDER)
@click.option("--version", type=int, help="[default: the live one]")
def export_mat(folder: Path, version: int | None) -> None:
    """Write the two files into FOLDER."""
    from inkdigit.store import versions
    from inkdigit.training import blog

    with store().reading() as connection:
        number = version or versions.live_numbers(connection)["feedforward"]
        files = blog.export_files(versions.load(connection, "feedforward", number).keras)
    folder.mkdir(parents=True, exist_ok=True)
    _refuse_to_overwrite(*(folder / name for name in files))
    for name, content in files.items():
        with written_whole(folder / name) as file:
            file.write(content)
        click.echo(folder / name)


@mat.command("import")
@click.argument("w12", type=FILE)
@click.argument("w23", type=FILE)
def import_mat(w12: Path, w23: Path) -> None:
    """Add the two files as a version, which goes live only by hand."""
    from inkdigit.training import blog

    matrices = blog.read_mat("w12", w12.read_bytes()), blog.read_mat("w23", w23.read_bytes())
    load_tensorflow()

    from inkdigit.training import run
    from inkdigit.worker import publishing

    database = store()
    click.echo(describe_outcome(publishing.publish(database, run.from_blog_matrices(*matrices))))


@click.group()
def corrections() -> None:
    """Corrections as labelled samples."""


@corrections.command("import")
@click.argument("source", type=EXISTING)
@click.option("--approve", is_flag=True, help="Skip the review.")
def import_corrections(source: Path, approve: bool) -> None:
    """Add a JSON Lines file, or a ZIP or folder of pictures in folders named by label."""
    from inkdigit.inputs import samples
    from inkdigit.store import corrections

    counts = corrections.import_samples(store(), samples.read_path(source), approve)
    for place in counts["conflicts"]:
        click.echo(f"{printable(place)}: stored under another label, which it keeps", err=True)
    others = f", {len(counts['conflicts'])} labelled otherwise" if counts["conflicts"] else ""
    click.echo(f"{counts['added']} added, {counts['known']} known already{others}.")


@corrections.command("purge")
@click.argument("sender")
def purge_corrections(sender: str) -> None:
    """Delete all that SENDER has waiting. The server's log and the admin page name senders."""
    from inkdigit.store import review

    with store().writing() as connection:
        click.echo(f"{review.purge(connection, sender)} deleted.")


@corrections.command("export")
@click.argument("file", type=NEW_FILE)
@click.option("--pending", is_flag=True, help="Those that wait for review, not the approved ones.")
def export_corrections(file: Path, pending: bool) -> None:
    """Write JSON Lines to FILE, gzipped if it ends in .gz."""
    import gzip

    from inkdigit.store import corrections

    _refuse_to_overwrite(file)
    database = store()
    with (
        written_whole(file) as plain,
        gzip.GzipFile(file.name, "wb", fileobj=plain)
        if file.suffix == ".gz"
        else nullcontext(plain) as out,
    ):
        out.writelines(line.encode() for line in corrections.export_lines(database, not pending))


@click.command()
@click.argument("folder", type=FOLDER)
def backup(folder: Path) -> None:
    """Copy the data into FOLDER, even while serving. Use that as INKDIGIT_DATA_DIR to restore."""
    from inkdigit.store.backups import back_up

    back_up(Settings.from_environment(), folder)
    click.echo(f"Backed up to {folder}")


def _refuse_to_overwrite(*paths: Path) -> None:
    for path in paths:
        if path.exists():
            raise click.ClickException(f"{path} exists already.")

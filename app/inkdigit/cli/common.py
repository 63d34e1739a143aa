"""What several commands share."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import click

from inkdigit import extras
from inkdigit.settings import Settings

if TYPE_CHECKING:
    from inkdigit.networks.network import Network
    from inkdigit.store.database import Database


EXISTING = click.Path(exists=True, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)

model_option = click.option(
    "--model", help="feedforward, bpcnn or deepcnn.  [default: the most accurate]"
)
threshold_option = click.option(
    "--threshold",
    type=click.FloatRange(0, 1),
    default=0.5,
    help="Below this, an answer is uncertain.",
)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def printable(text: str) -> str:
    """A file's name must not steer the terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def store() -> Database:
    from inkdigit.store.versions import open_store

    silence_litert()
    return open_store(Settings.from_environment())


@contextmanager
def _without_stderr() -> Iterator[None]:
    """LiteRT and TensorFlow greet on standard error, and have no switch for that."""
    saved = os.dup(2)
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)


def silence_litert() -> None:
    from inkdigit.networks.catalogue import LazyNetworks

    with _without_stderr():
        LazyNetworks().load("feedforward")  # the quickest to load


def load_tensorflow() -> None:
    extras.require("train", "This command")
    silence_litert()
    with _without_stderr():
        import_module("inkdigit.training.fitting")


def live_networks() -> Mapping[str, Network]:
    """What the server would answer with. Where there is no store, none is made."""
    from inkdigit.networks.catalogue import LazyNetworks

    silence_litert()
    settings = Settings.from_environment()
    if not settings.has_store:
        return LazyNetworks()
    from inkdigit.store.live import stored_networks

    return stored_networks(settings)


def with_progress[T](items: Iterable[T], total: int | None, description: str) -> Iterator[T]:
    if not sys.stderr.isatty() or total == 1:
        return iter(items)
    from tqdm import tqdm

    def tracked() -> Iterator[T]:
        with tqdm(desc=description, total=total, leave=False, unit="") as bar:
            for item in items:
                # What the caller prints would land in the middle of the bar.
                with (
                    tqdm.external_write_mode(nolock=True) if sys.stdout.isatty() else nullcontext()
                ):
                    yield item
                bar.update()

    return tracked()

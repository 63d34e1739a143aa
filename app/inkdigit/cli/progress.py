"""The progress bar and the checkpoints of `inkdigit train`."""

from collections.abc import Callable
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from inkdigit.cli.drafts import written_whole
from inkdigit.training.fitting import Point, Watcher

_REPORTS = 20


class TrainingBar(Watcher):
    """Also prints a line with the loss every 5%, which is all that a log file gets."""

    def __init__(self, description: str, checkpoint: Path):
        self._checkpoint = checkpoint
        self._bar = Progress(console=Console(stderr=True), transient=True)
        self._task = self._bar.add_task(description, total=1)
        self._reported = 0

    def __enter__(self) -> TrainingBar:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.stop()

    def progress(self, share: float, curve: list[Point]) -> None:
        self._bar.update(self._task, completed=share)

    def checkpoint(self, state: Callable[[], bytes]) -> None:
        with written_whole(self._checkpoint) as file:
            file.write(state())

    def epoch_done(self, share: float, point: Point) -> None:
        if int(share * _REPORTS) > self._reported:
            self._reported = int(share * _REPORTS)
            score = "" if point["accuracy"] is None else f"  validation {point['accuracy']:.2%}"
            self._bar.console.print(
                f"{share:4.0%}  loss {point['loss']:.4f}{score}", highlight=False
            )

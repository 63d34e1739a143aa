"""The process that runs one job. It may be killed at any moment, and another will carry on."""

import errno
import os
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress

import msgspec

from inkdigit.errors import UserError
from inkdigit.settings import Settings
from inkdigit.store import jobs
from inkdigit.store.database import Database, UnavailableError
from inkdigit.training import blog, fitting, run
from inkdigit.training.recipes import Recipe
from inkdigit.worker import publishing, training

_REPORT_SECONDS = 0.5
_FITTING_SHARE = 0.95  # of the progress bar; export and the gate take the rest


class Reporter(fitting.Watcher):
    """Training goes on through an outage of the database; only the reports are lost."""

    def __init__(self, database: Database, claim: jobs.Claim):
        self._database, self._claim = database, claim
        self._first: tuple[float, float] | None = None
        self._reported = 0.0

    def progress(self, share: float, curve: list[fitting.Point]) -> None:
        now = time.monotonic()
        self._first = began, done_then = self._first or (now, share)
        if now - self._reported < _REPORT_SECONDS and share < 1:
            return
        self._reported = now
        left = (now - began) * (1 - share) / (share - done_then) if share > done_then else None
        values = {
            "progress": share * _FITTING_SHARE,
            "seconds_left": left,
            "curve": fitting.thinned(curve),
        }
        with suppress(UnavailableError), self._database.writing() as connection:
            jobs.report(connection, self._claim, **values)

    def checkpoint(self, state: Callable[[], bytes]) -> None:
        content = state()
        try:
            with self._database.writing() as connection:
                jobs.save_checkpoint(connection, self._claim, content)
        except UnavailableError as error:
            if error.code == "disk_full":
                raise


def run_job(database: Database, claim: jobs.Claim) -> None:
    with database.reading() as connection:
        job, state = jobs.get(connection, claim.job), jobs.checkpoint(connection, claim.job)
    if job["recipe"]["name"] == jobs.IMPORT_RECIPE and state:
        weights = run.from_blog_matrices(*blog.unpack(state))
    else:
        model, recipe = job["model"], msgspec.convert(job["recipe"], Recipe)
        material, watcher = training.approved(database, model, False), Reporter(database, claim)
        weights = training.train(database, model, recipe, job["parent"], material, watcher, state)
    publishing.publish(database, weights, claim)


def run_or_fail(database: Database, claim: jobs.Claim) -> None:
    try:
        run_job(database, claim)
        return
    except UserError as error:
        if error.code == "store_unavailable":
            return  # the worker puts the job back in the queue
        reason = error.message
    except Exception as error:
        traceback.print_exc()
        is_full = isinstance(error, OSError) and error.errno == errno.ENOSPC
        reason = (
            "The disk is full. Free some space."
            if is_full
            else f"{type(error).__name__}: {error}"[:500]
        )
    with database.writing() as connection:
        jobs.finish(connection, claim, "failed", reason=reason)


def _exit_with_worker() -> None:
    """The worker holds the other end of standard input, however it ends."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_exit_with_worker, daemon=True).start()
    run_or_fail(Database(Settings.from_environment()), jobs.Claim(*map(int, sys.argv[1:])))

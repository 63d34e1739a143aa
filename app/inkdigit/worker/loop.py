"""The worker: claims one job at a time, and watches over its trainer."""

import logging
import os
import secrets
import subprocess
import sys
import threading
import time
from contextlib import suppress

from inkdigit.settings import Settings
from inkdigit.store import jobs, leases, review
from inkdigit.store.database import Database, UnavailableError
from inkdigit.store.outages import Attempts
from inkdigit.store.queue import Queue

_TICK = 0.25  # seconds
_BEAT = 1.0
_NICENESS = 19

log = logging.getLogger(__name__)


def python_command(module: str, *arguments: object) -> list[str]:
    # -P keeps somebody's own app.py in the working folder from standing in for this package.
    return [sys.executable, "-P", "-m", module, *map(str, arguments)]


class Worker:
    def __init__(self, settings: Settings, parent: int | None = None):
        """With `parent`, the worker stops when that process is gone."""
        self._database, self._queue = Database(settings), Queue(settings)
        self._lease = jobs.WORKER_LEASE + secrets.token_hex(8)
        self._parent, self._looked = parent, 0.0
        self._stopping = threading.Event()

    def stop(self) -> None:
        self._stopping.set()

    def run(self) -> None:
        attempts = Attempts(self._database, "The worker keeps trying.")
        while self._goes_on(_TICK):
            attempts.make(self._take_a_job)
        with suppress(UnavailableError), self._database.writing() as connection:
            leases.drop(connection, self._lease)

    def _take_a_job(self) -> None:
        job = self._queue.take()
        if job is None and time.monotonic() - self._looked > 2 * _BEAT:
            job, self._looked = self._look_around(), time.monotonic()
        if job is not None:
            self._try(job)

    def _goes_on(self, after: float) -> bool:
        return not self._stopping.wait(after) and self._parent in (None, os.getppid())

    def _look_around(self) -> int | None:
        """Finds the jobs that a dead worker or a lost message left behind."""
        with self._database.writing() as connection:
            leases.put(connection, self._lease, jobs.STALE_SECONDS)
            jobs.requeue_stale(connection)
            review.forget_deleted(connection)
            return next(iter(jobs.queued(connection)), None)

    def _try(self, job: int) -> None:
        with self._database.writing() as connection:
            claim = jobs.claim(connection, job)
        if claim is None:
            return
        log.info("Job %s: attempt %s begins", *claim)
        # Its own process group, so that Ctrl-C reaches only us and does not count as a crash.
        command = python_command("inkdigit.worker.trainer", *claim)
        with subprocess.Popen(command, stdin=subprocess.PIPE, process_group=0) as trainer:
            try:
                os.setpriority(os.PRIO_PROCESS, trainer.pid, _NICENESS)
                while trainer.poll() is None and self._still_holds(claim) and self._goes_on(_BEAT):
                    pass
            finally:
                trainer.kill()
        with self._database.writing() as connection:
            jobs.release(connection, claim, crashed=self._goes_on(0))
            log.info("Job %s: %s", job, jobs.get(connection, job)["state"])

    def _still_holds(self, claim: jobs.Claim) -> bool:
        with suppress(UnavailableError), self._database.writing() as connection:
            leases.put(connection, self._lease, jobs.STALE_SECONDS)
            return jobs.report(connection, claim)
        return True

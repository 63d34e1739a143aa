"""A job's row is its record: the queue only says when to look."""

import time
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from inkdigit.errors import UserError
from inkdigit.inputs import limits
from inkdigit.store import leases
from inkdigit.store.database import as_dict
from inkdigit.store.tables import checkpoints, jobs

IMPORT_RECIPE = "imported"
WORKER_LEASE = "worker:"
STALE_SECONDS = 10
MOST_CRASHES = 5

_UNFINISHED = jobs.c.state.in_(("queued", "running"))
_LISTED = [column for column in jobs.c if column.name not in ("curve", "comparison")]


class Claim(NamedTuple):
    """The right to write for a job. It lapses when the job ends or is given to another."""

    job: int
    attempt: int

    def holds(self) -> ColumnElement[bool]:
        return (
            (jobs.c.id == self.job) & (jobs.c.attempt == self.attempt) & (jobs.c.state == "running")
        )


def create(
    connection: Connection,
    model: str,
    recipe: dict[str, Any],
    parent: int | None,
    state: bytes | None = None,
) -> int:
    """`state` is what the job starts from, kept as its first checkpoint."""
    if len(queued(connection)) >= limits.QUEUED_JOBS:
        raise UserError("queue_full", f"{limits.QUEUED_JOBS} jobs are waiting already", 429)
    row = insert(jobs).values(model=model, recipe=recipe, parent=parent, created=time.time())
    job: int = connection.execute(row.returning(jobs.c.id)).scalar_one()
    if state:
        connection.execute(insert(checkpoints).values(job=job, state=state))
    return job


def get(connection: Connection, job: int) -> dict[str, Any]:
    row = connection.execute(select(jobs).where(jobs.c.id == job)).first() if job < 2**31 else None
    if row is None:
        raise UserError("unknown_job", f"id: there is no job {job}", 404)
    return as_dict(row)


def listing(connection: Connection, before: int | None, count: int) -> list[dict[str, Any]]:
    query = select(*_LISTED).order_by(jobs.c.id.desc()).limit(count)
    return [
        as_dict(row)
        for row in connection.execute(query.where(jobs.c.id < before) if before else query)
    ]


def queued(connection: Connection) -> list[int]:
    return list(
        connection.scalars(select(jobs.c.id).where(jobs.c.state == "queued").order_by(jobs.c.id))
    )


def unfinished(connection: Connection, model: str) -> list[dict[str, Any]]:
    query = select(*_LISTED).where(_UNFINISHED, jobs.c.model == model).order_by(jobs.c.id)
    return [as_dict(row) for row in connection.execute(query)]


def count_by_state(connection: Connection) -> dict[str, int]:
    rows = connection.execute(select(jobs.c.state, func.count()).group_by(jobs.c.state))
    return dict(rows.all())


def has_worker(connection: Connection) -> bool:
    return leases.any_with_prefix(connection, WORKER_LEASE)


def claim(connection: Connection, job: int) -> Claim | None:
    taking = update(jobs).where(jobs.c.id == job, jobs.c.state == "queued")
    taking = taking.values(state="running", attempt=jobs.c.attempt + 1, heartbeat=time.time())
    attempt = connection.scalar(taking.returning(jobs.c.attempt))
    return None if attempt is None else Claim(job, attempt)


def report(connection: Connection, claim: Claim, **values: Any) -> bool:
    """Also the heartbeat. False means that the claim has lapsed."""
    change = update(jobs).where(claim.holds()).values(heartbeat=time.time(), **values)
    return bool(connection.execute(change).rowcount)


def save_checkpoint(connection: Connection, claim: Claim, state: bytes) -> None:
    # A job that gets further each time is not stuck in a loop of crashes.
    if report(connection, claim, crashes=0):
        connection.execute(delete(checkpoints).where(checkpoints.c.job == claim.job))
        connection.execute(insert(checkpoints).values(job=claim.job, state=state))


def checkpoint(connection: Connection, job: int) -> bytes | None:
    return connection.scalar(select(checkpoints.c.state).where(checkpoints.c.job == job))


def finish(connection: Connection, claim: Claim, state: str, **values: Any) -> None:
    _end(connection, claim.holds(), state, **values)


def fail_unfinished(connection: Connection, model: str, reason: str) -> None:
    _end(connection, _UNFINISHED & (jobs.c.model == model), "failed", reason=reason)


def cancel(connection: Connection, job: int) -> None:
    state = get(connection, job)["state"]
    if state in ("succeeded", "failed"):
        raise UserError("job_ended", f"id: job {job} has {state} already", 409)
    _end(connection, (jobs.c.id == job) & _UNFINISHED, "cancelled")


def release(connection: Connection, claim: Claim, crashed: bool) -> None:
    _requeue(connection, claim.holds(), crashed)


def requeue_stale(connection: Connection) -> None:
    _requeue(
        connection,
        (jobs.c.state == "running") & (jobs.c.heartbeat < time.time() - STALE_SECONDS),
        True,
    )


def _requeue(connection: Connection, which: ColumnElement[bool], crashed: bool) -> None:
    if crashed:
        reason = f"The trainer died {MOST_CRASHES} times without getting further. Is memory short?"
        _end(connection, which & (jobs.c.crashes >= MOST_CRASHES - 1), "failed", reason=reason)
    connection.execute(
        update(jobs).where(which).values(state="queued", crashes=jobs.c.crashes + int(crashed))
    )


def _end(connection: Connection, which: ColumnElement[bool], state: str, **values: Any) -> None:
    ending = (
        update(jobs)
        .where(which)
        .values(state=state, finished=time.time(), seconds_left=None, **values)
    )
    if ended := connection.scalars(ending.returning(jobs.c.id)).all():
        connection.execute(delete(checkpoints).where(checkpoints.c.job.in_(ended)))

from concurrent.futures import ThreadPoolExecutor

from hypothesis import given
from hypothesis import strategies as st

from inkdigit.store import jobs
from inkdigit.store.queue import Queue


def do(database, action, *arguments, **options):
    with database.writing() as connection:
        return action(connection, *arguments, **options)


def new_job(database):
    return do(database, jobs.create, "bpcnn", {}, None)


def test_only_one_worker_gets_a_job(database):
    job = new_job(database)
    with ThreadPoolExecutor(8) as pool:
        claims = list(pool.map(lambda _: do(database, jobs.claim, job), range(8)))
    assert [claim for claim in claims if claim] == [(job, 1)]


def test_a_trainer_that_was_taken_for_dead_can_write_nothing(database, monkeypatch):
    job = new_job(database)
    old = do(database, jobs.claim, job)
    do(database, jobs.save_checkpoint, old, b"first")
    monkeypatch.setattr(jobs, "STALE_SECONDS", -1)
    do(database, jobs.requeue_stale)
    assert do(database, jobs.claim, job) == (job, 2)
    do(database, jobs.save_checkpoint, old, b"late")
    do(database, jobs.finish, old, "succeeded")
    assert do(database, jobs.checkpoint, job) == b"first"
    assert do(database, jobs.get, job)["state"] == "running"


def test_a_job_that_keeps_crashing_fails(database):
    job, attempts = new_job(database), 0
    while claim := do(database, jobs.claim, job):
        do(database, jobs.release, claim, crashed=True)
        attempts += 1
    assert attempts == jobs.MOST_CRASHES
    assert do(database, jobs.get, job)["state"] == "failed"


@given(st.lists(st.sampled_from(["claim", "crash", "finish", "cancel", "checkpoint"]), max_size=10))
def test_a_job_ends_at_most_once(database, steps):
    with database.writing() as connection:
        job = jobs.create(connection, "bpcnn", {}, None)
        claim, endings = jobs.Claim(job, 0), set()
        for step in [*steps, "cancel"]:
            if step == "claim":
                claim = jobs.claim(connection, job) or claim
            elif step == "crash":
                jobs.release(connection, claim, crashed=True)
            elif step == "finish":
                jobs.finish(connection, claim, "succeeded")
            elif step == "checkpoint":
                jobs.save_checkpoint(connection, claim, b"state")
            elif jobs.get(connection, job)["state"] not in ("succeeded", "failed"):
                jobs.cancel(connection, job)
            row = jobs.get(connection, job)
            endings |= {(row["state"], row["finished"])} if row["finished"] else set()
        assert len(endings) == 1
        assert jobs.checkpoint(connection, job) is None


def test_the_queue_hands_jobs_over_in_order(either_setup):
    web, worker = Queue(either_setup), Queue(either_setup)
    web.put(7)
    web.put(8)
    assert [worker.take(), worker.take(), worker.take()] == [7, 8, None]

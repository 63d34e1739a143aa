import subprocess
import sys

import pytest
from drawings import SEVEN
from servers import INKDIGIT, Server, environment_of, is_alive, wait_until

from inkdigit.store import jobs, versions

KILLED_WHILE_PUBLISHING = """
import os, sys
from inkdigit.settings import Settings
from inkdigit.store import database
from inkdigit.store import jobs
from inkdigit.store import versions
from inkdigit.networks.weights import Weights
from inkdigit.worker import publishing

module = {"make_live": versions, "finish": jobs}[sys.argv[1]]
step = getattr(module, sys.argv[1])
setattr(module, sys.argv[1], lambda *a, **k: (step(*a, **k), os.kill(os.getpid(), 9)))
store = database.Database(Settings.from_environment())
publishing.publish(store, Weights.load("feedforward"), jobs.Claim(1, 1))
"""


def trainer_of(server, other_than=None):
    return wait_until(
        lambda: next(
            (p for p in server.descendants("inkdigit.worker.trainer") if p != other_than), None
        )
    )


def gets_further(server):
    epochs = len(server.job(1)["curve"] or [])
    wait_until(lambda: len(server.job(1)["curve"] or []) > epochs + 1)


def test_a_job_survives_the_death_of_trainer_worker_and_everything(either_setup):
    with Server(environment_of(either_setup)) as server:
        server.call("/admin/api/jobs", {"model": "feedforward", "epochs": 25})
        starting = trainer_of(server)
        starting.kill()

        training = trainer_of(server, starting)
        gets_further(server)
        first_loss = server.job(1)["curve"][0]
        training.kill()

        orphan = trainer_of(server, training)
        gets_further(server)
        server.descendants("worker")[0].kill()
        wait_until(lambda: not is_alive(orphan), 30)

        trainer_of(server, orphan)
        gets_further(server)
        server.kill()
        server.start()

        job = server.finished(1)
        assert (job["state"], job["version"]) == ("succeeded", 2)
        assert [point["epoch"] for point in job["curve"]] == list(range(1, 26))
        assert job["curve"][0] == first_loss  # resumed, not begun again
        assert len(server.call("/admin/api/models/feedforward/versions")[1]["versions"]) == 2


@pytest.mark.parametrize("after", ["make_live", "finish"])
def test_a_kill_while_publishing_leaves_no_half_version(database, either_setup, after):
    with database.writing() as connection:
        jobs.claim(connection, jobs.create(connection, "feedforward", {}, None))
    killed = subprocess.run(
        [sys.executable, "-c", KILLED_WHILE_PUBLISHING, after], env=environment_of(either_setup)
    )
    assert killed.returncode == -9
    with database.reading() as connection:
        assert jobs.get(connection, 1)["state"] == "running"
        assert versions.live_numbers(connection)["feedforward"] == 1
        assert len(versions.listing(connection, "feedforward", None, 9)) == 1


def test_sigterm_keeps_the_job_and_leaves_no_process(server, settings):
    server.call("/admin/api/jobs", {"model": "feedforward", "epochs": 5000})
    gets_further(server)
    family = server.process.children(recursive=True)
    server.process.terminate()
    assert server.process.wait(60) == 0
    assert not any(map(is_alive, family))
    with versions.open_store(settings).reading() as connection:
        job = jobs.get(connection, 1)
        assert (job["state"], job["crashes"]) == ("queued", 0)
        assert jobs.checkpoint(connection, 1)


def test_two_workers_run_one_trainer_and_cancel_stops_it(either_setup):
    environment = environment_of(either_setup)
    with Server(environment) as first, Server(environment) as second:
        first.call("/admin/api/jobs", {"model": "feedforward", "epochs": 5000})
        gets_further(second)
        (trainer,) = [
            p for server in (first, second) for p in server.descendants("inkdigit.worker.trainer")
        ]
        assert second.call("/admin/api/jobs/1/cancel", {})[1]["state"] == "cancelled"
        wait_until(lambda: not is_alive(trainer), 30)
        assert first.job(1)["version"] is None


def test_predictions_go_on_while_the_back_ends_are_down(scaled_out, postgres, redis):
    with Server(environment_of(scaled_out)) as server:
        redis.stop()
        assert server.call("/admin/api/jobs", {"model": "feedforward", "epochs": 5000})[0] == 202
        wait_until(lambda: server.job(1)["state"] == "running")
        postgres.stop()
        try:
            assert server.call("/predict", {"strokes": SEVEN})[1]["digit"] == 7
            assert server.call("/admin/api/jobs/1")[1]["error"]["code"] == "store_unavailable"
            server.kill()
            server.start()
            assert server.call("/predict", {"strokes": SEVEN})[1]["digit"] == 7
        finally:
            postgres.start()
        wait_until(lambda: server.call("/predict", {"strokes": SEVEN})[1]["version"] == 1)


def test_the_two_halves_start_apart(settings, request):
    gunicorn = [
        sys.executable,
        "-m",
        "gunicorn",
        "--no-control-socket",
        "-w",
        "2",
        "-b",
        "127.0.0.1:{port}",
        "wsgi:app",
    ]
    with Server(environment_of(settings), gunicorn, request.config.rootpath) as web:
        assert web.call("/admin/api/jobs")[1]["worker"] is False
        with subprocess.Popen([INKDIGIT, "worker"], env=environment_of(settings)) as worker:
            try:
                job = web.run_job(model="bpcnn", recipe="paper", learning_rate=10, epochs=2)
            finally:
                worker.terminate()
        assert (job["state"], job["version"]) == ("failed", None)
        assert "Try a learning rate" in job["reason"]

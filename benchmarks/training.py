"""Training speed, and what training does to predictions."""

import statistics
import time
from contextlib import suppress
from functools import partial

import keras
from drawings import SEVEN
from servers import wait_until

from benchmarks import inputs
from benchmarks.bench import Row, duration, median_time, time_row
from inkdigit.inputs import mnist
from inkdigit.networks.weights import Weights
from inkdigit.store import versions
from inkdigit.training import digit_data, fitting, networks, optimisers, recipes
from inkdigit.training.pages.sources import built_in

_GOAL = 0.98
_PATIENCE = 2.5  # times our own


class _GoalError(Exception):
    pass


class _UntilGoal(fitting.Watcher):
    def epoch_done(self, share, point):
        if point["accuracy"] >= _GOAL:
            raise _GoalError


def to_98_percent(_):
    """Both start from the images in memory and stop at the goal, or else when time is up."""
    train, validation = mnist.load("training"), mnist.load("validation")

    keras.utils.set_random_seed(0)
    model, began = networks.bpcnn(), time.perf_counter()
    draw = digit_data.Mixture(recipes.QUICK, digit_data.stack([], []), built_in("training")).draw
    course = fitting.Course(
        len(train.labels), draw, fitting.cross_entropy, lambda m: fitting.accuracy(m, validation)
    )
    with suppress(_GoalError):
        fitting.fit(model, recipes.QUICK, course, _UntilGoal())
    ours, reached = time.perf_counter() - began, fitting.accuracy(model, validation)

    def stop_when_due(_, logs):
        is_late = time.perf_counter() - began > _PATIENCE * ours
        model.stop_training = is_late or logs["val_accuracy"] >= _GOAL

    keras.utils.set_random_seed(0)
    model, began = networks.bpcnn(), time.perf_counter()
    model.compile(
        optimisers.build(recipes.PAPER, 0), "sparse_categorical_crossentropy", metrics=["accuracy"]
    )
    history = model.fit(
        fitting.as_input(train.images),
        train.labels,
        recipes.PAPER.batch_size,
        epochs=10_000,
        verbose=0,
        callbacks=[keras.callbacks.LambdaCallback(on_epoch_end=stop_when_due)],
        validation_data=(fitting.as_input(validation.images), validation.labels),
    )
    theirs, scores = time.perf_counter() - began, history.history["val_accuracy"]
    baseline = f"Keras `fit`, stopped after {len(scores)} epochs at best {max(scores):.2%}"
    yield time_row(f"BP-CNN to {reached:.2%} on validation", ours, baseline, theirs)


def default_job(bench):
    bodies = inputs.stroke_bodies()

    def p99(server, goes_on):
        """One client, at most 200 requests a second."""
        delays = []
        while len(delays) % 200 or goes_on(len(delays)):
            began = time.perf_counter()
            if server.call("/predict", bodies[len(delays) % len(bodies)])[0] != 200:
                raise RuntimeError("a prediction failed")
            delays.append(time.perf_counter() - began)
            time.sleep(0.005)
        return statistics.quantiles(delays, n=100)[-1]

    with bench.inkdigit("training") as server:
        server.call("/predict", {"strokes": SEVEN})
        idle = p99(server, lambda count: count < 2000)
        server.call("/admin/api/jobs", {"model": "deepcnn"})
        busy, job = p99(server, lambda _: not server.job(1)["finished"]), server.job(1)
    yield Row(
        "The default job, under that load",
        f"{duration(job['finished'] - job['created'])}, "
        f"{'promoted' if job['promoted'] else 'not promoted'}",
    )
    yield time_row("p99 of `/predict` during the job", busy, "Idle", idle)


def cancel_and_promote(bench):
    with bench.inkdigit("control") as server:
        server.call("/admin/api/jobs", {"model": "bpcnn", "recipe": "shipped"})
        wait_until(lambda: server.job(1)["progress"])

        def cancel():
            server.call("/admin/api/jobs/1/cancel", {})
            wait_until(lambda: not server.descendants("inkdigit.worker.trainer"))

        yield Row("Cancelling a job, until its trainer is gone", duration(median_time(cancel, 1)))
        with versions.open_store(bench.settings("control")).writing() as connection:
            versions.add(connection, Weights.load("deepcnn"), "trained")

        def promote(version):
            server.call("/admin/api/models/deepcnn/promote", {"version": version})
            asking = partial(server.call, "/predict", {"strokes": SEVEN})
            wait_until(lambda: all(asking()[1]["version"] == version for _ in range(40)))

        slowest = max(median_time(partial(promote, version), 1) for version in [2, 1] * 5)
        yield Row("A promotion, until all workers serve it; the slowest of 10", duration(slowest))

"""Training speed, and what training does to predictions."""

import statistics
import time

import keras
from drawings import SEVEN
from msgspec import structs

from app import mnist
from app.training import digit_data, fitting, networks, optimisers, recipes
from benchmarks import inputs
from benchmarks.bench import Row, duration, time_row

_GOAL = 0.98
_MOST_EPOCHS = 30


def to_98_percent(_):
    """Both start from the images in memory and stop at the goal, or after 30 epochs."""
    train, validation = mnist.load("training"), mnist.load("validation")

    class Goal(keras.callbacks.Callback):
        def on_epoch_end(self, epoch, logs):
            self.model.stop_training = logs["val_accuracy"] >= _GOAL

    keras.utils.set_random_seed(0)
    model, began = networks.bpcnn(), time.perf_counter()
    model.compile(
        optimisers.build(recipes.PAPER, 0), "sparse_categorical_crossentropy", metrics=["accuracy"]
    )
    held_out = (fitting.as_input(validation.images), validation.labels)
    history = model.fit(
        fitting.as_input(train.images),
        train.labels,
        128,
        _MOST_EPOCHS,
        0,
        [Goal()],
        validation_data=held_out,
    )
    theirs, their_best = time.perf_counter() - began, max(history.history["val_accuracy"])

    recipe = structs.replace(
        recipes.SHIPPED["bpcnn"], epochs=24, epoch_size=55_000, styles=0, noise=0
    )
    keras.utils.set_random_seed(0)
    model, began = networks.bpcnn(), time.perf_counter()
    draw = digit_data.Mixture(recipe, digit_data.stack([], [])).draw
    curve = fitting.fit(
        model,
        recipe,
        fitting.Course(
            55_000, draw, fitting.cross_entropy, lambda model: fitting.accuracy(model, validation)
        ),
    )
    work = f"BP-CNN to {curve[-1]['accuracy']:.2%} on validation"
    yield time_row(
        work,
        time.perf_counter() - began,
        f"Keras `fit`, the paper's optimiser, to {their_best:.2%}",
        theirs,
    )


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

"""One training run, from a recipe to weights that can be served."""

from dataclasses import replace
from typing import Any

import keras
import msgspec
import numpy as np

from inkdigit.inputs.mnist import Labelled
from inkdigit.networks.network import Network
from inkdigit.networks.weights import Weights
from inkdigit.training import blog, digit_data, export, fitting, networks, scoring
from inkdigit.training.calibration import calibrate
from inkdigit.training.recipes import Recipe
from inkdigit.training.tasks import DIGITS, task_of

_PROBES = 50


def train(
    name: str,
    recipe: Recipe,
    parent: Weights | None = None,
    extra: Labelled | None = None,
    watcher: fitting.Watcher | None = None,
    resume: bytes | None = None,
) -> Weights:
    """Starts from `parent`, or from new weights. `extra` samples are mixed into every epoch."""
    keras.utils.set_random_seed(recipe.seed)
    task, extra = task_of(name), extra or digit_data.stack([], [])
    model = export.load(parent) if parent else networks.BUILDERS[name]()
    if recipe.optimiser == "full_batch" and not parent:
        model.set_weights(blog.initial_layers(np.random.default_rng(recipe.seed)))
    extra = extra.take(extra.labels < model.output_shape[-1])
    followed = next(iter(task.slices().values()))
    course = fitting.Course(
        recipe.epoch_size,
        task.epochs(recipe, extra),
        task.loss or fitting.LOSSES[recipe.loss],
        lambda model: task.score(fitting.predict(model, followed.images), followed.labels),
        task.chance,
    )
    curve = fitting.fit(model, recipe, course, watcher, resume)
    return finish(
        name,
        model,
        recipe=msgspec.to_builtins(recipe),
        data={"source": task.data, "extra_samples": len(extra.labels)},
        # What an imported ancestor trained on is unknown, so its validation scores may flatter.
        imported=bool(parent and parent.record.get("imported")),
        calibration=calibrate(model, task.slices()) if task is DIGITS else {},
        seconds=round(curve[-1]["seconds"] or 0),
        curve=fitting.thinned(curve),
    )


def from_blog_matrices(w12: np.ndarray, w23: np.ndarray) -> Weights:
    """Left uncalibrated, so that it gives the blog's own probabilities."""
    model = networks.feedforward()
    model.set_weights(blog.to_layers(w12, w23))
    data = {"source": "imported from w12.mat and w23.mat"}
    return finish("feedforward", model, recipe={"name": "imported"}, data=data, imported=True)


def finish(name: str, model: keras.Model, **making: Any) -> Weights:
    task = task_of(name)
    weights = export.export(name, model, next(iter(task.slices().values())).images[:_PROBES])
    record = {
        "model": name,
        "task": task.name,
        "parameters": sum(int(np.prod(weight.shape)) for weight in model.trainable_weights),
        **making,
        **scoring.describe(Network(weights.tflite, weights.record)),
    }
    return replace(weights, record=record)

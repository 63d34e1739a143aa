"""The one training loop, for every network, recipe and experiment."""

import io
import json
import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import takewhile

import keras
import numpy as np
import tensorflow as tf

from inkdigit.errors import UserError
from inkdigit.inputs.mnist import Labelled
from inkdigit.training import optimisers
from inkdigit.training.recipes import Recipe

Point = dict[str, float | None]  # epoch, loss, accuracy, rate, seconds
Loss = Callable[[tf.Tensor, tf.Tensor], tf.Tensor]  # labels, logits → mean loss

# Each model is traced once, which TensorFlow takes for needless retracing and warns about.
tf.get_logger().setLevel("ERROR")

CHANCE = 0.2
_STEPS_PER_CALL = 32  # spreads Python's overhead, yet reports and cancels promptly
_FULL_BATCH_CHECKPOINT = 100
# A tenth of a far too high rate collapses as well, so the advice is never above these.
_SAFE_RATES = {"muon": 0.001, "adam": 0.001, "sgd": 0.01, "full_batch": 1.0}


class CollapseError(UserError):
    def __init__(self, what: str, recipe: Recipe):
        rate = min(recipe.learning_rate / 10, _SAFE_RATES[recipe.optimiser])
        advice = f"Try a learning rate of {rate:g} or less, or another seed"
        more = ", or more iterations" if recipe.optimiser == "full_batch" else ""
        super().__init__("collapsed", f"Training collapsed: {what}. {advice}{more}.")


@dataclass
class Course:
    """What a network learns from, and how it is judged on the way."""

    size: int
    draw: Callable[[int], Labelled]  # the shuffled samples of an epoch
    loss: Loss
    accuracy: Callable[[keras.Model], float]
    chance: float = CHANCE


class Watcher:
    """Follows a run. It may stop one by raising."""

    def progress(self, share: float, curve: list[Point]) -> None:
        pass

    def epoch_done(self, share: float, point: Point) -> None:
        pass

    def checkpoint(self, state: Callable[[], bytes]) -> None:
        pass


def cross_entropy(labels: tf.Tensor, logits: tf.Tensor) -> tf.Tensor:
    return tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels, logits))


def squared_error(labels: tf.Tensor, logits: tf.Tensor) -> tf.Tensor:
    error = tf.nn.softmax(logits) - tf.one_hot(labels, logits.shape[-1])
    return tf.reduce_mean(tf.reduce_sum(error**2, axis=1)) / 2


LOSSES: dict[str, Loss] = {"cross_entropy": cross_entropy, "squared_error": squared_error}


def as_input(images: np.ndarray | tf.Tensor) -> tf.Tensor:
    """uint8 images are 0–255; floats are taken as they are."""
    images = tf.convert_to_tensor(images)[..., None]
    return tf.cast(images, tf.float32) / 255 if images.dtype == tf.uint8 else images


def up_to_logits(model: keras.Model) -> keras.Model:
    return keras.Model(model.inputs[0], model.get_layer("logits").output)


@contextmanager
def computing_in(model: keras.Model, policy: str) -> Iterator[None]:
    """The weights stay in float32, and so do the logits."""

    def adopt(name: str) -> None:
        keras.config.set_dtype_policy(name)
        for layer in takewhile(lambda layer: layer.name != "logits", model.layers):
            layer.dtype_policy = name

    adopt(policy)
    try:
        yield
    finally:
        adopt("float32")


def predict(model: keras.Model, images: np.ndarray) -> np.ndarray:
    step = max(400_000 // images[0].size, 1)
    batches = (as_input(images[start : start + step]) for start in range(0, len(images), step))
    return np.concatenate([model.predict_on_batch(batch) for batch in batches])


def accuracy(model: keras.Model, samples: Labelled) -> float:
    return float(np.mean(predict(model, samples.images)[:, :10].argmax(axis=1) == samples.labels))


def fit(
    model: keras.Model,
    recipe: Recipe,
    course: Course,
    watcher: Watcher | None = None,
    resume: bytes | None = None,
) -> list[Point]:
    """Trains `model` in place and returns a point for each epoch."""
    watcher = watcher or Watcher()
    is_full_batch = recipe.optimiser == "full_batch"
    batch = course.size if is_full_batch else min(recipe.batch_size, course.size)
    steps = course.size // batch
    optimiser = optimisers.build(recipe, steps * recipe.epochs)
    optimiser.build(model.trainable_variables)
    run_steps = _stepper(up_to_logits(model), optimiser, course.loss, batch)
    variables = [*model.weights, *optimiser.variables]
    curve = _restore(variables, resume) if resume else []
    seconds = (curve[-1]["seconds"] or 0.0) if curve else 0.0
    samples = None

    for epoch in range(len(curve) + 1, recipe.epochs + 1):
        started, total_loss = time.perf_counter(), 0.0
        if samples is None or not is_full_batch:
            drawn = course.draw(epoch)
            samples = (tf.constant(drawn.images), tf.constant(drawn.labels))
        for first in range(0, steps, _STEPS_PER_CALL):
            last = min(first + _STEPS_PER_CALL, steps)
            total_loss += float(run_steps(*samples, tf.constant(first), tf.constant(last)))
            if not math.isfinite(total_loss):
                raise CollapseError("the loss is no longer a number", recipe)
            watcher.progress((epoch - 1 + last / steps) / recipe.epochs, curve)
        seconds += time.perf_counter() - started

        is_last = epoch == recipe.epochs
        is_due = is_last or not is_full_batch or epoch % max(recipe.epochs // 20, 1) == 0
        score = course.accuracy(model) if is_due else None
        rate = float(optimiser.learning_rate)
        point = {"epoch": epoch, "loss": total_loss / steps, "accuracy": score}
        curve.append(point | {"rate": rate, "seconds": seconds})
        watcher.progress(epoch / recipe.epochs, curve)
        watcher.epoch_done(epoch / recipe.epochs, curve[-1])
        # The blog's descent starts on a long plateau, so only its end is judged.
        if (
            score is not None
            and score < course.chance
            and (is_last or not is_full_batch and epoch > 1)
        ):
            raise CollapseError(f"accuracy is {score:.1%}, no better than guessing", recipe)
        if not is_full_batch or epoch % _FULL_BATCH_CHECKPOINT == 0:
            watcher.checkpoint(lambda: _state(variables, curve))
    return curve


def _stepper(
    network: keras.Model, optimiser: keras.Optimizer, loss_of: Loss, batch: int
) -> Callable[..., tf.Tensor]:
    def run_steps(
        images: tf.Tensor, labels: tf.Tensor, first: tf.Tensor, last: tf.Tensor
    ) -> tf.Tensor:
        def step(index: tf.Tensor, total: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            inputs, targets = (
                tf.ensure_shape(
                    whole[index * batch : (index + 1) * batch], (batch, *whole.shape[1:])
                )
                for whole in (images, labels)
            )
            with tf.GradientTape() as tape:
                loss = loss_of(targets, network(as_input(inputs), training=True))
            optimiser.apply(tape.gradient(loss, network.trainable_variables))
            return index + 1, total + loss

        return tf.while_loop(
            lambda index, _: index < last, step, (first, 0.0), parallel_iterations=1
        )[1]

    return tf.function(run_steps)


def _state(variables: list[keras.Variable], curve: list[Point]) -> bytes:
    file = io.BytesIO()
    np.savez(file, *(variable.numpy() for variable in variables), curve=json.dumps(curve).encode())
    return file.getvalue()


def _restore(variables: list[keras.Variable], state: bytes) -> list[Point]:
    with np.load(io.BytesIO(state)) as arrays:
        for index, variable in enumerate(variables):
            variable.assign(arrays[f"arr_{index}"])
        return json.loads(arrays["curve"].item())


def thinned(curve: list[Point], most: int = 500) -> list[Point]:
    """Few enough points to store and to draw, with every measured accuracy among them."""
    step = len(curve) // most + 1
    is_sparse = any(point["accuracy"] is None for point in curve)
    return [
        point
        for index, point in enumerate(curve, 1)
        if index % step == 0 or index == len(curve) or is_sparse and point["accuracy"] is not None
    ]

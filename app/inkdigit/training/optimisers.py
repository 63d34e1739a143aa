"""The optimiser and the learning-rate schedule that a recipe names."""

from typing import Any

import keras
import tensorflow as tf
from keras.optimizers import schedules

from inkdigit.training import blog
from inkdigit.training.recipes import Recipe


def build(recipe: Recipe, steps: int) -> keras.Optimizer:
    rate = recipe.learning_rate
    if recipe.optimiser == "full_batch":
        if not (cooling := round(recipe.cooling * steps)):
            return BlogDescent(rate)
        # A high rate at the start saturates the hidden units for good.
        rising = steps - cooling
        return BlogDescent(
            schedules.CosineDecay(0.0, cooling, warmup_target=rate, warmup_steps=rising)
        )
    if recipe.optimiser == "sgd":
        # What Keras's `decay=` meant when the paper was written; Keras 3 ignores that argument.
        schedule = schedules.InverseTimeDecay(rate, 1, recipe.decay)
        return keras.optimizers.SGD(schedule, momentum=recipe.momentum)
    warmup = min(steps // 10, 200)
    schedule = schedules.CosineDecay(0.0, steps - warmup, warmup_target=rate, warmup_steps=warmup)
    kind = Muon if recipe.optimiser == "muon" else keras.optimizers.Adam
    optimiser = kind(schedule, beta_1=recipe.momentum, weight_decay=recipe.weight_decay or None)
    optimiser.exclude_from_weight_decay(var_names=["bias", "gamma", "beta"])
    return optimiser


class _Places:
    """Keras builds an optimiser on its own variables, and steps with TensorFlow's inside them."""

    def __init__(self, variables: list[Any]):
        self._indices = {variable.value.ref(): index for index, variable in enumerate(variables)}

    def of(self, variable: tf.Variable) -> int:
        return self._indices[variable.ref()]


class BlogDescent(keras.optimizers.SGD):  # type: ignore[misc]
    """Plain descent on the blog's matrices: a weight s times theirs steps s² times as far."""

    def build(self, variables: list[Any]) -> None:
        super().build(variables)
        self.places = _Places(variables)

    def update_step(self, gradient: tf.Tensor, variable: Any, learning_rate: tf.Tensor) -> None:
        scale = blog.SCALES[self.places.of(variable)]
        super().update_step(gradient, variable, learning_rate * scale**2)


class Muon(keras.optimizers.Adam):  # type: ignore[misc]
    """Orthogonalised momentum for kernels, Adam for the rest. Keras's Muon skips convolutions."""

    def build(self, variables: list[Any]) -> None:
        super().build(variables)
        self.headings = self.add_optimizer_variables(variables, "heading")
        self.places = _Places(variables)

    def update_step(self, gradient: tf.Tensor, variable: Any, learning_rate: tf.Tensor) -> None:
        if len(variable.shape) < 2:
            super().update_step(gradient, variable, learning_rate)
            return
        heading = self.headings[self.places.of(variable)]
        self.assign(heading, self.beta_1 * heading + gradient)
        matrix = tf.reshape(gradient + self.beta_1 * heading, (-1, variable.shape[-1]))
        # Scaled to the size of Adam's steps, so that both can share one rate.
        size = 0.2 * max(matrix.shape) ** 0.5 * learning_rate
        self.assign_sub(variable, tf.reshape(size * _orthogonalised(matrix), variable.shape))


def _orthogonalised(matrix: tf.Tensor) -> tf.Tensor:
    """Newton-Schulz steps that bring every singular value near 1."""
    if matrix.shape[0] < matrix.shape[1]:
        return tf.transpose(_orthogonalised(tf.transpose(matrix)))
    matrix = tf.cast(matrix / (tf.norm(matrix) + 1e-9), keras.config.dtype_policy().compute_dtype)
    for _ in range(4):
        gram = tf.matmul(matrix, matrix, transpose_a=True)
        matrix = 3.4445 * matrix + matrix @ (-4.775 * gram + 2.0315 * gram @ gram)
    return tf.cast(matrix, tf.float32)

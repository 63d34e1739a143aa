"""One training run, from a recipe to weights that can be served."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import keras
import msgspec
import numpy as np

from inkdigit.errors import UserError
from inkdigit.networks.catalogue import FINDER, READER, LazyNetworks
from inkdigit.networks.network import Network
from inkdigit.networks.weights import Weights
from inkdigit.training import blog, digit_data, export, fitting, networks, scoring
from inkdigit.training.calibration import calibrate
from inkdigit.training.material import Material
from inkdigit.training.pages import course, sources, trusting
from inkdigit.training.recipes import Recipe

# What a network's outputs mean. A stored version of another task than the shipped one is not run.
TASKS = {READER: "texts", FINDER: "maps"}
DIGITS = "digits"
_PROBES = 50
_PAGE_PROBES = 4


def train(
    name: str,
    recipe: Recipe,
    parent: Weights | None = None,
    material: Material | None = None,
    watcher: fitting.Watcher | None = None,
    resume: bytes | None = None,
    live: Mapping[str, Network] | None = None,
) -> Weights:
    """Starts from `parent`, or from new weights. A page network works with the `live` others."""
    if parent and parent.record["task"] != TASKS.get(name, DIGITS):
        raise UserError("old_kind", f"Those weights of {name} are of an earlier kind.")
    keras.utils.set_random_seed(recipe.seed)
    material, live = material or Material(), live or LazyNetworks()
    model = export.load(parent) if parent else networks.BUILDERS[name]()
    if recipe.optimiser == "full_batch" and not parent:
        model.set_weights(blog.initial_layers(np.random.default_rng(recipe.seed)))
    if name in TASKS:
        lessons, extra = course.of(name, recipe, material, live), len(material.numbers)
    else:
        lessons, extra = _digit_course(model, recipe, material, live)
    curve = _fit(model, recipe, lessons, watcher, resume)
    making = {
        "recipe": msgspec.to_builtins(recipe),
        "data": {"source": _source(name, material), "extra_samples": extra},
        # What an imported ancestor trained on is unknown, so its validation scores may flatter.
        "imported": bool(parent and parent.record.get("imported")),
        "seconds": round(curve[-1]["seconds"] or 0),
        "curve": fitting.thinned(curve),
    }
    if name not in TASKS:
        calibration = calibrate(model, digit_data.validation_slices())
        return finish(name, model, live, calibration=calibration, **making)
    probes = course.samples_of(name, sources.built_in("validation"), _PAGE_PROBES)
    weights = export.export(name, model, probes.images)
    if name == READER and parent and not material.public and "trust" in parent.record:
        making["trust"] = parent.record["trust"]  # fitted on real writing, which is not at hand
    elif name == READER:
        new = {**live, name: Network(weights.tflite, weights.record)}
        making["trust"] = trusting.fit(course.sources_of(material.public, "validation", new), new)
    return _recorded(weights, model, live, making)


def from_blog_matrices(w12: np.ndarray, w23: np.ndarray) -> Weights:
    """Left uncalibrated, so that it gives the blog's own probabilities."""
    model = networks.feedforward()
    model.set_weights(blog.to_layers(w12, w23))
    making = {"data": {"source": "imported from w12.mat and w23.mat"}, "imported": True}
    return finish("feedforward", model, LazyNetworks(), recipe={"name": "imported"}, **making)


def finish(name: str, model: keras.Model, live: Mapping[str, Network], **making: Any) -> Weights:
    probes = digit_data.validation_slices()["mnist"].images[:_PROBES]
    return _recorded(export.export(name, model, probes), model, live, making)


def _digit_course(
    model: keras.Model, recipe: Recipe, material: Material, live: Mapping[str, Network]
) -> tuple[fitting.Course, int]:
    extra = material.digits.take(material.digits.labels < model.output_shape[-1])
    followed = digit_data.validation_slices()["mnist"]
    lessons = fitting.Course(
        recipe.epoch_size,
        digit_data.Mixture(
            recipe, extra, course.sources_of(material.public, "training", live)
        ).draw,
        fitting.LOSSES[recipe.loss],
        lambda model: fitting.accuracy(model, followed),
    )
    return lessons, len(extra.labels)


def _fit(
    model: keras.Model,
    recipe: Recipe,
    lessons: fitting.Course,
    watcher: fitting.Watcher | None,
    resume: bytes | None,
) -> list[fitting.Point]:
    start = model.get_weights()
    with fitting.computing_in(model, "mixed_bfloat16" if recipe.bfloat16 else "float32"):
        curve = fitting.fit(model, recipe, lessons, watcher, resume)
    pairs = zip(start, model.get_weights(), strict=True)
    model.set_weights([new + recipe.hold * (old - new) for old, new in pairs])
    return curve


def _source(name: str, material: Material) -> str:
    generated = "MNIST, with the recipe's shares of noise and generated samples"
    if name in TASKS:
        generated = "pages generated from MNIST, skeletons and typefaces"
    return generated + (", and public sets of real handwriting" if material.public else "")


def _recorded(
    weights: Weights, model: keras.Model, live: Mapping[str, Network], making: dict[str, Any]
) -> Weights:
    record = {
        "model": weights.model,
        "task": TASKS.get(weights.model, DIGITS),
        "parameters": sum(int(np.prod(weight.shape)) for weight in model.trainable_weights),
        **making,
    }
    return replace(weights, record=record | scoring.describe(Network(weights.tflite, record), live))

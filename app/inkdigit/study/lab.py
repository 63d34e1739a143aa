"""Runs that the experiments share, kept on disk so that a stopped study resumes."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import keras
import numpy as np
from msgspec import structs

from inkdigit.inputs.mnist import Labelled, confusion
from inkdigit.networks.weights import digest
from inkdigit.study import data
from inkdigit.study.data import Scale, Setup
from inkdigit.training import blog, fitting, networks
from inkdigit.training.pool import epoch_generator
from inkdigit.training.recipes import PAPER, Recipe

BUILDERS = {
    "Logistic regression": networks.logistic,
    "BP": networks.feedforward,
    "CNN": networks.traditional_cnn,
    "BP-CNN": networks.bare_bpcnn,
}
_SLOWER_TRIES = 2


@dataclass(frozen=True)
class Run:
    rate: float
    collapsed_at: list[float]  # the higher rates that were tried first
    parameters: int
    curve: list[dict[str, Any]]
    accuracy: float
    train_accuracy: float
    confusion: list[list[int]]
    weights: list[Any]

    @property
    def seconds(self) -> float:
        return float(self.curve[-1]["seconds"])

    def over_epochs(self, key: str = "accuracy") -> list[float]:
        return [point[key] for point in self.curve]


class Lab:
    def __init__(self, scale: Scale, folder: Path, say: Callable[[str], None]):
        self.scale, self._folder, self._say = scale, folder, say
        folder.mkdir(parents=True, exist_ok=True)

    def remember(self, work: Callable[[], Any], *key: object) -> Any:
        path = self._folder / f"{digest(repr((self.scale, key)).encode())[:20]}.json"
        if not path.exists():
            draft = path.with_suffix(".partial")
            draft.write_text(json.dumps(work()))
            draft.replace(path)
        return json.loads(path.read_text())

    def recipe(self, **changes: Any) -> Recipe:
        return structs.replace(PAPER, **{"epochs": self.scale.short_epochs} | changes)

    def run(self, network: str, setup: Setup, recipe: Recipe, purpose: str = "") -> Run:
        """A run with a `purpose` of its own is not shared."""
        if network == "Logistic regression":
            setup = replace(setup, binarised=True)
        return Run(
            **self.remember(
                lambda: self._train(network, setup, recipe), network, setup, recipe, purpose
            )
        )

    def seeded(self, network: str, setup: Setup, recipe: Recipe, purpose: str = "") -> list[Run]:
        return [
            self.run(network, setup, structs.replace(recipe, seed=seed), purpose)
            for seed in self.scale.seeds
        ]

    def model_of(self, network: str, run: Run, shape: tuple[int, ...]) -> keras.Model:
        model = BUILDERS[network]((*shape, 1))
        model.set_weights([np.array(weights) for weights in run.weights])
        return model

    def _train(self, network: str, setup: Setup, recipe: Recipe) -> dict[str, Any]:
        train, test, _ = data.prepare(self.scale, setup)
        collapsed_at: list[float] = []
        while True:
            keras.utils.set_random_seed(recipe.seed)
            model = BUILDERS[network]((*train.images.shape[1:], 1))
            if recipe.optimiser == "full_batch":
                model.set_weights(blog.initial_layers(np.random.default_rng(recipe.seed)))
            # With two fits of ISOMAP, chance on the test set is the finding and no collapse.
            judged = train if setup.reduction == "isomap_apart" else test
            try:
                curve = fitting.fit(
                    model,
                    recipe,
                    _course(train, judged, recipe, len(collapsed_at) == _SLOWER_TRIES),
                )
                break
            except fitting.CollapseError:
                if len(collapsed_at) == _SLOWER_TRIES:
                    raise
                collapsed_at.append(recipe.learning_rate)
                recipe = structs.replace(recipe, learning_rate=round(recipe.learning_rate / 10, 9))
        matrix = confusion(test.labels, fitting.predict(model, test.images).argmax(axis=1))
        accuracy = float(matrix.trace() / matrix.sum())
        self._say(f"  {network}, {setup.reduction}, seed {recipe.seed}: {accuracy:.2%}")
        run = Run(
            recipe.learning_rate,
            collapsed_at,
            model.count_params(),
            curve,
            accuracy,
            fitting.accuracy(model, train),
            matrix.tolist(),
            [weights.tolist() for weights in model.get_weights()],
        )
        return vars(run)


def _course(train: Labelled, test: Labelled, recipe: Recipe, is_last_try: bool) -> fitting.Course:
    size = len(train.labels)
    return fitting.Course(
        size,
        lambda epoch: train.take(epoch_generator(recipe.seed, epoch).permutation(size)),
        fitting.LOSSES[recipe.loss],
        lambda model: fitting.accuracy(model, test),
        chance=0 if is_last_try or recipe.optimiser == "full_batch" else fitting.CHANCE,
    )

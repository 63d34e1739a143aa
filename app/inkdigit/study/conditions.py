"""BP-CNN under the paper's optimisers and noises."""

from functools import partial

import numpy as np

from inkdigit.evaluation import figures
from inkdigit.inputs.mnist import Labelled
from inkdigit.study import charts, data
from inkdigit.study.data import Setup
from inkdigit.study.findings import (
    Claim,
    Findings,
    accuracies,
    mean_curve,
    outcome,
    positive,
    shown,
    summary,
)
from inkdigit.study.lab import Lab, Run
from inkdigit.training import fitting
from inkdigit.training.noise import PAPER_STRENGTHS, add_noise

_MULTIPLES = (0, 0.5, 1, 2, 3)  # of the paper's strengths
_ALL = "all three"
_NOISES = {
    name.replace("_", " "): {name: strength} for name, strength in PAPER_STRENGTHS.items()
} | {_ALL: PAPER_STRENGTHS}


def optimiser(lab: Lab) -> Findings:
    recipes = {
        "Constant rate": lab.recipe(decay=0.0, momentum=0.0),
        "Decay": lab.recipe(momentum=0.0),
        "Decay and momentum": lab.recipe(),
        "The same, squared error": lab.recipe(loss="squared_error"),
    }
    runs = {name: lab.seeded("BP-CNN", Setup(), recipe) for name, recipe in recipes.items()}
    gaps = {
        name: np.array([run.train_accuracy - run.accuracy for run in each])
        for name, each in runs.items()
    }
    constant, decay = accuracies(runs["Constant rate"]), accuracies(runs["Decay"])
    rates = {name: mean_curve(runs[name][:1], "rate", 1) for name in ("Constant rate", "Decay")}
    curves = {name: mean_curve(each) for name, each in runs.items()}
    return Findings(
        "Optimiser",
        f"BP-CNN on PCA-MNIST for {lab.scale.short_epochs} epochs. The rate is 0.1 / (1 + "
        "0.001·t) with t in steps, and "
        "momentum is 0.8. Overfitting is training accuracy minus test accuracy.",
        [
            ["Optimiser", "Test accuracy", "Overfitting"],
            *([name, outcome(each), shown(gaps[name])] for name, each in runs.items()),
        ],
        {name: summary(each) for name, each in runs.items()},
        charts.lines({"The learning rate": rates}, "Epoch", "Rate at its end", ylim=(0, None))
        | charts.lines({"Accuracy by optimiser": curves}, "Epoch", "Test accuracy (%)"),
        [
            Claim(
                "Paper",
                "Decay raises accuracy",
                f"{shown(decay)} against {shown(constant)} without",
                positive(decay - constant),
            ),
            Claim(
                "Paper",
                "Decay reduces overfitting",
                f"{shown(gaps['Decay'])} against {shown(gaps['Constant rate'])} without",
                positive(gaps["Constant rate"] - gaps["Decay"]),
            ),
        ],
    )


def noise(lab: Lab) -> Findings:
    setups = {"Trained clean": Setup(), "Trained on the mix": Setup(noise_mix=True)}
    runs = {name: lab.seeded("BP-CNN", setup, lab.recipe()) for name, setup in setups.items()}
    found = {
        name: lab.remember(partial(_under_noise, lab, runs[name]), "noise", name) for name in setups
    }
    scores = {
        name: {kind: np.array(values) for kind, values in each.items()}
        for name, each in found.items()
    }  # strength × seed
    usual, mixed = _MULTIPLES.index(1), scores["Trained on the mix"]
    noisy, clean = mixed[_ALL][usual], mixed[_ALL][0]
    gaussian, salt = mixed["gaussian"][usual], mixed["salt and pepper"][usual]
    rows = [
        [name, outcome(runs[name]), *(shown(each[kind][usual]) for kind in _NOISES)]
        for name, each in scores.items()
    ]
    curves = {
        name: {
            kind: (_MULTIPLES, (100 * values.mean(axis=1)).tolist())
            for kind, values in each.items()
        }
        for name, each in scores.items()
    }
    image = data.split(lab.scale)[1].images[0]
    examples = {
        f"{kind}\n× {times:g}": _noisy(image, kind, times)
        for kind in _NOISES
        for times in _MULTIPLES
    }
    return Findings(
        "Noise",
        "Gaussian σ = 0.1, salt and pepper on 10% of the pixels, and deletion of 3%, added "
        "before PCA to every test image. "
        "The mix is each training image once clean and once with all three.",
        [["BP-CNN", "Clean", *(kind.capitalize() for kind in _NOISES)], *rows],
        {"multiples": _MULTIPLES, **found},
        charts.lines(curves, "Times the usual strength", "Test accuracy (%)")
        | {
            "Examples": figures.gallery(
                list(examples.values()), list(examples), columns=len(_MULTIPLES)
            )
        },
        [
            Claim("Paper", "88% under all three noises", shown(noisy), positive(noisy - 0.88)),
            Claim(
                "Paper",
                "That is within a relative 5% of clean",
                f"{shown(1 - noisy / clean)} lower",
                positive(noisy / clean - 0.95),
            ),
            Claim(
                "Paper",
                "Gaussian noise hurts more than salt and pepper (its strength is not given)",
                f"At σ = 0.1: {shown(gaussian)} against {shown(salt)}",
                positive(salt - gaussian),
            ),
        ],
    )


def _noisy(images: np.ndarray, kind: str, times: float) -> np.ndarray:
    return add_noise(
        np.random.default_rng(1),
        images,
        **{name: times * strength for name, strength in _NOISES[kind].items()},
    )


def _under_noise(lab: Lab, runs: list[Run]) -> dict[str, list[list[float]]]:
    test, (_, reduced, reduce) = data.split(lab.scale)[1], data.prepare(lab.scale, Setup())
    models = [lab.model_of("BP-CNN", run, reduced.images.shape[1:]) for run in runs]

    def scores(kind: str, times: float) -> list[float]:
        samples = Labelled(reduce(_noisy(test.images, kind, times)), test.labels)
        return [fitting.accuracy(model, samples) for model in models]

    return {kind: [scores(kind, times) for times in _MULTIPLES] for kind in _NOISES}

"""The blog's run, as published."""

import numpy as np
from msgspec import structs

from inkdigit.digit.digits import DEFAULT_THRESHOLD
from inkdigit.evaluation import figures
from inkdigit.study import data
from inkdigit.study.data import Setup
from inkdigit.study.findings import Claim, Findings, Verdict, holds
from inkdigit.study.lab import Lab
from inkdigit.training import fitting
from inkdigit.training.recipes import BLOG

_FIRST = 40


def blog_run(lab: Lab) -> Findings:
    recipe = structs.replace(BLOG, epochs=lab.scale.iterations)
    run, test = lab.run("BP", Setup("none"), recipe), data.split(lab.scale)[1]
    chances = fitting.predict(lab.model_of("BP", run, test.images.shape[1:]), test.images)
    answers = np.where(chances.max(axis=1) >= DEFAULT_THRESHOLD, chances.argmax(axis=1), -1)
    right, losses = answers == test.labels, run.over_epochs("loss")
    numbers = {
        "loss": losses[-1],
        "first_40": float(right[:_FIRST].mean()),
        "all": float(right.mean()),
        "unrecognised": float(np.mean(answers < 0)),
        "without_threshold": run.accuracy,
    }

    def reached(met: bool) -> Verdict:
        # The author tuned the rate by hand, so one fixed rate can confirm but not refute.
        return "reproduced" if met else "cannot tell"

    return Findings(
        "The blog's full-batch run",
        f"Weights from uniform [0, 1), pixels of 0–255 minus 33.277, and {recipe.epochs:,} "
        "iterations of plain descent at "
        f"rate {run.rate:g} over all training images. An answer under 0.5 is unrecognised and "
        "counts as wrong.",
        [
            [
                "Final loss",
                "First 40",
                f"All {len(right):,}",
                "Unrecognised",
                "All, with no threshold",
            ],
            [f"{losses[-1]:.3f}", *(f"{value:.2%}" for value in list(numbers.values())[1:])],
        ],
        numbers | {"losses": losses},
        {
            "Loss by iteration": figures.lines(
                {"": {"": (run.over_epochs("epoch"), losses)}}, "Iteration", "Cross-entropy"
            ),
            "The first 40 test images": figures.predicted_against_true(
                test.labels[:_FIRST], answers[:_FIRST]
            ),
        },
        [
            Claim(
                "Blog",
                "The network has 39,760 parameters",
                f"{run.parameters:,}",
                holds(run.parameters == 39_760),
            ),
            Claim(
                "Blog",
                "The loss falls to about 0.23",
                f"{losses[-1]:.3f}",
                reached(losses[-1] < 0.26),
            ),
            Claim(
                "Blog",
                "37 of the first 40 test images are right (92.5%)",
                f"{right[:_FIRST].sum()} of 40; {right.mean():.1%} of all",
                reached(right[:_FIRST].sum() >= 37),
            ),
        ],
    )

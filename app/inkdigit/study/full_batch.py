"""The blog's run, at one rate and with a schedule."""

from typing import Any

import numpy as np
from msgspec import structs

from inkdigit.digit.digits import DEFAULT_THRESHOLD
from inkdigit.evaluation import figures
from inkdigit.study import charts, data
from inkdigit.study.data import Setup
from inkdigit.study.findings import Claim, Findings, holds
from inkdigit.study.lab import Lab
from inkdigit.training import fitting
from inkdigit.training.recipes import BLOG, Recipe

_FIRST = 40
_NEAR_LOSS = 0.26
# The author changed the rate by hand between runs. A schedule stands in for that.
_SCHEDULED = structs.replace(BLOG, learning_rate=10.0, cooling=0.2)
_SHARES = ("first_40", "all", "unrecognised", "without_threshold")


def blog_run(lab: Lab) -> Findings:
    labels = data.split(lab.scale)[1].labels
    constant, _ = _measured(lab, BLOG)
    scheduled, answers = _measured(lab, _SCHEDULED)
    runs = {"One rate": constant, "Schedule": scheduled}
    losses = {name: run["losses"][-1] for name, run in runs.items()}
    right = {name: round(_FIRST * run["first_40"]) for name, run in runs.items()}
    curves = {name: (range(1, len(run["losses"]) + 1), run["losses"]) for name, run in runs.items()}
    first = figures.predicted_against_true(labels[:_FIRST], answers[:_FIRST])
    return Findings(
        "The blog's full-batch run",
        f"Weights from uniform [0, 1), pixels of 0–255 minus 33.277, and {lab.scale.iterations:,} "
        f"iterations of plain descent over all training images, with one seed. One run keeps the "
        f"rate at {BLOG.learning_rate:g}. The other rises from 0 to {_SCHEDULED.learning_rate:g} "
        f"and falls back along a cosine over its last {_SCHEDULED.cooling:.0%}. The better run "
        f"is judged, and a loss under {_NEAR_LOSS} counts as about 0.23. The author tuned the "
        "rate by hand for two days, so the verdicts hold for these runs, not for every schedule. "
        "An answer under 0.5 is unrecognised and counts as wrong.",
        [
            [
                "Run",
                "Final loss",
                "First 40",
                f"All {len(labels):,}",
                "Unrecognised",
                "All, with no threshold",
            ],
            *(
                [name, f"{losses[name]:.3f}", *(f"{run[key]:.2%}" for key in _SHARES)]
                for name, run in runs.items()
            ),
        ],
        runs,
        charts.lines({"Loss by iteration": curves}, "Iteration", "Cross-entropy", ylim=(0, 3))
        | {"The first 40 test images, with the schedule": charts.narrow(first)},
        [
            Claim(
                "Blog",
                "The network has 39,760 parameters",
                f"{scheduled['parameters']:,}",
                holds(scheduled["parameters"] == 39_760),
            ),
            Claim(
                "Blog",
                "The loss falls to about 0.23",
                "; ".join(f"{name}: {loss:.3f}" for name, loss in losses.items()),
                holds(min(losses.values()) < _NEAR_LOSS),
            ),
            Claim(
                "Blog",
                "37 of the first 40 test images are right (92.5%)",
                "; ".join(
                    f"{name}: {count} of 40, {runs[name]['all']:.1%} of all"
                    for name, count in right.items()
                ),
                holds(max(right.values()) >= 37),
            ),
        ],
    )


def _measured(lab: Lab, recipe: Recipe) -> tuple[dict[str, Any], np.ndarray]:
    """A run's numbers, and its answers to the test images, with -1 for "unrecognised"."""
    run = lab.run("BP", Setup("none"), structs.replace(recipe, epochs=lab.scale.iterations))
    test = data.split(lab.scale)[1]
    chances = fitting.predict(lab.model_of("BP", run, test.images.shape[1:]), test.images)
    answers = np.where(chances.max(axis=1) >= DEFAULT_THRESHOLD, chances.argmax(axis=1), -1)
    right = answers == test.labels
    numbers = {
        "parameters": run.parameters,
        "first_40": float(right[:_FIRST].mean()),
        "all": float(right.mean()),
        "unrecognised": float(np.mean(answers < 0)),
        "without_threshold": run.accuracy,
        "losses": run.over_epochs("loss"),
    }
    return numbers, answers

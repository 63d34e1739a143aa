"""The paper's networks against each other: accuracy, time and confusions."""

import time
from functools import partial

import numpy as np

from inkdigit.evaluation import figures
from inkdigit.study import charts, data
from inkdigit.study.data import Setup
from inkdigit.study.findings import (
    Claim,
    Findings,
    accuracies,
    all_of,
    holds,
    mean_curve,
    outcome,
    positive,
    shown,
    summary,
)
from inkdigit.study.lab import BUILDERS, Lab, Run
from inkdigit.training import fitting

DATA_SETS = {"MNIST": Setup("none"), "PCA-MNIST": Setup()}
_TIMED = ("BP", "CNN", "BP-CNN")
_ALIKE = 0.7  # correlation of two networks' confusions


def _on_pca(lab: Lab) -> dict[str, list[Run]]:
    return {
        name: lab.seeded(name, Setup(), lab.recipe(epochs=lab.scale.epochs)) for name in BUILDERS
    }


def models(lab: Lab) -> Findings:
    reduced = _on_pca(lab)
    whole = {
        name: [lab.run(name, Setup("none"), lab.recipe(epochs=lab.scale.epochs))]
        for name in BUILDERS
    }
    runs = {"MNIST": whole, "PCA-MNIST": reduced}
    rows = [
        [name, kind, f"{each[0].parameters:,}", outcome(each)]
        for kind in runs
        for name, each in runs[kind].items()
    ]
    curves = {
        f"Accuracy on {kind}": {name: mean_curve(each) for name, each in runs[kind].items()}
        for kind in runs
    }
    return Findings(
        "Models",
        f"The paper's optimiser for {lab.scale.epochs} epochs, batch 128, cross-entropy. Logistic "
        "regression gets "
        "binarised pixels. The claims are judged on PCA-MNIST, which therefore gets every seed.",
        [["Network", "Data", "Parameters", "Test accuracy"], *rows],
        {kind: {name: summary(each) for name, each in runs[kind].items()} for kind in runs},
        charts.lines(curves, "Epoch", "Test accuracy (%)"),
        _model_claims(reduced, whole),
    )


def _model_claims(runs: dict[str, list[Run]], whole: dict[str, list[Run]]) -> list[Claim]:
    final = {name: accuracies(each) for name, each in runs.items()}
    curves = {name: np.array([run.over_epochs() for run in each]) for name, each in runs.items()}
    ours, rivals = curves["BP-CNN"], ("BP", "CNN")
    wobble = {name: np.abs(np.diff(curves[name][:, 4:])).mean(axis=1) for name in _TIMED}
    sizes = runs["BP-CNN"][0].parameters, whole["CNN"][0].parameters
    early, late = ours[:, 4] - ours[:, 0], ours[:, -1] - ours[:, 4]
    listed = ", ".join(f"{name} {shares.mean():.2%}" for name, shares in final.items())
    return [
        Claim(
            "Paper",
            "BP-CNN has 9,183 parameters, the CNN 54,410",
            f"{sizes[0]:,} and {sizes[1]:,}",
            holds(sizes == (9183, 54410)),
        ),
        Claim(
            "Paper",
            "BP-CNN reaches 91.1% on PCA-MNIST",
            outcome(runs["BP-CNN"]),
            positive(final["BP-CNN"] - 0.911),
        ),
        Claim(
            "Paper",
            "Logistic regression trails the networks",
            listed,
            all_of(*(positive(final[name] - final["Logistic regression"]) for name in _TIMED)),
        ),
        Claim(
            "Paper",
            "BP is the worst of the networks",
            f"BP {shown(final['BP'])}",
            all_of(*(positive(final[name] - final["BP"]) for name in _TIMED[1:])),
        ),
        Claim(
            "Paper",
            "BP-CNN is ahead of BP and the CNN from the sixth epoch",
            "Mean from then on: "
            + ", ".join(f"{name} {curves[name][:, 5:].mean():.2%}" for name in _TIMED),
            all_of(
                *(
                    positive((ours - curves[name])[:, 5:].mean(axis=1), f"Its lead over {name}")
                    for name in rivals
                )
            ),
        ),
        Claim(
            "Paper",
            "BP-CNN is more stable than BP and the CNN",
            "Points moved an epoch, after the fifth: "
            + ", ".join(f"{name} {100 * wobble[name].mean():.3f}" for name in _TIMED),
            all_of(
                *(
                    positive(wobble[name] - wobble["BP-CNN"], f"{name}'s movement minus BP-CNN's")
                    for name in rivals
                )
            ),
        ),
        Claim(
            "Paper",
            "Gains slow after the fifth epoch",
            f"{100 * early.mean():+.2f} points up to it, {100 * late.mean():+.2f} after",
            positive(early / 4 - late / (ours.shape[1] - 5)),
        ),
    ]


def timing(lab: Lab) -> Findings:
    counts = lab.scale.timed_epochs
    seconds, inference = {}, {}
    for kind, setup in DATA_SETS.items():
        for name in _TIMED:
            runs = lab.seeded(name, setup, lab.recipe(epochs=counts[-1]), "timing")
            seconds[name, kind] = np.array(
                [[run.curve[count - 1]["seconds"] for count in counts] for run in runs]
            )
            inference[name, kind] = lab.remember(
                partial(_microseconds, lab, name, setup, runs[0]), "inference", name, kind
            )
    total = {key: values[:, -1] for key, values in seconds.items()}
    saved = 1 - total["BP-CNN", "PCA-MNIST"] / total["BP-CNN", "MNIST"]
    on_pca = {name: total[name, "PCA-MNIST"] for name in _TIMED}
    rows = [
        [*key, *(f"{value:.1f} s" for value in values.mean(axis=0)), f"{inference[key]:.1f} µs"]
        for key, values in seconds.items()
    ]
    curves = {
        f"Training on {kind}": {
            name: (counts, seconds[name, kind].mean(axis=0).tolist()) for name in _TIMED
        }
        for kind in DATA_SETS
    }
    return Findings(
        "Time",
        "Wall-clock time of training alone, the mean of all seeds, read off one run at each "
        "epoch count. "
        "Inference is Keras on the test set in batches.",
        [
            ["Network", "Data", *(f"To epoch {count}" for count in counts), "Inference, an image"],
            *rows,
        ],
        {
            " on ".join(key): {
                "epochs": counts,
                "seconds": values.tolist(),
                "inference_us": inference[key],
            }
            for key, values in seconds.items()
        },
        charts.lines(curves, "Epochs", "Seconds"),
        [
            Claim(
                "Paper",
                "PCA cuts BP-CNN's training time by 40%",
                f"By {shown(saved)}",
                positive(saved - 0.4),
            ),
            Claim(
                "Paper",
                "BP-CNN trains faster than BP and the CNN",
                "On PCA-MNIST: "
                + ", ".join(f"{name} {values.mean():.1f} s" for name, values in on_pca.items()),
                all_of(*(positive(on_pca[name] / on_pca["BP-CNN"] - 1) for name in ("BP", "CNN"))),
            ),
        ],
    )


def _microseconds(lab: Lab, name: str, setup: Setup, run: Run) -> float:
    images = data.prepare(lab.scale, setup)[1].images
    model, times = lab.model_of(name, run, images.shape[1:]), []
    for _ in range(3):
        began = time.perf_counter()
        fitting.predict(model, images)
        times.append(time.perf_counter() - began)
    return 1e6 * min(times) / len(images)


def confusions(lab: Lab) -> Findings:
    counts = {
        name: np.array([run.confusion for run in runs]) for name, runs in _on_pca(lab).items()
    }
    rates = {name: each / each.sum(axis=2, keepdims=True) for name, each in counts.items()}
    errors = {name: each * (1 - np.eye(10)) for name, each in rates.items()}

    def worst_pairs(name: str, count: int) -> str:
        mean = errors[name].mean(axis=0)
        return ", ".join(
            f"{pair // 10}→{pair % 10} {mean.flat[pair]:.1%}"
            for pair in np.argsort(-mean, axis=None)[:count]
        )

    missed, off = errors["BP-CNN"].sum(axis=2), ~np.eye(10, dtype=bool)
    likeness = np.array(
        [
            np.corrcoef(ours[off], other[off])[0, 1]
            for ours, other in zip(errors["BP-CNN"], errors["CNN"], strict=True)
        ]
    )
    is_five_three = [each.argmax() == 53 for each in errors["BP"]]
    return Findings(
        "Confusion matrices",
        "The runs of the first experiment on PCA-MNIST. The matrices are the first seed's; the "
        "rates are means "
        "over the seeds. Two networks count as alike when their confusion rates correlate above "
        f"{_ALIKE}.",
        [
            ["Network", "Worst pairs, as a share of the true digit"],
            *([name, worst_pairs(name, 4)] for name in counts),
        ],
        {name: each.tolist() for name, each in counts.items()},
        {name: figures.confusions({"": each[0]}) for name, each in counts.items()},
        [
            Claim(
                "Paper",
                "BP-CNN's confusions resemble the CNN's",
                f"Correlation {likeness.mean():.2f}",
                positive(likeness - _ALIKE, f"The correlation minus {_ALIKE}", in_points=False),
            ),
            Claim(
                "Paper",
                "1 is the easiest digit",
                f"For BP-CNN, by seed: {missed.argmin(axis=1).tolist()}",
                holds(*(missed.argmin(axis=1) == 1)),
            ),
            Claim(
                "Paper",
                "5 is the hardest digit",
                f"For BP-CNN, by seed: {missed.argmax(axis=1).tolist()}",
                holds(*(missed.argmax(axis=1) == 5)),
            ),
            Claim(
                "Paper",
                "5→3 is the worst confusion",
                f"For BP: {worst_pairs('BP', 2)}",
                holds(*is_five_three),
            ),
            Claim(
                "Paper",
                "BP reads 16.2% of the 5s as 3",
                shown(errors["BP"][:, 5, 3]),
                holds(*(np.abs(errors["BP"][:, 5, 3] - 0.162) < 0.05)),
            ),
        ],
    )

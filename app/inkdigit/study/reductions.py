"""The paper's ways to shrink and split the data: PCA, ISOMAP and folds."""

import numpy as np

from inkdigit.evaluation import figures
from inkdigit.study import charts, data
from inkdigit.study.data import Setup
from inkdigit.study.findings import Claim, Findings, accuracies, holds, outcome, shown, summary
from inkdigit.study.lab import Lab
from inkdigit.training import pca

_SHOWN = 5
_NEAR = 0.03


def principal_components(lab: Lab) -> Findings:
    train, test = data.split(lab.scale)
    counts, recipe = lab.scale.components, lab.recipe()
    bases = {count: pca.fit_basis(train.images, count) for count in counts}
    shared = {count: [lab.run("BP-CNN", Setup(components=count), recipe)] for count in counts}
    by_correlation = [lab.run("BP-CNN", Setup("pca_correlation"), recipe)]
    each = lab.seeded("BP-CNN", Setup("pca_each"), recipe)
    correlation = pca.fit_basis(train.images, per_column=True)
    restored_alone = pca.reduce_each(test.images)[1]
    kept_alone = 1 - ((test.images - restored_alone) ** 2).sum() / (
        28 * test.images.var(axis=1).sum()
    )
    rows = [
        ["One basis", str(count), f"{bases[count].variance_kept:.1%}", outcome(shared[count])]
        for count in counts
    ]
    rows += [
        [
            "One basis, of the correlation matrix",
            "10",
            f"{correlation.variance_kept:.1%}",
            outcome(by_correlation),
        ]
    ]
    rows += [["A basis for each image", "10", f"{kept_alone:.1%}", outcome(each)]]
    samples = test.images[:_SHOWN]
    restored = {"original": samples} | {
        f"{count} axes": basis.restore(basis.reduce(samples)) for count, basis in bases.items()
    }
    restored["own basis"] = restored_alone[:_SHOWN]
    curves = {
        "Variance kept": {"": (counts, [100 * bases[count].variance_kept for count in counts])},
        "BP-CNN's test accuracy": {
            "": (counts, [100 * shared[count][0].accuracy for count in counts])
        },
    }
    pictures = [image.clip(0, 1) for images in restored.values() for image in images]
    return Findings(
        "PCA",
        f"BP-CNN for {recipe.epochs} epochs. The shared basis is fitted on training rows only, "
        "with one spread for all "
        "columns. The paper's correlation matrix gives each column its own, and so spends "
        "components on the empty margins.",
        [["Reduction", "Components", "Variance kept", "Test accuracy"], *rows],
        {
            "shared": {
                count: {"variance_kept": bases[count].variance_kept, "runs": summary(shared[count])}
                for count in counts
            },
            "correlation": summary(by_correlation),
            "per_image": summary(each),
        },
        charts.lines(curves, "Components", "%")
        | {
            "Reconstructions": figures.gallery(
                pictures, [name for name in restored for _ in samples], columns=_SHOWN
            ),
        },
        [
            Claim(
                "Our reading",
                "PCA of each image on its own gives the paper's 91.1%, within 3 points",
                outcome(each),
                holds(*(np.abs(accuracies(each) - 0.911) < _NEAR)),
            )
        ],
    )


def isomap(lab: Lab) -> Findings:
    scale = lab.scale
    one, apart = (
        lab.run("BP-CNN", Setup(kind), lab.recipe()) for kind in ("isomap", "isomap_apart")
    )
    runs = {"One fit": one, "Separate fits for train and test": apart}
    ours = "; ".join(
        f"{name.lower()}: test {run.accuracy:.1%}, train {run.train_accuracy:.1%}"
        for name, run in runs.items()
    )
    return Findings(
        "ISOMAP",
        "A 64-dimensional embedding with 10 neighbours, laid out as 8×8, fitted on the first "
        f"{scale.isomap_fit:,} images of "
        f"a set. BP-CNN, with strides of 1, trains on the first {scale.isomap_train:,} training "
        "images. Two fits give two "
        "unrelated coordinate systems, which hurts the test set and not the training set.",
        [
            ["Embedding", "Training accuracy", "Test accuracy"],
            *([name, f"{run.train_accuracy:.2%}", outcome([run])] for name, run in runs.items()),
        ],
        {name: summary([run]) for name, run in runs.items()},
        claims=[
            Claim(
                "Paper",
                "ISOMAP gives 95% on the test set but 10% on the training set (31% after batching)",
                ours.capitalize(),
                holds(any(run.accuracy - run.train_accuracy > 0.5 for run in runs.values())),
            ),
            Claim(
                "Our reading",
                "Separate fits give a gap of over 50 points, the other way round",
                f"Train {apart.train_accuracy:.1%}, test {apart.accuracy:.1%}",
                holds(apart.train_accuracy - apart.accuracy > 0.5),
            ),
        ],
    )


def folds(lab: Lab) -> Findings:
    runs = {
        k: [lab.run("BP-CNN", Setup(fold=(which, k)), lab.recipe()) for which in range(k)]
        for k in lab.scale.folds
    }
    best = max(runs, key=lambda k: accuracies(runs[k]).mean())
    rows = [
        [
            str(k),
            outcome(each),
            f"{accuracies(each).min():.2%}",
            f"{accuracies(each).max():.2%}",
            "chosen" * (k == best),
        ]
        for k, each in runs.items()
    ]
    return Findings(
        "K-fold cross-validation",
        f"BP-CNN on the {lab.scale.train + lab.scale.test:,} images mixed, with PCA fitted inside "
        "each fold. As in the paper, "
        f"the K with the best mean is kept: K = {best}, at {shown(accuracies(runs[best]))}. A "
        "larger K trains on more images, "
        "so this choice says little about the network.",
        [["K", "Mean and spread", "Lowest", "Highest", ""], *rows],
        {"chosen": best, "accuracies": {k: accuracies(each).tolist() for k, each in runs.items()}},
    )

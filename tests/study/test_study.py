import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkdigit.errors import UserError
from inkdigit.study import data, findings, running
from inkdigit.training import pca


@given(st.integers(10, 500), st.integers(2, 10))
def test_every_image_is_tested_once_and_never_by_its_own_fold(count, folds):
    splits = [data.fold_indices(count, which, folds) for which in range(folds)]
    assert all(
        not set(train) & set(test) and len(train) + len(test) == count for train, test in splits
    )
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(count))


def test_pca_is_fitted_inside_the_fold(monkeypatch):
    fitted, fit = [], pca.fit_basis
    monkeypatch.setattr(
        pca, "fit_basis", lambda images, *rest: fitted.append(images) or fit(images, *rest)
    )
    data.prepare.__wrapped__(data.QUICK, data.Setup(fold=(1, 3)))
    (seen,), (_, test) = fitted, data.split(data.QUICK, (1, 3))
    assert not {image.tobytes() for image in seen} & {image.tobytes() for image in test.images}


def test_all_components_restore_the_image():
    images = data.split(data.QUICK)[1].images[:50]
    basis = pca.fit_basis(images, 28)
    assert basis.restore(basis.reduce(images)) == pytest.approx(images, abs=1e-4)
    assert pca.reduce_each(images, 28)[1] == pytest.approx(images, abs=1e-4)


@pytest.mark.parametrize(
    ("differences", "verdict"),
    [
        ([0.002, 0.003, 0.002], "reproduced"),
        ([-0.002, -0.003, -0.002], "not reproduced"),
        ([0.004, -0.003, 0.001], "cannot tell"),
        ([0.003], "cannot tell"),
    ],
)
def test_verdicts_follow_from_the_spread(differences, verdict):
    assert findings.positive(differences).verdict == verdict


def test_a_verdict_that_cannot_be_told_gives_its_spread_and_its_reason():
    unclear = findings.positive([0.004, -0.003, 0.002], "Its lead")
    assert unclear.reason.startswith("Its lead is +0.100 ± 0.361 points (by seed: +0.400, -0.300,")
    assert findings.all_of(findings.holds(True), unclear) == unclear
    assert findings.all_of(findings.holds(False), unclear) == ("not reproduced", "")
    assert findings.holds(True, False, True) == ("cannot tell", "It holds in 2 of 3 seeds.")


def test_the_quick_study_runs_everything_and_resumes(tmp_path):
    said = []
    report = running.run_study((), tmp_path, True, said.append).read_text()
    results = json.loads((tmp_path / "results.json").read_text())["experiments"]
    assert list(results) == list(running.EXPERIMENTS)
    assert "subset" in report
    assert report.count("<img") == len(list((tmp_path / "figures").iterdir())) > 8
    assert results["models"]["numbers"]["PCA-MNIST"]["BP-CNN"][0]["accuracy"] > 0.85

    said.clear()
    assert running.run_study(("noise",), tmp_path, True, said.append).read_text() == report
    assert said == ["Experiment: noise"]
    with pytest.raises(UserError, match="another kind"):
        running.run_study((), tmp_path, False, said.append)

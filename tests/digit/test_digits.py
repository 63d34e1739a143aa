import numpy as np
import pytest
from drawings import SEVEN
from pages import penned

from inkdigit.digit import digits, from_strokes
from inkdigit.digit.relevance import relevance
from inkdigit.evaluation import measuring
from inkdigit.networks.catalogue import digit_models
from inkdigit.training.handwriting.doodles import doodle
from inkdigit.training.scoring import describe


def status(networks, drawn, model="deepcnn"):
    return digits.answer(from_strokes.normalise(drawn), networks[model], networks["deepcnn"]).status


@pytest.mark.parametrize("model", digit_models())
def test_the_record_tells_the_truth(networks, model):
    measured = describe(networks[model])
    for part in ("validation", "test"):
        assert measured[part] == pytest.approx(networks[model].record[part], abs=0.006)


@pytest.mark.parametrize("model", digit_models())
@pytest.mark.parametrize("text", ["10", "42", "A", "K", "W", "e", "-"])
def test_every_network_refuses_letters_and_pairs(networks, model, text):
    assert status(networks, penned(text), model) == "not_a_digit"


def test_doodles_are_refused(networks):
    rng = np.random.default_rng(99)
    assert np.mean([status(networks, doodle(rng)) == "not_a_digit" for _ in range(400)]) > 0.95


def test_confidence_is_calibrated(networks, tmp_path):
    report = measuring.of_digits(
        measuring.mnist_samples(3000, False), networks, None, 0.5, tmp_path
    )
    assert report["calibration_error"] < 0.01


def test_calibration_error_is_the_weighted_gap():
    confidences, right = np.array([0.9, 0.9, 0.5, 0.5]), np.array([True, True, True, False])
    assert measuring.calibration_error(confidences, right) == pytest.approx(0.05)


def test_relevance_lies_on_the_ink(networks):
    form = from_strokes.normalise([np.array(stroke, float) for stroke in SEVEN])
    weights = relevance(form, networks["deepcnn"])
    assert weights.max() == 1
    assert not weights[form == 0].any()

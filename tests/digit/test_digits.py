import numpy as np
import pytest
from drawings import SEVEN
from pages import penned

from inkdigit.digit import digits, from_strokes
from inkdigit.digit.relevance import relevance
from inkdigit.evaluation import digits as measuring
from inkdigit.networks.catalogue import digit_models
from inkdigit.training import digit_data
from inkdigit.training.handwriting.doodles import doodle
from inkdigit.training.scoring import describe


def status(networks, drawn, model="deepcnn"):
    return digits.answer(from_strokes.normalise(drawn), networks[model], networks["deepcnn"]).status


@pytest.mark.parametrize("model", digit_models())
def test_the_record_tells_the_truth(networks, model):
    measured = describe(networks[model], networks)
    for part in ("validation", "test"):
        assert measured[part] == pytest.approx(networks[model].record[part], abs=0.001)


@pytest.mark.parametrize("model", digit_models())
@pytest.mark.parametrize("text", ["10", "42", "A", "K", "W", "e", "-"])
def test_every_network_refuses_letters_and_pairs(networks, model, text):
    assert status(networks, penned(text), model) == "not_a_digit"


@pytest.mark.parametrize("text", "JGD?")
def test_letters_that_resemble_digits_are_refused(networks, text):
    statuses = [status(networks, penned(text, seed)) for seed in range(20)]
    assert statuses.count("not_a_digit") >= 16


def test_doodles_are_refused(networks):
    rng = np.random.default_rng(99)
    assert np.mean([status(networks, doodle(rng)) == "not_a_digit" for _ in range(400)]) > 0.95


def test_confidence_is_calibrated(networks):
    """On noisy digits, where there are enough mistakes for false certainty to show."""
    forms, labels = digit_data.test_slices()["noise"]
    chances = networks["deepcnn"].run_each(forms)[:, :10]
    confidences, right = chances.max(axis=1) / chances.sum(axis=1), chances.argmax(axis=1) == labels
    of_always_sure = measuring.calibration_error(np.ones(len(right)), right)
    assert measuring.calibration_error(confidences, right) < of_always_sure / 2
    assert np.mean(confidences[~right] < 0.9) > 0.6


def test_digits_accepted_is_not_scored_where_its_threshold_was_set():
    calibrated_on = digit_data.validation_slices()
    seen = {form.tobytes() for name in ("mnist", "styles") for form in calibrated_on[name].images}
    scored = digit_data.uncalibrated_digits().images
    assert np.mean([form.tobytes() in seen for form in scored]) < 0.005


def test_calibration_error_is_the_weighted_gap():
    confidences, right = np.array([0.9, 0.9, 0.5, 0.5]), np.array([True, True, True, False])
    assert measuring.calibration_error(confidences, right) == pytest.approx(0.05)


def test_relevance_lies_on_the_ink(networks):
    form = from_strokes.normalise([np.array(stroke, float) for stroke in SEVEN])
    weights = relevance(form, networks["deepcnn"])
    assert weights.max() == 1
    assert not weights[form == 0].any()

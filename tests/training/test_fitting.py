import dataclasses

import keras
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs

from inkdigit.inputs import mnist
from inkdigit.networks.catalogue import LazyNetworks
from inkdigit.training import digit_data, fitting, networks, recipes, run
from inkdigit.training.pages.sources import built_in
from inkdigit.training.pool import some
from inkdigit.training.warp import warp

SAMPLES = mnist.load("training").take(slice(1500))
COURSE = fitting.Course(
    1500, lambda _: SAMPLES, fitting.cross_entropy, lambda model: fitting.accuracy(model, SAMPLES)
)


class Checkpoints(fitting.Watcher):
    def __init__(self):
        self.states = []

    def checkpoint(self, state):
        self.states.append(state())


def fitted(recipe, build=networks.feedforward, course=COURSE, **options):
    keras.utils.set_random_seed(recipe.seed)
    model = build()
    return model, fitting.fit(model, recipe, course, **options)


@pytest.mark.parametrize("name", ["feedforward", "deepcnn", "linereader", "inkfinder"])
def test_in_bfloat16_the_loss_still_gets_full_precision(name):
    model = networks.BUILDERS[name]()
    images = np.zeros((1, 32, 32, 1) if name in run.TASKS else (1, 28, 28, 1), np.float32)
    with fitting.computing_in(model, "mixed_bfloat16"):
        assert fitting.up_to_logits(model)(images).dtype == "float32"
        assert model.layers[1].compute_dtype == "bfloat16"
    assert {layer.compute_dtype for layer in model.layers} == {"float32"}


def test_a_stored_network_of_another_shape_trains_in_bfloat16():
    parent = run.finish("feedforward", networks.logistic(networks.IMAGE), LazyNetworks())
    recipe = recipes.Recipe("test", "adam", 1, 0.01, epoch_size=5000, bfloat16=True)
    assert run.train("feedforward", recipe, parent).record["validation"]["mnist"] > 0.7


@pytest.mark.parametrize("optimiser", ["muon", "adam", "sgd"])
def test_a_resumed_run_ends_where_an_unbroken_one_does(optimiser):
    recipe, watcher = recipes.Recipe("test", optimiser, 3, 0.02), Checkpoints()
    whole, curve = fitted(recipe, watcher=watcher)
    resumed, resumed_curve = fitted(recipe, resume=watcher.states[0])
    assert curve[-1]["accuracy"] > 0.4
    assert [point["loss"] for point in resumed_curve] == pytest.approx(
        [point["loss"] for point in curve]
    )
    assert resumed.get_weights()[0] == pytest.approx(whole.get_weights()[0], abs=1e-6)


def test_the_blog_s_recipe_checkpoints_every_hundred_iterations():
    watcher = Checkpoints()
    fitted(structs.replace(recipes.BLOG, epochs=250, learning_rate=1e-4), watcher=watcher)
    assert len(watcher.states) == 2


def test_a_cooled_full_batch_run_raises_its_rate_and_then_lowers_it():
    recipe = structs.replace(recipes.BLOG, epochs=8, learning_rate=4.0, cooling=0.5)
    _, curve = fitted(recipe, course=dataclasses.replace(COURSE, chance=0))
    assert [point["rate"] for point in curve[1::2]] == pytest.approx([2, 4, 2, 0], abs=1e-6)


def test_a_collapse_ends_the_run_with_advice_that_works():
    recipe = structs.replace(recipes.PAPER, learning_rate=10.0)
    with pytest.raises(fitting.CollapseError, match="Try a learning rate of 0.01 or less"):
        fitted(recipe, lambda: networks.bare_bpcnn(networks.IMAGE))
    advised = structs.replace(recipe, learning_rate=0.01, epochs=5)
    _, curve = fitted(advised, lambda: networks.bare_bpcnn(networks.IMAGE))
    assert curve[-1]["accuracy"] > 0.6


def test_a_loss_of_nan_ends_the_run():
    course = fitting.Course(
        1500, COURSE.draw, lambda *both: COURSE.loss(*both) * np.nan, COURSE.accuracy
    )
    with pytest.raises(fitting.CollapseError, match="no longer a number"):
        fitted(recipes.PAPER, course=course)


def test_validation_images_are_never_trained_on():
    training, validation = mnist.load("training"), mnist.load("validation")
    assert (len(training.labels), len(validation.labels)) == (55_000, 5_000)
    assert not {image.tobytes() for image in training.images} & {
        image.tobytes() for image in validation.images
    }


def test_an_epoch_has_the_recipe_s_size_and_shares():
    recipe = structs.replace(recipes.SHIPPED["deepcnn"], epoch_size=2000)
    epoch = digit_data.Mixture(recipe, digit_data.stack([], []), built_in("training")).draw(1)
    assert epoch.images.shape == (2000, 28, 28)
    assert np.mean(epoch.labels == 10) == pytest.approx(
        recipe.non_digits + recipe.cutouts / 11, abs=0.01
    )


@given(st.integers(1, 40), st.integers(0, 100))
def test_samples_are_drawn_evenly(available, wanted):
    source = mnist.Labelled(np.arange(available), np.arange(available))
    counts = np.bincount(some(np.random.default_rng(0), source, wanted).labels, minlength=available)
    assert counts.sum() == wanted
    assert np.ptp(counts) <= 1


def test_warping_keeps_each_image_s_ink_to_itself():
    images = SAMPLES.images.copy()
    images[::2] = 0
    warped = warp(np.random.default_rng(0), images, 1)
    assert np.mean(warped[::2].any(axis=(1, 2))) < 0.02
    assert warped[1::2].mean() == pytest.approx(images[1::2].mean(), rel=0.05)

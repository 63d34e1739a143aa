import numpy as np
import pages
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import structs

from inkdigit.networks.network import Network
from inkdigit.networks.weights import Weights
from inkdigit.page.alphabet import CLASSES
from inkdigit.training import digit_data, recipes, run, scoring
from inkdigit.training.material import Material
from inkdigit.training.pages import patches, sources, strips


def test_a_fine_tune_of_the_finder_keeps_its_skill():
    recipe = structs.replace(recipes.presets("inkfinder")["fine-tune"], epochs=1, epoch_size=500)
    shipped = Weights.load("inkfinder")
    tuned = run.train("inkfinder", recipe, shipped)
    assert tuned.tflite != shipped.tflite
    assert tuned.record["validation"] == pytest.approx(shipped.record["validation"], abs=0.04)


def test_the_gate_judges_a_page_network_end_to_end(networks):
    """A held-out correction of a digit is no concern of it."""
    held_out = Material(digit_data.stack([None], [7]), [("305", pages.penned("305"))])
    scores = scoring.validation_scores(networks["inkfinder"], networks, held_out)
    record = networks["linereader"].record["validation"]
    assert scores == pytest.approx(record | {"corrections": 1}, abs=0.01)

    blind = Network(Weights.load("inkfinder").tflite, {"model": "inkfinder"})
    blind.run = lambda page: 0 * networks["inkfinder"].run(page)
    assert scoring.validation_scores(blind, networks)["numbers"] == 0


@given(st.integers(0, 2**32))
@settings(max_examples=40)
def test_any_seed_gives_samples_that_can_be_learnt(seed):
    rng, own = np.random.default_rng(seed), sources.built_in("training")
    images, labels = strips.packed(list(strips.crops_of(rng, strips.scene(rng, own))))
    assert images.shape[1:] == (32, strips.WIDTH)
    assert ((labels >= -1) & (labels < len(CLASSES))).all()
    image, target = patches.mosaic(rng, [patches.generated(rng, own)])
    assert image.shape == (2 * len(target), 2 * target.shape[1])

import pytest
from msgspec import structs

from inkdigit.networks.weights import Weights
from inkdigit.training import recipes, run


@pytest.mark.parametrize("name", ["linereader", "inkfinder"])
def test_a_fine_tune_keeps_its_skill(name):
    recipe = structs.replace(recipes.presets(name)["fine-tune"], epochs=1, epoch_size=500)
    shipped = Weights.load(name)
    tuned = run.train(name, recipe, shipped)
    assert tuned.tflite != shipped.tflite
    assert tuned.record["validation"] == pytest.approx(shipped.record["validation"], abs=0.03)

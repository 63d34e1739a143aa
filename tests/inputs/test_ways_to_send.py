import numpy as np
import pytest
from drawings import WAYS_TO_SEND, as_image, cover, paint, with_shadow, written

from inkdigit.digit.normalising import normalise
from inkdigit.inputs import drawing

SAMPLES = written(300)


def accuracies(networks, send):
    rng = np.random.default_rng(0)
    forms = [normalise(drawing.from_builtins(send(strokes, rng))) for strokes, _ in SAMPLES]
    labels = [label for _, label in SAMPLES]
    names = ("feedforward", "bpcnn", "deepcnn")
    return np.array(
        [np.mean(networks[name].run_each(forms)[:, :10].argmax(axis=1) == labels) for name in names]
    )


@pytest.fixture(scope="module")
def clean(networks):
    return accuracies(networks, lambda strokes, _: as_image(paint(cover(strokes))))


def test_clean_drawings_are_read(clean):
    assert (clean >= (0.94, 0.96, 0.98)).all()


@pytest.mark.parametrize("way", WAYS_TO_SEND)
def test_reads_within_two_points_of_a_clean_drawing(networks, clean, way):
    assert (accuracies(networks, WAYS_TO_SEND[way]) >= clean - 0.02 - 1e-9).all()


def speckled_paper(side):
    return np.uint8(255 * (np.random.default_rng(0).random((side, side)) > 0.03))


@pytest.mark.parametrize(
    "fields",
    [
        {"strokes": []},
        {"strokes": [[]]},
        {"pixels": [0] * 784},
        {"pixels": [255] * 784},
        {"pixels": [[0.5] * 9] * 4},
        as_image(np.zeros((280, 280, 4), np.uint8)),
        as_image(np.zeros((1, 1), np.uint8)),
        as_image(np.random.default_rng(0).normal(180, 4, (300, 400)).astype(np.uint8), "JPEG"),
        as_image(np.uint8(np.tile(np.linspace(90, 220, 300), (200, 1)))),
        as_image(speckled_paper(280)),
        as_image(np.full((40, 40), 3000, np.uint16)),
    ],
    ids=range(11),
)
def test_empty_paper_is_blank(fields):
    assert normalise(drawing.from_builtins(fields)) is None


def test_a_shadow_is_not_ink(monkeypatch):
    monkeypatch.setattr("drawings.cover", lambda *_, **__: np.zeros((280, 280)))
    rng = np.random.default_rng(1)
    assert all(normalise(drawing.from_builtins(with_shadow([], rng))) is None for _ in range(20))

"""The published methods, as their sources state them."""

import io

import numpy as np
import pytest
import scipy.io
from msgspec import structs

from inkdigit.errors import UserError
from inkdigit.inputs import mnist
from inkdigit.networks.network import Network
from inkdigit.networks.weights import Weights
from inkdigit.training import blog, fitting, networks, optimisers, recipes, run
from inkdigit.training.noise import add_noise


def trained_parameters(model):
    return sum(int(np.prod(weight.shape)) for weight in model.trainable_weights)


def blog_forward(w12, w23, images):
    inputs = np.c_[images.reshape(len(images), -1), np.ones(len(images))] - 33.277
    hidden = np.c_[1 / (1 + np.exp(-(inputs @ w12).clip(-500))), np.ones(len(images))]
    scores = np.exp(hidden @ w23)
    return inputs, hidden, scores / scores.sum(axis=1, keepdims=True)


def in_digit_order(chances):
    return chances[:, [9, *range(9)]]


def small_matrices():
    rng = np.random.default_rng(0)
    return rng.normal(0, 0.001, (785, 50)), rng.normal(0, 1, (51, 10))


def test_parameter_counts():
    assert trained_parameters(networks.feedforward()) == 39_760
    assert trained_parameters(networks.bpcnn()) == 9_183
    assert trained_parameters(networks.traditional_cnn(networks.IMAGE)) == 54_410


def test_bpcnn_layer_shapes(request):
    bpcnn = request.getfixturevalue("networks")["bpcnn"]
    _, layers = bpcnn.run_opened(np.zeros((28, 28), np.uint8))
    assert [values.shape for values in layers.values()] == [
        (28, 10, 1),
        (13, 8, 9),
        (6, 6, 18),
        (6, 6, 20),
    ]


def test_noise_proportions():
    rng, grey = np.random.default_rng(0), np.full((1000, 28, 28), 0.5, np.float32)
    assert add_noise(rng, grey, gaussian=0.1).std() == pytest.approx(0.1, abs=0.001)
    speckled = add_noise(rng, grey, salt_and_pepper=0.1)
    assert [np.mean(speckled == 0), np.mean(speckled == 1)] == pytest.approx(
        [0.05, 0.05], abs=0.001
    )
    assert np.mean(add_noise(rng, grey, deletion=0.03) == 0) == pytest.approx(0.03, abs=0.001)


@pytest.mark.parametrize("step", [0, 1, 1000, 14_000])
def test_the_paper_s_rate_decays_by_the_step(step):
    optimiser = optimisers.build(recipes.PAPER, 20_000)
    optimiser.iterations.assign(step)
    assert float(optimiser.learning_rate) == pytest.approx(0.1 / (1 + 0.001 * step))


def test_exported_matrices_give_our_probabilities_by_the_blog_s_formulas():
    weights, images = Weights.load("feedforward"), mnist.load("validation").images[:200]
    files = blog.export_files(weights.keras)
    w12, w23 = (
        scipy.io.loadmat(io.BytesIO(files[name]))["data"] for name in ("w12.mat", "w23.mat")
    )
    ours = Network(weights.tflite, weights.record).run_each(images)
    assert in_digit_order(blog_forward(w12, w23, images)[2]) == pytest.approx(ours, abs=1e-4)


def test_imported_matrices_give_the_blog_s_probabilities():
    matrices, images = small_matrices(), mnist.load("validation").images[:200]
    weights = run.from_blog_matrices(*blog.unpack(blog.pack(*map(blog.write_mat, matrices))))
    ours = Network(weights.tflite, weights.record).run_each(images)
    assert ours == pytest.approx(in_digit_order(blog_forward(*matrices, images)[2]), abs=1e-4)


def test_one_iteration_is_the_blog_s_descent():
    (w12, w23), samples = small_matrices(), mnist.load("training").take(slice(300))
    model = networks.feedforward()
    model.set_weights(blog.to_layers(w12, w23))
    course = fitting.Course(300, lambda _: samples, fitting.cross_entropy, lambda _: 1)
    fitting.fit(model, structs.replace(recipes.BLOG, epochs=1, learning_rate=0.01), course)

    inputs, hidden, chances = blog_forward(w12, w23, samples.images)
    error = (chances - np.eye(10)[samples.labels - 1]) / 300
    back = (error @ w23.T * hidden * (1 - hidden))[:, :-1]
    ours = blog.to_matrices(model.get_weights())
    assert ours["w12"] == pytest.approx(w12 - 0.01 * inputs.T @ back, abs=1e-5)
    assert ours["w23"] == pytest.approx(w23 - 0.01 * hidden.T @ error, abs=1e-5)


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"not a MATLAB file" * 20,
        blog.write_mat(np.zeros((50, 785))),
        blog.write_mat(np.full((785, 50), np.nan)),
        blog.write_mat(np.zeros((785, 50)))[:900],
    ],
    ids=["empty", "text", "transposed", "NaN", "truncated"],
)
def test_a_wrong_matrix_file_is_named(content):
    with pytest.raises(UserError, match="^w12: "):
        blog.read_mat("w12", content)

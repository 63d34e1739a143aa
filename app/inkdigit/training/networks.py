"""The networks. Each takes images in 0–1 and ends in a layer named "logits" and its softmax.

Layers named "view…" are exported too, for the page's "look inside" and for `page.likeness`.
"""

from collections.abc import Callable

import keras
import numpy as np
from keras import layers

from inkdigit.inputs import mnist
from inkdigit.page import alphabet, cropping
from inkdigit.page.maps import Map
from inkdigit.training import pca
from inkdigit.training.blog import MEAN

IMAGE = (28, 28, 1)


def classifier(shape: tuple[int | None, ...], *body: keras.Layer, classes: int = 10) -> keras.Model:
    head = [layers.Dense(classes, name="logits"), layers.Softmax()]
    return keras.Sequential([keras.Input(shape), *body, *head])


def feedforward(shape: tuple[int, ...] = IMAGE) -> keras.Model:
    return classifier(
        shape,
        layers.Rescaling(1, offset=-MEAN / 255),
        layers.Flatten(),
        layers.Dense(50, activation="sigmoid", name="view1_hidden"),
    )


def bpcnn_layers(stride: tuple[int, int] = (2, 1)) -> list[keras.Layer]:
    return [
        layers.Conv2D(9, (4, 3), stride, activation="relu", name="view2_first_maps"),  # 13×8×9
        layers.Conv2D(18, 3, stride, activation="relu", name="view3_second_maps"),  # 6×6×18
        layers.Dense(20, activation="relu", name="view4_third_maps"),  # 6×6×20
        layers.Flatten(),
    ]


def bpcnn() -> keras.Model:
    basis = pca.fit_basis(mnist.load("training").images / np.float32(255))
    projection = layers.Dense(pca.COMPONENTS, trainable=False)
    model = classifier(
        IMAGE,
        layers.Reshape((28, 28)),
        projection,
        layers.Reshape((28, pca.COMPONENTS, 1), name="view1_components"),
        *bpcnn_layers(),
    )
    kernel = basis.axes / basis.spread[:, None]
    projection.set_weights([kernel, -basis.mean @ kernel])
    return model


def logistic(shape: tuple[int, ...]) -> keras.Model:
    return classifier(shape, layers.Flatten())


def traditional_cnn(shape: tuple[int, ...]) -> keras.Model:
    return classifier(
        shape, layers.Conv2D(32, 3, activation="relu"), layers.MaxPooling2D(), layers.Flatten()
    )


def bare_bpcnn(shape: tuple[int, ...]) -> keras.Model:
    """For inputs that are reduced already, or not at all. 8×8 is too small for the strides."""
    return classifier(shape, *bpcnn_layers((2, 1) if shape[0] > 8 else (1, 1)))


def convolution(
    channels: int,
    size: int | tuple[int, int] = 3,
    stride: int | tuple[int, int] = 1,
    padding: str = "same",
    view: str | None = None,
) -> list[keras.Layer]:
    return [
        layers.Conv2D(channels, size, stride, padding, use_bias=False),
        layers.BatchNormalization(momentum=0.97),
        layers.ReLU(name=view),
    ]


def deepcnn() -> keras.Model:
    """Strides early, as large feature maps cost most and add least. Class 10 is "no digit"."""
    return classifier(
        IMAGE,
        *convolution(32, 5, 2),  # 14×14
        *convolution(32, view="view1_early_maps"),
        *convolution(64, 3, 2),  # 7×7
        *convolution(64, view="view2_middle_maps"),
        *convolution(96, 3, 2, "valid"),  # 3×3
        *convolution(128, 3, 1, "valid", "view3_features"),  # 1×1
        layers.Flatten(),
        layers.Dropout(0.15),
        classes=11,
    )


def _plain(
    channels: int,
    size: int | tuple[int, int] = 3,
    stride: int | tuple[int, int] = 1,
    padding: str = "same",
) -> keras.Layer:
    """Without batch normalisation, which takes a third of the time on a CPU. Muon needs none."""
    return layers.Conv2D(
        channels, size, stride, padding, activation="relu", kernel_initializer="he_normal"
    )


def _residual(channels: int, size: int | tuple[int, int]) -> keras.Layer:
    """Starts near zero, so that a new network is a shallow one."""
    start = keras.initializers.VarianceScaling(0.05)
    return layers.Conv2D(channels, size, padding="same", kernel_initializer=start)


def linereader() -> keras.Model:
    """For every second column of a strip of crops, the chances of the classes and of the kinds."""
    strip = keras.Input((cropping.HEIGHT, None, 1))
    columns = _chain(
        strip,
        layers.Rescaling(3, -0.5),
        _plain(32, 6, 2),  # 16 × w/2
        _plain(64, 3, 2),  # 8 × w/4
        _plain(64),
        _plain(96, 3, (2, 1)),  # 4 × w/4
        _plain(96),
        _plain(192, (4, 1), 1, "valid"),  # 1 × w/4
        layers.Identity(name="view1_shapes"),
    )
    for depth in range(4):  # neighbours tell a 0 from the O in a word, and a gap from spacing
        columns = columns + _chain(columns, _plain(96, (1, 5)), _residual(192, 1))
        if depth == 1:  # a wider view shows the whole word, and how this hand makes a 1
            wide = _plain(128, (1, 4), (1, 4))(columns)  # 1 × w/16
            wide = _chain(wide, _plain(128, (1, 5)), _plain(128, (1, 5)))
            columns = columns + layers.Reshape((1, -1, 192))(_residual(4 * 192, 1)(wide))
    classes = len(alphabet.CLASSES)
    outputs = classes + len(alphabet.KINDS)
    logits = _chain(
        columns,
        layers.ReLU(),
        _residual(2 * outputs, (1, 3)),
        layers.Reshape((-1, outputs), name="logits"),
    )
    chances = [keras.ops.softmax(part) for part in keras.ops.split(logits, [classes], axis=-1)]
    return keras.Model(strip, keras.ops.concatenate(chances, axis=-1))


def inkfinder() -> keras.Model:
    """A U-Net that draws each of `page.maps.Map` at half the page's size."""

    def enlarged(tensor: keras.KerasTensor, channels: int) -> keras.KerasTensor:
        # Unlike a transposed convolution, this way of enlarging stays fast in eight bits.
        return keras.ops.depth_to_space(_residual(4 * channels, 1)(tensor), 2)

    page = keras.Input((None, None, 1))
    quarter = _chain(page, layers.Rescaling(6, -3), _plain(32, 8, 4), _plain(32))
    eighth = _chain(quarter, _plain(64, 3, 2), _plain(64))
    sixteenth = _chain(eighth, _plain(96, 3, 2), _plain(96))
    widest = _chain(sixteenth, _plain(96, 3, 2), _plain(96), _plain(96))
    sixteenth = _plain(96)(sixteenth + enlarged(widest, 96))
    eighth = _plain(64)(eighth + enlarged(sixteenth, 64))
    quarter = _plain(32)(quarter + enlarged(eighth, 32))
    logits = layers.Identity(name="logits")(enlarged(quarter, len(Map)))
    return keras.Model(page, layers.Activation("sigmoid")(logits))


def _chain(tensor: keras.KerasTensor, *steps: keras.Layer) -> keras.KerasTensor:
    for step in steps:
        tensor = step(tensor)
    return tensor


BUILDERS: dict[str, Callable[[], keras.Model]] = {
    "feedforward": feedforward,
    "bpcnn": bpcnn,
    "deepcnn": deepcnn,
    "linereader": linereader,
    "inkfinder": inkfinder,
}

"""The networks. Each takes images in 0–1 and ends in a layer named "logits" and its softmax.

Layers named "view…" are exported too, for the page's "look inside".
"""

from collections.abc import Callable

import keras
import numpy as np
from keras import layers

from app import mnist
from app.training import pca
from app.training.blog import MEAN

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


def convolution(
    channels: int,
    size: int | tuple[int, int] = 3,
    stride: int | tuple[int, int] = 1,
    padding: str = "same",
) -> list[keras.Layer]:
    return [
        layers.Conv2D(channels, size, stride, padding, use_bias=False),
        layers.BatchNormalization(momentum=0.97),
        layers.ReLU(),
    ]


def deepcnn() -> keras.Model:
    """Strides early, since full-size feature maps cost most and add least. Class 10 is "no digit"."""
    return classifier(
        IMAGE,
        *convolution(32, 5, 2),  # 14×14
        *convolution(32),
        *convolution(64, 3, 2),  # 7×7
        *convolution(64),
        *convolution(96, 3, 2, "valid"),  # 3×3
        *convolution(128, 3, 1, "valid"),  # 1×1
        layers.Flatten(),
        layers.Dropout(0.15),
        classes=11,
    )


BUILDERS: dict[str, Callable[[], keras.Model]] = {
    "feedforward": feedforward,
    "bpcnn": bpcnn,
    "deepcnn": deepcnn,
}

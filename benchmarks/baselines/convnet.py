"""keras.io's MNIST convnet, and the usual way to prepare a picture for it."""

import base64
import io
import os
import threading
from pathlib import Path

import numpy as np
from PIL import Image

FOLDER = Path(os.environ.get("BASELINE_FOLDER", "."))


def build():
    """Untrained: the weights do not change the time."""
    import keras
    from keras import layers

    blocks = [
        layer
        for width in (32, 64)
        for layer in (layers.Conv2D(width, 3, activation="relu"), layers.MaxPooling2D())
    ]
    head = [layers.Flatten(), layers.Dropout(0.5), layers.Dense(10, activation="softmax")]
    return keras.Sequential([keras.Input((28, 28, 1)), *blocks, *head])


def prepare(file):
    image = Image.open(file).convert("L").resize((28, 28))
    return 1 - np.asarray(image, np.float32)[None, ..., None] / 255


def from_request(body):
    return prepare(io.BytesIO(base64.b64decode(body["image"].split(",")[-1])))


def answer(chances):
    return {"digit": int(chances.argmax()), "probabilities": chances.tolist()}


class Lite:
    def __init__(self):
        from ai_edge_litert.interpreter import Interpreter

        self._lock = threading.Lock()
        self._model = Interpreter(str(FOLDER / "convnet.tflite"), num_threads=1)
        self._model.allocate_tensors()
        self._input = self._model.get_input_details()[0]["index"]
        self._output = self._model.get_output_details()[0]["index"]

    def __call__(self, image):
        with self._lock:
            self._model.set_tensor(self._input, image)
            self._model.invoke()
            return self._model.get_tensor(self._output)[0]

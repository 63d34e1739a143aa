"""Factories for gunicorn."""

import convnet
import numpy as np
from flask import Flask, request


def _serving(predict):
    app = Flask(__name__)
    app.add_url_rule("/health", "health", lambda: {})
    app.add_url_rule("/predict", "predict", lambda: predict(request.get_json()), methods=["POST"])
    return app


def _keras_model(name):
    import keras

    return keras.saving.load_model(convnet.FOLDER / f"{name}.keras")


def empty():
    return _serving(lambda _: {"digit": 7})


def lean():
    model = convnet.Lite()
    return _serving(lambda body: convnet.answer(model(convnet.from_request(body))))


def textbook():
    model = _keras_model("convnet")
    return _serving(
        lambda body: convnet.answer(model.predict(convnet.from_request(body), verbose=0)[0])
    )


def keras_batch():
    model = _keras_model("deepcnn")

    def predict(body):
        images = np.array(body["instances"], np.float32).reshape(-1, 28, 28, 1) / 255
        return {"predictions": [convnet.answer(row) for row in model.predict(images, verbose=0)]}

    return _serving(predict)

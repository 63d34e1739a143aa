"""Keras models to and from the bytes that are stored."""

import tempfile
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf

from inkdigit.errors import UserError
from inkdigit.networks.catalogue import FINDER
from inkdigit.networks.network import PROBABILITIES, Network
from inkdigit.networks.weights import Weights
from inkdigit.training.fitting import predict

# A larger network runs three times as fast with eight-bit weights, and scores the same.
_LARGEST_EXACT = 50_000


def export(name: str, model: keras.Model, probes: np.ndarray) -> Weights:
    """Both forms of the network, checked to agree on the uint8 images `probes`."""
    views = {layer.name: layer.output for layer in model.layers if layer.name.startswith("view")}
    served = keras.Model(model.inputs[0], {PROBABILITIES: model.outputs[0], **views})
    with tempfile.TemporaryDirectory() as folder:
        model.save(Path(folder, "model.keras"))
        signature = [tf.TensorSpec((1, *model.input_shape[1:]), name="image")]
        served.export(Path(folder, "saved"), input_signature=signature, verbose=False)
        converter = tf.lite.TFLiteConverter.from_saved_model(
            str(Path(folder, "saved")), signature_keys=["serving_default"]
        )
        is_exact = model.count_params() <= _LARGEST_EXACT
        converter.optimizations = [] if is_exact else [tf.lite.Optimize.DEFAULT]
        weights = Weights(
            name, Path(folder, "model.keras").read_bytes(), converter.convert(), {"model": name}
        )
    gap = np.abs(Network(weights.tflite, weights.record).run_each(probes) - predict(model, probes))
    # Rounding moves a close call by a few points, and the others hardly at all.
    # Several of the finder's maps mean nothing on bare paper, and there they move further.
    if not (gap.max() < 1e-2 or not is_exact and gap.mean() < (0.03 if name == FINDER else 5e-3)):
        message = (
            f"The LiteRT export differs from Keras by {gap.max():.2g}. Try a lower learning rate."
        )
        raise UserError("export_differs", message)
    return weights


def load(weights: Weights) -> keras.Model:
    """Only for files that this program wrote: loading a Keras file can run code."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.keras")
        path.write_bytes(weights.keras)
        return keras.saving.load_model(path, compile=False)

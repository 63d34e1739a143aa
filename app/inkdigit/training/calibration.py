"""Makes a network's confidence mean what it says, inside its own last layer."""

import keras
import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, logsumexp

from inkdigit.digit.digits import NOT_A_DIGIT
from inkdigit.inputs import mnist
from inkdigit.inputs.mnist import Labelled
from inkdigit.training.fitting import predict, up_to_logits

_DIGITS_REFUSED = 0.003  # on validation data, which is tidier than strangers' writing


def calibrate(model: keras.Model, slices: dict[str, Labelled]) -> dict[str, float]:
    """Fits a temperature and, where the network can refuse, how readily it does."""
    digits = mnist.join(slices["mnist"], slices["styles"])
    logits = predict(up_to_logits(model), digits.images).astype(np.float64)

    def surprise(temperature: float) -> float:
        chances = log_softmax(logits[:, :10] / temperature, axis=1)
        return float(-chances[np.arange(len(logits)), digits.labels].mean())

    temperature = float(minimize_scalar(surprise, bounds=(0.25, 10), method="bounded").x)
    layer = model.get_layer("logits")
    kernel, bias = (weights / temperature for weights in layer.get_weights())
    found = {"temperature": temperature}
    if len(bias) > NOT_A_DIGIT:
        logits /= temperature
        odds = logits[:, NOT_A_DIGIT] - logsumexp(logits[:, :10], axis=1)
        found["refusal_offset"] = -float(np.quantile(odds, 1 - _DIGITS_REFUSED))
        bias[NOT_A_DIGIT] += found["refusal_offset"]
    layer.set_weights([kernel, bias])
    return found

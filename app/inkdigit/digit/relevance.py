"""Which parts of the ink an answer rests on, found by hiding each in turn."""

import cv2
import numpy as np

from inkdigit.digit.digits import NOT_A_DIGIT, is_refused
from inkdigit.networks.network import Network

_PATCH = 5
_STEP = 2


def relevance(form: np.ndarray, network: Network) -> np.ndarray:
    """For each pixel, 0–1: how far the odds of the answer fall when it is hidden."""
    outputs = network.run(form)
    answer = NOT_A_DIGIT if is_refused(outputs) else int(outputs[:10].argmax())

    def log_odds(outputs: np.ndarray) -> float:
        # The probability itself is too close to 1 to move.
        return float(np.log((outputs[answer] + 1e-20) / (np.delete(outputs, answer).sum() + 1e-20)))

    whole, falls = log_odds(outputs), np.zeros(form.shape, np.float32)
    for row, column in np.argwhere(form[::_STEP, ::_STEP] > 32) * _STEP:
        hidden = cv2.circle(form.copy(), (int(column), int(row)), _PATCH // 2, (0,), -1)
        falls[row, column] = max(whole - log_odds(network.run(hidden)), 0)
    weights = cv2.GaussianBlur(falls, (_PATCH, _PATCH), 0) * (form > 0)
    return weights / max(float(weights.max()), 1e-6)

"""Any drawing to the normal form."""

import numpy as np

from inkdigit.digit import from_strokes, pictures
from inkdigit.inputs.drawing import Drawing
from inkdigit.inputs.files import Picture


def normalise(drawing: Drawing) -> np.ndarray | None:
    """The uint8 28×28 normal form, or None for a blank drawing."""
    if isinstance(drawing, Picture):
        return pictures.normalise(drawing.pixels)
    return from_strokes.normalise(drawing)

"""What a picture with an alpha channel shows."""

import cv2
import numpy as np


def without_alpha(pixels: np.ndarray) -> np.ndarray:
    if pixels.ndim == 2 or pixels.shape[2] == 3:
        return pixels
    *colours, alpha = cv2.split(pixels)
    clearest, most_solid = cv2.minMaxLoc(alpha)[:2]
    if clearest == most_solid:
        is_grey = all(cv2.norm(colours[0], other, cv2.NORM_INF) == 0 for other in colours[1:])
        return colours[0] if is_grey else cv2.merge(colours)
    solid = cv2.threshold(alpha, (clearest + most_solid) / 2, 255, cv2.THRESH_BINARY)[1]
    ranges = [cv2.minMaxLoc(colour, solid)[:2] for colour in colours]
    if all(high - low < 32 for low, high in ranges):
        return alpha  # one colour, so the shape is all in the alpha channel
    _, _, width, height = cv2.boundingRect(solid)
    colour = cv2.merge(colours).reshape(*alpha.shape, -1)
    typical = np.median(colour[solid > 0], axis=0)
    if cv2.countNonZero(solid) > 0.7 * width * height:
        backdrop = typical  # a sheet with clear margins or corners
    else:
        backdrop = np.full_like(typical, 0 if typical.min() > 200 > max(ranges)[0] > 96 else 255)
    cover = alpha.astype(np.float32) / 255
    return cv2.blendLinear(colour, np.full_like(colour, backdrop), cover, 1 - cover)

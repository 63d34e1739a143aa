"""What ten times the usual input costs, over HTTP."""

import json

import cv2
import numpy as np
import pages
from drawings import SEVEN, cover, dots_along, file_of, paint

from benchmarks import inputs
from benchmarks.bench import median_time, time_row


def _points(count):
    return {"strokes": [dots_along([np.array(SEVEN[0], float)], 170 / count)[:, 0].tolist()]}


def _scan(pixels):
    side = round(pixels**0.5)
    return file_of(cv2.resize(paint(cover(SEVEN), paper=(200, 195, 185)), (side, side)), "JPEG")


def _line(digits):
    strokes = pages.penned(inputs.random_lines(1, digits)[0])
    return {"strokes": [np.round(stroke).tolist() for stroke in strokes]}


def _page(digits):
    return inputs.photo_file(inputs.random_lines(digits // 25, 25), (3000, 4000))


# The route, what grows, how to make a body of some size, and the usual size.
_GROWING = (
    ("/predict", "points in a stroke", _points, 1000),
    ("/predict", "pixels in a JPEG", _scan, 1_200_000),
    ("/predict", "arrays in a batch", lambda count: inputs.batch_bodies(1, count)[0], 200),
    ("/read", "digits in a line of strokes", _line, 10),
    ("/read", "digits on a 12-megapixel page", _page, 50),
)


def ten_times(bench):
    with bench.inkdigit() as server:

        def seconds(route, body):
            content = json.dumps(body).encode() if isinstance(body, dict) else body
            if server.call(route, content)[0] != 200:
                raise RuntimeError(f"{route} failed")
            return median_time(lambda: server.call(route, content), 9)

        for route, what, make, usual in _GROWING:
            large, small = (seconds(route, make(size)) for size in (10 * usual, usual))
            yield time_row(f"`{route}`, {10 * usual:,} {what}", large, f"{usual:,}", small)

"""What a long PDF costs, and what Kornia gains."""

import time
from unittest import mock

import numpy as np
import pages
from scans import document_of
from servers import INKDIGIT
from werkzeug.test import EnvironBuilder

from benchmarks import inputs
from benchmarks.bench import median_time, rate_row, time_row
from inkdigit import create_app
from inkdigit.inputs import files

_A4 = (3508, 2480)  # at 300 dpi


def long_pdf(bench):
    sheet, written = np.full(_A4, 250, np.uint8), pages.page_of(inputs.random_lines(20, 12), 70, 5)
    sheet[: written.shape[0], : written.shape[1]] = written

    def seconds(count, cores):
        path = bench.folder / f"{count}.pdf"
        path.write_bytes(document_of([sheet] * count, resolution=300))
        words = ("taskset", "-c", cores, INKDIGIT, "read", path, "--out", path.with_suffix(".xlsx"))
        return median_time(lambda: bench.run(*words), 1)

    work, long = "`inkdigit read`, a PDF of 100 pages at 300 dpi, two cores", seconds(100, "0,1")
    yield time_row(work, long, "10 pages", seconds(10, "0,1"))
    yield time_row(work, long, "One core", seconds(100, "0"))


def kornia(bench):
    app = create_app(bench.settings("kornia"))
    environments = [
        EnvironBuilder("/predict", method="POST", json=body).get_environ()
        for body in inputs.png_bodies()
    ]

    def rate():
        began = time.thread_time()
        for environment in environments:
            environment["wsgi.input"].seek(0)
            if b'"digit"' not in b"".join(app(dict(environment), lambda *_: None)):
                raise RuntimeError("/predict failed")
        return len(environments) / (time.thread_time() - began)

    ours = max(rate() for _ in range(5))
    with mock.patch.object(files, "_plain_png", lambda *_: None):  # noqa: PT008, a Mock is slow
        theirs = max(rate() for _ in range(5))
    app.extensions["inkdigit"].close()
    yield rate_row(
        "`/predict`, 280×280 RGBA PNG, without gunicorn, one core", ours, "Without Kornia", theirs
    )

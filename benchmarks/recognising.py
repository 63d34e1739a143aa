"""One call of the network, the command line, and reading whole numbers."""

import sys
import time

import cv2
import numpy as np
from drawings import file_of
from servers import INKDIGIT

from benchmarks import inputs
from benchmarks.bench import BASELINES, PEERS, Row, median_time, time_row
from inkdigit.inputs import drawing
from inkdigit.networks.catalogue import LazyNetworks
from inkdigit.networks.network import Network
from inkdigit.page import numbers

_WITH_PEAK_MEMORY = """
import atexit, pathlib
from inkdigit.cli import main
atexit.register(lambda: print(pathlib.Path("/proc/self/status").read_text()))
main()
"""


def _folder_of(bench, name, contents, suffix):
    folder = bench.folder / name
    folder.mkdir()
    for index, content in enumerate(contents):
        (folder / f"{index}.{suffix}").write_bytes(content)
    return folder


def one_call(bench):
    theirs = Network((bench.folder / "convnet.tflite").read_bytes(), {"model": "convnet"})
    forms = np.random.default_rng(0).integers(256, size=(2000, 28, 28), dtype=np.uint8)
    times = [
        median_time(lambda n=network: n.run_each(forms)) / len(forms)
        for network in (LazyNetworks()["deepcnn"], theirs)
    ]
    yield time_row("One call of `deepcnn`", times[0], "keras.io's convnet on LiteRT", times[1])


def command_line(bench):
    folder = _folder_of(
        bench, "digits", [file_of(picture) for picture in inputs.canvas_pictures()] * 50, "png"
    )
    ours = median_time(lambda: bench.run(INKDIGIT, "predict", folder / "0.png"))
    theirs = median_time(
        lambda: bench.run(sys.executable, BASELINES / "keras_script.py", folder / "0.png"), 3
    )
    yield time_row("`inkdigit predict`, one file", ours, "Keras script", theirs)
    bench.run(INKDIGIT, "versions", store="stored")
    ours = median_time(lambda: bench.run(INKDIGIT, "predict", folder / "0.png", store="stored"))
    yield time_row("The same, with live versions from a data folder", ours, "Keras script", theirs)
    two, one = (
        median_time(lambda c=cores: bench.run("taskset", "-c", c, INKDIGIT, "predict", folder), 3)
        for cores in ("0,1", "0")
    )
    yield time_row("`inkdigit predict`, 10,000 files, two cores", two, "One core", one)


def reading(bench):
    cv2.setNumThreads(1)
    networks = dict(LazyNetworks())

    def cpu_time(contents):
        numbers.read(drawing.from_file(contents[0]), networks)
        began = time.process_time()
        for content in contents * 5:
            numbers.read(drawing.from_file(content), networks)
        return (time.process_time() - began) / len(contents) / 5

    photos = [
        inputs.photo_file(inputs.random_lines(3, 8, seed), (2000, 1500), seed) for seed in range(6)
    ]
    for work, name, contents, suffix in (
        ("a clean line of 6 digits, PNG", "lines", inputs.line_files(), "png"),
        ("a line of MNIST digits on a pattern, JPEG", "fields", inputs.field_files(), "jpg"),
        ("a 3-megapixel photo", "photos", photos, "jpg"),
    ):
        folder = _folder_of(bench, name, contents, suffix)
        theirs = float(
            bench.run(PEERS / "python", BASELINES / "rapidocr_times.py", folder).split()[-1]
        )
        yield time_row(f"Reading {work}, CPU time", cpu_time(contents), "RapidOCR", theirs)

    photo = _folder_of(
        bench, "large", [inputs.photo_file(inputs.random_lines(3, 8), (4000, 3000))], "jpg"
    )
    peak = (
        bench.run(sys.executable, "-c", _WITH_PEAK_MEMORY, "read", photo)
        .partition("VmHWM:")[2]
        .split()[0]
    )
    yield Row(
        "`inkdigit read`, a 12-megapixel photo, peak memory", f"{int(peak) * 1024 / 1e6:.0f} MB"
    )

"""One call of the network, the command line, and reading whole numbers."""

import base64
import sys
import time

import numpy as np
import pages
from drawings import as_json, file_of
from servers import INKDIGIT

from benchmarks import inputs
from benchmarks.bench import BASELINES, PEERS, Row, duration, median_time, time_row
from inkdigit.networks.catalogue import LazyNetworks
from inkdigit.networks.network import Network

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


def _served(server, bodies, repeats):
    """The server's CPU seconds and the client's waiting seconds, for one request to /read."""

    def spent():
        return sum(sum(each.cpu_times()[:2]) for each in server.process.children(recursive=True))

    def ask(body):
        status, answer = server.call("/read", body)
        if status != 200 or not answer["numbers"]:
            raise RuntimeError("/read failed")

    for body in bodies[:4]:
        ask(body)
    before, began, count = spent(), time.perf_counter(), repeats * len(bodies)
    for body in bodies * repeats:
        ask(body)
    return (spent() - before) / count, (time.perf_counter() - began) / count


def reading(bench):
    photos = [
        inputs.photo_file(inputs.random_lines(3, 8, seed), (2000, 1500), seed) for seed in range(6)
    ]
    works = (
        ("a clean line of 6 digits, PNG", "lines", inputs.line_files(), 10),
        ("a field of MNIST digits on a pattern, JPEG", "fields", inputs.field_files(), 10),
        ("a 3-megapixel photo of three numbers", "pages-photos", photos, 5),
        ("a photographed table of 96 cells", "pages-tables", inputs.table_files(16, 6), 3),
        ("a dense one of 600 cells", "pages-dense", inputs.table_files(50, 12, 2), 2),
    )
    with bench.inkdigit("reading") as server:
        for work, name, contents, repeats in works:
            folder = _folder_of(bench, name, contents, "png" if name == "lines" else "jpg")
            theirs = bench.run(PEERS / "python", BASELINES / "rapidocr_times.py", folder).split()[
                -1
            ]
            bodies = [{"image": base64.b64encode(content).decode()} for content in contents]
            ours = _served(server, bodies, repeats)[0]
            yield time_row(f"`/read`, {work}, CPU time", ours, "RapidOCR", float(theirs))
        drawn = [{"strokes": as_json(pages.penned(text))} for text in inputs.random_lines(40, 8)]
        yield Row("`/read`, 8 digits as strokes", duration(_served(server, drawn, 3)[1]))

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

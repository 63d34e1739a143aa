import io
import multiprocessing
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import msgspec
import numpy as np
import pages
import pytest
from drawings import ONE, SEVEN, ZERO, as_json, cover, file_of, paint
from PIL import Image
from scans import document_of
from servers import environment_of

import inkdigit
from inkdigit import answering
from inkdigit.page.results import Cell, Reading, Table

PIXELS = paint(cover(SEVEN))
GREY = PIXELS[..., 0]
SOURCES = {
    "bytes": lambda: file_of(PIXELS),
    "a binary file": lambda: io.BytesIO(file_of(PIXELS, "PDF")),
    "an opened image": lambda: Image.open(io.BytesIO(file_of(PIXELS, "JPEG"))),
    "a palette image": lambda: Image.fromarray(PIXELS).convert("P"),
    "RGB": lambda: PIXELS,
    "a view": lambda: PIXELS[::2, ::2, ::-1],
    "floats": lambda: GREY / 255,
    "booleans": lambda: GREY < 128,
    "16 bits": lambda: GREY * np.uint16(257),
    "a batch of one": lambda: GREY[None, ::10, ::10, None].astype(int),
    "strokes": lambda: SEVEN,
    "strokes as tuples": lambda: tuple(tuple(map(tuple, stroke)) for stroke in SEVEN),
    "strokes as arrays": lambda: [np.array(stroke) for stroke in SEVEN],
}


@pytest.mark.parametrize("kind", SOURCES)
def test_every_kind_of_source(kind):
    assert inkdigit.predict(SOURCES[kind]()).digit == 7


def test_the_answers_are_those_of_the_server(client, tmp_path):
    path = tmp_path / "number.png"
    path.write_bytes(file_of(pages.page_of(["3.14"])))
    assert inkdigit.read(str(path)).text == "3.14"
    for name in ("predict", "read"):
        served = client.post(f"/{name}", data=path.read_bytes()).json
        assert msgspec.to_builtins(getattr(inkdigit, name)(path)) == served


def test_an_opened_tiff_gives_every_page_and_is_left_as_it_was():
    sheets = [pages.page_of([text]) for text in ("12", "345")]
    image = Image.open(io.BytesIO(document_of(sheets, "TIFF")))
    assert inkdigit.read(image).text == "12\n345"
    assert np.array_equal(image, sheets[0])


@pytest.mark.parametrize(
    ("source", "options", "code"),
    [
        ("no such file.png", {}, "unreadable_file"),
        ("\0", {}, "unreadable_file"),
        (".", {}, "unreadable_file"),
        (b"", {}, "unsupported_image"),
        (None, {}, "invalid_value"),
        (io.StringIO("text"), {}, "invalid_value"),
        ([[1, 2]], {}, "invalid_value"),
        ([[[float("nan"), 2]]], {}, "invalid_value"),
        ([[[object(), 2]]], {}, "invalid_value"),
        (np.full((9, 9), np.nan), {}, "invalid_value"),
        (np.full((9, 9), "a"), {}, "invalid_value"),
        (np.full((9, 9), 1000), {}, "out_of_range"),
        (np.zeros((5, 28, 28)), {}, "invalid_shape"),
        (Image.new("L", (0, 0)), {}, "damaged_image"),
        (SEVEN, {"model": "resnet"}, "unknown_model"),
        (SEVEN, {"threshold": 90}, "invalid_value"),
    ],
)
@pytest.mark.parametrize("function", ["predict", "read"])
def test_there_is_one_kind_of_error(function, source, options, code):
    with pytest.raises(inkdigit.UserError) as caught:
        getattr(inkdigit, function)(source, **options)
    assert caught.value.code == code


@pytest.mark.parametrize("text", ["-5", "42", "3.14"])
def test_more_than_one_digit_is_read_as_a_number(text):
    for source in (as_json(pages.penned(text)), pages.page_of([text])):
        assert inkdigit.predict(source, number=True).number.text == text


def test_a_digit_above_another_goes_to_the_reader_whose_doubt_is_shown(networks):
    doubtful = Reading("uncertain", "1\n1", [], [], [], [], [])
    predict = answering.predictor(networks, number=lambda _: doubtful)
    upper = np.array(ONE[0], float)
    answer = predict([upper, upper + (0, 110)])
    assert (answer.digit, answer.number) == (1, doubtful)
    assert predict([upper, upper + (0, 90)]).number is None


def test_one_digit_is_no_number():
    for source in (SEVEN, PIXELS, []):
        assert inkdigit.predict(source, number=True).number is None


def test_threads_get_the_answers_that_one_thread_does():
    sheets = [pages.page_of([text]) for text in ("12", "3456", "7.5")]
    calls = [(inkdigit.read, sheet) for sheet in sheets]
    calls += [(inkdigit.predict, digit) for digit in (SEVEN, ONE, ZERO)]
    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(lambda call: call[0](call[1]), calls * 4))
    assert together == [function(source) for function, source in calls] * 4


def test_answers_and_errors_come_back_from_a_spawned_process():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(inkdigit.predict, SEVEN).result() == inkdigit.predict(SEVEN)
        assert pool.submit(inkdigit.read, b"").exception().code == "unsupported_image"


def test_it_loads_only_what_it_needs_and_makes_no_data_folder(settings):
    program = f"""
import sys, inkdigit.cli
assert "numpy" not in sys.modules
inkdigit.read({SEVEN})
assert not {{"flask", "sqlalchemy", "tensorflow", "scipy", "matplotlib"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], env=environment_of(settings), check=True)
    assert not settings.folder.exists()


def test_a_table_gives_plain_rows():
    rows = [[Cell(text, "ok", 1, [0] * 4) for text in row] for row in (["", "3,5"], ["007", "12"])]
    assert Table(1, [0] * 4, rows).to_rows() == [[None, 3.5], ["007", 12]]

"""Every stated limit, at it and one beyond, in processes whose memory and CPU time are capped."""

import gzip
import io
import json
import resource
import subprocess
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from drawings import SEVEN, as_image, cover, file_of, paint
from PIL import Image
from servers import INKDIGIT, TOKEN, Server, environment_of, is_alive, wait_until
from sqlalchemy import insert

from inkdigit.errors import UserError
from inkdigit.inputs import limits
from inkdigit.page import looks
from inkdigit.page.maps import Map
from inkdigit.settings import Settings
from inkdigit.store import corrections, jobs, tables
from inkdigit.web.tables import CHECK_BYTES

CAPS = {resource.RLIMIT_DATA: 1450 * 2**20, resource.RLIMIT_CPU: 240}
PNG = file_of(paint(cover(SEVEN)))


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    settings = Settings(data_dir=str(tmp_path_factory.mktemp("data")), admin_token=TOKEN)
    command = [INKDIGIT, "serve", "--port", "{port}", "--workers", "1"]
    with Server(environment_of(settings), command) as server:
        (worker,) = wait_until(lambda: server.descendants("serve"))
        for kind, cap in CAPS.items():
            worker.rlimit(kind, (cap, cap))
        yield server
        assert is_alive(worker)


def run_capped(settings, *words):
    caps = f"--data={CAPS[resource.RLIMIT_DATA]}", f"--cpu={CAPS[resource.RLIMIT_CPU]}"
    command = ["prlimit", *caps, INKDIGIT, *map(str, words)]
    return subprocess.run(command, env=environment_of(settings), capture_output=True, text=True)


def empty(mode, size, kind="PNG", **options):
    file = io.BytesIO()
    Image.new(mode, size).save(file, kind, **options)
    return file.getvalue()


def zigzag(points):
    return {"strokes": [[[i % 500, i % 301] for i in range(points)]]}


BODIES = {
    "strokes": lambda more: {"strokes": [[[i, i % 7]] for i in range(limits.STROKES + more)]},
    "points": lambda more: zigzag(limits.POINTS + more),
    "instances": lambda more: {"instances": [{"strokes": SEVEN}] * (limits.INSTANCES + more)},
    "array": lambda more: {"pixels": [[0.5] * 2000] * (limits.ARRAY_VALUES // 2000 + more)},
    "pixels": lambda more: empty("1", (8000, limits.PICTURE_PIXELS // 8000 + more)),
    "side": lambda more: empty("1", (limits.PICTURE_SIDE + more, 2)),
    "body": lambda more: iter([PNG.ljust(limits.BODY_BYTES + more, b"\0")]),
}


@pytest.mark.parametrize("route", ["/predict", "/read"])
@pytest.mark.parametrize("limit", BODIES)
def test_a_request(capped, route, limit):
    assert [capped.call(route, BODIES[limit](more))[0] for more in (0, 1)] == [200, 413]


@pytest.mark.parametrize(
    ("mode", "kind", "options"),
    [
        ("RGBA", "PNG", {"compress_level": 1}),
        ("P", "PNG", {"transparency": 0}),
        ("I;16", "PNG", {"compress_level": 1}),
        ("CMYK", "TIFF", {"compression": "tiff_lzw"}),
        ("F", "TIFF", {"compression": "tiff_lzw"}),
        ("RGB", "JPEG", {"progressive": True, "subsampling": 0}),
        ("RGB", "WEBP", {"lossless": True, "method": 0}),
    ],
)
def test_the_largest_picture_of_each_kind(capped, mode, kind, options):
    content = empty(mode, (8000, limits.PICTURE_PIXELS // 8000), kind, **options)
    assert capped.call("/predict", content)[1]["status"] == "blank"


def last_two_outcomes(server, instances):
    predictions = server.call("/predict", {"instances": instances})[1]["predictions"]
    return [each["error"]["code"] if "error" in each else "answered" for each in predictions[-2:]]


def test_the_pixels_of_a_batch(capped):
    pages = [as_image(np.zeros((5000, 10_000), bool))] * (limits.BATCH_PIXELS // 50_000_000)
    assert last_two_outcomes(capped, [*pages, {"pixels": [[0]]}]) == ["answered", "over_budget"]


def test_the_points_of_a_batch(capped):
    drawings = [zigzag(limits.POINTS)] * (limits.BATCH_POINTS // limits.POINTS)
    assert last_two_outcomes(capped, [*drawings, zigzag(1)]) == ["answered", "over_budget"]


def test_the_points_of_a_correction_and_their_rate(capped):
    def status(points):
        return capped.call("/corrections", zigzag(points) | {"label": None})[0]

    assert [status(limits.CORRECTION_POINTS + more) for more in (0, 1)] == [201, 413]
    assert {status(9) for _ in range(limits.CORRECTIONS_PER_MINUTE - 2)} == {201}
    assert status(9) == 429


def test_the_texts_of_a_check(capped):
    def status(count, text="100084"):
        return capped.call("/check", {"format": "postal", "texts": [text] * count})[0]

    assert [status(limits.CHECKED_TEXTS + more) for more in (0, 1)] == [200, 400]
    assert status(1, "1" * CHECK_BYTES) == 413


def test_a_file_on_the_command_line(settings, tmp_path):
    for more, outcome in enumerate((": 7 (", "larger than 256 MiB")):
        with (tmp_path / "large.png").open("wb") as file:
            file.write(PNG)
            file.truncate(limits.FILE_BYTES + more)
        ended = run_capped(settings, "predict", tmp_path / "large.png")
        assert outcome in ended.stdout + ended.stderr


def test_the_samples_of_an_import(settings, tmp_path):
    line = json.dumps({"label": "7", "strokes": SEVEN}) + "\n"
    for more, outcome in enumerate(("1 added", "expected 1 to 50,000 samples")):
        (tmp_path / "many.jsonl").write_text(line * (limits.IMPORT_SAMPLES + more))
        ended = run_capped(settings, "corrections", "import", tmp_path / "many.jsonl")
        assert outcome in ended.stdout + ended.stderr


def test_the_bytes_of_an_import(settings, tmp_path):
    line = json.dumps({"label": "7", "strokes": SEVEN}).ljust(2**23 - 1) + "\n"
    full = gzip.compress(line.encode()) * (limits.IMPORT_BYTES // len(line))
    for more, outcome in enumerate(("1 added", "more than 512 MiB")):
        (tmp_path / "large.gz").write_bytes(full + gzip.compress(b"\n" * more))
        ended = run_capped(settings, "corrections", "import", tmp_path / "large.gz")
        assert outcome in ended.stdout + ended.stderr


def test_waiting_jobs(database):
    with database.writing() as connection:
        create = partial(jobs.create, connection, "bpcnn", {}, None)
        assert len({create() for _ in range(limits.QUEUED_JOBS)}) == limits.QUEUED_JOBS
        with pytest.raises(UserError, match="100 jobs are waiting"):
            create()


@pytest.mark.parametrize("either_setup", ["settings"], indirect=True)
@pytest.mark.parametrize(
    ("approved", "most"), [(False, limits.PENDING_CORRECTIONS), (True, limits.CORRECTIONS)]
)
def test_stored_corrections(database, approved, most):
    def numbered(number):
        return corrections.Correction(str(number), 7, b"", {})

    rows = [numbered(n)._asdict() | {"approved": approved, "created": 0} for n in range(1, most)]
    with database.writing() as connection:
        connection.execute(insert(tables.corrections), rows)
        assert corrections.add(connection, [numbered(most)], approved).new == 1
        with pytest.raises(UserError, match=f"At most {most:,} corrections"):
            corrections.add(connection, [numbered(most + 1)], approved)


def test_the_pieces_of_writing_on_a_page():
    def finding(count):
        drawn = np.zeros((256, 256, len(Map)), np.float32)
        chequered = np.argwhere(np.indices((256, 256)).sum(axis=0) % 2)[:count]
        drawn[(*chequered.T, Map.BAND)] = 1
        return looks.at(np.zeros((512, 512), np.uint8), SimpleNamespace(run=lambda _: drawn), 1)

    assert len(finding(limits.MARKS).runs) == limits.MARKS
    with pytest.raises(UserError, match="20,000 separate pieces"):
        finding(limits.MARKS + 1)

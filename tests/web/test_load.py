"""A real worker under crowds, long documents and a lack of memory."""

import io
import resource
import select
import shutil
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import numpy as np
import pytest
from drawings import SEVEN, cover, file_of, paint
from PIL import Image
from servers import INKDIGIT, Server, environment_of, is_alive, post_on, wait_until

from inkdigit.inputs import limits

ASK = "/predict", {"strokes": SEVEN}
CANVAS = paint(cover(SEVEN, canvas=(600, 600)))
ONE_WORKER = [INKDIGIT, "serve", "--port", "{port}", "--workers", "1"]


@pytest.fixture
def lone(settings):
    with Server(environment_of(settings), ONE_WORKER) as running:
        yield running


def test_a_classroom_is_served(lone):
    canvas = file_of(np.dstack([CANVAS, np.full((600, 600), 255, np.uint8)]))
    with ThreadPoolExecutor(60) as pool:
        answers = pool.map(lambda _: lone.call("/predict", canvas), range(240))
        assert {(status, answer.get("digit")) for status, answer in answers} == {(200, 7)}


def test_small_requests_get_through_a_crowd_and_the_crowd_is_served(server):
    workers = wait_until(lambda: len(found := server.descendants("serve")) == 2 and found)
    large = file_of(np.full((8000, 8000, 4), 255, np.uint8))
    starts = (
        b"",
        b"POST /predict HTTP/1.1\r\nHo",
        b"POST /predict HTTP/1.1\r\nHost: localhost\r\nContent-Length: 60000000\r\n\r\n{",
    )
    with ExitStack() as stack, ThreadPoolExecutor(8) as pool:
        for index in range(180):
            stack.enter_context(socket.create_connection(("127.0.0.1", server.port))).sendall(
                starts[index % 3]
            )
        heavy = [pool.submit(server.call, "/predict", large) for _ in range(8)]
        peak = 0
        while not all(request.done() for request in heavy):
            assert server.call(*ASK)[0] == 200
            peak = max(peak, *(worker.memory_info().rss for worker in workers))
    assert {request.result()[0] for request in heavy} == {200}
    assert all(map(is_alive, workers))
    assert peak < 1000 * 2**20


def test_a_long_document_lets_others_in_and_stops_when_its_client_leaves(lone):
    file, page = io.BytesIO(), Image.fromarray(np.pad(CANVAS[..., 0], 400, "edge") > 128)
    others = [page] * (limits.PAGES - 1)
    page.save(file, "TIFF", compression="group4", save_all=True, append_images=others)
    with post_on(lone.port, "/read", file.getvalue()) as waiting:
        for _ in range(5):
            assert lone.call("/predict", file_of(CANVAS))[1]["digit"] == 7
        assert select.select([waiting], [], [], 0)[0] == []
    wait_until(lambda: b'route="/read"' in lone.call("/metrics")[1])
    assert b'count{route="/read",status="499"} 1' in lone.call("/metrics")[1]


@pytest.mark.parametrize("route", ["/predict", "/read"])
def test_a_lack_of_memory_is_named_and_the_worker_recovers(lone, route):
    (worker,) = wait_until(lambda: lone.descendants("serve"))
    small, large = (
        (file_of(CANVAS, kind) for kind in ("WEBP", "AVIF")),
        Image.new("RGB", (6000, 6000)),
    )
    assert [lone.call(route, each)[0] for each in small] == [200, 200]
    cap = worker.memory_info().data + 100 * 2**20
    worker.rlimit(resource.RLIMIT_DATA, (cap, cap))
    for kind, options in {"PNG": {}, "WEBP": {"method": 0}, "AVIF": {"speed": 10}}.items():
        file = io.BytesIO()
        large.save(file, kind, **options)
        status, answer = lone.call(route, file.getvalue())
        assert (kind, status, answer["error"]["code"]) == (kind, 503, "out_of_memory")
        assert lone.call(route, file_of(CANVAS, kind))[0] == 200
    assert is_alive(worker)


def test_metrics_outlive_their_folder(settings, tmp_path):
    folder = tmp_path / "metrics"
    environment = environment_of(settings) | {"PROMETHEUS_MULTIPROC_DIR": str(folder)}
    with Server(environment, ONE_WORKER) as server:
        for _ in range(2):
            shutil.rmtree(folder)
            assert server.call("/predict", {"strokes": []})[0] == 200
            assert server.call("/metrics")[0] == 200
            server.call(*ASK)
            assert b'total{model="deepcnn",status="ok"} 1.0' in server.call("/metrics")[1]

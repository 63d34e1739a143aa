"""HTTP throughput beside other servers, and under a long load."""

import json
import statistics
import sys
import time

import psutil
from servers import Server

from benchmarks import ROOT, inputs
from benchmarks.bench import BASELINES, PEERS, Row, duration, rate_row

_SOAK = 500_000


def bodies_file(bench, name, bodies):
    path = bench.folder / f"{name}.jsonl"
    path.write_text("".join(json.dumps(body) + "\n" for body in bodies))
    return path


def load(bench, server, bodies, seconds, connections=8):
    options = [
        "-t1",
        f"-c{connections}",
        f"-d{seconds}s",
        "--timeout",
        "30s",
        "-s",
        ROOT / "benchmarks" / "load.lua",
    ]
    result = json.loads(
        bench.run("wrk", *options, f"{server.url}/predict", "--", bodies).splitlines()[-1]
    )
    if result["failed"]:
        raise RuntimeError(f"{result['failed']} requests failed on {bodies.name}")
    return result


def _rate(bench, server, bodies, seconds=2):
    """The median of three, since connections may fall unevenly on the workers."""
    load(bench, server, bodies, 1)
    return statistics.median(load(bench, server, bodies, seconds)["rate"] for _ in range(3))


def _flask(factory):
    options = ["--no-control-socket", "-w2", "-kgthread", "--threads=4", "-b127.0.0.1:{port}"]
    return [sys.executable, "-m", "gunicorn", *options, f"flask_servers:{factory}()"], "/health"


def throughput(bench):
    strokes = bodies_file(bench, "strokes", inputs.stroke_bodies())
    pngs = bodies_file(bench, "pngs", inputs.png_bodies())
    batches = bodies_file(bench, "batches", inputs.batch_bodies())

    def theirs(command, ready, bodies, seconds=2):
        with Server(bench.environment(), command, BASELINES, ready, quiet=True) as server:
            time.sleep(1)  # for the second worker
            return _rate(bench, server, bodies, seconds)

    empty, ready = _flask("empty")
    with (
        bench.inkdigit() as server,
        Server(bench.environment(), empty, BASELINES, ready, True) as idle,
    ):
        # These two are close, so they alternate: the machine's mood changes from minute to minute.
        rounds = [[_rate(bench, each, strokes, 1) for each in (server, idle)] for _ in range(3)]
        stroke_rate, empty_rate = map(statistics.median, zip(*rounds, strict=True))
        ours = {strokes: stroke_rate, pngs: _rate(bench, server, pngs)}
        ours[batches] = _rate(bench, server, batches, 5)
    bento = [
        PEERS / "bentoml",
        "serve",
        "bento_server:Digits",
        "--host",
        "127.0.0.1",
        "--port",
        "{port}",
    ]
    peers = {
        "Lean Flask, PNG": theirs(*_flask("lean"), pngs),
        "LitServe, PNG": theirs(
            [PEERS / "python", "litserve_server.py", "{port}"], "/health", pngs
        ),
        "BentoML, PNG": theirs(bento, "/readyz", pngs),
        "Textbook Flask, PNG": theirs(*_flask("textbook"), pngs),
    }
    yield rate_row("`/predict`, strokes", ours[strokes], "Empty route", empty_rate)
    for work, bodies in (("`/predict`, strokes", strokes), ("`/predict`, 280×280 RGBA PNG", pngs)):
        yield from (rate_row(work, ours[bodies], name, rate) for name, rate in peers.items())
    keras = theirs(*_flask("keras_batch"), batches, 5)
    yield rate_row(
        "`/predict`, 1,000 arrays a request",
        1000 * ours[batches],
        "Flask and Keras",
        1000 * keras,
        "digits/s",
    )


def work_rate(bench, server, bodies, seconds=1):
    """Requests for each CPU second of the server, which other work on the machine moves little."""
    workers = server.process.children()

    def used():
        return sum(sum(worker.cpu_times()[:2]) for worker in workers)

    before = used()
    return load(bench, server, bodies, seconds)["count"] / (used() - before)


def own_worker(bench):
    strokes = bodies_file(bench, "strokes", inputs.stroke_bodies())

    def started(*options):
        command = [sys.executable, "-m", "gunicorn", "--no-control-socket", "-w2", *options]
        return Server(
            bench.environment("served"),
            [*command, "-b127.0.0.1:{port}", "wsgi:app"],
            ROOT,
            quiet=True,
        )

    with started() as ours, started("-kgthread") as theirs:
        rounds = [[work_rate(bench, each, strokes) for each in (ours, theirs)] for _ in range(5)]
    own, stock = map(statistics.median, zip(*rounds[1:], strict=True))
    yield rate_row(
        "`/predict`, strokes", own, "gunicorn's own threaded worker", stock, "requests a CPU second"
    )


def soak(bench):
    strokes = bodies_file(bench, "strokes", inputs.stroke_bodies())
    began = time.perf_counter()
    with bench.inkdigit("fresh") as server:
        yield Row("First start to ready", duration(time.perf_counter() - began))

        def resident():
            return (
                max(
                    psutil.Process(worker.pid).memory_info().rss
                    for worker in server.descendants("serve")
                )
                / 1e6
            )

        load(bench, server, strokes, 5)
        warm, count = resident(), 0
        while count < _SOAK:
            count += load(bench, server, strokes, 10)["count"]
        after = resident()
    yield Row(
        f"A worker's memory after {count:,} requests, none failed",
        f"{after:.0f} MB",
        f"Before: {warm:.0f} MB",
        f"{after / warm:.3f}× the memory",
    )

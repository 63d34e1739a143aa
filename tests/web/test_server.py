"""What only a real gunicorn shows."""

import re
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from drawings import SEVEN
from servers import INKDIGIT, Server, environment_of, is_alive, wait_until

from inkdigit.inputs import limits
from inkdigit.networks.weights import Weights
from inkdigit.store import versions

ASK = "/predict", {"strokes": SEVEN}


def test_workers_stay_free_of_tensorflow(server):
    assert server.call(*ASK)[1]["digit"] == 7
    for worker in wait_until(lambda: server.descendants("serve")):
        assert not any("libtensorflow" in region.path for region in worker.memory_maps())


def test_an_oversized_chunked_body_is_refused(server):
    chunks = (b" " * 2**20 for _ in range((limits.BODY_BYTES >> 20) + 1))
    assert server.call("/predict", chunks)[1]["error"]["code"] == "body_too_large"
    assert server.call("/predict", iter([b'{"strokes"', b": []}"]))[1]["status"] == "blank"


def test_a_client_that_sends_a_refused_body_whole_still_gets_the_reason(server):
    body = bytes(limits.BODY_BYTES + 1)
    assert server.call("/read", body)[1]["error"]["code"] == "body_too_large"
    assert server.call("/corrections", body)[1]["error"]["code"] == "not_json"


def test_a_foreign_host_name_is_refused_on_loopback(server, settings):
    assert server.call("/", headers={"Host": "rebound.example"})[0] == 400
    assert server.call("/", headers={"Host": "localhost:1234"})[0] == 200
    with Server(environment_of(replace(settings, allowed_hosts="digits.example"))) as named:
        assert named.call("/", headers={"Host": "Digits.example"})[0] == 200


def test_metrics_add_up_across_workers(server):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: server.call(*ASK), range(200)))
    for _ in range(5):
        counted = re.search(
            rb'predictions_total{model="deepcnn",status="ok"} (\S+)', server.call("/metrics")[1]
        )
        assert float(counted[1]) == 200


def test_promotions_under_load_fail_no_prediction(server, settings):
    with versions.open_store(settings).writing() as connection:
        versions.add(connection, Weights.load("deepcnn"), "trained")
    done = threading.Event()

    def keep_asking():
        answers = set()
        while not done.is_set():
            status, answer = server.call(*ASK)
            answers.add((status, answer["digit"], answer["version"]))
        return answers

    with ThreadPoolExecutor(3) as pool:
        askers = [pool.submit(keep_asking) for _ in range(3)]
        try:
            for version in [2, 1] * 10:
                assert (
                    server.call("/admin/api/models/deepcnn/promote", {"version": version})[0] == 200
                )
                wait_until(
                    lambda live=version: all(
                        server.call(*ASK)[1]["version"] == live for _ in range(20)
                    )
                )
        finally:
            done.set()
    assert set().union(*(asker.result() for asker in askers)) == {(200, 7, 1), (200, 7, 2)}


def test_clients_that_never_hang_up_do_not_stall_a_worker(server):
    workers = wait_until(lambda: len(found := server.descendants("serve")) == 2 and found)
    with ExitStack() as stack:
        clients = [
            stack.enter_context(socket.create_connection(("127.0.0.1", server.port), 25))
            for _ in range(100)
        ]
        for client in clients:
            client.sendall(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")
        assert all(client.makefile("rb").read().startswith(b"HTTP/1.1 200") for client in clients)
    assert all(map(is_alive, workers))


def test_a_killed_web_worker_is_replaced(server):
    wait_until(lambda: len(server.descendants("serve")) == 2)
    victim = server.descendants("serve")[0]
    victim.kill()
    wait_until(lambda: not is_alive(victim))
    assert [server.call(*ASK)[0] for _ in range(20)] == [200] * 20
    wait_until(lambda: len(server.descendants("serve")) == 2)


def test_a_failed_start_is_one_clear_line(settings, tmp_path):
    def start(settings, port):
        ended = subprocess.run(
            [INKDIGIT, "serve", "--port", str(port)],
            env=environment_of(settings),
            capture_output=True,
            text=True,
            timeout=60,
        )
        assert ended.returncode == 1
        (line,) = ended.stderr.splitlines()
        return line

    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in start(settings, taken.getsockname()[1])
    (tmp_path / "file").touch()
    assert "cannot be written" in start(
        replace(settings, data_dir=str(tmp_path / "file" / "data")), 0
    )


def test_a_backup_made_while_serving_restores_elsewhere(server, settings, tmp_path):
    server.call("/corrections", {"strokes": SEVEN, "label": "7"})
    subprocess.run(
        [INKDIGIT, "backup", tmp_path / "copy"], env=environment_of(settings), check=True
    )
    with Server(environment_of(replace(settings, data_dir=str(tmp_path / "copy")))) as restored:
        assert restored.call("/admin/api/corrections")[1]["counts"]["pending"] == 1


def test_replies_keep_to_the_openapi_document(server, tmp_path):
    conformance = ("status_code", "content_type", "response_schema")
    checks = ",".join(["not_a_server_error", *(f"{kind}_conformance" for kind in conformance)])
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "run",
        f"{server.url}/openapi.json",
        "--checks",
        checks,
    ]
    command += [
        "--seed",
        "1",
        "--max-examples",
        "25",
        "--phases",
        "examples,fuzzing",
        "--suppress-health-check",
        "all",
    ]
    command += ["--header", "Authorization: Bearer a-token-that-is-only-for-tests"]
    ended = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stdout


def test_every_public_route_is_in_the_openapi_document(client):
    rules = client.application.url_map.iter_rules()
    own = {
        rule.rule for rule in rules if not rule.endpoint.startswith(("admin", "pages", "static"))
    }
    assert own - client.get("/openapi.json").json["paths"].keys() == {"/openapi.json"}

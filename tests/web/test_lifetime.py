"""How a real server starts, and how it stops."""

import http.client
import os
import pty
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from dataclasses import replace
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest
from servers import INKDIGIT, Server, environment_of, is_alive, wait_until

from inkdigit.cli.serving import _address
from inkdigit.web.listening import SILENCE_SECONDS

SERVE = [INKDIGIT, "serve", "--workers", "1", "--port"]


def is_free(port):
    socket.create_server(("127.0.0.1", port)).close()
    return True


def start_upload(server, length):
    connection = socket.create_connection(("127.0.0.1", server.port))
    head = f"POST /predict HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n"
    connection.sendall(f"{head}Expect: 100-continue\r\n\r\n".encode())
    assert b"100 Continue" in connection.recv(100)
    return connection


def test_sigterm_frees_the_port_and_finishes_even_a_long_request(server):
    body = b'{"strokes": []}'.rjust(33)  # a byte a second outlasts gunicorn's usual patience
    with start_upload(server, len(body)) as connection:
        server.process.terminate()
        for byte in body[:-1]:
            connection.sendall(bytes([byte]))
            time.sleep(1)
        assert is_free(server.port)
        connection.sendall(body[-1:])
        assert b"200 OK" in connection.recv(1000)
    assert server.process.wait(60) == 0


def test_ctrl_c_does_not_wait_for_a_request(server):
    with start_upload(server, 99):
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(SILENCE_SECONDS - 2) == 0


def test_workers_leave_with_a_killed_master(server):
    family = server.process.children(recursive=True)
    with (
        start_upload(server, 99),
        closing(http.client.HTTPConnection("127.0.0.1", server.port)) as busy,
    ):

        def is_told_to_go():
            busy.request("GET", "/healthz")
            with busy.getresponse() as response:
                return response.read() and response.will_close

        assert not is_told_to_go()
        server.process.kill()
        wait_until(is_told_to_go, SILENCE_SECONDS - 5)
        wait_until(lambda: is_free(server.port), 4)
    wait_until(lambda: not any(map(is_alive, family)), 60)


def test_a_terminal_shows_the_token_and_closing_it_stops_everything(settings):
    settings = replace(settings, admin_token="")
    terminal, device = pty.openpty()
    streams = {"stdin": device, "stdout": device, "stderr": device}
    process = psutil.Popen(
        ["setsid", "--ctty", *SERVE, "0"], env=environment_of(settings), **streams
    )
    os.close(device)
    try:
        with os.fdopen(terminal) as screen:
            assert settings.token in next(line for line in screen if line.startswith("Admin"))
            family = wait_until(lambda: len(found := process.children()) == 2 and found)
        assert process.wait(60) == 0
        assert not any(map(is_alive, family))
    finally:
        if process.poll() is None:
            process.kill()


def test_under_nohup_a_hang_up_changes_nothing(settings):
    with Server(environment_of(settings), ["nohup", *SERVE, "{port}"], quiet=True) as server:
        family = [
            server.process,
            *wait_until(lambda: len(found := server.process.children()) == 2 and found),
        ]
        for process in family:
            process.send_signal(signal.SIGHUP)
        assert psutil.wait_procs(family, timeout=2)[0] == []
        assert server.call("/healthz")[0] == 200


def test_redirected_output_has_a_link_that_opens_and_no_token(settings):
    settings = replace(settings, admin_token="")
    options = {"env": environment_of(settings), "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*SERVE, "0"], stderr=subprocess.STDOUT, **options) as process:
        try:
            link = re.search(r"http\S+", process.stdout.readline())[0]
            assert build_opener(ProxyHandler({})).open(link, timeout=120).status == 200
        finally:
            process.terminate()
        rest = process.stdout.read()
    assert ("inkdigit token" in rest, settings.token in rest) == (True, False)


@pytest.mark.parametrize(
    ("host", "bound", "shown"),
    [
        ("::", "::", "[::1]"),
        ("0.0.0.0", "0.0.0.0", "127.0.0.1"),
        ("", "0.0.0.0", "127.0.0.1"),
        ("localhost", "127.0.0.1", "localhost"),
        ("laptop", "127.0.1.1", "127.0.1.1"),
        ("digits.example", "192.0.2.1", "digits.example"),
    ],
)
def test_the_link_names_an_address_that_is_listened_on(host, bound, shown):
    assert _address(host, bound, 80) == f"http://{shown}:80"


def test_plain_gunicorn_drops_silent_clients(settings, request):
    gunicorn = [sys.executable, "-m", "gunicorn", "--no-control-socket", "-b127.0.0.1:{port}"]
    unconfigured = ["--config", "python:os.path", "--timeout=0"]
    with ExitStack() as stack:
        clients = []
        for options, sent in (([], b"GET / HT"), ([*unconfigured, "--preload"], b"")):
            command = [*gunicorn, *options, "wsgi:app"]
            server = Server(environment_of(settings), command, request.config.rootpath, quiet=True)
            address = "127.0.0.1", stack.enter_context(server).port
            clients.append(stack.enter_context(socket.create_connection(address, 120)))
            clients[-1].sendall(sent)
        assert [client.recv(1) for client in clients] == [b"", b""]

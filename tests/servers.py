"""Real processes on loopback: Inkdigit, PostgreSQL, Redis and Chromium."""

import http.client
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

TOKEN = "a-token-that-is-only-for-tests"
OPERATOR = {"Authorization": f"Bearer {TOKEN}"}
INKDIGIT = str(Path(sys.executable).with_name("inkdigit"))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, seconds=240):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError, http.client.HTTPException):
            if found := condition():
                return found
        time.sleep(0.05)
    raise TimeoutError(f"waited {seconds} s for {condition}")


def accepts(port):
    socket.create_connection(("127.0.0.1", port)).close()
    return True


def post_on(port, path, body):
    """The open connection of a request whose answer has not been read."""
    connection = socket.create_connection(("127.0.0.1", port))
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
    connection.sendall(head.encode() + body)
    return connection


def environment_of(settings):
    inherited = {name: value for name, value in os.environ.items() if "INKDIGIT" not in name}
    names = settings.__dataclass_fields__
    return inherited | {f"INKDIGIT_{name.upper()}": getattr(settings, name) for name in names}


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def launch_chromium(playwright):
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))))
    return playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


class Server:
    """`command` may hold {port}."""

    def __init__(self, environment, command=None, cwd=None, ready="/readyz", quiet=False):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        command = command or [INKDIGIT, "serve", "--port", "{port}", "--workers", "2"]
        self._command = [str(word).replace("{port}", str(self.port)) for word in command]
        output = subprocess.DEVNULL if quiet else None
        self._options = {"env": environment, "cwd": cwd, "stdout": output, "stderr": output}
        self._ready = ready
        self.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        self.process = psutil.Popen(self._command, **self._options)
        wait_until(lambda: self.process.poll() is not None or self.call(self._ready)[0] == 200)
        assert self.process.poll() is None, "the server did not start"

    def kill(self):
        if self.process.poll() is None:
            for process in [self.process, *self.process.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            self.process.wait()

    def descendants(self, word):
        found = []
        for process in self.process.children(recursive=True):
            with suppress(psutil.Error):
                found += [process] if word in process.cmdline() else []
        return found

    def call(self, path, body=None, headers=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        headers = OPERATOR | (headers or {})
        if isinstance(body, dict):
            body, headers = json.dumps(body), {"Content-Type": "application/json"} | headers
        try:
            connection.request("GET" if body is None else "POST", path, body, headers)
            response = connection.getresponse()
            content = response.read()
        finally:
            connection.close()
        is_json = response.getheader("Content-Type") == "application/json"
        return response.status, json.loads(content) if is_json else content

    def job(self, number):
        return self.call(f"/admin/api/jobs/{number}")[1]

    def run_job(self, **wish):
        status, job = self.call("/admin/api/jobs", wish)
        assert status == 202, job
        return self.finished(job["id"])

    def finished(self, number):
        wait_until(lambda: self.job(number).get("finished"), 600)
        return self.job(number)


class Postgres:
    def __init__(self):
        initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        self._tools, self.port, self._made = Path(initdb).resolve().parent, free_port(), 0
        self._folder = tempfile.mkdtemp()
        self._user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        if self._user:
            shutil.chown(self._folder, self._user)
        self._run("initdb", "--auth=trust", "--username=test", "--encoding=UTF8", "--no-sync")
        self.start()

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k {self._folder} -F"
        self._run("pg_ctl", "start", "--options", options, "--log", f"{self._folder}/log")

    def stop(self):
        self._run("pg_ctl", "stop", "--mode=fast")

    def remove(self):
        self.stop()
        shutil.rmtree(self._folder)

    def new_database(self):
        import psycopg

        self._made += 1
        base = f"postgresql://test@127.0.0.1:{self.port}"
        with psycopg.connect(f"{base}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE test{self._made}")
        return f"{base}/test{self._made}"

    def _run(self, tool, *arguments):
        command = [self._tools / tool, "-D", self._folder, *arguments]
        subprocess.run(command, user=self._user, cwd="/", check=True, stdout=subprocess.DEVNULL)


class Redis:
    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self._process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        wait_until(lambda: accepts(self.port))

    def stop(self):
        self._process.kill()
        self._process.wait()

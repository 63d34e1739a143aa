"""Prometheus metrics, summed over all workers of one server."""

import os
import shutil
import tempfile
import threading
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest, values
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector

from inkdigit.networks.catalogue import digit_models
from inkdigit.settings import Settings

FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
# Any other path would let visitors make up labels.
_ROUTES = frozenset(
    "predict read export check corrections models healthz readyz metrics admin static study"
    " sheets".split()
)
_BUCKETS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 5)
_CHECK_SECONDS = 1


def share_among_children_of(master: int, settings: Settings) -> Path:
    """Call before the first `Metrics`."""
    if FOLDER_VARIABLE not in os.environ:
        # In memory where possible: a mapped file on a full disk would kill the worker.
        base = Path("/dev/shm" if os.access("/dev/shm", os.W_OK) else tempfile.gettempdir())
        prefix = f"inkdigit-{settings.sign('metrics')[:16]}-"
        for old in base.glob(prefix + "*"):
            if not _is_running(int(old.name.removeprefix(prefix))):
                shutil.rmtree(old, ignore_errors=True)
        os.environ[FOLDER_VARIABLE] = str(base / f"{prefix}{master}")
    return Path(os.environ[FOLDER_VARIABLE])


class Metrics:
    """The shared folder can vanish: systemd empties /dev/shm at logout. Counting then restarts."""

    def __init__(self) -> None:
        self._folder = os.environ.get(FOLDER_VARIABLE)
        self.open()

    def open(self) -> None:
        """Call again after a fork."""
        self._lock, self._checked = threading.Lock(), 0.0
        self._start_counting()

    def timed(self, app: WSGIApplication) -> WSGIApplication:
        def wrapper(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
            began = time.perf_counter()
            if began > self._checked + _CHECK_SECONDS:
                self._restart_if_vanished()

            def observe(status: str, headers: list[tuple[str, str]], *rest: Any) -> Any:
                route = environ["PATH_INFO"][1:].partition("/")[0]
                label = f"/{route}" if not route or route in _ROUTES else "other"
                self._requests(label, status[:3]).observe(time.perf_counter() - began)
                return start_response(status, headers, *rest)

            return app(environ, observe)

        return wrapper

    def render(self, live: Mapping[str, int], jobs: Mapping[str, int]) -> bytes:
        gauges = []
        for name, about, label, numbers in (
            ("inkdigit_live_version", "The version being served", "model", live),
            ("inkdigit_jobs", "Training jobs", "state", jobs),
        ):
            gauges.append(GaugeMetricFamily(name, about, labels=[label]))
            for key, value in numbers.items():
                gauges[-1].add_metric([key], value)
        self._restart_if_vanished()
        counted: Any = self._registry
        if self._folder:
            counted = MultiProcessCollector(None)  # type: ignore[no-untyped-call]
        return generate_latest(_Collected([*counted.collect(), *gauges]))

    def _restart_if_vanished(self) -> None:
        # Until it can be made again, the files that are still open take the counts.
        with self._lock, suppress(OSError):
            self._checked = time.perf_counter()
            if self._folder and not self._marker().exists():
                self._start_counting()

    def _start_counting(self) -> None:
        if self._folder:
            Path(self._folder).mkdir(mode=0o700, parents=True, exist_ok=True)
            # Each such class keeps its files open for good, so new files need a new one.
            values.ValueClass = values.MultiProcessValue()  # type: ignore[no-untyped-call]
        registry = CollectorRegistry()
        requests = Histogram(
            "inkdigit_request_seconds",
            "Time to answer",
            ["route", "status"],
            buckets=_BUCKETS,
            registry=registry,
        )
        answers = Counter(
            "inkdigit_predictions", "Drawings answered", ["model", "status"], registry=registry
        )
        # The first series of each opens its file, which no request then has to do.
        requests.labels("/predict", "200")
        answers.labels(digit_models()[0], "ok")
        self._registry = registry
        self._requests, self.answers = cache(requests.labels), cache(answers.labels)
        if self._folder:
            self._marker().touch()

    def _marker(self) -> Path:
        return Path(self._folder or "", f"{os.getpid()}.counting")


class _Collected:
    def __init__(self, families: list[Any]):
        self._families = families

    def collect(self) -> list[Any]:
        return self._families


def _is_running(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True

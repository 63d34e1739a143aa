"""Prometheus metrics, summed over all workers of one server."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from inkdigit.settings import Settings

FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
# Any other path would let visitors make up labels.
_ROUTES = frozenset(
    "predict read corrections models healthz readyz metrics admin static study".split()
)
_BUCKETS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 5)


def share_among_children_of(master: int, settings: Settings) -> Path:
    """Call before the first `Metrics`: prometheus-client reads the variable on import."""
    if FOLDER_VARIABLE not in os.environ:
        # In memory where possible: a mapped file on a full disk would kill the worker.
        base = Path("/dev/shm" if os.access("/dev/shm", os.W_OK) else tempfile.gettempdir())
        prefix = f"inkdigit-{settings.sign('metrics')[:16]}-"
        for old in base.glob(prefix + "*"):
            if not _is_running(int(old.name.removeprefix(prefix))):
                shutil.rmtree(old, ignore_errors=True)
        folder = base / f"{prefix}{master}"
        folder.mkdir(mode=0o700, exist_ok=True)
        os.environ[FOLDER_VARIABLE] = str(folder)
    return Path(os.environ[FOLDER_VARIABLE])


class Metrics:
    def __init__(self) -> None:
        from prometheus_client import CollectorRegistry, Counter, Histogram

        self._registry = CollectorRegistry()
        requests = Histogram(
            "inkdigit_request_seconds",
            "Time to answer",
            ["route", "status"],
            buckets=_BUCKETS,
            registry=self._registry,
        )
        answers = Counter(
            "inkdigit_predictions",
            "Drawings answered",
            ["model", "status"],
            registry=self._registry,
        )
        self._requests, self.answers = cache(requests.labels), cache(answers.labels)

    def timed(self, app: WSGIApplication) -> WSGIApplication:
        def wrapper(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
            began = time.perf_counter()

            def observe(status: str, headers: list[tuple[str, str]], *rest: Any) -> Any:
                route = environ["PATH_INFO"][1:].partition("/")[0]
                label = f"/{route}" if not route or route in _ROUTES else "other"
                self._requests(label, status[:3]).observe(time.perf_counter() - began)
                return start_response(status, headers, *rest)

            return app(environ, observe)

        return wrapper

    def render(self, live: Mapping[str, int], jobs: Mapping[str, int]) -> bytes:
        from prometheus_client import CollectorRegistry, generate_latest, multiprocess
        from prometheus_client.core import GaugeMetricFamily

        gauges = []
        for name, about, label, values in (
            ("inkdigit_live_version", "The version being served", "model", live),
            ("inkdigit_jobs", "Training jobs", "state", jobs),
        ):
            gauges.append(GaugeMetricFamily(name, about, labels=[label]))
            for key, value in values.items():
                gauges[-1].add_metric([key], value)
        counted: Any = self._registry
        if FOLDER_VARIABLE in os.environ:
            counted = multiprocess.MultiProcessCollector(CollectorRegistry())  # type: ignore[no-untyped-call]
        return generate_latest(_Collected([*counted.collect(), *gauges]))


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

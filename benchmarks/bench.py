"""What the parts of the benchmark share."""

import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from servers import TOKEN, Server, environment_of

from benchmarks import ROOT
from inkdigit.settings import Settings

BASELINES = ROOT / "benchmarks" / "baselines"
PEERS = ROOT / ".venv-peers" / "bin"


@dataclass
class Row:
    work: str
    ours: str
    baseline: str = ""
    ratio: str = ""


def rate_row(work, ours, name, theirs, unit="requests/s"):
    return Row(
        work, f"{ours:,.0f} {unit}", f"{name}: {theirs:,.0f}", f"{ours / theirs:.2f}× the rate"
    )


def time_row(work, ours, name, theirs):
    return Row(
        work, duration(ours), f"{name}: {duration(theirs)}", f"{ours / theirs:.2g}× the time"
    )


def duration(seconds):
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.0f} µs"


def median_time(action, repeats=5):
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        action()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


@dataclass
class Bench:
    folder: Path

    def settings(self, name):
        return Settings(str(self.folder / name), TOKEN)

    def environment(self, name="no-store"):
        return environment_of(self.settings(name)) | {
            "BASELINE_FOLDER": str(self.folder),
            "BENTOML_DO_NOT_TRACK": "True",
            "BENTOML_HOME": str(self.folder / "bentoml"),
        }

    def inkdigit(self, name="served"):
        return Server(self.environment(name), quiet=True)

    def run(self, *command, store="no-store"):
        options = {
            "env": self.environment(store),
            "check": True,
            "capture_output": True,
            "text": True,
        }
        return subprocess.run([str(word) for word in command], **options).stdout

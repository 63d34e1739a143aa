"""python -m benchmarks [PART…]. With no parts, runs all and rewrites the table in the docs."""

import re
import shutil
import sys
import tempfile
from dataclasses import astuple
from pathlib import Path

import numpy as np

from benchmarks import ROOT, browsing, checking, documents, recognising, scaling, serving, training
from benchmarks.baselines import convnet
from benchmarks.bench import Bench
from inkdigit import resources
from inkdigit.training import export

PARTS = {
    "throughput": serving.throughput,
    "worker": serving.own_worker,
    "soak": serving.soak,
    "page": browsing.drawing_page,
    "grid": checking.key_presses,
    "admin": browsing.admin_page,
    "call": recognising.one_call,
    "cli": recognising.command_line,
    "read": recognising.reading,
    "pdf": documents.long_pdf,
    "kornia": documents.kornia,
    "scale": scaling.ten_times,
    "fit": training.to_98_percent,
    "job": training.default_job,
    "control": training.cancel_and_promote,
}


def main(names):
    if not set(names) <= set(PARTS):
        sys.exit(f"Choose from: {', '.join(PARTS)}")
    table = "| Work | Inkdigit | Baseline | Ratio |\n| --- | --- | --- | --- |\n"
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        baseline = export.export("convnet", convnet.build(), np.zeros((1, 28, 28), np.uint8))
        for name, content in baseline.files().items():
            (bench.folder / name).write_bytes(content)
        shutil.copy(resources.MODELS / "deepcnn.keras", folder)
        for row in (row for name in names or PARTS for row in PARTS[name](bench)):
            line = f"| {' | '.join(astuple(row))} |"
            print(line, flush=True)
            table += line + "\n"
    if not names:
        page = ROOT / "docs" / "speed.md"
        page.write_text(
            re.sub(r"\| Work \|.*\n(\|.*\n)+", lambda _: table, page.read_text(), count=1)
        )


main(sys.argv[1:])

"""Runs the chosen experiments and writes the report."""

import base64
import json
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import jinja2

from inkdigit import resources
from inkdigit.errors import UserError
from inkdigit.evaluation import figures
from inkdigit.study import comparisons, conditions, data, full_batch, reductions
from inkdigit.study.findings import Findings
from inkdigit.study.lab import Lab

EXPERIMENTS: dict[str, Callable[[Lab], Findings]] = {
    "models": comparisons.models,
    "time": comparisons.timing,
    "pca": reductions.principal_components,
    "isomap": reductions.isomap,
    "kfold": reductions.folds,
    "optimiser": conditions.optimiser,
    "noise": conditions.noise,
    "confusion": comparisons.confusions,
    "blog": full_batch.blog_run,
}
_STYLES = ("base.css", "study.css")


def run_study(names: Sequence[str], out: Path, quick: bool, say: Callable[[str], None]) -> Path:
    """The report also keeps the experiments that an earlier call left in `out`."""
    if unknown := [name for name in names if name not in EXPERIMENTS]:
        raise UserError(
            "unknown_experiment",
            f"Unknown experiment {unknown[0]!r}; choose from {', '.join(EXPERIMENTS)}",
        )
    scale, results_file = data.QUICK if quick else data.FULL, out / "results.json"
    results: dict[str, Any] = {
        "quick": quick,
        "scale": asdict(scale),
        "cores": os.cpu_count(),
        "experiments": {},
    }
    if results_file.exists():
        results = json.loads(results_file.read_text())
        if results.get("quick") != quick:
            raise UserError(
                "other_study", f"{out} holds results of another kind; choose another folder."
            )
    lab = Lab(scale, out / "runs", say)
    for name in names or EXPERIMENTS:
        say(f"Experiment: {name}")
        done = results["experiments"] | {name: _saved(name, EXPERIMENTS[name](lab), out)}
        results["experiments"] = {known: done[known] for known in EXPERIMENTS if known in done}
        draft = results_file.with_suffix(".partial")
        draft.write_text(json.dumps(results, ensure_ascii=False) + "\n", "utf-8")
        draft.replace(results_file)
        (out / "index.html").write_text(_report(results, out), "utf-8")
    return out / "index.html"


def _saved(name: str, findings: Findings, out: Path) -> dict[str, Any]:
    (out / "figures").mkdir(exist_ok=True)
    files = {
        caption: f"figures/{name}-{re.sub('[^a-z0-9]+', '-', caption.lower())}.svg"
        for caption in findings.figures
    }
    for caption, figure in findings.figures.items():
        (out / files[caption]).write_bytes(figures.as_svg(figure))
    return vars(findings) | {
        "figures": files,
        "claims": [claim.as_json() for claim in findings.claims],
    }


def _report(results: dict[str, Any], out: Path) -> str:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(resources.TEMPLATES), autoescape=True, trim_blocks=True
    )

    def embedded(file: str) -> str:
        return "data:image/svg+xml;base64," + base64.b64encode((out / file).read_bytes()).decode()

    styles = [(resources.STATIC / "css" / name).read_text("utf-8") for name in _STYLES]
    theme = (resources.STATIC / "js" / "theme.js").read_text("utf-8")
    missing = [name for name in EXPERIMENTS if name not in results["experiments"]]
    return templates.get_template("study/file.html").render(
        results, missing=missing, address_of=embedded, styles=styles, theme=theme
    )

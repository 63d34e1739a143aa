"""What an experiment hands to the report, and how verdicts follow from numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np
from matplotlib.figure import Figure

from inkdigit.study.lab import Run

Verdict = Literal["reproduced", "not reproduced", "cannot tell"]

# With one seed there is no spread to go by, so a difference has to be this large.
_CLEAR_WITH_ONE_SEED = 0.015


class Judgement(NamedTuple):
    verdict: Verdict
    reason: str = ""  # why the runs cannot tell, with their spread


@dataclass
class Claim:
    source: str
    claim: str
    ours: str
    judgement: Judgement

    def as_json(self) -> dict[str, str]:
        stated = {"source": self.source, "claim": self.claim, "ours": self.ours}
        return stated | self.judgement._asdict()


@dataclass
class Findings:
    title: str
    method: str
    table: list[list[str]]  # the header first
    numbers: dict[str, Any]
    figures: dict[str, Figure] = field(default_factory=dict)  # by caption
    claims: list[Claim] = field(default_factory=list)


def positive(
    differences: Sequence[float] | np.ndarray, name: str = "The margin", in_points: bool = True
) -> Judgement:
    """Whether a difference, one for each seed, is above zero by more than two standard errors."""
    values = np.asarray(differences, float)
    doubt = 2 * values.std(ddof=1) / len(values) ** 0.5 if len(values) > 1 else _CLEAR_WITH_ONE_SEED
    if abs(values.mean()) > doubt:
        return Judgement("reproduced" if values.mean() > 0 else "not reproduced")
    factor, unit = (100, " points") if in_points else (1, "")
    mean, needed = f"{factor * values.mean():+.3f}", f"{factor * doubt:.3f}"
    if len(values) == 1:
        reason = f"{name} is {mean}{unit}. With one seed there is no spread, so it takes {needed}."
    else:
        seeds = ", ".join(f"{factor * value:+.3f}" for value in values)
        reason = (
            f"{name} is {mean} ± {factor * values.std(ddof=1):.3f}{unit} (by seed: {seeds}). "
            f"That is within two standard errors ({needed}) of zero, so chance could explain it."
        )
    return Judgement("cannot tell", reason)


def all_of(*parts: Judgement) -> Judgement:
    if any(part.verdict == "not reproduced" for part in parts):
        return Judgement("not reproduced")
    reasons = [part.reason for part in parts if part.verdict == "cannot tell"]
    return Judgement("cannot tell", " ".join(reasons)) if reasons else Judgement("reproduced")


def holds(*outcomes: bool) -> Judgement:
    """For a claim that each seed meets or fails outright."""
    if any(outcomes) and not all(outcomes):
        return Judgement("cannot tell", f"It holds in {sum(outcomes)} of {len(outcomes)} seeds.")
    return Judgement("reproduced" if all(outcomes) else "not reproduced")


def accuracies(runs: list[Run]) -> np.ndarray:
    return np.array([run.accuracy for run in runs])


def shown(shares: Sequence[float] | np.ndarray) -> str:
    spread = f" ± {100 * np.std(shares, ddof=1):.2f}" if len(shares) > 1 else ""
    return f"{np.mean(shares):.2%}{spread}"


def outcome(runs: list[Run]) -> str:
    """The accuracy, with a note of any collapse."""
    fallen = [run for run in runs if run.collapsed_at]
    if not fallen:
        return shown(accuracies(runs))
    seeds = f" in {len(fallen)} of {len(runs)} seeds" if len(runs) > 1 else ""
    rates = f"at rate {fallen[0].collapsed_at[0]:g}{seeds}; trains at {fallen[0].rate:g}"
    return f"{shown(accuracies(runs))} (collapsed {rates})"


def mean_curve(
    runs: list[Run], key: str = "accuracy", factor: float = 100
) -> tuple[list[float], list[float]]:
    return runs[0].over_epochs("epoch"), (
        factor * np.mean([run.over_epochs(key) for run in runs], axis=0)
    ).tolist()


def summary(runs: list[Run]) -> list[dict[str, Any]]:
    keys = ("accuracy", "train_accuracy", "rate", "collapsed_at", "parameters")
    return [
        {key: getattr(run, key) for key in keys} | {"by_epoch": run.over_epochs()} for run in runs
    ]

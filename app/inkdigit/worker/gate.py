"""The quality gate: whether new weights may go live by themselves."""

from typing import Any

Scores = dict[str, float]

# How far a candidate may fall below the live version, and below the shipped one.
# Each is about the spread between two equally good runs on that slice.
TOLERANCES = {
    "mnist": 0.002,
    "noise": 0.006,
    "styles": 0.006,
    "non_digits": 0.02,
    "digits_accepted": 0.003,
    "corrections": 0.02,
    "numbers": 0.015,
    "numbers_accepted": 0.03,
    "right_among_ok": 0.01,
}


def compare(candidate: Scores, live: Scores, shipped: Scores) -> list[dict[str, Any]]:
    return [
        {
            "slice": name,
            "candidate": score,
            "live": live[name],
            "shipped": shipped[name],
            "tolerance": TOLERANCES[name],
            "passed": score >= max(live[name], shipped[name]) - TOLERANCES[name] - 1e-9,
        }
        for name, score in candidate.items()
    ]


def objection(comparison: list[dict[str, Any]]) -> str | None:
    def complaint(row: dict[str, Any]) -> str:
        rival = "live" if row["live"] >= row["shipped"] else "shipped"
        return (
            f"On {row['slice']} it scores {row['candidate']:.2%} against the {rival} version's "
            f"{row[rival]:.2%}, and may fall only {100 * row['tolerance']:g} points short."
        )

    return " ".join(complaint(row) for row in comparison if not row["passed"]) or None

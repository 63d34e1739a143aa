"""Measures the reading of numbers, pages and tables, through the same path as the API."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from PIL import Image

from inkdigit import answering
from inkdigit.errors import UserError, located
from inkdigit.evaluation import matching
from inkdigit.evaluation.matching import Tally
from inkdigit.inputs import documents, drawing, samples
from inkdigit.inputs.documents import Document
from inkdigit.inputs.drawing import Drawing
from inkdigit.networks.catalogue import digit_network
from inkdigit.networks.network import Network
from inkdigit.page import canvas, picturing, stages
from inkdigit.page.results import DEFAULT_THRESHOLD, Reading

LABELS = "labels.json"


class Truth(msgspec.Struct):
    """An entry of labels.json: one text, the numbers on a page, or its tables."""

    file: str
    label: str | None = None
    numbers: list[str] | None = None
    also: list[str] | None = None
    tables: list[list[list[str]]] | None = None


class Case(NamedTuple):
    truth: Truth
    document: Document[Drawing]


def cases_in(source: Path) -> Iterator[Case]:
    if not (source / LABELS).is_file():
        for sample in samples.read_path(source):
            yield Case(Truth(sample.place, sample.label), documents.of_one(sample.drawing))
        return
    listed = msgspec.json.Decoder(list[Truth])
    for truth in drawing.parse_json(listed, (source / LABELS).read_bytes(), LABELS):
        if any(len({len(row) for row in table}) > 1 for table in truth.tables or []):
            raise UserError("invalid_label", f"{truth.file}: a table's rows differ in length")
        with located(truth.file):
            yield Case(truth, drawing.pages_from_file((source / truth.file).read_bytes()))


def measure(
    cases: Iterable[Case],
    networks: Mapping[str, Network],
    model: str | None = None,
    threshold: float | None = None,
    digits_only: bool = False,
    pictures: Path | None = None,
) -> dict[str, Any]:
    """With `pictures`, the stages of each page that has a mistake are drawn into that folder."""
    read = answering.reader(networks, threshold=threshold, model=model)
    total: Tally = Counter()
    count, mistakes = 0, []
    for count, (truth, document) in enumerate(cases, 1):
        with located(truth.file):
            reading = read(document)
        total.update(tally := _tally(truth, reading, digits_only))
        if tally["right"] == tally["total"] and not tally["wrong_ok"]:
            continue
        mistakes.append(f"{truth.file}: {_mistake(truth, reading, tally)}")
        for page, each in enumerate(document if pictures else [], 1):
            made = stages.run(canvas.of(each), networks, digit_network(networks, model))
            drawn = picturing.of(made, DEFAULT_THRESHOLD if threshold is None else threshold)
            (folder := pictures or Path()).mkdir(parents=True, exist_ok=True)
            Image.fromarray(drawn).save(folder / f"stages-{count}-{page}.png")
    if not count:
        raise UserError("no_samples", "There are no samples in that file.")
    return {"samples": count, **_figures(total), "mistakes": mistakes}


def _tally(truth: Truth, reading: Reading, digits_only: bool) -> Tally:
    if truth.tables is not None:
        return matching.of_sheet(truth.tables, reading)
    if truth.numbers is not None:
        return matching.of_page(truth.numbers, truth.also, reading)
    return matching.of_field(truth.label or "", reading, digits_only)


def _mistake(truth: Truth, reading: Reading, tally: Tally) -> str:
    if truth.tables is None and truth.numbers is None:
        return f"{truth.label!r} read as {reading.text!r}, {reading.status}"
    return f"{tally['right']} of {tally['total']} right, {tally['wrong_ok']} wrong and ok"


def _figures(total: Tally) -> dict[str, float]:
    def share(part: str, whole: str = "total") -> float:
        return total[part] / max(total[whole], 1)

    figures = {
        "accuracy": share("right"),
        "right_and_ok": share("accepted"),
        "wrong_among_ok": share("wrong_ok", "ok"),
    }
    if "found" in total:
        figures |= {"found": share("found"), "right_among_found": share("right", "found")}
    if "exact" in total:
        figures["with_signs_and_lines"] = share("exact")
    if "lost" in total:
        figures["lost"] = share("lost")
    return figures

"""From a drawing to its answer. The library, the web and the command line all come through here."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

import msgspec
import numpy as np
from msgspec import UNSET, UnsetType

from inkdigit.digit import digits
from inkdigit.digit.normalising import normalise
from inkdigit.digit.relevance import relevance
from inkdigit.errors import UserError
from inkdigit.inputs import documents
from inkdigit.inputs.documents import Document
from inkdigit.inputs.drawing import Drawing
from inkdigit.inputs.files import Picture, Spend
from inkdigit.inputs.strokes import Strokes, boxes_of
from inkdigit.networks.catalogue import default_network, digit_network
from inkdigit.networks.network import Network
from inkdigit.page import formats, reading, results
from inkdigit.page.results import Reading


class Inside(msgspec.Struct):
    relevance: list[list[float]]
    layers: dict[str, dict[str, list[Any]]]


class Prediction(msgspec.Struct, repr_omit_defaults=True):
    """The answer about one digit. The last four fields are there when they were asked for."""

    status: digits.Status
    digit: int | None
    confidence: float | None
    probabilities: list[float] | None
    model: str
    version: int
    answers: dict[str, digits.Answer] | UnsetType = UNSET
    seen: list[list[int]] | None | UnsetType = UNSET
    inside: Inside | None | UnsetType = UNSET
    number: Reading | None | UnsetType = UNSET


class Reader(Protocol):
    def __call__(self, document: Document[Drawing], page: int | None = None) -> Reading:
        """Every page, or only the one with that number."""


def reader(
    networks: Mapping[str, Network],
    *,
    format: str | int | None = None,
    threshold: float | None = None,
    model: str | None = None,
    spend: Spend | None = None,
) -> Reader:
    """Checks the options and looks the networks up once, so a promotion cannot split a batch."""
    kind = None if format is None else formats.parse(format)
    least = _threshold(threshold, results.DEFAULT_THRESHOLD)
    classifier, fixed = digit_network(networks, model), dict(networks)

    def read(document: Document[Drawing], page: int | None = None) -> Reading:
        pages = document if page is None else [document.page(page)]
        found = reading.read(pages, fixed, kind, least, classifier, spend)
        if page is not None:
            for items in (found.lines, found.numbers, found.unread, found.tables):
                for item in items:
                    item.page = page
        return found

    return read


def predictor(
    networks: Mapping[str, Network],
    *,
    model: str | None = None,
    threshold: float | None = None,
    models: Sequence[str] = (),
    seen: bool = False,
    inside: bool = False,
    number: Reader | None = None,
) -> Callable[[Drawing], Prediction]:
    """With `number`, ink that is better read as a whole number is also read as one."""
    least = _threshold(threshold, digits.DEFAULT_THRESHOLD)
    network, referee = digit_network(networks, model), default_network(networks)
    others = {name: digit_network(networks, name, "models") for name in models}

    def predict(drawing: Drawing) -> Prediction:
        form = normalise(drawing)
        main, *more = digits.answers(form, [network, *others.values()], referee, least)
        prediction = Prediction(**vars(main))
        if others:
            prediction.answers = dict(zip(others, more, strict=True))
        if seen:
            prediction.seen = None if form is None else form.tolist()
        if inside:
            prediction.inside = None if form is None else _inside(form, network, others)
        if number:
            prediction.number = _whole_number(drawing, main, number)
        return prediction

    return predict


def _threshold(given: float | None, default: float) -> float:
    if given is not None and not 0 <= given <= 1:
        raise UserError("invalid_value", "threshold: must be from 0 to 1", 400, "threshold")
    return default if given is None else given


def _whole_number(drawing: Drawing, digit: digits.Answer, read: Reader) -> Reading | None:
    """None where the ink is one digit, or one mark that is no digit."""
    is_picture = isinstance(drawing, Picture)
    # The digit networks overlook a minus sign or a point that stands beside a digit.
    if not (isinstance(drawing, Picture) or digit.status == "not_a_digit" or _has_gap(drawing)):
        return None
    found = read(documents.of_one(drawing))
    # A stray dot after one digit does not make it a number.
    is_longer = len(found.text.rstrip(".,")) > 1
    is_page = is_picture and len(found.numbers) + len(found.unread) > 1
    is_only_reading = is_picture and found.text and digit.status != "ok"
    return found if is_longer or is_page or is_only_reading else None


def _has_gap(strokes: Strokes) -> bool:
    """Whether an upright or a level line could pass between the strokes."""
    if len(strokes) < 2:
        return False
    boxes = boxes_of(strokes)
    # The starts and the ends, each in order: a gap is a start beyond all the ends before it.
    starts, ends = np.sort(boxes[:, :2], axis=0), np.sort(boxes[:, 2:], axis=0)
    return bool((starts[1:] > ends[:-1]).any())


def _inside(form: np.ndarray, network: Network, others: Mapping[str, Network]) -> Inside:
    def listed(values: np.ndarray) -> Any:
        channels_first = np.moveaxis(values, -1, 0) if values.ndim == 3 else values
        return channels_first.astype(float).round(3).tolist()

    layers = {
        name: {layer: listed(values) for layer, values in each.run_opened(form)[1].items()}
        for name, each in {network.name: network, **others}.items()
    }
    return Inside(
        listed(relevance(form, network)), {name: own for name, own in layers.items() if own}
    )

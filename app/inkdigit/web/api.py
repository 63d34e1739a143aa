"""POST /predict, /read and /read/pages."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import chain
from typing import Annotated

import cv2
import msgspec
from flask import Blueprint, Response
from msgspec import Meta, Raw

from inkdigit import answering
from inkdigit.answering import Prediction, Reader
from inkdigit.digit import digits
from inkdigit.errors import UserError
from inkdigit.inputs import drawing
from inkdigit.inputs.documents import Document
from inkdigit.inputs.drawing import Budget, Drawing, Sent
from inkdigit.inputs.files import Picture
from inkdigit.page import results
from inkdigit.page.reading import joined
from inkdigit.page.results import Reading
from inkdigit.web import bodies, replies, services
from inkdigit.web.admission import StoppedError, Ticket
from inkdigit.web.openapi import described
from inkdigit.web.replies import reply
from inkdigit.web.schemas import DigitModel, Format, Threshold

blueprint = Blueprint("api", __name__)

_PREVIEW_SIDE = 2400
_LIGHT_BATCH = 100  # longer ones take turns, since side by side they fight for the interpreter lock


class PredictQuestion(Sent):
    instances: Raw = drawing.ABSENT
    model: DigitModel | None = None
    threshold: Threshold = digits.DEFAULT_THRESHOLD
    models: Annotated[list[DigitModel], Meta(max_length=8, description="Add their answers")] = []
    seen: Annotated[bool, Meta(description="Add the 28×28 that the networks saw")] = False
    inside: Annotated[bool, Meta(description="Add inner layers, and the ink that mattered")] = False
    number: Annotated[bool, Meta(description="Add a reading, if the ink is a number")] = False
    format: Format | None = None


class _ReadOptions(Sent):
    model: DigitModel | None = None
    threshold: Threshold = results.DEFAULT_THRESHOLD
    format: Format | None = None


class ReadQuestion(_ReadOptions):
    instances: Raw = drawing.ABSENT


class PagesQuestion(_ReadOptions, rename={"first": "from"}):
    first: Annotated[int, Meta(ge=1, description="The page to start at")] = 1
    preview: bool = True


class PageLine(msgspec.Struct):
    """`preview` is a JPEG of the page, before its `turn`."""

    page: int
    of: int
    reading: Reading
    preview: bytes | None


@blueprint.post("/predict")
@described("Read one digit", PredictQuestion, Prediction, batch="predictions", takes_file=True)
def predict() -> Response:
    shared = services.current()
    with shared.ticket() as ticket:
        question, file = bodies.read_question(ticket, PredictQuestion)
        if question.inside and question.instances != drawing.ABSENT:
            message = "inside: works for one drawing, not for instances"
            raise UserError("invalid_value", message, 400, "inside")
        budget, number = Budget(ticket.reserve_pixels), None
        if question.number:
            number = answering.reader(shared.networks, format=question.format, spend=budget.spend)
        predictor = answering.predictor(
            shared.networks,
            model=question.model,
            threshold=question.threshold,
            models=question.models,
            seen=question.seen,
            inside=question.inside,
            number=number,
        )

        def answer(document: Document[Drawing]) -> Prediction:
            prediction = predictor(document.only_page())
            shared.metrics.answers(prediction.model, prediction.status).inc()
            return prediction

        return _answer_each(question, file, answer, budget, ticket)


@blueprint.post("/read")
@described("Read numbers and tables", ReadQuestion, Reading, batch="predictions", takes_file=True)
def read() -> Response:
    with services.current().ticket() as ticket:
        question, file = bodies.read_question(ticket, ReadQuestion)
        budget = Budget(ticket.reserve_pixels)
        reader = _reader(question, budget)

        def pages(document: Document[Drawing]) -> Iterator[Reading]:
            for page in range(1, len(document) + 1):
                if page > 1:
                    ticket.pause()
                yield reader(document, page)

        return _answer_each(question, file, lambda each: joined(pages(each)), budget, ticket)


@blueprint.post("/read/pages")
@described(
    "Read a file, answering a line for each page",
    PagesQuestion,
    PageLine,
    takes_file=True,
    media=("application/x-ndjson",),
)
def read_pages() -> Response:
    shared = services.current()
    with ExitStack() as held:
        ticket = held.enter_context(shared.ticket())
        question, file = bodies.read_question(ticket, PagesQuestion)
        budget = Budget(ticket.reserve_pixels)
        reader, document = _reader(question, budget), _document(question, file, budget)

        def line(page: int) -> bytes:
            ticket.pause()
            try:
                return replies.json_line(_page_line(document, page, reader, question.preview))
            finally:
                ticket.end_turn()  # nobody waits for a client that is slow to take the line

        def later_lines() -> Iterator[bytes]:
            try:
                yield from map(line, range(question.first + 1, len(document) + 1))
            except Exception as error:
                yield replies.json_line(replies.explained(error, shared).as_json())

        # The first is read now, so that a file that cannot be read gets its proper status.
        lines = chain([line(question.first)], later_lines())
        response = Response(lines, content_type="application/x-ndjson")
        response.headers["X-Accel-Buffering"] = "no"  # or nginx would hold the lines back
        response.call_on_close(held.pop_all().close)
        return response


def _answer_each(
    question: PredictQuestion | ReadQuestion,
    file: bytes | None,
    answer: Callable[[Document[Drawing]], object],
    budget: Budget,
    ticket: Ticket,
) -> Response:
    instances = bodies.instances_of(question, question.instances)
    if instances is None:
        return reply(answer(_document(question, file, budget)))
    predictions = []
    for instance in instances:
        ticket.pause()
        if len(instances) > _LIGHT_BATCH:
            ticket.take_turn()
        try:
            predictions.append(answer(drawing.pages_from_json(bodies.sent_in(instance), budget)))
        except StoppedError:
            raise
        except UserError as error:
            predictions.append(error.as_json())
    return reply({"predictions": predictions})


def _document(sent: Sent, file: bytes | None, budget: Budget) -> Document[Drawing]:
    if file is None:
        return drawing.pages_from_json(sent, budget)
    return drawing.pages_from_file(file, budget)


def _reader(options: _ReadOptions, budget: Budget) -> Reader:
    return answering.reader(
        services.current().networks,
        format=options.format,
        threshold=options.threshold,
        model=options.model,
        spend=budget.spend,
    )


def _page_line(document: Document[Drawing], page: int, reader: Reader, preview: bool) -> PageLine:
    drawn = document.page(page)
    reading = reader(Document(len(document), lambda _: drawn), page)  # decoded once for both
    picture = _preview(drawn) if preview and isinstance(drawn, Picture) else None
    return PageLine(page, len(document), reading, picture)


def _preview(picture: Picture) -> bytes:
    pixels = picture.pixels
    if (scale := _PREVIEW_SIDE / max(pixels.shape)) < 1:
        size = [max(round(side * scale), 1) for side in pixels.shape[1::-1]]
        pixels = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    if pixels.ndim == 3:
        pixels = cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR)
    return cv2.imencode(".jpg", pixels, (cv2.IMWRITE_JPEG_QUALITY, 85))[1].tobytes()

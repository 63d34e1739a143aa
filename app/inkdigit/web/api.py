"""POST /predict and /read."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from flask import Blueprint, Response, request

from inkdigit.digit import digits
from inkdigit.digit.normalising import normalise
from inkdigit.digit.relevance import relevance
from inkdigit.errors import UserError
from inkdigit.inputs import drawing
from inkdigit.inputs.drawing import Budget, Drawing
from inkdigit.networks.catalogue import default_network, digit_network
from inkdigit.networks.network import Network
from inkdigit.page import formats, reading
from inkdigit.web import bodies, services
from inkdigit.web.admission import BusyError, Ticket
from inkdigit.web.bodies import Question
from inkdigit.web.replies import reply
from inkdigit.web.services import Services

blueprint = Blueprint("api", __name__)

Answerer = Callable[[Drawing], object]


@blueprint.post("/predict")
def predict() -> Response:
    return _answer_each(_predictor)


@blueprint.post("/read")
def read() -> Response:
    return _answer_each(_reader)


def _answer_each(prepare: Callable[[Services, Question, Budget], Answerer]) -> Response:
    shared = services.current()
    with Ticket(shared.admission) as ticket:
        question, file = bodies.read_question(request._get_current_object(), ticket)  # type: ignore[attr-defined]
        budget = Budget(ticket.reserve_pixels)
        answer = prepare(shared, question, budget)
        if file is not None:
            return reply(answer(drawing.from_file(file, budget)))
        instances = bodies.instances_of(question, question.instances)
        if instances is None:
            return reply(answer(drawing.from_json(question, budget)))
        if question.inside:
            raise UserError(
                "invalid_value", "inside: works for one drawing, not for instances", 400, "inside"
            )
        predictions = []
        for instance in instances:
            try:
                predictions.append(answer(drawing.from_json(bodies.sent_in(instance), budget)))
            except BusyError:
                raise
            except UserError as error:
                predictions.append(error.as_json())
        return reply({"predictions": predictions})


def _predictor(shared: Services, question: Question, _: Budget) -> Answerer:
    # Looked up once, so that a promotion cannot change the weights in the middle of a batch.
    network, referee = (
        digit_network(shared.networks, question.model),
        default_network(shared.networks),
    )
    others = {name: digit_network(shared.networks, name, "models") for name in question.models}

    def answer(drawn: Drawing) -> object:
        form = normalise(drawn)
        main, *more = digits.answers(form, [network, *others.values()], referee, question.threshold)
        shared.metrics.answers(main.model, main.status).inc()
        if not (others or question.seen or question.inside):
            return main
        extras: dict[str, Any] = {}
        if others:
            extras["answers"] = dict(zip(others, more, strict=True))
        if question.seen:
            extras["seen"] = None if form is None else form.tolist()
        if question.inside:
            extras["inside"] = None if form is None else _inside(form, network, others)
        return vars(main) | extras

    return answer


def _inside(form: np.ndarray, network: Network, others: Mapping[str, Network]) -> dict[str, Any]:
    def listed(values: np.ndarray) -> Any:
        channels_first = np.moveaxis(values, -1, 0) if values.ndim == 3 else values
        return channels_first.astype(float).round(3).tolist()

    layers = {
        name: each.inner_layers(form) for name, each in {network.name: network, **others}.items()
    }
    return {
        "relevance": listed(relevance(form, network)),
        "layers": {
            name: {layer: listed(values) for layer, values in own.items()}
            for name, own in layers.items()
            if own
        },
    }


def _reader(shared: Services, question: Question, budget: Budget) -> Answerer:
    kind = None if question.format is None else formats.parse(question.format)
    networks, classifier = dict(shared.networks), digit_network(shared.networks, question.model)
    return lambda drawn: reading.read(
        [drawn], networks, kind, question.threshold, classifier, budget.spend
    )

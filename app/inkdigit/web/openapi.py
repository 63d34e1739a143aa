"""The OpenAPI document. Replies and admin requests are described from the types that carry them."""

from functools import cache
from importlib.metadata import version
from typing import Any

import msgspec

from inkdigit.digit.digits import DEFAULT_THRESHOLD, Answer
from inkdigit.inputs import limits
from inkdigit.networks.catalogue import digit_models
from inkdigit.page.numbers import Reading
from inkdigit.web.admin import schemas

Schema = dict[str, Any]


class Model(msgspec.Struct):
    """A live network. `accuracy` is on MNIST's test set, for those that read one digit."""

    name: str
    version: int
    task: str
    parameters: int
    accuracy: float | None
    validation: dict[str, float]


class Models(msgspec.Struct):
    default: str
    models: list[Model]


class Problem(msgspec.Struct):
    code: str
    message: str
    field: str | None = None


class Error(msgspec.Struct):
    error: Problem


def _ref(name: str) -> Schema:
    return {"$ref": f"#/components/schemas/{name}"}


def _list(items: Schema, **more: Any) -> Schema:
    return {"type": "array", "items": items, **more}


def _object(*required: str, **properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "required": list(required)}


def _json(schema: Schema) -> Schema:
    return {"application/json": {"schema": schema}}


def _operation(
    summary: str, reply: Schema, body: Schema | None = None, status: int = 200, **more: Any
) -> Schema:
    failure = {
        "description": "The message names the field and the cause",
        "content": _json(_ref("Error")),
    }
    responses = {
        str(status): {"description": "Done", "content": reply},
        "4XX": failure,
        "503": failure,
    }
    request = {"requestBody": {"required": True, "content": body}} if body else {}
    return {"summary": summary, "responses": responses, **request, **more}


def _drawing_schemas() -> Schema:
    number: Schema = {"type": "number", "minimum": 0, "maximum": 255}
    point = _list({"type": "number"}, minItems=2, maxItems=4)
    strokes = _list(
        _list(point), maxItems=limits.STROKES, description="Lists of [x, y] in any units, y down"
    )
    picture = {"type": "string", "description": "A picture file, as a data URL or as base64"}
    return {
        "Pixels": {
            "description": "784 numbers or rows of any size; 0–1 or 0–255; either polarity",
            "anyOf": [_list(number), _list(_list(number)), _list(_list(_list(number)))],
        },
        "Drawing": {
            "examples": [{"strokes": [[[20, 20], [80, 20], [45, 110]]]}],
            "oneOf": [
                _object("strokes", strokes=strokes),
                _object("image", image={"anyOf": [picture, _ref("Pixels")]}),
                _object("pixels", pixels=_ref("Pixels")),
            ],
        },
    }


def _recognition(summary: str, result: Schema, **own_options: Schema) -> Schema:
    options: Schema = {
        "model": {"enum": list(digit_models()), "default": digit_models()[0]},
        "threshold": {"type": "number", "minimum": 0, "maximum": 1, "default": DEFAULT_THRESHOLD},
        **own_options,
    }
    batch = _list({"anyOf": [_ref("Drawing"), _ref("Pixels")]}, maxItems=limits.INSTANCES)
    file = {"type": "string", "format": "binary"}
    body = {
        **_json(
            {
                "allOf": [
                    {"oneOf": [_ref("Drawing"), _object("instances", instances=batch)]},
                    _object(**options),
                ]
            }
        ),
        "multipart/form-data": {"schema": _object("file", file=file)},
        "application/octet-stream": {"schema": file},
    }
    results = _object("predictions", predictions=_list({"anyOf": [result, _ref("Error")]}))
    in_query = [{"name": name, "in": "query", "schema": schema} for name, schema in options.items()]
    return {
        "post": _operation(summary, _json({"anyOf": [result, results]}), body, parameters=in_query)
    }


def _admin(
    summary: str, reply: Schema, body: str | None = None, status: int = 200, **in_path: Schema
) -> Schema:
    parameters = [
        {"name": name, "in": "path", "required": True, "schema": s} for name, s in in_path.items()
    ]
    content = _json(_ref(body)) if body else None
    return _operation(
        summary, _json(reply), content, status, parameters=parameters, security=[{"token": []}]
    )


@cache
def document() -> Schema:
    types = [Answer, Reading, Models, Error, schemas.NewJob, schemas.Job, schemas.Promotion]
    _, components = msgspec.json.schema_components(
        types, ref_template="#/components/schemas/{name}"
    )
    extras = _object(
        answers={"type": "object", "additionalProperties": _ref("Answer")},
        seen={"anyOf": [_list(_list({"type": "integer"})), {"type": "null"}]},
        inside={"type": ["object", "null"]},
    )
    state, job = (
        _json(_object("status", status={"type": "string"})),
        {"type": "integer", "minimum": 1},
    )
    label = _object("label", label={"enum": [*"0123456789", None]})
    paths = {
        "/predict": _recognition(
            "Read one digit",
            {"allOf": [_ref("Answer"), extras]},
            models=_list(
                {"enum": list(digit_models())},
                maxItems=8,
                description="Add these networks' answers",
            ),
            seen={"type": "boolean", "description": "Add the 28×28 that the networks saw"},
            inside={
                "type": "boolean",
                "description": "Add inner layers, and the ink that mattered",
            },
        ),
        "/read": _recognition(
            "Read whole numbers",
            _ref("Reading"),
            format={
                "anyOf": [
                    {"enum": ["postal", "card", "cn_id"]},
                    {"type": "integer", "minimum": 1, "maximum": 200},
                ]
            },
        ),
        "/corrections": {
            "post": _operation(
                "Offer a drawing for training",
                state,
                _json({"allOf": [_ref("Drawing"), label]}),
                201,
            )
        },
        "/models": {"get": _operation("The live versions", _json(_ref("Models")))},
        "/healthz": {"get": _operation("Alive", state)},
        "/readyz": {"get": _operation("Networks loaded", state)},
        "/metrics": {
            "get": _operation("Prometheus metrics", {"text/plain": {"schema": {"type": "string"}}})
        },
        "/admin/api/jobs": {"post": _admin("Start a training job", _ref("Job"), "NewJob", 202)},
        "/admin/api/jobs/{id}": {"get": _admin("Follow a job", _ref("Job"), id=job)},
        "/admin/api/jobs/{id}/cancel": {"post": _admin("Stop a job", _ref("Job"), id=job)},
        "/admin/api/models/{name}/promote": {
            "post": _admin(
                "Make a version live",
                _object("model", "version"),
                "Promotion",
                name={"type": "string"},
            )
        },
    }
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "Inkdigit",
            "version": version("inkdigit"),
            "description": "Reads handwritten digits.",
        },
        "paths": paths,
        "components": {
            "schemas": components | _drawing_schemas(),
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }

"""The OpenAPI document, derived from the routes and from the types that they read and write."""

import re
from collections.abc import Callable
from importlib.metadata import version
from typing import Any, NamedTuple

import msgspec
from flask import Flask
from msgspec import Raw
from werkzeug.routing import Rule

from inkdigit.inputs import limits
from inkdigit.inputs.drawing import Sent
from inkdigit.web import bodies
from inkdigit.web.replies import Error

Schema = dict[str, Any]

_JSON = "application/json"
_REFERENCE = "#/components/schemas/{name}"
_FILE = {"type": "string", "format": "binary"}
_PATH_PART = re.compile(r"<(?:(\w+):)?(\w+)>")


class Route(NamedTuple):
    summary: str
    body: Any = None
    reply: Any = None  # without one, the reply is a file
    status: int = 200
    query: Any = None
    media: tuple[str, ...] = (_JSON,)
    takes_file: bool = False  # in place of the body, whose options then go in the query
    batch: str | None = None  # the reply's key for a body with instances


_ROUTES: dict[Callable[..., Any], Route] = {}


def described[View: Callable[..., Any]](*facts: Any, **more: Any) -> Callable[[View], View]:
    """Puts a view in the document. The arguments are those of `Route`."""

    def register(view: View) -> View:
        _ROUTES[view] = Route(*facts, **more)
        return view

    return register


def document(app: Flask) -> Schema:
    views = ((rule, app.view_functions[rule.endpoint]) for rule in app.url_map.iter_rules())
    routes = [(rule, _ROUTES[view]) for rule, view in views if view in _ROUTES]
    used = (kind for _, route in routes for kind in (route.body, route.reply, route.query))
    types = [kind for kind in dict.fromkeys((Error, Sent, *used)) if kind]
    references, components = msgspec.json.schema_components(
        map(_describable, types), ref_template=_REFERENCE
    )
    schemas = dict(zip(types, references, strict=True))
    for component in components.values():
        if "strokes" in component.get("properties", ()):
            _describe_drawing(component, schemas[Sent])
    paths: dict[str, Schema] = {}
    for rule, route in routes:
        (method,) = (rule.methods or set()) - {"HEAD", "OPTIONS"}
        operation = _operation(rule, route, schemas, components)
        paths.setdefault(_PATH_PART.sub(r"{\2}", rule.rule), {})[method.lower()] = operation
    about = "Reads handwritten digits, numbers and tables."
    return {
        "openapi": "3.1.0",
        "info": {"title": "Inkdigit", "version": version("inkdigit"), "description": about},
        "paths": paths,
        "components": {
            "schemas": components,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(rule: Rule, route: Route, schemas: dict[Any, Schema], components: Schema) -> Schema:
    parameters = [
        {"name": name, "in": "path", "required": True, "schema": {"type": _path_type(converter)}}
        for converter, name in _PATH_PART.findall(rule.rule)
    ]
    if options := route.body if route.takes_file else route.query:
        fields = components[schemas[options]["$ref"].rpartition("/")[2]]["properties"]
        parameters += [
            {"name": name, "in": "query", "schema": fields[name]}
            for name in bodies.options_of(options)
        ]
    body, reply = schemas.get(route.body), schemas.get(route.reply, _FILE)
    if route.batch:
        several = {route.batch: _list({"anyOf": [reply, schemas[Error]]})}
        reply = {"anyOf": [reply, _object(several)]}
    if route.batch and not route.takes_file:  # each instance is then a whole body
        body = {"anyOf": [body, _object({"instances": _list(body, maxItems=limits.INSTANCES)})]}
    failure = {
        "description": "The message names the field and the cause",
        "content": {_JSON: {"schema": schemas[Error]}},
    }
    done = {"description": "Done", "content": {kind: {"schema": reply} for kind in route.media}}
    responses = {str(route.status): done, "4XX": failure, "503": failure}
    operation = {"summary": route.summary, "parameters": parameters, "responses": responses}
    content = {_JSON: {"schema": body}} if body else {}
    if route.takes_file:
        content["multipart/form-data"] = {"schema": _object({"file": _FILE})}
        content["application/octet-stream"] = {"schema": _FILE}
    if content:
        operation["requestBody"] = {"required": True, "content": content}
    if rule.rule.startswith("/admin/"):
        operation["security"] = [{"token": []}]
    return operation


def _describable(kind: Any) -> Any:
    """msgspec cannot describe the default of an unparsed field, so a twin goes without it."""
    if not (isinstance(kind, type) and issubclass(kind, Sent)):
        return kind
    fields = [
        (field.encode_name, field.type, msgspec.UNSET if field.type is Raw else field.default)
        if field.default_factory is msgspec.NODEFAULT
        else (field.encode_name, field.type, field.default_factory())
        for field in msgspec.structs.fields(kind)
    ]
    return msgspec.defstruct(kind.__name__, fields, kw_only=True)


def _describe_drawing(component: Schema, drawing: Schema) -> None:
    """These fields are left unparsed until they are needed, so their types say nothing."""
    value = {"type": "number", "minimum": 0, "maximum": 255}
    pixels = {
        "description": "784 numbers or rows of any size; 0–1 or 0–255; either polarity",
        "anyOf": [_list(value), _list(_list(value)), _list(_list(_list(value)))],
    }
    file = {"type": "string", "description": "A picture or PDF, as a data URL or as base64"}
    unparsed = {
        "strokes": _list(
            _list(_list({"type": "number"}, minItems=2, maxItems=4)),
            maxItems=limits.STROKES,
            description="Lists of [x, y] in any units, y down",
            examples=[[[[20, 20], [80, 20], [45, 110]]]],
        ),
        "image": {"anyOf": [file, _object({"b64": file}), pixels]},
        "pixels": pixels,
        "instances": _list(
            {"anyOf": [drawing, file, _object({"b64": file}), pixels]}, maxItems=limits.INSTANCES
        ),
    }
    present = [name for name in unparsed if name in component["properties"]]
    component["properties"] |= {name: unparsed[name] for name in present}
    component["oneOf"] = [{"required": [name]} for name in present]


def _path_type(converter: str) -> str:
    return "integer" if converter == "int" else "string"


def _list(items: Schema | None, **more: Any) -> Schema:
    return {"type": "array", "items": items, **more}


def _object(properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "required": list(properties)}

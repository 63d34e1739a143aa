"""The drawing page and the study's report."""

import json
from functools import cache

from flask import Blueprint, Response, make_response, render_template, request, send_from_directory

from inkdigit import resources
from inkdigit.inputs import limits
from inkdigit.networks.catalogue import digit_models
from inkdigit.web.security import POLICY

blueprint = Blueprint("pages", __name__)

_LANGUAGES = ("en", "zh")
_YEAR = 365 * 24 * 3600


def page(template: str, **values: object) -> Response:
    response = make_response(render_template(template, **values))
    response.headers.update(
        {
            "Content-Security-Policy": POLICY,
            "Referrer-Policy": "no-referrer",
            "Cache-Control": "no-cache",
        }
    )
    return response


@blueprint.get("/")
def drawing_page() -> Response:
    # Primary subtags only: Werkzeug's best_match would pick English for "zh-CN,en;q=0.8".
    accepted = (
        tag.lower().partition("-")[0] for tag, quality in request.accept_languages if quality
    )
    wishes = (request.args.get("lang"), request.cookies.get("lang"), *accepted)
    language = next((wish for wish in wishes if wish in _LANGUAGES), _LANGUAGES[0])
    response = page(
        "draw.html",
        language=language,
        text=_strings(language),
        models=digit_models(),
        largest=limits.BODY_BYTES,
    )
    response.vary.update(("Accept-Language", "Cookie"))
    if request.args.get("lang") == language:
        response.set_cookie("lang", language, max_age=_YEAR, samesite="Lax", httponly=True)
    return response


@blueprint.get("/study")
def study() -> Response:
    response = send_from_directory(resources.STATIC / "study", "index.html")
    # The report is one file, with its styles and figures inside and no script.
    response.headers["Content-Security-Policy"] = (
        "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
    )
    return response


@cache
def _strings(language: str) -> dict[str, str]:
    strings: dict[str, str] = json.loads(
        (resources.TEMPLATES / "strings" / f"{language}.json").read_bytes()
    )
    return strings

"""The pad, the checking view and the study's report."""

import json
from functools import cache
from typing import Any

from flask import Blueprint, Response, make_response, render_template, request, url_for

from inkdigit import resources
from inkdigit.inputs import limits
from inkdigit.networks.catalogue import digit_models
from inkdigit.web.security import POLICY

blueprint = Blueprint("pages", __name__)

_LANGUAGES = ("en", "zh")
_YEAR = 365 * 24 * 3600


def page(template: str, language: str, **values: object) -> Response:
    text = _strings(language)
    setup = {"text": text, "models": digit_models(), "largest": limits.BODY_BYTES}
    response = make_response(
        render_template(template, language=language, text=text, setup=setup, **values)
    )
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
    return _translated("draw.html")


@blueprint.get("/sheets")
def checking_view() -> Response:
    return _translated("sheets.html")


@blueprint.get("/study")
def study() -> Response:
    def address_of(file: str) -> str:
        return url_for("static", filename=f"study/{file}")

    results: dict[str, Any] = json.loads((resources.STATIC / "study" / "results.json").read_bytes())
    return page("study/page.html", "en", address_of=address_of, **results)


def _translated(template: str) -> Response:
    # Primary subtags only: Werkzeug's best_match would pick English for "zh-CN,en;q=0.8".
    accepted = (
        tag.lower().partition("-")[0] for tag, quality in request.accept_languages if quality
    )
    wishes = (request.args.get("lang"), request.cookies.get("lang"), *accepted)
    language = next((wish for wish in wishes if wish in _LANGUAGES), _LANGUAGES[0])
    response = page(template, language, is_translated=True)
    response.vary.update(("Accept-Language", "Cookie"))
    if request.args.get("lang") == language:
        response.set_cookie("lang", language, max_age=_YEAR, samesite="Lax", httponly=True)
    return response


@cache
def _strings(language: str) -> dict[str, str]:
    strings: dict[str, str] = json.loads(
        (resources.TEMPLATES / "strings" / f"{language}.json").read_bytes()
    )
    return strings

"""Who counts as the operator: the bearer of the token, or a browser that signed in with it."""

import hmac
import secrets

import msgspec
from flask import Blueprint, Response, request

from inkdigit.errors import UserError
from inkdigit.store import leases
from inkdigit.web import services
from inkdigit.web.admin.schemas import body_as
from inkdigit.web.pages import page
from inkdigit.web.replies import reply

blueprint = Blueprint("auth", __name__)

_COOKIE = "inkdigit_admin"
_SIGNED_IN_SECONDS = 12 * 3600


class SignIn(msgspec.Struct):
    token: str


@blueprint.get("")
def admin_page() -> Response:
    if not _is_signed_in():
        return page("sign_in.html", language="en")
    return page("admin.html", language="en", csrf=_signed("csrf"))


@blueprint.post("/sign-in")
def sign_in() -> Response:
    if not request.is_json or not _is_token(body_as(SignIn).token.strip()):
        raise UserError("unauthorized", "token: that is not the admin token", 401, "token")
    secret = secrets.token_urlsafe(32)
    with services.current().database.writing() as connection:
        leases.put(connection, _signed("sign-in", secret), _SIGNED_IN_SECONDS)
    response = reply({"status": "signed_in"})
    response.set_cookie(
        _COOKIE,
        secret,
        path=f"{request.script_root}/admin",
        secure=request.is_secure,
        httponly=True,
        samesite="Strict",
    )
    return response


@blueprint.post("/sign-out")
def sign_out() -> Response:
    require_operator()
    with services.current().database.writing() as connection:
        leases.drop(connection, _signed("sign-in"))
    response = reply({"status": "signed_out"})
    response.delete_cookie(_COOKIE, path=f"{request.script_root}/admin")
    return response


def require_operator() -> None:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer" and _is_token(token.strip()):
        return
    if not _is_signed_in():
        raise UserError(
            "unauthorized", "Authorization: send Bearer and the admin token, or sign in", 401
        )
    if request.method not in ("GET", "HEAD") and not _same(
        request.headers.get("X-CSRF-Token", ""), _signed("csrf")
    ):
        raise UserError("csrf", "X-CSRF-Token: missing or stale; reload the page", 403)


def _signed(purpose: str, secret: str | None = None) -> str:
    """The database holds only this, so a copy of it signs nobody in."""
    return services.current().settings.sign(purpose, secret or request.cookies.get(_COOKIE, ""))


def _is_signed_in() -> bool:
    if _COOKIE not in request.cookies:
        return False
    with services.current().database.reading() as connection:
        return bool(leases.count(connection, _signed("sign-in")))


def _is_token(offered: str) -> bool:
    return _same(offered, services.current().settings.token)


def _same(offered: str, wanted: str) -> bool:
    return hmac.compare_digest(offered.encode(errors="replace"), wanted.encode())

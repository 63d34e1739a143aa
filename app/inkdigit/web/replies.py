"""JSON replies, and the one shape of errors."""

import errno
import logging

import msgspec
from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException

from inkdigit.errors import UserError
from inkdigit.inputs import limits
from inkdigit.store.database import UnavailableError

_RETRY_AFTER = {429: "60", 503: "2"}

log = logging.getLogger(__name__)


def reply(content: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(content), status, content_type="application/json")


def body_too_large() -> UserError:
    return UserError(
        "body_too_large",
        f"body: larger than {limits.BODY_BYTES >> 20} MiB, or has too many parts",
        413,
    )


def handle_errors(app: Flask) -> None:
    @app.errorhandler(UserError)
    def user_error(error: UserError) -> Response:
        # A message may quote a file name that is no valid Unicode.
        error.message = error.message.encode(errors="replace").decode()
        response = reply(error.as_json(), error.status)
        if error.status in _RETRY_AFTER:
            response.headers["Retry-After"] = _RETRY_AFTER[error.status]
        if error.status == 401:
            response.headers["WWW-Authenticate"] = "Bearer"
        return response

    @app.errorhandler(UnavailableError)
    def store_error(error: UnavailableError) -> Response:
        log.warning("%s", error.message)
        return user_error(UserError(error.code, error.summary, error.status))

    @app.errorhandler(HTTPException)
    def http_error(error: HTTPException) -> Response:
        if error.code == 413:
            return user_error(body_too_large())
        message = f"{request.method} {request.path[:100]}: {error.description}"
        response = user_error(
            UserError(error.name.lower().replace(" ", "_"), message, error.code or 400)
        )
        response.headers.extend(
            (name, value) for name, value in error.get_headers() if name == "Allow"
        )
        return response

    @app.errorhandler(OSError)
    def disk_error(error: OSError) -> Response:
        if error.errno != errno.ENOSPC:
            raise error
        return user_error(UserError("disk_full", "The server's disk is full.", 503))

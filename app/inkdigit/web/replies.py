"""JSON replies, and the one shape of errors."""

import errno
import logging
import time
from contextlib import suppress
from functools import partial
from wsgiref.types import WSGIEnvironment

import msgspec
from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException

from inkdigit.errors import UserError
from inkdigit.inputs import limits
from inkdigit.store.database import UnavailableError
from inkdigit.web import memory, services
from inkdigit.web.services import Services

_RETRY_AFTER = {429: "60", 503: "2"}
_DRAIN_SECONDS = 30
_DRAIN_SILENCE_SECONDS = 2

log = logging.getLogger(__name__)


class Problem(msgspec.Struct):
    code: str
    message: str
    field: str | None = None


class Error(msgspec.Struct):
    error: Problem


def reply(content: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(content), status, content_type="application/json")


def json_line(content: object) -> bytes:
    return msgspec.json.encode(content) + b"\n"


def body_too_large(most: int = limits.BODY_BYTES) -> UserError:
    message = f"body: larger than {most >> 20} MiB, or has too many parts"
    return UserError("body_too_large", message, 413)


def explained(error: Exception, shared: Services) -> UserError:
    """Any failure, as a client may see it."""
    if isinstance(error, UnavailableError):
        log.warning("%s", error.message)
        return UserError(error.code, error.summary, error.status)
    if isinstance(error, UserError):
        # A message may quote a file name that is no valid Unicode.
        error.message = error.message.encode(errors="replace").decode()
        return error
    if memory.is_lack(error):
        log.error("A request ran out of memory. Give each worker more, or start fewer.")
        shared.recover_from(error)
        message = "The server ran out of memory. Try again, or send a smaller picture."
        return UserError("out_of_memory", message, 503)
    if isinstance(error, OSError) and error.errno == errno.ENOSPC:
        return UserError("disk_full", "The server's disk is full.", 503)
    log.error("A request failed", exc_info=error)
    return UserError("internal_server_error", "The server failed; its log has the cause.", 500)


def _drain(environ: WSGIEnvironment) -> None:
    """Most clients read no answer until their body is sent, so even a refused one is taken."""
    if client := environ.get("gunicorn.socket"):
        deadline = time.monotonic() + _DRAIN_SECONDS
        client.settimeout(_DRAIN_SILENCE_SECONDS)
        with suppress(Exception):  # the answer has left, so no fault of the body matters now
            while time.monotonic() < deadline and environ["wsgi.input"].read(2**16):
                pass
        client.settimeout(None)


def handle_errors(app: Flask) -> None:
    @app.errorhandler(Exception)
    def any_error(failure: Exception) -> Response:
        error = explained(failure, services.current())
        response = reply(error.as_json(), error.status)
        if error.status in _RETRY_AFTER:
            response.headers["Retry-After"] = _RETRY_AFTER[error.status]
        if error.status == 401:
            response.headers["WWW-Authenticate"] = "Bearer"
        response.call_on_close(partial(_drain, request.environ))
        return response

    @app.errorhandler(HTTPException)
    def http_error(error: HTTPException) -> Response:
        if error.code == 413:
            return any_error(body_too_large())
        message = f"{request.method} {request.path[:100]}: {error.description}"
        response = any_error(
            UserError(error.name.lower().replace(" ", "_"), message, error.code or 400)
        )
        response.headers.extend(
            (name, value) for name, value in error.get_headers() if name == "Allow"
        )
        return response

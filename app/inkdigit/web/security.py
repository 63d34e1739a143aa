"""What holds for every request: the Host check, safety headers, and other origins' access."""

import ipaddress
from collections.abc import Iterable
from functools import lru_cache
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from inkdigit.errors import UserError
from inkdigit.settings import Settings, as_set
from inkdigit.web.replies import reply

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
    "connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
_ALWAYS = [("X-Content-Type-Options", "nosniff")]
_CROSS_ORIGIN = [
    ("Access-Control-Allow-Methods", "GET, POST"),
    ("Access-Control-Allow-Headers", "Content-Type"),
    ("Access-Control-Max-Age", "600"),
]


@lru_cache(256)
def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


def guarded(app: WSGIApplication, settings: Settings) -> WSGIApplication:
    hosts, origins = as_set(settings.allowed_hosts), as_set(settings.allowed_origins)

    @lru_cache(256)
    def is_welcome(header: str, listening_on: str) -> bool:
        """On loopback, a foreign name means that another site's page is reaching in through DNS."""
        name = (header if header.endswith("]") else header.rpartition(":")[0] or header).lower()
        return is_loopback(name) or name in hosts or not hosts and not is_loopback(listening_on)

    def wrapper(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        added = _ALWAYS
        if origins and not environ["PATH_INFO"].startswith("/admin"):
            added = [*added, ("Vary", "Origin")]
            origin = environ.get("HTTP_ORIGIN", "")
            if "*" in origins or origin.lower() in origins:
                added += [
                    ("Access-Control-Allow-Origin", "*" if "*" in origins else origin),
                    *_CROSS_ORIGIN,
                ]

        def start(status: str, headers: list[tuple[str, str]], *rest: Any) -> Any:
            return start_response(status, headers + added, *rest)

        if is_welcome(environ.get("HTTP_HOST", "localhost"), environ["SERVER_NAME"]):
            return app(environ, start)
        refusal = UserError("unknown_host", "Host: this name is not in INKDIGIT_ALLOWED_HOSTS")
        return reply(refusal.as_json(), refusal.status)(environ, start)

    return wrapper

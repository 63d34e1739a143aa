"""The one kind of failure that is shown to users."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_BOUND = re.compile(r"Expected `(\w+)`( of length)? ([<>]=?) (\S+)")
_RELATIONS = {">=": "at least", "<=": "at most", ">": "more than", "<": "less than"}


class UserError(Exception):
    """A problem that the user can act on: a JSON error over HTTP, one line in a terminal."""

    def __init__(self, code: str, message: str, status: int = 400, field: str | None = None):
        super().__init__(message)
        self.code = code
        self.message = message
        self.status = status
        self.field = field

    def __reduce__(self) -> tuple[Any, ...]:
        """Lets the error cross from a child process to its parent."""
        return type(self), (self.code, self.message, self.status, self.field)

    def as_json(self) -> dict[str, dict[str, str]]:
        error = {"code": self.code, "message": self.message}
        return {"error": error | ({"field": self.field} if self.field else {})}


@contextmanager
def located(place: str) -> Iterator[None]:
    """Puts a file's name or line in front of a message."""
    try:
        yield
    except UserError as error:
        raise type(error)(error.code, f"{place}: {error.message}", error.status) from None


def invalid(error: Exception, field: str = "body") -> UserError:
    """Rewords one of msgspec's validation errors so that it starts with the field."""
    cause, _, path = str(error).partition(" - at `$")
    path = path.rstrip("`")
    place = path.removeprefix(".") if path.startswith(".") else field + path
    if bound := _BOUND.fullmatch(cause):
        kind, is_length, relation, limit = bound.groups()
        amount = f"{_RELATIONS[relation]} {limit.removesuffix('.0')}"
        unit = "characters" if kind == "str" else "items"
        cause = f"must have {amount} {unit}" if is_length else f"must be {amount}"
    return UserError("invalid_value", f"{place}: {cause[:200]}", 400, place.partition("[")[0])

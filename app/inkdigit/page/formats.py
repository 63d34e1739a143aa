"""Known kinds of number. A format judges a reading and never changes it."""

import re
from collections.abc import Callable
from typing import NamedTuple

from inkdigit.errors import UserError

_LONGEST = 200


class Format(NamedTuple):
    problem: Callable[[str], str | None]  # of a line's text without spaces and dashes
    ends_in_x: bool = False


def _length(length: int) -> Format:
    return Format(
        lambda text: None if text.isdigit() and len(text) == length else f"not {length} digits"
    )


def _card(text: str) -> str | None:
    from stdnum import luhn

    if not text.isdigit() or not 12 <= len(text) <= 19:
        return "not 12 to 19 digits"
    return None if luhn.is_valid(text) else "wrong check digit"


def _chinese_id(text: str) -> str | None:
    from stdnum.cn import ric
    from stdnum.exceptions import ValidationError

    if not re.fullmatch(r"\d{17}[\dX]", text):
        return "not 17 digits and a check character"
    if ric.calc_check_digit(text) != text[-1]:
        return "wrong check character"
    # The region is not looked up: codes come and go, and made-up ones must be testable.
    try:
        ric.get_birth_date(text)
    except ValidationError:
        return "impossible date of birth"
    return None


_NAMED = {"postal": _length(6), "card": Format(_card), "cn_id": Format(_chinese_id, True)}


def parse(name: str | int) -> Format:
    if name in _NAMED:
        return _NAMED[str(name)]
    if re.fullmatch("[0-9]{1,3}", str(name)) and 1 <= int(name) <= _LONGEST:
        return _length(int(name))
    message = f"format: choose a length from 1 to {_LONGEST}, or one of {', '.join(_NAMED)}"
    raise UserError("unknown_format", message, 400, "format")

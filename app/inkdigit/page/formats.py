"""Known kinds of number. A format judges a reading and never changes it."""

import datetime
import re
from collections.abc import Callable
from typing import NamedTuple

from inkdigit.errors import UserError

_LONGEST = 200
_EARLIEST_BIRTH = datetime.date(1880, 1, 1)


class Format(NamedTuple):
    check: Callable[[str], str | None]

    def problem(self, text: str) -> str | None:
        """Spaces, and dashes between digits, only group them. Any other sign counts."""
        return self.check(re.sub(r"(?<=[0-9])-(?=[0-9X])", "", "".join(text.split())))


def _length(length: int) -> Format:
    pattern = f"[0-9]{{{length}}}"
    return Format(lambda text: None if re.fullmatch(pattern, text) else f"not {length} digits")


def _card(text: str) -> str | None:
    from stdnum import luhn

    if not re.fullmatch("[0-9]{12,19}", text):
        return "not 12 to 19 digits"
    return None if luhn.is_valid(text) else "wrong check digit"


def _chinese_id(text: str) -> str | None:
    from stdnum.cn import ric
    from stdnum.exceptions import ValidationError

    if not re.fullmatch("[0-9]{17}[0-9X]", text):
        return "not 17 digits and a check character"
    if ric.calc_check_digit(text) != text[-1]:
        return "wrong check character"
    # The region is not looked up: codes come and go, and made-up ones must be testable.
    try:
        is_possible = _EARLIEST_BIRTH <= ric.get_birth_date(text) <= datetime.date.today()
    except ValidationError:
        is_possible = False
    return None if is_possible else "impossible date of birth"


_NAMED = {"postal": _length(6), "card": Format(_card), "cn_id": Format(_chinese_id)}


def parse(name: str | int) -> Format:
    if name in _NAMED:
        return _NAMED[str(name)]
    if re.fullmatch("[0-9]{1,3}", str(name)) and 1 <= int(name) <= _LONGEST:
        return _length(int(name))
    message = f"format: choose a length from 1 to {_LONGEST}, or one of {', '.join(_NAMED)}"
    raise UserError("unknown_format", message, 400, "format")

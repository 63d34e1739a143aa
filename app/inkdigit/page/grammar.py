"""Which texts have the form of a number."""

import re

# A value, or values joined by signs as in a date or a sum. An amount may close with a dash.
_FORM = re.compile(
    r"[×÷=]?-?[+(-]*[.,]?0(%|\)|\)?\([-+(]*0|[-+/:=×÷.,][-+(]*[.,]?0)*([.,]?[-=]|[.,×])?"
)
_TOO_LONG_FOR_A_DATE = re.compile(r"[\d/]*\d{5}[\d/]*|(\d*/){3,}\d*")
_LONG_FRACTION = re.compile(r"\d{3,}/\d+|\d+/\d{3,}")  # as often a number with a leaning 1

RAREST = 0.05
_ALIKE = str.maketrans({",": ".", "·": ".", "−": "-", "*": "×", "x": "×"})


def plain(text: str) -> str:
    """For comparing. Spaces and a closing point do not count, and a comma counts as a point."""
    return "".join(text.split()).translate(_ALIKE).rstrip(".")


def plausibility(text: str) -> float:
    """How likely a text of this form is, against one of the usual forms."""
    return RAREST if not is_well_formed(text) else 0.2 if _LONG_FRACTION.fullmatch(text) else 1


def hold_together(left: str, right: str) -> bool:
    """Whether two texts are one sum, however wide the gap. A plus may be the sign of the right."""
    return left.endswith(tuple("×÷=+")) or right.startswith(tuple("×÷="))


def is_well_formed(text: str) -> bool:
    if "/" in text and _TOO_LONG_FOR_A_DATE.fullmatch(text.rstrip("X×")):
        return False
    form = re.sub(r"\d+", "0", text.replace("X", "×"))
    return form.count("(") == form.count(")") and bool(_FORM.fullmatch(form))

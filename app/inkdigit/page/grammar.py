"""Which texts have the form of a number."""

import re

# A value, or values joined by signs as in a date or a sum. An amount may close with a dash.
_FORM = re.compile(
    r"[×÷=]?-?[+(-]*[.,]?0(%|\)|\)?\([-+(]*0|[-+/:=×÷.,][-+(]*[.,]?0)*([.,]?[-=]|[.,×])?"
)


def is_well_formed(text: str) -> bool:
    form = re.sub(r"\d+", "0", text.replace("X", "×"))
    return form.count("(") == form.count(")") and bool(_FORM.fullmatch(form))

"""Works out written sums. One that comes out right can hardly have been misread."""

import ast
import operator
import re
from fractions import Fraction

_LONGEST = 150  # characters, so that no nesting is too deep for the parser
_NUMBER = re.compile(r"\d*\.?\d+")
_IN_PYTHON = str.maketrans("×÷:,", "*//.")
_OPERATIONS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


def adds_up(text: str) -> bool:
    """Whether it is an equation whose sides agree. The last may be a rounded decimal."""
    *sides, last = text.split("=")
    if not sides or (result := value_of(last)) is None:
        return False
    decimals = re.fullmatch(r"-?\d*[.,](\d+)", last)
    slack = Fraction(1, 2 * 10 ** len(decimals[1])) if decimals else 0
    return all(value is not None and abs(value - result) <= slack for value in map(value_of, sides))


def value_of(text: str) -> Fraction | None:
    if len(text) > _LONGEST:
        return None
    # In quotes, a number keeps its exact value and may begin with a zero.
    quoted = _NUMBER.sub(r"'\g<0>'", text.translate(_IN_PYTHON))
    try:
        return _value(ast.parse(quoted, mode="eval").body)
    except SyntaxError, ValueError, ZeroDivisionError:
        return None


def _value(node: ast.expr) -> Fraction:
    match node:
        case ast.Constant(str(number)):
            return Fraction(number)
        case ast.UnaryOp(ast.USub(), inner):
            return -_value(inner)
        case ast.UnaryOp(ast.UAdd(), inner):
            return _value(inner)
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATIONS:
            return _OPERATIONS[type(sign)](_value(left), _value(right))
        case ast.Call(factor, [bracketed]):
            return _value(factor) * _value(bracketed)
    raise ValueError("not arithmetic")

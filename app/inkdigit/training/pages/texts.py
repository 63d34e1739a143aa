"""What the generated pages say: the kinds of number that people write, and made-up words.

In a text, "^" raises the digits after it, "~" is a digit that was scribbled over, "$" is any
currency sign, and "X" is the check character of an identity number.
"""

from collections.abc import Callable

from numpy.random import Generator

from inkdigit.page.arithmetic import value_of
from inkdigit.training.handwriting.hand import pick

Kind = Callable[[Generator], str]

_ONSETS = "b c d d f g h j k l l l m n p qu r s s t t v w y z st ch pl gr br th ll ss".split()
_VOWELS = "a a e e e i i o o u ou ai oo é è ie io".split()
_ENDINGS = ["", "", "", *"s s n r l t g ll nt st x d m".split()]
_SHORT = (
    "a à de la le les et en du au il un on est se si sa son ou of to in is it at by so as go be "
    "No. Nr. Dr. St. Mr ID Il Le La Is So Go OK A B C D E F H M N P R T V W Y A+ A- B+ B- C+ x y "
    "n a) c) d) JW AS NJ MB Total Sum Date Name Qty l'an d'un & # ? * → ✓ "
    "le le de et la J'ai S'il I'll qui que gl by BY OR IS GO SO TO lb ID- Co Zo Ib I J S G B"
).split()
_UNITS = "kg g mm cm m km ml h min s V mA kW °C ° e er th st nd pcs lb oz".split()
_CHINESE_UNITS = "元年月日号分个斤"


def digits(rng: Generator, fewest: int, most: int) -> str:
    return f"{rng.integers(10**18):018}"[: rng.integers(fewest, most + 1)]


def whole(rng: Generator, fewest: int, most: int) -> str:
    text = digits(rng, fewest, most)
    return str(rng.integers(1, 10)) + text[1:] if len(text) > 1 else text


def decimal(rng: Generator) -> str:
    start = pick(rng, [*["0"] * 2, *[""] * 3, *[whole(rng, 1, 2)] * 9, *[whole(rng, 1, 4)] * 2])
    return start + (pick(rng, list(".,")) if start else ".") + digits(rng, 1, pick(rng, [1, 2, 3]))


def signed(rng: Generator) -> str:
    return pick(rng, list("------+")) + pick(rng, [whole(rng, 1, 3), decimal(rng)])


def amount(rng: Generator) -> str:
    rest = pick(rng, ["000", digits(rng, 1, 1) + "00", *[digits(rng, 3, 3)] * 3])
    closing = pick(rng, ["", "", "", "", "", "-", ".-", ".-", ",-", ".00", ",00", ".", ".", "="])
    return whole(rng, 1, 3) + pick(rng, ["", "", "", ".", ".", ","]) + rest + closing


def price(rng: Generator) -> str:
    text = whole(rng, 1, 3) + pick(rng, ["", *(mark + digits(rng, 2, 2) for mark in ".,^^")])
    return pick(rng, ["", "", "", "-"]) + pick(rng, [text, "$" + text, "$" + text, text + "$"])


def date(rng: Generator) -> str:
    width = pick(rng, [1, 2])
    parts = [f"{rng.integers(1, most):0{width}}" for most in rng.permutation([32, 13])]
    parts += pick(rng, [[], [digits(rng, 2, 2)], [year(rng)], [year(rng)]])
    return pick(rng, list("////.-")).join(parts[:: pick(rng, [1, 1, 1, -1])])


def year(rng: Generator) -> str:
    return pick(rng, ["17", "18", "19", "19", "20", "20"]) + digits(rng, 2, 2)


def time(rng: Generator) -> str:
    parts = [f"{rng.integers(60):02}" for _ in range(pick(rng, [1, 1, 1, 2]))]
    return ":".join([f"{rng.integers(24):0{pick(rng, [1, 2])}}", *parts])


def fraction(rng: Generator) -> str:
    return whole(rng, 1, 2) + "/" + whole(rng, 1, pick(rng, [1, 2, 3]))


def percentage(rng: Generator) -> str:
    return pick(rng, [whole(rng, 1, 2), decimal(rng)]) + "%"


def code(rng: Generator) -> str:
    repeated = pick(rng, ["1", "0", digits(rng, 1, 1)]) * int(rng.integers(2, 6))
    dashed = digits(rng, 1, 4) + "-" + digits(rng, 1, 4)
    with_repeats = digits(rng, 0, 3) + repeated + digits(rng, 0, 2)
    return pick(rng, [digits(rng, 5, 11), with_repeats, dashed, digits(rng, 4, 8) + "X"])


def arithmetic(rng: Generator) -> str:
    def term(depth: int) -> str:
        if depth and rng.random() < 0.22:
            return f"({chain(depth - 1)})"
        return decimal(rng) if rng.random() < 0.08 else whole(rng, 1, pick(rng, [1, 2, 3]))

    def chain(depth: int) -> str:
        terms = [term(depth) for _ in range(pick(rng, [2, 2, 2, 3]))]
        return "".join(each + pick(rng, list("+++--××÷/")) for each in terms)[:-1]

    if rng.random() < 0.15:
        items = [pick(rng, ["", "", "-"]) + term(0) for _ in range(pick(rng, [1, 1, 2, 3]))]
        return "(" + ",".join(items) + ")"
    if rng.random() < 0.08:
        factors = (f"({pick(rng, [term, term, chain])(0)})" for _ in range(rng.integers(1, 4)))
        return pick(rng, ["", "", whole(rng, 1, 2)]) + "".join(factors)
    left = chain(2)[:22]
    result = answer(rng, left, pick(rng, ["", "", "", "-"]) + term(0))
    text = pick(rng, [f"{result}={left}", left, f"{left}=", *[f"{left}={result}"] * 6])
    # The finder may break a widely spaced sum at any of its signs.
    rests = [text[index:] for index, sign in enumerate(text[:-1]) if sign in "=+×÷"]
    return rests[-pick(rng, [0, 1, 1])] if rests and rng.random() < 0.18 else text


def answer(rng: Generator, question: str, guess: str) -> str:
    """Right more often than not, as on paper. A slip is mostly by a little."""
    value, chance = value_of(question), rng.random()
    if value is None or chance < 0.25:
        return guess
    value += pick(rng, [-10, -2, -1, 1, 2, 10]) if chance < 0.4 else 0
    return str(value) if value.denominator == 1 else f"{float(value):.2f}"


def amended(rng: Generator) -> str:
    return digits(rng, 0, 3) + "~" + digits(rng, 1, 3)


def _whole_of(fewest: int, most: int) -> Kind:
    return lambda rng: whole(rng, fewest, most)


def single(rng: Generator) -> str:
    return pick(rng, list("012345678911"))


IN_CELLS: list[Kind] = [
    *[single] * 4, *[_whole_of(1, 2)] * 4, *[_whole_of(2, 4)] * 4, *[decimal] * 8, signed, signed,
    lambda rng: digits(rng, 2, 3), price, date, time, fraction, percentage,
]  # fmt: skip
ANYWHERE: list[Kind] = [
    *IN_CELLS, *[lambda rng: digits(rng, 2, 8)] * 16, *[amount] * 10, *[arithmetic] * 7,
    code, code, date, price, time, amended,
]  # fmt: skip
IN_PROSE: list[Kind] = [
    *[year] * 7,
    *[_whole_of(1, 2)] * 9,
    _whole_of(3, 4),
    *IN_CELLS[6::2],
    date,
    price,
]


def word(rng: Generator) -> str:
    if rng.random() < 0.35:
        return pick(rng, _SHORT)
    syllables = (pick(rng, _ONSETS) + pick(rng, _VOWELS) for _ in range(rng.integers(1, 4)))
    text = "".join(syllables) + pick(rng, _ENDINGS)
    return pick(rng, [text, text, text, text.title(), text.title(), text.upper()])


def chinese(rng: Generator) -> str:
    """From the 3,755 common characters of GB 2312."""
    codes = rng.integers((0xB0, 0xA1), (0xD7, 0xFF), (rng.integers(1, 5), 2))
    return codes.astype("uint8").tobytes().decode("gb2312")


def arabic_indic(rng: Generator) -> str:
    """With a digit that looks like none of ours."""
    values = [*map(int, digits(rng, 1, 5)), pick(rng, [2, 3, 4, 7, 8])]
    return "".join(chr(0x660 + value) for value in rng.permutation(values))


def unit(rng: Generator, is_chinese: bool) -> str:
    return pick(rng, list(_CHINESE_UNITS) if is_chinese else _UNITS)

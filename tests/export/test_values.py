from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkdigit.export.delimited import inert
from inkdigit.export.values import value_of, values_of


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        *{"0": 0, "-12": -12, "+5": 5, "3.96": 3.96, ".5": 0.5, "-,5": -0.5, "12.": 12}.items(),
        *{"3,5": 3.5, "0,125": 0.125, "1.234": 1.234, "1234,567": 1234.567}.items(),
        *{"1,234.50": 1234.5, "1.234,50": 1234.5, "1,234,567": 1234567, "12.5%": 0.125}.items(),
        *{"999999999999999": 10**15 - 1, " １２ ": 12, "": None}.items(),
    ],
)
def test_numbers_are_numbers(text, plain):
    found = value_of(text).plain
    assert (found, type(found)) == (plain, type(plain))


@pytest.mark.parametrize(
    "text",
    "007 00.5 4111111111111111 0.1234567890123456 12/03 1.2.2024 12:30 1,234 1,23,456 3+4=7 (12) "
    "+8613800138000 1e5 nan - . % 10² ٣ 11010519491231002X".split(),
)
def test_what_would_be_altered_or_guessed_stays_text(text):
    assert value_of(text).plain == text


@pytest.mark.parametrize(
    ("column", "plain"),
    [
        (["3,5", "1,234"], 1.234),
        (["3.5", "1,234"], 1234),
        (["12,50", "1.200"], 1200),
        (["1,000,000", "1,234"], 1234),
        (["12", "1,234"], "1,234"),
        (["3,5", "3.5", "1,234"], "1,234"),
        (["0,987", "1.456"], "1.456"),
    ],
)
def test_a_column_settles_a_comma(column, plain):
    assert values_of([[text] for text in column])[-1][0].plain == plain


def test_a_decimal_comma_elsewhere_in_the_table_leaves_a_point_in_doubt():
    assert [value.plain for value in values_of([["3,5", "1.234"]])[0]] == [3.5, "1.234"]


@given(st.decimals(-(10**9), 10**9, places=2), st.booleans(), st.booleans())
def test_an_amount_comes_back_in_either_convention(amount, is_grouped, has_comma):
    text = f"{amount:,f}" if is_grouped else f"{amount:f}"
    text = text.translate(str.maketrans(".,", ",.")) if has_comma else text
    assert value_of(text).amount == amount


@given(st.lists(st.lists(st.text("0123456789.,-+% ", max_size=18), max_size=3), max_size=4))
def test_no_digit_is_ever_lost(rows):
    def digits(text):
        return "".join(filter(str.isdigit, text)).lstrip("0")

    for texts, values in zip(rows, values_of(rows), strict=True):
        for text, value in zip(texts, values, strict=True):
            assert value.text == text
            if value.amount is not None:
                assert digits(f"{value.amount:f}") == digits(text)
                assert Decimal(repr(float(value.amount))) == value.amount


@pytest.mark.parametrize(
    "text",
    [
        "=1+1",
        " @x",
        "-2-3",
        "＝1",
        "007",
        "411111111111",
        "12/03",
        "12:30",
        "1,234",
        "1e5",
        "3 Mar",
    ],
)
def test_a_csv_guards_what_a_spreadsheet_would_run_or_alter(text):
    assert inert(text) == f"'{text}"


@pytest.mark.parametrize("text", ["", "-5", "3.14", "3,5", "12%", "12 34", "Room 12", "a/1.png"])
def test_a_csv_leaves_the_rest_alone(text):
    assert inert(text) == text

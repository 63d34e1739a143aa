import pages
import pytest
from stdnum.cn import ric

from inkdigit.page import formats


def born(date):
    start = f"999999{date}002"
    return start + ric.calc_check_digit(start + "0")


@pytest.mark.parametrize(
    ("kind", "text", "problem"),
    [
        ("postal", "100 084", None),
        ("postal", "100-084", None),
        ("postal", "-100084", "not 6 digits"),
        ("postal", "100084-", "not 6 digits"),
        ("postal", "9/11/24", "not 6 digits"),
        ("postal", "١٠٠٠٨٤", "not 6 digits"),
        ("card", "²" * 16, "not 12 to 19 digits"),
        ("cn_id", born("19900101"), None),
        ("cn_id", born("79900101"), "impossible date of birth"),
        ("cn_id", born("10900101"), "impossible date of birth"),
        ("cn_id", born("19900231"), "impossible date of birth"),
    ],
)
def test_problems(kind, text, problem):
    assert formats.parse(kind).problem(text) == problem


@pytest.mark.parametrize(
    ("kind", "text", "problem"),
    [
        (6, "100084", None),
        ("postal", "10008", "not 6 digits"),
        ("card", "4000 0000 0000 0002", None),
        ("card", "4000 0000 0000 0003", "wrong check digit"),
        ("cn_id", "99999920000101002X", None),
        ("cn_id", "999999200001010023", "wrong check character"),
    ],
)
def test_a_format_judges_and_never_changes(networks, kind, text, problem):
    (line,) = pages.read(networks, pages.penned(text), kind=formats.parse(kind)).lines
    assert line.text.replace(" ", "") == text.replace(" ", "")
    assert (line.valid, line.problem) == (not problem, problem)
    if problem:
        least = min(character.confidence for character in line.characters)
        assert line.characters[line.doubtful[0]].confidence == least

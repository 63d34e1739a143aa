import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkdigit.page.alphabet import CLASSES
from inkdigit.page.arithmetic import adds_up


@pytest.mark.parametrize(
    "text",
    [
        "7+5=12", "12=7+5", "2+3×4=14", "(2+3)×4=20", "2(3+4)=14", "24:6=4", "1/2+1/4=3/4",
        "0,1+0,2=0,3", "07-9=-2", "2÷3=0.67", ".5×+4=2", "2×6=3×4=12",
    ],
)  # fmt: skip
def test_a_true_equation_adds_up(text):
    assert adds_up(text)


@pytest.mark.parametrize(
    "text",
    [
        "12", "7+5", "7+5=", "=12", "7+5=13", "7÷2=3", "2÷3=0.66", "1÷0=0", "2××3=8", "7÷÷2=3",
        "7%4=3", "1.2.3=1", "(1=1", "2×6=3×5=12", "(" * 500 + "1" + ")" * 500 + "=1",
    ],
)  # fmt: skip
def test_anything_else_does_not(text):
    assert not adds_up(text)


@given(st.integers(0, 10**20), st.integers(0, 10**20), st.integers(-2, 2))
def test_only_the_exact_result_of_whole_numbers_will_do(first, second, error):
    assert adds_up(f"{first}×{second}={first * second + error}") == (error == 0)


@given(st.text([name for name in CLASSES if len(name) == 1], max_size=12))
def test_nothing_equals_itself_and_one_more(text):
    assert not adds_up(f"{text}=({text})+1")

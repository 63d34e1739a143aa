from itertools import groupby, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkdigit.page import decoding
from inkdigit.page.alphabet import CLASSES, INDEX, NOTHING

NAMES = NOTHING + "17"


@given(
    st.lists(
        st.tuples(st.integers(0, 2**32), st.integers(0, 5), st.text("17", max_size=3)),
        min_size=1,
        max_size=4,
    )
)
def test_a_text_s_chance_is_the_sum_over_all_ways_to_spell_it(drawn):
    cases, wanted = [], []
    for seed, count, text in drawn:
        frames = np.zeros((count, len(CLASSES)))
        frames[:, [INDEX[name] for name in NAMES]] = np.random.default_rng(seed).dirichlet(
            [1] * 3, count
        )
        cases.append((frames, text))
        wanted.append(
            sum(
                np.prod([frame[INDEX[name]] for frame, name in zip(frames, path, strict=True)])
                for path in product(NAMES, repeat=count)
                if "".join(name for name, _ in groupby(path) if name != NOTHING) == text
            )
        )
    assert decoding.chances_of(cases) == pytest.approx(wanted)


def test_repeats_count_only_across_a_blank():
    frames = np.eye(len(CLASSES))[[INDEX[name] for name in "_11_1  _ 7"]]
    assert [(s.name, s.first, s.end) for s in decoding.sightings(frames)] == [
        ("1", 1, 3), ("1", 4, 5), (" ", 5, 9), ("7", 9, 10),
    ]  # fmt: skip

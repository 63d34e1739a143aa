import itertools

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from inkdigit.training.pool import Pool


@given(st.integers(0, 40), st.floats(0.05, 1))
def test_an_epoch_has_its_share_of_new_samples_and_none_twice(count, fresh):
    rng, serials, seen = np.random.default_rng(0), itertools.count(), set()
    pool = Pool(lambda _, new: itertools.islice(serials, new), count)
    for epoch in range(8):
        drawn = pool.draw(rng, fresh)
        assert len(drawn) == len(set(drawn)) == count
        assert abs(len(set(drawn) - seen) - count * (fresh if epoch else 1)) <= 1
        seen.update(drawn)

import weakref

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from reference.profiles import random_segments

from cnvcore.model import Cohort


def cohort_of(seed):
    segments = random_segments(np.random.default_rng(seed))
    levels = np.arange(len(segments.samples), dtype=float)
    return Cohort(segments.with_columns(slight=segments.log2 > 0), levels, levels + 1, -levels)


def contents(cohort):
    columns = {name: (values.dtype, values.tolist()) for name, values in cohort.segments.columns.items()}
    return columns, cohort.segments.samples, cohort.segments.offsets().tolist(), cohort.noise.tolist()


@given(st.integers(0, 1000), st.data())
def test_lent_samples_are_those_that_a_copy_has_and_all_rows_come_back(seed, data):
    cohort, twin = cohort_of(seed), cohort_of(seed)
    kept = np.array([data.draw(st.booleans()) for _ in cohort.segments.samples])
    with cohort.lending(kept) as part:
        assert contents(part) == contents(twin.of_samples(kept))
    assert contents(cohort) == contents(twin)


def test_no_column_is_held_twice_while_samples_are_lent_or_after():
    cohort = cohort_of(0)
    before = [weakref.ref(values) for values in cohort.segments.columns.values()]
    with cohort.lending(np.arange(len(cohort.noise)) > 0) as part:
        assert all(column() is None for column in before)
        lent = [weakref.ref(values) for values in part.segments.columns.values()]
    assert all(column() is None for column in lent)

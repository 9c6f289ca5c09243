from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import recurrence as twin
from reference.profiles import random_segments, regions_of

from cnvcore._core import recurrence
from cnvcore.events.slabs import cut_slabs
from cnvcore.methods.default.arm import ArmModel
from cnvcore.methods.default.parameters import Parameters
from cnvcore.methods.default.passengers import TILTS, PassengerNull
from cnvcore.model import GAIN, KINDS

pytestmark = pytest.mark.kernel
seeds = st.integers(0, 10**6)
PEELING = Parameters(least_neg_log_p=2.0, separation=8.0, companion_reach=20.0, companion_discount=0.25)
ARMS = [(0, 0, 25), (0, 32, 60), (1, 0, 61)]


@given(seeds, st.sampled_from(KINDS), st.sampled_from([0.0, 0.25]))
def test_slabs_are_the_level_sets(seed, kind, min_height):
    rng = np.random.default_rng(seed)
    segments = random_segments(rng)
    certainty = (rng.random(len(segments)) < 0.9).astype(np.float32)
    level = np.clip(segments.log2 * kind.sign, -1.5, 1.5)
    slabs = cut_slabs(segments.with_columns(slight=certainty == 0), regions_of(ARMS), kind, 1.5, min_height)

    for sample in range(len(segments.samples)):
        for arm, (chrom, low, high) in enumerate(ARMS):
            rows = np.flatnonzero((segments.sample == sample) & (segments.chrom == chrom) & (certainty > 0))
            on_arm = rows[(segments.start[rows] < high) & (segments.end[rows] > low)]
            expected = []
            if len(on_arm):
                pieces = [(max(segments.start[row], low), min(segments.end[row], high), level[row]) for row in on_arm]
                before = [row for row in rows if row < on_arm[0] or (arm == 1 and segments.start[row] < ARMS[0][2])]
                after = [row for row in rows if row > on_arm[-1] or (arm == 0 and segments.end[row] > ARMS[1][1])]
                beyond = level[before[-1]] if before else 0, level[after[0]] if after else 0
                expected = twin.slabs_of_arm(pieces, min_height, beyond)
            mine = (slabs.sample == sample) & (slabs.arm == arm)
            found = np.column_stack([slabs.start, slabs.end, slabs.floor, slabs.top, slabs.anchor])[mine]
            np.testing.assert_allclose(sorted(found.tolist()), sorted(expected), atol=1e-6)


@given(seeds)
def test_each_slab_stands_on_those_that_contain_it(seed):
    rng = np.random.default_rng(seed)
    segments = random_segments(rng)
    slabs = cut_slabs(segments.with_columns(slight=np.zeros(len(segments), bool)), regions_of(ARMS), GAIN, 9, 0)
    values = rng.random(len(slabs))
    together = (
        (slabs.sample[:, None] == slabs.sample) & (slabs.arm[:, None] == slabs.arm) & ~np.eye(len(slabs), dtype=bool)
    )
    within = together & (slabs.start[:, None] >= slabs.start) & (slabs.end[:, None] <= slabs.end)
    np.testing.assert_allclose(slabs.sum_below(values), within @ values)


@given(seeds)
def test_tallied_scores_are_shared_between_their_neighbours(seed):
    rng = np.random.default_rng(seed)
    (low, high), rates = np.sort(rng.uniform(0, 6, (2, 30)), axis=0).astype(np.float32), rng.random(30)

    def shares(scores):
        return np.maximum(1 - np.abs(np.minimum(scores.astype(float) / 0.5, 8.999)[:, None] - np.arange(10)), 0)

    expected = rates @ (shares(high) - shares(low))
    np.testing.assert_allclose(recurrence.tally_scores(low, high, rates, 0.5, 10), expected, atol=1e-12)


def cumulants(rates, weights):
    grown, weights = np.exp(np.outer(TILTS, weights)), np.array(weights)
    return np.column_stack([(grown - 1) @ rates, grown * weights @ rates, grown * weights**2 @ rates])


def arm_of(events, cells, rates=(0.2, 0.05), weights=(0.5, 1.5), rate_variance=0.02, rng=None):
    table, count = cumulants(rates, weights), len(cells)
    null = PassengerNull(TILTS, table, table / 20, np.array([0.0, 20]), np.array([[table, 0 * table]] * 2), 0.1)
    start, end = np.array(cells, float).reshape(-1, 2).T.copy()
    # A little jitter in the priors keeps candidates from tying.
    neg_log_prior, rate = (
        (rng.random(count), rng.choice([0.8, 1.3], count)) if rng else (np.zeros(count), np.ones(count))
    )
    candidates = SimpleNamespace(
        start=start, end=end, rate=rate, rate_variance=np.full(count, rate_variance), neg_log_prior=neg_log_prior
    )
    names, types = ("sample", "start", "end", "weight", "anchored"), (np.int32, float, float, float, bool)
    columns = {name: np.array([event[at] for event in events], types[at]) for at, name in enumerate(names)}
    return ArmModel(SimpleNamespace(length=100.0), SimpleNamespace(**columns), candidates, null, PEELING)


def random_arm(seed):
    rng = np.random.default_rng(seed)
    events = []
    for sample in np.sort(rng.integers(0, 12, 30)).tolist():
        start, anchored = rng.uniform(0, 85), rng.random() < 0.15
        events.append(
            (
                sample,
                0 if anchored else start,
                (not anchored) * start + rng.uniform(1, 15),
                rng.choice([0, 1, 2]) * rng.random(),
                anchored,
            )
        )
    edges = np.sort(rng.uniform(0, 100, 30)).reshape(-1, 2)
    arm = arm_of(events, [(low, high if rng.random() < 0.5 else low) for low, high in edges], rng=rng)
    return (
        arm,
        events,
        lambda cell, *scores: recurrence.candidate_neg_log_ps(arm, cell, *np.array(scores, float)[:, None])[0],
    )


@given(seeds)
def test_peeling_matches_rescoring_from_scratch(seed):
    arm, events, neg_log_p = random_arm(seed)
    candidate, score, height, owner, *_ = recurrence.peel_peaks(arm)
    expected, expected_owner = twin.peeled(arm, events, neg_log_p)
    # The saddlepoint is solved to 1e-5 of the score, so sums that differ in rounding may stop a step apart.
    np.testing.assert_allclose(np.column_stack([candidate, score, height]), np.reshape(expected, (-1, 3)), rtol=1e-4)
    assert owner.tolist() == expected_owner


@given(seeds)
def test_replicates_match_moving_the_events_by_hand(seed):
    arm, events, neg_log_p = random_arm(seed)
    peaks = [twin.peeled(arm, twin.rotated(events, 100, seed, replicate), neg_log_p)[0] for replicate in (3, 4)]
    np.testing.assert_allclose(
        recurrence.rotated_peaks(arm, seed, 3, 2), [peak[2] for peak in peaks[0] + peaks[1]], rtol=1e-4
    )


@pytest.mark.parametrize(("mean_events", "rate_variance"), [(0.5, 0.02), (8, 0.02), (8, 0.5), (3000, 0.02)])
def test_the_tail_agrees_with_monte_carlo(mean_events, rate_variance):
    rng, weights = np.random.default_rng(0), np.linspace(0.13, 2.9, 7)
    rates = mean_events * np.exp(-weights) / np.exp(-weights).sum()
    factor = rng.gamma(1 / rate_variance, rate_variance, (200_000, 1))
    scores = rng.poisson(factor * rates) @ weights
    tails = np.array([0.02, 0.005, 0.001])
    arm = arm_of([], [(50, 50)], rates, weights, rate_variance)
    found = recurrence.candidate_neg_log_ps(arm, 0, np.quantile(scores, 1 - tails), np.zeros(3))
    # A smooth approximation to a lumpy sum of half an event is good to about a quarter of p.
    np.testing.assert_allclose(found, -np.log(tails), atol=0.3)


@pytest.mark.parametrize("scale", [1e-6, 1, 1e4])
def test_neg_log_p_never_falls_as_the_score_rises(scale):
    arm, scores = arm_of([], [(50, 50)], (scale, scale / 4)), np.geomspace(1e-3, 1e7, 2000)
    found = recurrence.candidate_neg_log_ps(arm, 0, scores, np.zeros(len(scores)))
    assert np.isfinite(found).all() and found[-1] > 700
    assert (np.diff(found[found > 2]) > 0).all()


@given(seeds, st.booleans(), st.integers(0, 37))
def test_target_likelihoods_match_the_formula(seed, must_cover, targets):
    rng = np.random.default_rng(seed)
    sample, odds = np.sort(rng.integers(0, 6, 15)).astype(np.int32), rng.exponential(20, 15).astype(np.float32)
    low, start = (rng.integers(0, 10**6, count).astype(np.float32) for count in (15, targets))
    high, end = (first + rng.integers(1, 3 * 10**5, len(first)).astype(np.float32) for first in (low, start))
    found = recurrence.target_likelihoods(sample, low, high, odds, start, end, must_cover, 0.1, 1e5)
    events = list(zip(sample.tolist(), low.tolist(), high.tolist(), odds.tolist(), strict=True))
    expected = [
        twin.target_likelihood(events, *span, must_cover, 0.1, 1e5)
        for span in zip(start.tolist(), end.tolist(), strict=True)
    ]
    np.testing.assert_allclose(found, expected, rtol=1e-5, atol=1e-5)  # single precision


def test_the_likelihood_of_many_samples_does_not_overflow():
    count, span = 200_000, np.float32([[0], [1000]])
    odds = np.random.default_rng(0).exponential(500, count).astype(np.float32)
    found = recurrence.target_likelihoods(np.arange(count, dtype="i4"), *span.repeat(count, 1), odds, *span, True, 0, 1)
    assert found == pytest.approx(np.log1p(odds.astype(float)).sum(), rel=1e-7)


@pytest.mark.parametrize("bad", [np.nan, np.inf, -1.0])
@pytest.mark.parametrize("column", ["start", "end", "weight"])
def test_impossible_events_are_refused(column, bad):
    arm = random_arm(0)[0]
    getattr(arm.events, column)[3] = bad
    for kernel in (recurrence.peel_peaks, lambda arm: recurrence.rotated_peaks(arm, 0, 0, 1)):
        with pytest.raises(ValueError, match="out of range"):
            kernel(arm)


def test_wrong_shapes_and_types_are_refused():
    arm = random_arm(0)[0]
    with pytest.raises(ValueError, match="sizes"):
        recurrence.peel_peaks(replace(arm, null=replace(arm.null, tilts=TILTS[:5])))
    with pytest.raises(TypeError, match="tilts"):
        recurrence.peel_peaks(replace(arm, null=replace(arm.null, tilts=TILTS.astype(np.float32))))
    with pytest.raises(ValueError, match="out of range"):
        recurrence.sum_below(np.array([1], np.int32), np.ones(1))

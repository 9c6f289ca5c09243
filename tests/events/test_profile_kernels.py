import contextlib
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import profiles as twin

from cnvcore._core import profiles
from cnvcore.events import empirical_null
from cnvcore.model import Cutoffs, call_levels
from cnvcore.model.values import STATISTICS, coordinates, overlapping_rows, profile_arrays, region_values, with_rows
from cnvcore.prepare.slight import is_slight

pytestmark = pytest.mark.kernel
generators = st.integers(0, 2**32).map(np.random.default_rng)


def marked(segments):
    return segments.with_columns(slight=(segments.markers >= 1) & (segments.markers <= 4))


def random_regions(rng, count):
    start = rng.integers(0, 60, count)
    return list(zip(rng.integers(0, 3, count), start, start + rng.integers(0, 20, count), strict=True))


@given(generators, st.sampled_from(STATISTICS), st.booleans(), st.booleans())
def test_region_values_equal_their_twin(rng, statistic, by_sample, in_order):
    segments, regions = marked(twin.random_segments(rng, 3)), random_regions(rng, rng.integers(0, 20))
    regions = sorted(regions) if in_order else regions
    expected = [twin.region_value(segments, sample, *region, statistic) for region in regions for sample in range(3)]
    values = region_values(segments, twin.regions_of(regions), statistic, by_sample=by_sample)
    assert values.shape == (len(regions), 3)
    np.testing.assert_allclose(values.ravel(), expected, atol=1e-6)  # the result is float32


@given(generators)
def test_overlapping_rows_are_those_that_share_a_base(rng):
    segments, samples = twin.random_segments(rng, 3), rng.integers(0, 3, 20)
    regions = [(chrom, start, end + 1) for chrom, start, end in random_regions(rng, 20)]
    found = overlapping_rows(segments, samples, twin.regions_of(regions))
    for sample, (chrom, start, end), first, stop in zip(samples, regions, *found, strict=True):
        inside = (
            (segments.sample == sample) & (segments.chrom == chrom) & (segments.start < end) & (segments.end > start)
        )
        assert list(range(first, stop)) == np.flatnonzero(inside).tolist()


@given(generators)
def test_rows_that_are_taken_out_go_back_to_their_places(rng):
    segments = twin.random_segments(rng)
    is_out = rng.random(len(segments)) < 0.4
    np.testing.assert_equal(
        with_rows(segments.take(~is_out), **segments.take(is_out).columns).columns, segments.columns
    )


def test_a_few_markers_make_a_deep_loss_only_over_a_long_stretch():
    rows = [("A", "1", 0, 99_999, -2.0, 3), ("B", "1", 0, 100_000, -2.0, 3)]
    segments = twin.segments_of(rows + [(name, "1", 100_000, 200_000, 0.0) for name in "AB"], ("1",))
    gene = twin.regions_of([(0, 0, 200_000)])
    assert region_values(segments.with_columns(slight=is_slight(segments, 5)), gene).tolist() == [[0, -2]]
    assert region_values(segments.with_columns(slight=is_slight(segments, 3)), gene).tolist() == [[-2, -2]]


def test_region_values_are_the_same_across_tiles_and_long_jumps():
    rng = np.random.default_rng(1)
    rows = [(name, chrom, base, base + 1, rng.normal()) for name in "AB" for chrom in "12" for base in range(60)]
    segments, regions = twin.segments_of(rows, ("1", "2")), sorted(random_regions(rng, 400)) + random_regions(rng, 200)
    one_by_one = np.vstack([region_values(segments, twin.regions_of([region])) for region in regions])
    np.testing.assert_array_equal(region_values(segments, twin.regions_of(regions)), one_by_one)


@given(generators, st.sampled_from("CF"))
def test_call_levels_equal_their_twin(rng, order):
    values = rng.choice([np.nan, np.inf, *np.arange(-2, 2, 0.25)], rng.integers(0, 20, 2)).astype(np.float32, order)
    limits = np.cumsum(rng.integers(1, 4, (4, values.shape[1])), axis=0) / 4 - 1.25
    expected = [twin.call_level(value, *limits[:, sample]) for (_, sample), value in np.ndenumerate(values)]
    np.testing.assert_array_equal(call_levels(values, Cutoffs(*limits)).ravel(), expected)


@given(generators)
def test_weighted_medians_equal_the_median_of_repeated_values(rng):
    offsets = np.cumsum(rng.integers(0, 6, 5))
    values, weights = rng.integers(-3, 4, offsets[-1]) / 2, rng.integers(0, 4, offsets[-1])
    repeated = [np.repeat(values[a:b], weights[a:b]) for a, b in pairwise(offsets)]
    expected = [np.median(own) if len(own) else np.nan for own in repeated]
    np.testing.assert_array_equal(profiles.weighted_medians(offsets, values, weights.astype(float)), expected)
    np.testing.assert_array_equal(profiles.empirical_nulls(offsets, values, weights.astype(float), 0.0)[0], expected)


@pytest.mark.parametrize("count", [1000, 1001])
def test_the_median_of_many_values_does_not_depend_on_their_order(count):
    rising = np.arange(count, dtype=float)
    # In the last order the middle value is the largest in round after round.
    orders = [
        rising,
        rising[::-1],
        np.random.default_rng(0).permutation(rising),
        np.r_[rising[::2], rising[1::2][::-1]],
    ]
    medians = profiles.weighted_medians(np.arange(5) * count, np.concatenate(orders), np.ones(4 * count))
    assert medians.tolist() == [(count - 1) / 2] * 4


@pytest.mark.parametrize("seed", range(3))
def test_the_empirical_null_equals_its_twin(seed):
    rng = np.random.default_rng(seed)
    values, weights = np.append(rng.normal(0.1, 0.03, 60), rng.normal(0.6, 0.03, 20)), rng.uniform(1, 2, 80)
    # The kernel stops within a thousandth of the window.
    assert empirical_null(values, weights, 0.04) == pytest.approx(twin.central_match(values, weights, 0.04), abs=1e-4)


@given(generators, st.sampled_from([0.0, 0.2, 2.0]))
def test_unmasked_pieces_equal_their_twin(rng, cut_share):
    edges = [np.unique(rng.integers(0, 80, rng.integers(0, 25))) for _ in range(2)]
    mask = [(chrom, *span) for chrom in (0, 1) for span in zip(edges[chrom][::2], edges[chrom][1::2], strict=False)]
    regions = random_regions(rng, 10)
    arrays = (*coordinates(twin.regions_of(regions)), *coordinates(twin.regions_of(mask)))
    pieces = profiles.unmasked_pieces(*arrays, cut_share)
    assert list(map(tuple, pieces.T.tolist())) == twin.unmasked_pieces(regions, mask, cut_share)


@given(generators, st.sampled_from([0.25, -0.25]))
def test_chosen_probes_equal_their_twin(rng, threshold):
    segments, folds = twin.random_segments(rng, 8), rng.integers(0, 3, 8, np.int8)
    regions = [(chrom, start, end + 1) for chrom, start, end in random_regions(rng, 2)]
    positions = np.sort([rng.choice(rng.integers(start - 3, end + 3, 4), 64) for _, start, end in regions])
    arrays = (*profile_arrays(marked(segments)), *coordinates(twin.regions_of(regions)))
    panels = profiles.choose_probes(*arrays, positions, np.full(8, threshold), folds, 3)

    def altered(*region):
        return {s for s in range(8) if any(value / threshold > 1 for value in twin.bases(segments, s, *region))}

    for region, places, (probes, *counts) in zip(regions, positions, panels, strict=True):
        positive = {at: altered(region[0], at, at + 1) for at in set(places)}
        kept = {sample: folds[sample] for sample in range(8) if twin.bases(segments, sample, *region)}
        assert (probes.tolist(), *counts) == twin.choose_probes([*map(positive.get, places)], altered(*region), kept, 3)


@pytest.mark.parametrize("offsets", [[], [-1, 2], [0, 4], [2, 1]])
def test_bad_offsets_are_refused(offsets):
    offsets, ones, rows = np.array(offsets, np.int64), np.ones(3), coordinates(twin.regions_of([(0, 0, 1)] * 3))
    for run in (
        lambda: profiles.weighted_medians(offsets, ones, ones),
        lambda: profiles.empirical_nulls(offsets, ones, ones, 0.0),
        lambda: profiles.region_values(offsets, *rows, ones, ones > 0, *rows, 0, False),
        lambda: profiles.choose_probes(
            offsets, *rows, ones, ones > 0, *rows, np.zeros((3, 64), int), ones[:1], np.int8([0]), 1
        ),
    ):
        with pytest.raises(ValueError, match=r"size|range|sorted"):
            run()


@given(st.lists(st.tuples(st.floats(), st.floats(), *[st.integers(-(2**63), 2**63 - 1)] * 2), max_size=5))
def test_wild_numbers_give_an_answer_or_an_error(rows):
    values, weights = (np.array([row[column] for row in rows], np.float64) for column in (0, 1))
    spans = (np.zeros(len(rows), np.int32), *(np.array([row[column] for row in rows], np.int64) for column in (2, 3)))
    offsets = np.array([0, len(rows)])
    with contextlib.suppress(ValueError):
        assert len(profiles.empirical_nulls(offsets, values, np.abs(weights), 0.0)[0]) == 1
    with contextlib.suppress(ValueError):
        assert profiles.region_values(offsets, *spans, values, values > 0, *spans, 2, False).shape == (len(rows), 1)
    with contextlib.suppress(ValueError):
        assert len(profiles.unmasked_pieces(*spans, *spans, 0.1)) == 4

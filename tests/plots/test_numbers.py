"""The numbers behind the figures, against their definitions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scenes import awkward_result

from cnvcore import InputError
from cnvcore.model.cohort import Cohort
from cnvcore.model.segments import Segments
from cnvcore.plots import clusters, curves
from cnvcore.plots.closeup import Closeups, find_locus, scientific
from cnvcore.plots.clusters import cluster_groups
from cnvcore.plots.genome_axis import GenomeAxis, highest_in_bins
from cnvcore.plots.oncoprint_rows import Rows
from cnvcore.plots.places import find_place

AXIS = GenomeAxis.from_lengths(["1", "2"], [200, 120])


def painted(seed, samples=5):
    """Random segments with gaps, and the same data base by base."""
    random, rows, bases = np.random.default_rng(seed), [], np.full((samples, 320), np.nan)
    for sample in range(samples):
        for chrom, (offset, length) in enumerate([(0, 200), (200, 120)]):
            cuts = np.unique(np.r_[0, random.integers(0, length, 6), length])
            for start, end in np.column_stack((cuts[:-1], cuts[1:]))[random.random(len(cuts) - 1) < 0.7]:
                rows.append((sample, chrom, start, end, random.normal()))
                bases[sample, offset + start : offset + end] = rows[-1][-1]
    sample, chrom, start, end, log2 = map(np.array, zip(*rows, strict=True))
    names = tuple(f"{index:03}" for index in range(samples))
    return Segments(names, ("1", "2"), sample.astype("i4"), chrom.astype("i4"), start, end, log2, chrom * 0), bases


@pytest.mark.kernel
@pytest.mark.parametrize("samples", [3, 30])
def test_binned_profiles_are_the_means_of_the_measured_bases(samples):
    segments, bases = painted(0, samples)
    means = np.ma.masked_invalid(bases).reshape(samples, 20, -1).mean(axis=2).filled(np.nan)
    np.testing.assert_allclose(curves.binned_profiles(segments, AXIS, 20), means, atol=1e-5)
    pooled = np.ma.masked_invalid(bases).reshape(-1, 3, 20, 16).mean(axis=(1, 3)).filled(np.nan)
    np.testing.assert_allclose(curves.binned_profiles(segments, AXIS, 20, np.arange(samples) // 3), pooled, atol=1e-5)


@pytest.mark.kernel
@given(st.integers(0, 1000))
def test_frequencies_count_only_measured_samples(seed):
    segments, bases = painted(seed)
    gain, loss = np.linspace(0.1, 0.5, 5), np.linspace(-0.6, -0.2, 5)
    shares = curves.frequencies(Cohort(segments, gain, gain, loss), np.arange(5) != 2, AXIS, 10)
    bases[2] = np.nan
    measured = np.maximum((~np.isnan(bases)).sum(axis=0), 1)
    for kind, altered in (("gain", bases > gain[:, None]), ("loss", bases < loss[:, None])):
        np.testing.assert_allclose(shares[kind], (altered.sum(axis=0) / measured).reshape(10, -1).max(axis=1))


@given(st.integers(0, 1000))
def test_binning_keeps_the_narrowest_peak(seed):
    segments, bases = painted(seed, 1)
    highest = highest_in_bins(*AXIS.spans(segments), segments.log2, AXIS.bins(40))
    np.testing.assert_array_equal(highest, np.fmax.reduce(bases.reshape(40, -1), axis=1))


def test_a_closeup_holds_exactly_the_carriers_segments():
    result = awkward_result()
    segments, closeups = result.cohort.segments, Closeups(result)
    for locus in result.findings.loci:
        view = closeups.around(locus)
        inside = (segments.chrom == locus.chrom) & (segments.end > view.start) & (segments.start < view.end)
        inside &= np.isin(segments.sample, locus.carriers)
        drawn = zip(view.samples[view.row], view.log2, strict=True)
        assert sorted(drawn) == sorted(zip(segments.sample[inside], segments.log2[inside], strict=True))
        assert view.start <= locus.start < locus.end <= view.end
        assert view.genes[: len(locus.genes)].tolist() == locus.genes.tolist()
    assert len(set(closeups.around(result.findings.loci[0], most_rows=3).samples)) == 3


def test_a_locus_is_found_by_number_gene_or_cytoband():
    result = awkward_result()
    index, locus = [(index, locus) for index, locus in enumerate(result.findings.loci) if len(locus.genes)][1]
    for wanted in (index + 1, str(index + 1), result.genome.genes.symbol[locus.genes[-1]].lower()):
        assert find_locus(result, wanted) == index
    assert find_locus(result, result.loci["cytoband"][0]) == 0
    for wanted in (0, 9999, "NOSUCH"):
        with pytest.raises(InputError, match="none of the"):
            find_locus(result, wanted)
    with pytest.raises(InputError, match=f"nearest to that gene is locus {index + 1} "):
        find_locus(result, result.genome.genes.symbol[locus.genes.max() + 1])


@pytest.mark.parametrize(
    ("log10", "text"), [(0, "1"), (-1.5, "0.032"), (-7.5, "3.2 × 10⁻⁸"), (-400.001, "1.0 × 10⁻⁴⁰⁰")]
)
def test_tiny_probabilities_keep_their_digits(log10, text):
    assert scientific(log10) == text


@pytest.mark.parametrize("leaves", [2000, 12])
def test_like_profiles_stand_together_within_their_group(leaves, monkeypatch):
    monkeypatch.setattr(clusters, "MOST_LEAVES", leaves)
    rng = np.random.default_rng(0)
    kind, group = np.arange(121) // 7 % 3, np.append(np.arange(120) % 2, 2)
    tree = cluster_groups(np.eye(3)[kind] + rng.normal(0, 0.05, (121, 3)), group)
    assert sorted(tree.order) == list(range(121)) and (np.diff(group[tree.order]) >= 0).all()
    assert np.count_nonzero(np.diff((3 * group + kind)[tree.order])) == 6
    assert tree.branches[:, :, 0].max() == 1 and len(tree.branches) == 2 * (min(leaves, 60) - 1)


@pytest.mark.parametrize(
    ("wanted", "chrom", "start", "end"),
    [
        ("chr8:1,001-2,000", 7, 1000, 2000),
        ("x", 22, 0, 155_270_560),
        ("8q24.21", 7, 127_300_000, 131_500_000),
        ("8Q", 7, 45_600_000, 146_364_022),
        ("21:48000000-99000000", 20, 47_999_999, 48_129_895),
    ],
)
def test_places(wanted, chrom, start, end):
    place = find_place(awkward_result().genome, wanted)
    assert (place.chrom, place.start, place.end) == (chrom, start, end)


@pytest.mark.parametrize(
    ("wanted", "cause"), [("CDKN2AA", "did you mean CDKN2A"), ("8:9-5", "start before"), (8, "as text")]
)
def test_a_wrong_place_is_explained(wanted, cause):
    with pytest.raises(InputError, match=cause):
        find_place(awkward_result().genome, wanted)


def test_an_oncoprints_row_of_a_locus_shows_its_carriers():
    result = awkward_result()
    for row, locus in zip(Rows(result, "focal").chosen(range(1, 6)), result.findings.loci, strict=False):
        assert np.flatnonzero(locus.kind.sign * row.change > 0).tolist() == locus.carriers.tolist()

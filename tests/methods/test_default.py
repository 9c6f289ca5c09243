from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from reference.profiles import segments_of

import cnvcore
from cnvcore.methods.default.discovery import Calibration
from cnvcore.methods.default.parameters import Parameters
from cnvcore.simulation.whole_genome import recovered, simulate_cohort

HG19 = cnvcore.load_genome("hg19")
MB = 1_000_000


def loci_of(segments, genome=HG19, max_q=0.25, **options):
    return cnvcore.scan(segments, genome, max_q=max_q, keep_related=True, replicates=30, **options).findings.loci


def with_events(chrom, events, samples=60):
    """Flat chromosomes 1 to 8, with the given (start, end, log2) events on `chrom` and a passenger on the others."""
    rng, rows = np.random.default_rng(0), []
    for sample in range(samples):
        for index, name in enumerate(HG19.chromosomes[:8]):
            start = int(rng.integers(HG19.lengths[index] - 3 * MB))
            event = (start, start + int(rng.integers(MB // 10, 3 * MB)), rng.choice([-0.6, 0.6]))
            if name == chrom:
                event = events[sample] if sample < len(events) else (5 * MB, 6 * MB, 0.0)
            pieces = [(0, event[0], 0.0), event, (event[1], int(HG19.lengths[index]), 0.0)]
            rows += [(f"S{sample:03}", name, a, b, log2, 9 + (b - a) // 2000) for a, b, log2 in pieces if a < b]
    return segments_of(rows, HG19.chromosomes)


def around(position, log2, count=10):
    return [(position - 40_000 * (1 + k), position + 50_000 * (count - k), log2) for k in range(count)]


def longest_gene(chrom):
    genes = HG19.genes
    row = np.argmax((genes.end - genes.start) * (genes.chrom == chrom) * genes.coding)
    return int(genes.start[row]), int(genes.end[row])


@pytest.fixture(scope="module")
def simulated():
    return simulate_cohort(HG19, 150, 10, seed=3)


def test_planted_genes_lie_in_narrow_loci_with_their_evidence(simulated):
    result = cnvcore.scan(simulated[0], HG19)
    assert (recovered(simulated[1], result.loci)["gene_rank"] > 0).sum() >= 9
    for locus in result.findings.loci:
        assert locus.start <= locus.peak_start < locus.peak_end <= locus.end
        assert locus.log10_p <= locus.log10_q <= np.log10(0.25) and 0 <= locus.stability <= 1
        assert (np.diff(locus.gene_shares) <= 0).all() and locus.gene_shares.sum() <= 1 + 1e-9
        assert locus.neighbourhood.left_sum.sum() == pytest.approx(1)
    for a, b in combinations(result.findings.loci, 2):
        assert (a.kind, a.chrom) != (b.kind, b.chrom) or a.end <= b.start or b.end <= a.start
    assert result.findings.loci[0].stability > 0.95


def test_more_confidence_widens_boundaries(simulated):
    narrow, wide = (
        sum(locus.end - locus.start for locus in loci_of(simulated[0], confidence=c)[:8]) for c in (0.5, 0.99)
    )
    assert wide > 2 * narrow


def test_cohorts_without_drivers_seldom_give_a_locus():
    kinds = [
        {locus.kind for locus in loci_of(simulate_cohort(HG19, 60, 0, seed=seed)[0], max_q=0.1)} for seed in range(8)
    ]
    assert sum(map(len, kinds)) <= 4  # of 16 scans; more has a chance under 2% at a rate of 10%


@pytest.mark.parametrize("log2", [0.8, -0.8])
@pytest.mark.parametrize("genes", [True, False])
def test_a_locus_is_found_where_there_is_no_gene(log2, genes):
    on_five = (HG19.genes.chrom == 4) & (HG19.genes.start < 45 * MB)
    starts = HG19.genes.start[on_five & HG19.genes.coding]
    desert = int(starts[np.diff(starts).argmax() + 1]) - 2 * MB
    columns = ("chrom", "start", "end", "symbol", "coding")
    no_genes = replace(HG19.genes, ncbi_id=None, **{name: getattr(HG19.genes, name)[:0] for name in columns})
    locus = loci_of(with_events("5", around(desert, log2)), HG19 if genes else replace(HG19, genes=no_genes))[0]
    assert locus.start < desert < locus.end < locus.start + MB and locus.flag == ""
    assert locus.carriers.tolist() == list(range(10))
    np.testing.assert_allclose(locus.amplitudes, log2, atol=0.01)


def test_gains_that_stop_near_a_telomere_are_a_locus():
    locus = loci_of(with_events("3", [(0, MB + 200_000 * k, 0.9) for k in range(12)]))[0]
    assert (locus.kind, locus.chrom) == ("gain", 2) and locus.end < 2 * MB


def test_gains_that_stop_anywhere_on_an_arm_are_not():
    assert not loci_of(with_events("3", [(0, MB + 1_400_000 * k, 0.5) for k in range(60)]), max_q=0.1)


def test_short_losses_strewn_through_a_long_gene_are_flagged_fragile():
    start, end = longest_gene(2)
    losses = [(first, first + 150_000, -0.9) for first in np.linspace(start, end - 150_000, 30).astype(int).tolist()]
    locus = loci_of(with_events("3", losses))[0]
    assert locus.flag == "fragile" and locus.start < end and locus.end > start


@pytest.mark.parametrize(("spread", "longest", "flag"), [(800_000, 200_000, "fragile"), (100_000, 480_000, "")])
def test_short_losses_round_a_lone_gene_are_fragile_only_if_many_miss_it(spread, longest, flag):
    middle = int(HG19.genes.start[HG19.gene_rows(["EPHA7"])[0]]) + 90_000
    centres = np.linspace(middle - spread / 2, middle + spread / 2, 40)
    reach = np.random.default_rng(0).uniform(10_000, longest, (2, 40))
    losses = [(int(start), int(end), -0.9) for start, end in zip(centres - reach[0], centres + reach[1], strict=True)]
    locus = loci_of(with_events("6", losses))[0]
    assert (locus.chrom, locus.flag) == (5, flag)


def test_one_sample_alone_makes_no_locus():
    loci = loci_of(with_events("5", [(20 * MB, 20 * MB + 300_000, 5.0)], samples=10))
    assert all(locus.chrom != 4 and len(locus.carriers) > 1 for locus in loci)


def test_q_values_count_the_shuffled_peaks_and_never_rise_as_p_falls():
    shuffled = 4 + np.sort(np.random.default_rng(0).exponential(1, 100_000))
    calibration = Calibration(np.array([4.5, 5, 12, 30, 900]), shuffled, 1000, 1, Parameters())
    neg_log_ps = np.linspace(0, 1000, 5001)
    assert (np.diff(calibration.log_q(neg_log_ps)) <= 1e-12).all()
    assert calibration.log_expected(np.array([6.0]))[0] == pytest.approx(np.log(100) - 2, abs=0.06)
    assert calibration.log_q(np.array([900.0]))[0] == pytest.approx(np.log(100) + 4 - 900, abs=0.8)


@pytest.mark.parametrize("option", [{"confidence": 1.5}, {"cap": float("nan")}, {"replicates": 0}])
def test_impossible_options_are_named(option):
    with pytest.raises(cnvcore.InputError, match=next(iter(option))):
        Parameters(**option)


def named(result, kind):
    return {gene for row in result.loci.rows() if row["type"] == kind for gene in row["genes"].split(",")}


def test_the_lung_cohort(real_data):
    result = cnvcore.scan(real_data / "cohorts/luad.hg19.seg.gz", HG19)
    assert {"NKX2-1", "MDM2", "EGFR", "CCND1", "ERBB2", "KRAS", "CCNE1", "MET"} <= named(result, "gain")
    flags = {row["genes"].split(",")[0]: row["flag"] for row in result.loci.rows() if row["type"] == "loss"}
    assert [flags[gene] for gene in ("CDKN2A", "RB1", "PTEN")] == [""] * 3
    assert [flags[gene] for gene in ("PTPRD", "LRP1B", "WWOX")] == ["fragile"] * 3


def test_a_targeted_panel_does_not_give_a_locus_at_every_target(real_data):
    result = cnvcore.scan(real_data / "cohorts/lung_panel.hg19.seg.gz", HG19)
    assert len(result.loci) < 100
    assert {"EGFR", "MDM2"} <= named(result, "gain") and "CDKN2A" in named(result, "loss")

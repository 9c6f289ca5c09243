from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference.evidence import GENES, GENOME, allele_segments, mutations_of, row_of

import cnvcore
from cnvcore.annotation.known import with_known_genes
from cnvcore.model import Effect, Evidence, Expression, KnownGenes, region_values
from cnvcore.readers.known_genes import read_known_genes
from cnvcore.runtime import InputError, Runner
from cnvcore.targets import name_genes
from cnvcore.targets.matching import match_samples
from cnvcore.targets.posterior import q_values

SAMPLES = tuple(f"T{index:02}" for index in range(60))


@cache
def scanned():
    """T00-19 have copy-neutral LOH of 17p, T20-31 lose a run of genes round RB1, and T32-43 gain one round KRAS."""
    rng, changes = np.random.default_rng(0), {}
    for index, sample in enumerate(SAMPLES):
        start, jitter = int(rng.integers(1, 40)) * 10**6, int(rng.integers(400_000))
        own = [
            (str(chrom), start, start + 2_000_000, 1 + chrom % 2, chrom % 2) for chrom in rng.permutation(11)[:6] + 1
        ]
        if index < 20:
            own.append(("17", 0, 22_000_000, 2, 0))
        elif index < 32:
            own.append(("13", 48_400_000 - jitter, 50_000_000 + jitter, int(index > 21), 0))
        elif index < 44:
            own.append(("12", 24_900_000 - jitter, 26_500_000 + jitter, 8, 1))
        changes[sample] = own
    return cnvcore.scan(allele_segments(changes), GENOME, keep_related=True)


def named(mutations=None, expression=None, known=None):
    evidence = Evidence(mutations, expression, known or KnownGenes())
    return name_genes(scanned().findings.loci, scanned().cohort, scanned().cutoffs, GENOME, evidence, Runner(1))


def drivers(*evidence):
    return named(*evidence).tables["drivers"].to_pandas().set_index("gene")


def first_gene(result, chrom):
    return next(GENES.symbol[at.genes[0]] for at in result.loci if GENOME.chromosomes[at.chrom] == chrom)


def truncations(symbol, samples):
    return [(sample, symbol, 50 * sample, Effect.NONSENSE) for sample in samples]


def test_two_hits_find_a_suppressor_that_has_no_focal_peak():
    table = drivers(mutations_of(SAMPLES, truncations("TP53", [0, 1, 2, 3, 4, 50])))
    found = table.loc["TP53"]
    assert (found.role, found.locus, found.n_truncating, found.n_loh) == ("suppressor", 0, 6, 20)
    assert found.q_value < 0.01 and found.both_copies_lost == "T00,T01,T02,T03,T04"
    heterozygous = drivers(mutations_of(SAMPLES, truncations("TP53", range(50, 56)))).loc["TP53"]
    assert heterozygous.allele_evidence < 0 < found.allele_evidence and heterozygous.n_both_copies == 0


def test_genes_beyond_doubt_are_ordered_by_their_evidence_and_keep_a_q_value():
    table = drivers(mutations_of(SAMPLES, truncations("TP53", range(20)) + truncations("MAP2K4", range(12))))
    assert table.index[:2].tolist() == ["TP53", "MAP2K4"] and table.q_value.min() > 0


def test_a_hotspot_finds_an_oncogene_and_a_recurring_indel_finds_nothing():
    planted = [(sample, "IDH1", 99, Effect.MISSENSE) for sample in range(12)]
    planted += [(sample, "ACVR2A", 99, Effect.FRAMESHIFT) for sample in range(12)]
    clear = drivers(mutations_of(SAMPLES, planted)).query("q_value <= 0.1")
    assert clear.role["IDH1"] == "oncogene" and "ACVR2A" not in clear.index


@pytest.mark.parametrize("panel", [False, True])
def test_passengers_alone_name_few_genes(panel):
    genes = np.flatnonzero(GENES.coding)[::50] if panel else None
    cohorts = [mutations_of(SAMPLES, burden=8 if panel else 80, seed=seed, genes=genes) for seed in range(10)]
    assert sum(len(drivers(mutations).query("q_value <= 0.1 and locus == 0")) > 0 for mutations in cohorts) <= 2


@pytest.mark.parametrize("symbol", ["RB1", "CAB39L"])
def test_mutations_choose_among_genes_that_are_always_lost_together(symbol):
    assert first_gene(named(mutations_of(SAMPLES, truncations(symbol, range(22, 26)))), "13") == symbol


def test_copy_number_alone_lists_genes_and_those_with_no_copies():
    table = drivers()
    assert table.both_copies_lost["RB1"] == "T20,T21" and table.role["KRAS"] == "oncogene"
    assert table.mutation_evidence.isna().all() and table.n_mutated.isna().all()
    assert table.groupby("locus").probability.sum().max() < 1


def test_a_silent_gene_is_demoted_and_an_absent_one_is_not():
    rows, usual = np.flatnonzero(GENES.coding).astype(np.int32), first_gene(named(), "12")
    copies = np.nan_to_num(region_values(scanned().cohort.segments, GENES.take(rows), "mean"))
    values = (10 + copies + np.random.default_rng(0).normal(0, 0.5, copies.shape)).astype(np.float32)
    is_usual = rows == row_of(usual)
    values[is_usual] = 0
    assert first_gene(named(None, Expression(SAMPLES, rows, values)), "12") != usual
    assert drivers(None, Expression(SAMPLES, rows[~is_usual], values[~is_usual])).expression_evidence[usual] == 0


def test_unsequenced_samples_are_unknown_and_not_wild_type():
    mutations = mutations_of([*SAMPLES[:30], "stranger"], truncations("TP53", range(5)))
    result = named(mutations)
    samples = result.tables["evidence_samples"]
    assert samples["sequenced"].tolist() == [True] * 30 + [False] * 30 and np.isnan(samples["n_mutations"][30:]).all()
    assert "stranger" in " ".join(result.notes) and "30 samples count as unknown" in " ".join(result.notes)
    sequenced_and_clean = drivers(replace(mutations, samples=(*mutations.samples, *SAMPLES[30:])))
    assert sequenced_and_clean.mutation_evidence["TP53"] < drivers(mutations).mutation_evidence["TP53"]


def test_known_genes_change_only_their_own_columns():
    mutations, known = mutations_of(SAMPLES), read_known_genes(None, GENOME)
    plain, labelled = named(mutations), named(mutations, None, known)
    tables = [result.tables["drivers"].to_pandas() for result in (plain, labelled)]
    assert tables[0].drop(columns="known_role").equals(tables[1].drop(columns="known_role"))
    assert set(tables[0].known_role) == {""} and "suppressor" in set(tables[1].known_role)
    for one, other in zip(plain.loci, labelled.loci, strict=True):
        assert (one.start, one.end, *one.genes, *one.gene_shares) == (
            other.start,
            other.end,
            *other.genes,
            *other.gene_shares,
        )

    roles = {row_of("RB1"): "suppressor", row_of("DLEU7"): "both", row_of("KRAS"): "suppressor"}
    wide = [replace(at, start=48_000_000, end=50_500_000) if at.chrom == 12 else at for at in plain.loci]
    labels = with_known_genes(scanned().loci, wide, GENES, KnownGenes(roles))["known_genes"]
    assert set(labels) == {"RB1,(DLEU7)", ""}


@pytest.mark.parametrize(
    ("names", "cohort", "places"),
    [
        (["b", "X12.T", "c"], ["12-T", "b"], [1, 0, -1]),
        (["TCGA-AA-0001-01A-11D-1111-08"], ["TCGA-AA-0001-01"], [0]),
        (["TCGA-AA-0001-01A-11D-1111-08"], ["TCGA-AA-0001-01A-11D-2222-01"], [0]),
        (["TCGA-AA-0001"], ["TCGA-AA-0001-01A"], [0]),
        (["TCGA-AA-0001-06", "TCGA-AA-0001-01", "TCGA-AA-0002-11"], ["TCGA-AA-0001", "TCGA-AA-0002"], [-1, 0, -1]),
    ],
)
def test_samples_are_matched(names, cohort, places):
    assert match_samples(names, cohort, "mutations")[0].tolist() == places


def test_evidence_of_other_samples_is_refused():
    with pytest.raises(InputError, match=r"no sample of the mutations \(A, B\)"):
        named(mutations_of(["A", "B"]))


@given(st.lists(st.floats(0, 1), max_size=20))
def test_a_q_value_is_the_expected_share_of_false_genes(chances):
    expected = [np.mean([1 - other for other in chances if other >= own]) for own in chances]
    assert q_values(np.array(chances)) == pytest.approx(expected)


@pytest.mark.parametrize("method", ["default", "ionita"])
def test_sparse_evidence_and_a_genome_without_genes_give_tables(method):
    result = cnvcore.scan(scanned().cohort.segments, GENOME, method=method, keep_related=True)
    lone = mutations_of(SAMPLES, [(0, "TP53", 0, Effect.SILENT)], burden=0)
    few = Expression(SAMPLES[:2], np.array([row_of("TP53")], np.int32), np.ones((1, 2), np.float32))
    found = name_genes(result.findings.loci, result.cohort, result.cutoffs, GENOME, Evidence(lone, few), Runner(1))
    assert not len(found.tables["mutations"]) and found.tables["drivers"]["q_value"].min() > 0.1
    bare = replace(GENOME, genes=GENES.take(slice(0)))
    assert not len(name_genes([], result.cohort, result.cutoffs, bare, Evidence(), Runner(1)).tables["drivers"])


def test_matched_samples_without_mutations_are_refused():
    with pytest.raises(InputError, match="none of the scanned samples has a coding mutation"):
        named(mutations_of(["stranger", *SAMPLES], [(0, "TP53", 0, Effect.MISSENSE)], burden=0))


def joined(exomes, panels):
    panels = replace(panels, sample=panels.sample + len(exomes.samples))
    names = ("sample", "gene", "position", "effect", "fraction")
    columns = {name: np.append(getattr(exomes, name), getattr(panels, name)) for name in names}
    return replace(exomes, samples=exomes.samples + panels.samples, **columns)


def test_a_panel_with_fewer_mutations_than_genes_is_known_by_the_genes_that_it_hits_twice():
    panels = mutations_of(SAMPLES[10:], burden=5, genes=np.flatnonzero(GENES.coding)[::50])
    assert 30 < named(joined(mutations_of(SAMPLES[:10], burden=150), panels)).facts["panel_samples"] <= 50
    alone = named(panels).facts
    assert "panel_samples" not in alone and alone["sequenced_genes"] == len(np.unique(panels.gene))


def test_a_panels_genes_gain_nothing_from_having_been_read_in_more_tumours():
    exomes = mutations_of(SAMPLES[:10], truncations("TP53", range(8)), burden=150)
    panels = mutations_of(SAMPLES[10:], burden=20, genes=np.flatnonzero(GENES.coding)[::150])
    found = named(joined(exomes, panels))
    assert found.facts["panel_samples"] == 50 and "50 tumours" in found.notes[-1]
    table = found.tables["drivers"].to_pandas()
    assert table.gene[(table.locus == 0) & (table.probability > 0.5)].tolist() == ["TP53"]
    assert "panel_samples" not in named(mutations_of(SAMPLES, burden=5)).facts


def test_passengers_on_the_one_arm_that_all_sequenced_tumours_lose_are_not_named():
    table = drivers(mutations_of(SAMPLES[:10], truncations("TP53", range(8)), burden=150))
    assert table.index[(table.chrom == "17") & (table.probability > 0.5)].tolist() == ["TP53"]


def test_each_mutation_is_listed_with_its_tumours_loh_there():
    table = named(mutations_of(SAMPLES, truncations("TP53", [0, 50]), burden=1)).tables["mutations"].to_pandas()
    assert table[table.gene == "TP53"].set_index("sample").loh.to_dict() == {"T00": 1, "T50": 0}

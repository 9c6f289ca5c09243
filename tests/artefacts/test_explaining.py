import numpy as np
import pandas as pd
import pytest
from reference.tumours import HG38, found, gene, random_places, scan, table, tumours, with_driver, with_variants

import cnvcore


def variant_places(genome=HG38):
    rng = np.random.default_rng(5)
    places = random_places(rng, 25, rng.integers(40_000, 300_000, 25), genome)
    return [place for place in places if len(genome.arms.overlapping(*place))]  # nothing is scanned in a centromere


def is_set_aside(result, chrom, start, end):
    aside = result.set_aside.to_pandas()
    return ((aside.chrom == result.genome.chromosomes[chrom]) & (aside.start < end) & (aside.end > start)).any()


@pytest.mark.parametrize(("build", "symbol"), [("hg38", "MYC"), ("mm10", "Myc")])
@pytest.mark.parametrize("method", ["default", "ionita"])
def test_variants_are_set_aside_and_the_driver_stays(build, symbol, method):
    genome = cnvcore.load_genome(build)
    cohort = with_driver(tumours(80, genome=genome), symbol, 1.2, 0.3, genome=genome)
    result = scan(table(with_variants(cohort, variant_places(genome)), genome), genome, method=method)
    assert len(result.loci) == 1 and found(result, symbol)
    assert all(is_set_aside(result, *place) for place in variant_places(genome))
    assert not is_set_aside(result, *gene(symbol, genome))


def test_a_driver_beside_a_variant_is_found():
    chrom, _, end = gene("PTEN")
    places = [*variant_places(), (chrom, end + 150_000, end + 250_000)]
    result = scan(table(with_variants(with_driver(tumours(80), "PTEN", -1.2, 0.2), places)))
    assert len(result.loci) == 1 and found(result, "PTEN") and is_set_aside(result, *places[-1])


def test_a_lone_variant_is_set_aside_but_keeps_its_values():
    chrom, start, end = gene("DDAH1")
    cohort = tumours(40)
    for name in list(cohort)[:12]:
        cohort[name].append((chrom, start, end, -1))
    result = scan(table(cohort))
    assert len(result.loci) == 0
    assert result.set_aside.to_pandas().iloc[0].tolist()[:6] == ["loss", "1", start, end, 12, "germline variant"]
    assert (result.gene_matrix(["DDAH1"]).values[0, :12] < -0.5).all()


@pytest.mark.parametrize(
    ("place", "reason"),
    [((5, 28_900_000, 32_700_000), "HLA region"), ((13, 21_900_000, 22_500_000), "immune receptor genes")],
)
def test_known_places_are_set_aside_with_their_reason(place, reason):
    rng, cohort = np.random.default_rng(0), with_driver(tumours(30), "MYC", 1.2, 0.5)
    for changes in cohort.values():
        changes.append((place[0], place[1] + rng.integers(200_000), place[2] - rng.integers(200_000), -1.5))
    result = scan(table(cohort))
    assert len(result.loci) == 1 and found(result, "MYC") and result.set_aside["reason"][0] == reason


def wavy(cohort, names):
    rng = np.random.default_rng(2)
    for chrom, start, end in random_places(rng, 120, [1_500_000] * 120):
        height = rng.choice([-0.25, 0.25])
        for name in names:
            if rng.random() < 0.6:
                cohort[name].append((chrom, start + rng.integers(600_000), end - rng.integers(600_000), height))
    return cohort


def test_shared_waves_give_no_locus_and_their_samples_are_named():
    cohort = with_driver(tumours(90), "EGFR", 1.2, 0.2)
    result = scan(table(wavy(cohort, list(cohort)[:35])))
    assert found(result, "EGFR") and len(result.loci) <= 2
    assert (result.set_aside["reason"] == "wave").sum() > 80
    assert np.flatnonzero(result.quality["concern"] == "wavy").tolist() == list(range(35))
    assert not result.record["fitness"]["fit"] and "35 of its 90" in result.record["fitness"]["text"]


def test_a_shallow_gain_of_one_batch_is_no_locus_but_one_that_batches_share_is():
    rng, (chrom, start, end), cohort = np.random.default_rng(0), gene("DDAH1"), tumours(90)
    for changes in list(cohort.values())[:30]:
        changes.append((chrom, start - rng.integers(2_000_000), end + rng.integers(2_000_000), 0.22))
    apart, mixed = (
        scan(table(cohort), samples=pd.DataFrame({"sample": list(cohort), "batch": batch}))
        for batch in (np.arange(90) // 30, np.arange(90) % 3)
    )
    assert found(mixed, "DDAH1") and not found(apart, "DDAH1")
    assert apart.set_aside["reason"].tolist() == ["wave"]


def test_normals_explain_what_the_tumours_alone_cannot(tmp_path, command):
    rng, (chrom, start, end) = np.random.default_rng(0), gene("DDAH1")
    cohort, normals = tumours(40), {f"N{number}": [] for number in range(10)}
    for changes in [*list(cohort.values())[:15], *list(normals.values())[:5]]:
        changes.append((chrom, start - rng.integers(400_000), end + rng.integers(400_000), -0.8))
    assert found(scan(table(cohort)), "DDAH1")
    for name, data in (("tumours", cohort), ("normals", normals)):
        table(data).to_csv(tmp_path / f"{name}.seg", sep="\t", index=False)
    given = tmp_path / "tumours.seg", "--normals", tmp_path / "normals.seg", "--genome", "hg38", "--max-q", 0.01
    assert command("scan", *given, "--no-plots", "--gene-tables", "none", "-o", tmp_path / "out").exit_code == 0
    assert pd.read_table(tmp_path / "out/loci.tsv").empty
    assert pd.read_table(tmp_path / "out/set_aside.tsv").reason[0] == "seen in normals"
    assert cnvcore.load_result(tmp_path / "out").set_aside["reason"][0] == "seen in normals"


def exome(carriers, samples=12):
    """Targets every 300 kb on chromosome 9, and four in CDKN2A that have no reads in the carriers."""
    chrom, first, last = gene("CDKN2A")
    inside = np.linspace(first, last - 300, 4).astype(int)
    start = np.sort(np.append(np.arange(200_000, 138_000_000, 300_000), inside))
    log2 = np.random.default_rng(0).normal(0, 0.15, (samples, len(start)))
    log2[:carriers, np.isin(start, inside)] = -8
    return {"chrom": np.full(len(start), HG38.chromosomes[chrom]), "start": start + 1, "end": start + 250, "log2": log2}


def test_a_deletion_of_a_few_exome_targets_is_a_locus():
    result = scan(exome(8))
    assert found(result, "CDKN2A") and len(result.set_aside) == 0


def test_targets_that_no_sample_covers_are_missing_in_new_samples_too(tmp_path):
    scan(exome(12)).write(tmp_path, plots=False, gene_tables="none")
    result = cnvcore.load_result(tmp_path)
    assert len(result.loci) == 0 and result.set_aside["reason"].tolist() == ["zero coverage"]
    assert result.cohort.probe_artefacts["uncovered_start"].tolist() == [gene("CDKN2A")[1]]


def test_a_large_cohort_is_explained_in_parts_that_agree():
    from cnvcore import pipeline
    from cnvcore.artefacts.parameters import ArtefactParameters
    from cnvcore.runtime import Runner
    from cnvcore.settings import Settings

    data = table(with_variants(with_driver(tumours(120), "MYC", 1.2, 0.3), variant_places()))
    settings = Settings(max_q=0.01, artefacts=ArtefactParameters(block=50))
    one, two = (pipeline.run(data, HG38, settings, Runner(threads)) for threads in (1, 2))
    assert len(one.loci) == 1 and all(is_set_aside(one, *place) for place in variant_places())
    pd.testing.assert_frame_equal(one.set_aside.to_pandas(), two.set_aside.to_pandas())


def test_real_normal_tissue_gives_almost_no_locus(real_data):
    (path,) = (real_data / "platforms/cohorts").glob("normals_germline_a.*")
    assert len(cnvcore.scan(path, path.name.split(".")[1]).loci) <= 3


def test_every_clear_locus_of_a_real_exome_cohort_has_carriers(real_data):
    (path,) = (real_data / "platforms/cohorts").glob("paad_wes_utsw.*")
    assert scan(path, path.name.split(".")[1]).loci["n_samples"].min() >= 2

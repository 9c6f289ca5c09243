import json
import weakref
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from reference.profiles import regions_of, segments_of

import cnvcore
from cnvcore import InputError, pipeline
from cnvcore.delimited.conventions import probability_text
from cnvcore.genome import load_genome
from cnvcore.result import load_result
from cnvcore.runtime import Runner
from cnvcore.settings import Settings
from cnvcore.simulation.whole_genome import recovered, simulate_cohort
from cnvcore.store import FILE_NAME
from cnvcore.writers import run_folder

HG38 = load_genome("hg38")
METHODS = ["default", "ionita"]


@pytest.fixture(scope="module")
def simulated():
    return simulate_cohort(HG38, 80, 4, seed=1)


@pytest.fixture(scope="module")
def result(simulated):
    return cnvcore.scan(simulated[0], HG38)


@pytest.fixture(scope="module")
def folder(result, tmp_path_factory):
    result.write(out := tmp_path_factory.mktemp("run"), plots=False)
    return out


def table(folder, name, **options):
    return pd.read_csv(folder / f"{name}.tsv", sep="\t", **options)


def test_planted_drivers_are_recovered(simulated, result):
    assert (recovered(simulated[1], result.loci)["gene_rank"] > 0).sum() >= 3


def test_the_tables_agree_with_one_another(result, folder):
    loci, genes, carriers = (table(folder, name) for name in ("loci", "locus_genes", "locus_samples"))
    assert loci.start.tolist() == (result.loci["start"] + 1).tolist()
    assert loci.q_value.is_monotonic_increasing
    assert carriers.groupby("locus").size().tolist() == loci.n_samples.tolist()
    assert genes.groupby("locus").gene.agg(",".join).tolist() == loci.genes.dropna().tolist()
    assert ((carriers.amplitude > 0) == (carriers.type == "gain")).all()
    probes = table(folder, "predictive_probes").merge(loci, on="locus")
    assert probes.position.between(probes.peak_start, probes.peak_end).all()
    assert probes.sensitivity.median() > 0.8 and probes.specificity.min() == 1


@pytest.mark.parametrize("calls", [False, True])
def test_the_matrices_on_disk_are_those_in_memory(result, folder, calls):
    name = "calls" if calls else "log2"
    genes = table(folder, f"gene_{name}", index_col=0)
    np.testing.assert_allclose(genes, result.gene_matrix(calls=calls).values, atol=5.1e-4)  # three decimals
    np.testing.assert_allclose(genes.loc[["TP53"]], result.gene_matrix("TP53", calls=calls).to_pandas(), atol=5.1e-4)
    assert genes.loc["SRY"].isna().all(), "Y was not measured"
    loci = table(folder, f"locus_{name}").iloc[:, 3:]
    np.testing.assert_allclose(loci, result.locus_matrix(calls=calls).values, atol=5.1e-4)


def test_parquet_gene_tables_come_in_parts_and_supersede_the_text_ones(result, tmp_path, monkeypatch):
    monkeypatch.setattr("cnvcore.writers.matrices.SAMPLES_PER_PART", 50)
    result.write(tmp_path, plots=False)
    result.write(tmp_path, plots=False, gene_tables="parquet", force=True)
    assert not list(tmp_path.glob("gene_*.tsv"))
    for name, calls in (("gene_log2", False), ("gene_calls", True)):
        parts = [pd.read_parquet(path).set_index("gene") for path in sorted((tmp_path / name).iterdir())]
        assert len(parts) == 2
        np.testing.assert_array_equal(pd.concat(parts, axis=1), result.gene_matrix(calls=calls).values)
    monkeypatch.setattr(run_folder, "GENE_TABLES_UP_TO", 79)
    result.write(tmp_path, plots=False, force=True)
    assert not list(tmp_path.glob("gene_*"))


def test_files_made_later_from_a_run_go_with_it(result, tmp_path):
    result.write(tmp_path, plots=False, gene_tables="none")
    with run_folder.added_to_run(tmp_path) as scratch:
        (scratch / "figures").mkdir()
        (scratch / "figures/arms.png").touch()
    assert (tmp_path / "figures/arms.png").exists()
    result.write(tmp_path, plots=False, gene_tables="none", force=True)
    assert not (tmp_path / "figures").exists()


def test_a_record_cannot_make_a_rerun_remove_files_outside_its_folder(result, tmp_path):
    (tmp_path / "mine").touch()
    (tmp_path / "out").mkdir()
    (tmp_path / "out/run.json").write_text(json.dumps({"files": [FILE_NAME, "../mine", str(tmp_path / "mine")]}))
    result.write(tmp_path / "out", plots=False, gene_tables="none", force=True)
    assert (tmp_path / "mine").exists()


def test_a_stored_result_writes_the_same_files(folder, tmp_path):
    load_result(folder).write(tmp_path, plots=False)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {
        path.name: path.read_bytes() for path in folder.iterdir()
    }


def test_a_stored_result_that_is_missing_damaged_or_newer_is_refused(folder, tmp_path):
    with pytest.raises(InputError, match="not the output folder"):
        load_result(tmp_path)
    (tmp_path / FILE_NAME).write_bytes((folder / FILE_NAME).read_bytes()[:5000])
    with pytest.raises(InputError, match="not an intact"):
        load_result(tmp_path)
    with zipfile.ZipFile(tmp_path / FILE_NAME, "w") as archive:
        archive.writestr("arrays.bin", "")
        archive.writestr("result.json", '{"format": 99}')
    with pytest.raises(InputError, match="format 99"):
        load_result(tmp_path)


@pytest.mark.parametrize(
    ("log10", "text"), [(0, "1"), (-2.5, "0.00316228"), (-511.5, "3.16228e-512"), (-400 - 1e-9, "1.00000e-400")]
)
def test_probabilities_keep_their_digits(log10, text):
    assert probability_text(log10) == text


def test_tiny_probabilities_still_parse_as_numbers(result, tmp_path):
    import polars as pl

    loci = type(result.loci)(result.loci.stored | {"log10_q": np.linspace(-9000.5, -310, len(result.loci))})
    replace(result, loci=loci).write(tmp_path, plots=False, gene_tables="none")
    assert "e-9001" in (tmp_path / "loci.tsv").read_text()
    assert table(tmp_path, "loci").q_value.between(0, 1e-300).all()
    assert pl.read_csv(tmp_path / "loci.tsv", separator="\t", null_values="NA")["q_value"].max() < 1e-300


def test_a_result_shows_its_loci(result):
    gene = result.genes["gene"][0]
    assert gene in repr(result) and gene in result._repr_html_()
    with pytest.raises(InputError, match="no gene named"):
        result.gene_matrix(["nonesuch"])


@pytest.mark.parametrize("method", METHODS)
def test_a_mixed_sex_cohort_has_no_loss_on_x(method):
    found = cnvcore.scan(simulate_cohort(HG38, 60, 0, seed=2)[0], HG38, method=method, max_q=0.05)
    assert 15 < (found.quality["x_baseline"] < -0.7).sum() < 45
    assert "X" not in found.loci["chrom"]
    assert found.arms["frequency"][np.isin(found.arms["arm"], ["Xp", "Xq"])].max() < 0.35


@pytest.mark.parametrize("method", METHODS)
def test_a_cohort_with_no_event_has_every_file_and_no_locus(method, folder, tmp_path):
    flat = segments_of([(name, chrom, 0, 10**8, 0.0) for name in "ABC" for chrom in "12"], HG38.chromosomes)
    (found := cnvcore.scan(flat, HG38, method=method)).write(tmp_path, plots=False)
    assert "no locus" in repr(found)
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted(path.name for path in folder.iterdir())
    assert (tmp_path / "loci.tsv").read_text().splitlines() == (folder / "loci.tsv").read_text().splitlines()[:1]
    assert (found.arms["q_value"] == 1).all()


def test_a_list_of_altered_segments_is_pointed_out(result):
    events = segments_of([(name, chrom, 0, 10**6, 1.0) for name in "AB" for chrom in "12"], HG38.chromosomes)
    assert "--events-only" in cnvcore.scan(events, HG38).record["notes"][0]
    assert result.record["notes"] == []


@pytest.mark.parametrize("mixture", [False, True])
def test_probes_are_segmented_and_become_the_markers(mixture, tmp_path):
    (sizes := tmp_path / "toy.sizes").write_text("1\t60000000\n2\t60000000\n")
    rng, position = np.random.default_rng(0), np.arange(300) * 200_000 + 1
    log2 = rng.normal(0, 0.1, (12, 2, 300))
    for sample in range(9):
        log2[sample, 1, 150 - rng.integers(3, 12) : 150 + rng.integers(3, 12)] += 1
    rows = pd.MultiIndex.from_product(
        [list("ABCDEFGHIJKL"), ["1", "2"], position], names=["sample", "chrom", "position"]
    )
    found = cnvcore.scan(pd.DataFrame({"log2": log2.ravel()}, rows).reset_index().iloc[1:], sizes, mixture=mixture)
    top = next(found.loci.rows())
    assert (top["type"], top["chrom"], top["n_samples"], top["genes"]) == ("gain", "2", 9, "")
    assert top["start"] < 30_000_001 < top["end"]
    assert found.cohort.markers.start.tolist() == [*position - 1] * 2
    assert set(found.predictive_probes["position"]) <= set(position - 1)
    assert ("certainty" in found.cohort.segments.further) == mixture


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "gistic"}, "default, ionita"),
        ({"max_q": float("nan")}, "max_q"),
        ({"method": "ionita", "confidence": 0.9}, "no option confidence"),
        ({"centre": "mode"}, "centre must be"),
        ({"min_threshold": 0}, "min_threshold"),
        ({"mixture": True}, "needs probe data"),
        ({"threads": 0}, "threads"),
    ],
)
def test_bad_options_are_named(simulated, options, message):
    with pytest.raises(InputError, match=message):
        cnvcore.scan(simulated[0], HG38, **options)


def test_an_argument_of_the_wrong_type_is_named():
    with pytest.raises(cnvcore.InputError, match="max_q must be a number"):
        cnvcore.scan("cohort.seg", "hg38", max_q="a")
    with pytest.raises(cnvcore.InputError, match="result or its folder"):
        cnvcore.load_result(3)


def test_results_do_not_depend_on_the_size_of_blocks(tmp_path, monkeypatch):
    genome = cnvcore.load_genome("hg19")
    segments, events_only = simulate_cohort(genome, 60)[0], np.arange(60) % 3 == 0
    segments = segments.take(~events_only[segments.sample] | (np.abs(segments.log2) > 0.2))
    segments = replace(segments, events_only=events_only)
    mask = regions_of([(chrom, 20_000_000, 21_000_000) for chrom in range(22)])
    cnvcore.scan(segments, genome, mask=mask).write(tmp_path / "whole", plots=False, gene_tables="none")
    monkeypatch.setattr("cnvcore.model.segments.SAMPLES_PER_BLOCK", 7)
    monkeypatch.setattr("cnvcore.runtime.memory.MANY_ROWS", 0)
    cnvcore.scan(segments, genome, mask=mask).write(tmp_path / "blocks", plots=False, gene_tables="none")
    tables = sorted((tmp_path / "whole").glob("*.tsv"))
    assert len(tables) > 8
    assert [path.name for path in tables if path.read_bytes() != (tmp_path / "blocks" / path.name).read_bytes()] == []


def with_an_absent_y_and_a_second_sample():
    changes = {"TCGA-AA-0001-01": 0.5, "TCGA-AA-0001-02": 0.6, "TCGA-AA-0002-01": -0.5, "TCGA-AA-0003-01": 0.7}
    levels = [(name, chrom, log2) for name, own in changes.items() for chrom, log2 in (("1", 0), ("9", own), ("Y", -4))]
    table = pd.DataFrame(levels, columns=["sample", "chrom", "log2"]).assign(start=5_000_000, end=50_000_000)
    return cnvcore.read(table, genome=HG38)


def test_the_users_segments_keep_their_rows_when_some_are_left_out():
    segments = with_an_absent_y_and_a_second_sample()
    before = {name: values.tolist() for name, values in segments.columns.items()}
    result = cnvcore.scan(segments, HG38)
    cnvcore.genotype(result, segments)
    cnvcore.genotype(cnvcore.scan(segments, HG38, mask=regions_of([(0, 0, 9_000_000)])), segments)
    assert {name: values.tolist() for name, values in segments.columns.items()} == before
    assert np.count_nonzero(result.quality["same_tumour_as"]) == 1 and result.quality["segments"].tolist() == [2] * 4


def test_rows_as_read_are_let_go_before_the_cohort_is_ready(monkeypatch):
    held = [with_an_absent_y_and_a_second_sample()]
    as_read, alive = weakref.ref(held[0].start), []

    def spy(*arguments, original=pipeline.is_slight, **options):
        alive.append(as_read() is not None)
        return original(*arguments, **options)

    monkeypatch.setattr(pipeline, "is_slight", spy)
    pipeline.run(held.pop(), HG38, Settings(), Runner(1))
    assert alive == [False]


@pytest.mark.parametrize(("given", "used"), [({}, 3), ({"min_markers": 5}, 5)])
def test_segments_made_from_probes_need_three_markers_unless_the_user_says(given, used):
    log2 = np.random.default_rng(0).normal(0, 0.05, (2, 400))
    log2[0, 200:204] -= 2
    probes = {"chrom": np.full(400, 8), "position": np.arange(1, 401) * 10_000, "log2": log2}
    result = cnvcore.scan(probes, HG38, **given)
    assert result.record["options"]["min_markers"] == used
    assert result.record["fitted"]["short_segments_ignored"] == (used == 5)

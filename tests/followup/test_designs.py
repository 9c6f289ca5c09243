"""Covariates, pairs, trends and arms in a comparison, and survival."""

import numpy as np
import pandas as pd
import pytest
from reference.cohorts_for_export import cohort_with, with_loci
from scipy.stats import binomtest, fisher_exact

import cnvcore
from cnvcore.followup import compare, cooccur, survival
from cnvcore.report import write_report

COUNT = 120
NUMBERS = np.arange(COUNT)
MYC, PTEN = NUMBERS < 50, NUMBERS % 3 == 0
RNG = np.random.default_rng(0)


@pytest.fixture(scope="module")
def result():
    planted = {"MYC": (1.4, NUMBERS[MYC].tolist()), "PTEN": (-1.0, NUMBERS[PTEN].tolist())}
    table = cohort_with(planted, COUNT)
    table["ID"] = [f"T{int(name[1:]):03}" for name in table["ID"]]
    table.loc[(table.chrom == "20") & (table["ID"] >= "T080"), table.columns[-1]] += 0.5
    return with_loci(
        cnvcore.scan(table, "hg19", method="ionita", grid=500_000, keep_related=True), {"MYC": "gain", "PTEN": "loss"}
    )


def sheet(**columns):
    return pd.DataFrame({"sample": [f"T{number:03}" for number in NUMBERS], **columns})


def carries_myc(result):
    """The planted samples, and any with a passenger there."""
    return result.carrier_matrix().values[0] == 1


def row(answer, gene):
    return answer.table[answer.table["gene"] == gene].iloc[0]


def test_a_batch_that_explains_a_difference_is_said_to(result):
    batch = np.where(NUMBERS < 52, "old", "new")
    site = np.where((NUMBERS < 52) == (NUMBERS % 5 > 0), "a", "b")
    found = row(compare(result, "site", adjust="batch", samples=sheet(site=site, batch=batch)), "MYC")
    cells = pd.crosstab(site, ~carries_myc(result)).to_numpy()
    assert (found["unadjusted_odds_ratio"], found["unadjusted_p_value"]) == pytest.approx(tuple(fisher_exact(cells)))
    assert found["unadjusted_q_value"] < 1e-6 and found["p_value"] > 0.1
    assert found["conclusion"] == "more frequent in a, but burden and batch could explain it"


def test_a_direction_that_adjustment_reverses_is_shown_both_ways(result):
    """Simpson's paradox: within each batch the site `b` has more MYC, and overall it has less."""
    blocks = [("x", "a", 30), ("x", "b", 10), ("y", "b", 10), ("x", "a", 10), ("y", "a", 20), ("y", "b", 40)]
    batch, site = (np.repeat([block[part] for block in blocks], [block[2] for block in blocks]) for part in (0, 1))
    answer = compare(result, "site", adjust="batch", burden=False, samples=sheet(site=site, batch=batch))
    found = row(answer, "MYC")
    assert (found["unadjusted_enriched_in"], found["enriched_in"], found["penalised"]) == ("a", "b", True)
    assert "in b at equal batch" in found["conclusion"] and "unadjusted_enriched_in" in answer.notes[-1]


def test_arms_are_compared_as_the_scan_counts_them(result):
    arms = compare(result, "site", samples=sheet(site=np.where(NUMBERS >= 75, "a", "b"))).arms
    assert {(arm["arm"], arm["type"]) for arm in arms[arms["q_value"] < 0.05].rows()} == {
        ("20p", "gain"),
        ("20q", "gain"),
    }
    counted = {(arm["arm"], arm["type"]): arm["n_samples"] for arm in result.arms.rows()}
    assert {(arm["arm"], arm["type"]): arm["n_altered"] + arm["n_altered_versus"] for arm in arms.rows()} == counted


def test_ages_are_a_trend_and_a_few_codes_are_groups(result):
    ages = np.rint(60 + 12 * MYC + RNG.normal(0, 8, COUNT))
    years, months = (compare(result, "age", samples=sheet(age=ages * unit)) for unit in (1, 12))
    found = row(years, "MYC")
    assert len(years.table) == 2 and "trend" in years.notes[0] and found["enriched_in"] == "higher age"
    assert found["q_value"] < 0.001 and row(years, "PTEN")["q_value"] > 0.05
    assert found["odds_ratio"] == pytest.approx(row(months, "MYC")["odds_ratio"] ** 12)
    grades = sheet(grade=NUMBERS % 4, plate=NUMBERS % 12)
    assert [len(compare(result, "grade", trend=trend, samples=grades).contrasts) for trend in (False, True)] == [4, 1]
    assert len(compare(result, "plate", samples=grades).contrasts) == 12


def test_pairs_are_tested_within_patients(result):
    """Patient k has samples k and k + 60, less one whose relapse is missing."""
    paired = sheet(when=np.where(NUMBERS < 60, "diagnosis", "relapse"), who=NUMBERS % 60)[:-1]
    answer = compare(result, "when", pair="who", samples=paired)
    assert row(answer, "MYC")["unadjusted_p_value"] == pytest.approx(binomtest(50, 50).pvalue)
    assert row(answer, "MYC")["q_value"] < 1e-4 and row(answer, "MYC")["n_measured"] == 59
    assert np.isnan(row(answer, "PTEN")["p_value"]) and any("1 sample with no partner" in note for note in answer.notes)


def test_a_pair_of_loci_that_a_batch_explains_is_not_found(result):
    """Only samples with both loci or with neither have a batch, and it says which."""
    tied = sheet(plate=np.where(MYC == PTEN, np.where(MYC, "x", "y"), ""), same=np.where(MYC == PTEN, "s", ""))
    same, batch = (cooccur(result, adjust=column, samples=tied).iloc[0] for column in ("same", "plate"))
    assert same["n_measured"] == (MYC == PTEN).sum() and same["p_value"] < 1e-4 and batch["p_value"] > 0.5


SITE = np.where(NUMBERS % 2, "a", "b")


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({"batch": np.where(NUMBERS % 2, "x", "y")}, {"adjust": "batch"}, "site follows wholly from batch"),
        ({}, {"adjust": "Site"}, "cannot be adjusted for too"),
        ({}, {"adjust": 3}, "a name or a list of names"),
        ({"age": [">89", *NUMBERS[1:].astype(str)]}, {"adjust": "age"}, "sample T000 has '>89'"),
        ({"who": [f"P{number // 2}" for number in NUMBERS]}, {"adjust": "who"}, "too many to adjust for.*--pair"),
        ({"who": NUMBERS}, {"pair": "who"}, "at least 3 values of who"),
        ({}, {"trend": True}, "site must hold numbers"),
    ],
)
def test_a_design_that_cannot_work_is_refused(result, columns, options, message):
    with pytest.raises(cnvcore.InputError, match=message):
        compare(result, "site", samples=sheet(site=SITE, **columns), **options)


DEATH, LOST = RNG.exponential(np.where(MYC, 200, 1000)), RNG.exponential(1500, COUNT)
OUTCOMES = sheet(days=np.minimum(DEATH, LOST).round(), died=1 * (DEATH < LOST))


def test_survival_finds_the_deadly_locus_unless_a_batch_explains_it(result):
    answer = survival(result, "days", "died", samples=OUTCOMES)
    found = row(answer, "MYC")
    assert found["hazard_ratio_low"] < 5 < found["hazard_ratio_high"] and found["q_value"] < 1e-4
    carries = carries_myc(result)
    assert (found["n_altered"], found["events_altered"]) == (carries.sum(), OUTCOMES.died[carries].sum())
    assert row(answer, "PTEN")["q_value"] > 0.05 and "1 of 2 loci" in repr(answer)
    for batch in (np.where(carries, "x", "y"), NUMBERS % 6 + 6 * carries):  # as a slope, and as strata
        adjusted = survival(result, "days", "died", adjust="batch", burden=False, samples=OUTCOMES.assign(batch=batch))
        assert np.isnan(row(adjusted, "MYC")["p_value"]) and "batch could explain" in row(adjusted, "MYC")["conclusion"]


@pytest.mark.parametrize("words", [("0:LIVING", "1:DECEASED"), ("Alive", "Dead"), (False, True), (0.0, 1.0)])
def test_events_may_be_spelled_as_clinical_sheets_do(result, words):
    spelled = OUTCOMES.assign(
        died=np.array(words)[OUTCOMES.died], days=["[Not Available]", *OUTCOMES.days[1:].astype(str)]
    )
    answer = survival(result, "days", "died", burden=False, samples=spelled)
    assert answer.patients.event.tolist() == (OUTCOMES.died[1:] == 1).tolist() and "no days" in answer.notes[0]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"died": OUTCOMES.died + 1}, "must be 1 .* has '2'"),
        ({"days": OUTCOMES.days - 50}, "cannot be negative"),
        ({"days": "2020-01-02"}, "days must hold numbers"),
        ({"died": 0}, "at least 5 events"),
        ({"sample": [f"X{number}" for number in NUMBERS]}, "no sample of the sheet"),
    ],
)
def test_survival_refuses(result, change, message):
    with pytest.raises(cnvcore.InputError, match=message):
        survival(result, "days", "died", samples=OUTCOMES.assign(**change))


def test_the_report_gathers_what_was_run_and_a_new_scan_clears_it(result, command, tmp_path):
    run, hostile = tmp_path / "run", "<img src=x>"
    result.write(run, plots=False, gene_tables="none")
    before = set(run.rglob("*"))
    OUTCOMES.assign(site=np.where(MYC, hostile, "b")).to_csv(clinical := tmp_path / "clinical.csv", index=False)
    common = ("--samples", clinical, "-o", run)
    assert command("survival", run, "--time", "days", "--event", "died", "--locus", "20q gain", *common).exit_code == 0
    assert command("compare", run, "--by", "site", "--no-plots", *common).exit_code == 0
    assert command("plot", run, "--figure", "oncoprint", "--track", "site", "--samples", clinical).exit_code == 0
    page = (run / "report.html").read_text()
    for words in ("Survival (died)", "Comparison by site", "Oncoprint", "Cox DR (1972)", "&lt;img src=x&gt;"):
        assert words in page
    assert hostile not in page and "McNemar" not in page and page.count("data:image/png") == 4
    contract = "locus hazard_ratio p_value q_value unadjusted_hazard_ratio unadjusted_p_value"
    assert set(contract.split()) < set(pd.read_table(run / "survival.tsv"))
    result.write(run, plots=False, gene_tables="none", force=True)
    assert set(run.rglob("*")) == before


def test_a_report_that_is_not_this_scans_is_left_alone(result, command, tmp_path):
    result.store(tmp_path)
    (out := tmp_path / "out").mkdir()
    (out / "report.html").write_text("mine")
    done = command("cooccur", tmp_path, "-o", out, "--force")
    assert done.exit_code == 0 and "left as it is" in done.stderr and (out / "report.html").read_text() == "mine"


def test_python_can_write_the_same_report(result, tmp_path):
    write_report(result, tmp_path / "report.html", cooccur(result))
    assert "Co-occurrence" in (tmp_path / "report.html").read_text()
    with pytest.raises(cnvcore.InputError, match="not a str"):
        write_report(result, tmp_path / "report.html", "pairs.tsv")


def test_a_patient_named_only_in_a_later_sheet_counts_once(result):
    later = OUTCOMES.assign(patient=NUMBERS // 2, batch=NUMBERS % 3, site=np.where(NUMBERS < 61, "a", "b"))
    assert len(survival(result, "days", "died", samples=later).patients.time) == 60
    answer = compare(result, "site", samples=later)
    assert (row(answer, "MYC")["n_measured"], row(answer, "MYC")["n_measured_versus"]) == (31, 30)
    assert "1 patient had samples on both sides" in answer.notes[0]


def test_the_sheets_batch_is_adjusted_for_unasked(result):
    batch = np.where(MYC, "early", "late")
    site = np.where((NUMBERS % 6 == 0) != MYC, "a", "b")  # mostly follows the batch, and so does MYC
    assert row(compare(result, "site", samples=sheet(site=site)), "MYC")["q_value"] < 0.001
    answer = compare(result, "site", samples=sheet(site=site, batch=np.where(NUMBERS == 7, "", batch)))
    found = row(answer, "MYC")
    assert answer.adjusted_for == ("burden", "batch") and found["n_measured"] + found["n_measured_versus"] == COUNT
    assert found["unadjusted_q_value"] < 0.001 and not found["q_value"] < 0.05


@pytest.mark.parametrize(("batch", "cause"), [(MYC * 1, "cannot be told from"), (NUMBERS // 2, "too many groups")])
def test_a_batch_that_cannot_be_adjusted_for_stops_nothing(result, batch, cause):
    answer = compare(result, "site", samples=sheet(site=np.where(MYC, "a", "b"), batch=batch))
    assert answer.adjusted_for == ("burden",) and any(cause in note for note in answer.notes)


def test_an_amplicon_that_marks_a_sarcoma_is_not_adjusted_for_itself(real_data):
    sarcomas = cnvcore.scan(real_data / "cohorts/sarc.hg19.seg.gz", "hg19", samples=real_data / "clinical/sarc.tsv")
    answer = compare(sarcomas, "histology")
    found = answer.table[["MDM2" in genes.split(",") for genes in answer.table["genes"]]].iloc[0]
    assert found["conclusion"] == "more frequent in Dedifferentiated liposarcoma, also at equal burden"
    assert np.isnan(answer.table["p_value"][answer.table["group"] == "Desmoid Tumor"]).all()

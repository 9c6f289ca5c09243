"""Loci and arms that one group of samples carries more often than another."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cnvcore.events.carriers import Level
from cnvcore.followup.clinical import Clinical, Column, Covariates, as_names
from cnvcore.followup.common import SIGNIFICANT, conclusions, effect_columns, findings_text
from cnvcore.followup.contrasts import LEAST_SAMPLES, Contrast, along_trend, between_groups, within_patients
from cnvcore.followup.differences import FIGURES, differences
from cnvcore.followup.features import Features
from cnvcore.model import Floats, SheetSource, Table
from cnvcore.result import Result, load_result
from cnvcore.runtime import File, InputError, Runner, counted, in_words, listed
from cnvcore.stats.logistic import standardised

SHOWN = (
    *("arm", "type", "cytoband", "gene", "group", "frequency", "versus", "frequency_versus"),
    *("unadjusted_odds_ratio", "unadjusted_q_value", "odds_ratio", "q_value", "conclusion"),
)


@dataclass(frozen=True, slots=True, repr=False)
class Comparison:
    scan: Result
    by: str
    level: Level
    contrasts: tuple[Contrast, ...]
    table: Table
    """A row for each locus and contrast, most significant first. Starts are 0-based."""
    notes: tuple[str, ...]
    """Which samples were left out and why, and what to know in reading the tables."""
    arms: Table
    """The same for the gain and the loss of each arm."""
    adjusted_for: tuple[str, ...]
    paired_by: str | None

    def __repr__(self) -> str:
        tables = (("tests of loci", self.table), ("tests of arms", self.arms))
        parts = (
            findings_text(table, f"{name} differ by {self.by}", self.adjusted_for, SHOWN) for name, table in tables
        )
        return "\n".join(parts)

    def _repr_html_(self) -> str:
        return f"<p>{escape(repr(self).splitlines()[0])}</p>{self.table[list(SHOWN[1:])]._repr_html_()}"


def compare(
    scan: Result | File,
    by: str,
    groups: Sequence[str] = (),
    *,
    adjust: str | Sequence[str] = (),
    burden: bool = True,
    pair: str | None = None,
    trend: bool = False,
    categorical: str | Sequence[str] = (),
    samples: SheetSource | None = None,
    level: Level = "focal",
    seed: int = 0,
    threads: int | None = None,
    executor: Executor | None = None,
    runner: Runner | None = None,
) -> Comparison:
    """Test each locus and arm of a scan for a difference between groups, with and without adjustment.

    Parameters
    ----------
    scan
        A result, or the folder that holds one.
    by, samples
        A column of the sample sheet (`samples`, or else the scan's), or `file` for the input files. A column of
        amounts, such as ages, is tested as a trend.
    groups
        Two of its values, or one to hold against the rest. By default two groups meet each other, and each of more
        meets the rest.
    adjust
        Columns to adjust for, besides the sheet's `batch` and a mixture of panels with other platforms.
    burden
        Whether to adjust for how much of each sample's genome is altered.
    pair
        The column that names the patient, to hold each patient's samples against each other.
    trend
        Test a trend even if `by` has only a few whole numbers, such as grades.
    categorical
        Columns whose numbers name groups.
    level
        What it is to carry a locus: `focal`, `any` or `deep`.
    seed, threads, executor, runner
        As for `scan`. Nothing is drawn at random.

    Returns
    -------
    Comparison
        Its `table` has a row for each locus and contrast, most significant first, and `arms` the same for arms.
    """
    result, runner = load_result(scan), runner or Runner(threads, executor)
    clinical, wanted = Clinical(result, samples, categorical), as_names(groups, "groups")
    column = clinical.column(by, as_groups=bool(wanted))
    clinical.note_missing(column)
    covariates = clinical.covariates(adjust, column.known, [column])
    if trend or column.is_measure:
        if wanted or pair is not None:
            raise InputError(f"{by} is tested as a trend, which has no groups or pairs; for those give --categorical")
        contrasts = [along_trend(clinical, column.name, column.require_numbers(clinical.samples), covariates.known)]
        clinical.notes.append(
            f"{by} is numeric, so it is tested as a trend: odds ratios are for one unit, and frequencies are above "
            "and below the median. If it numbers groups, give --categorical"
        )
    else:
        contrasts = between_groups(clinical, column, wanted, covariates.known)
        if small := [pair.group for pair in contrasts if pair.is_too_small]:
            clinical.notes.append(f"no test for groups of fewer than {LEAST_SAMPLES} samples: {listed(small, 10)}")
        if column.numbers is not None and len(contrasts) > 1:
            clinical.notes.append(f"the numbers in {by} are taken as groups; for a trend along them, give --trend")
    if pair is not None:
        contrasts = _in_pairs(contrasts, clinical.column(pair, as_groups=True), clinical.notes)
    if len(unasked := covariates.columns[covariates.named :]) and not _is_separable(contrasts, covariates):
        names = in_words([own.name for own in unasked])
        clinical.notes.append(f"not adjusted for {names}, whose effect cannot be told from that of {column.name}")
        covariates = Covariates(covariates.columns[: covariates.named], covariates.known)
    if not _is_separable(contrasts, covariates):
        names = in_words(covariates.names(burden=False))
        raise InputError(f"{column.name} follows wholly from {names}, so no test can tell their effects apart")
    notes = (*clinical.notes, *_design_notes(result, clinical.patient, contrasts, burden))
    matrix, adjusted_for = covariates.matrix(), covariates.names(burden)

    def tested(features: Features) -> Table:
        tasks = ((carries, measures, matrix, tuple(contrasts)) for carries, measures in features.each())
        figures = np.array(list(runner.map(differences, tasks, "Comparing"))).reshape(-1, FIGURES)
        return _table(result, features, contrasts, figures, adjusted_for)

    loci, arms = tested(Features.loci(result, level, burden)), tested(Features.arms(result, burden))
    if contrary := ((loci["q_value"] <= SIGNIFICANT) & (loci["enriched_in"] != loci["unadjusted_enriched_in"])).sum():
        notes += (
            f"enriched_in is the direction at equal {in_words(adjusted_for)}. For {contrary:,} of the significant "
            "loci it is not the group with the higher frequency, which is in unadjusted_enriched_in",
        )
    return Comparison(result, column.name, level, tuple(contrasts), loci, notes, arms, adjusted_for, pair)


def _in_pairs(contrasts: list[Contrast], patient: Column, notes: list[str]) -> list[Contrast]:
    if len(contrasts) > 1:
        raise InputError("pairs need two groups; name them with --group")
    (whole,) = contrasts
    paired = within_patients(whole, patient)
    if paired.in_group.sum() < LEAST_SAMPLES:
        raise InputError(
            f"pairs need at least {LEAST_SAMPLES} values of {patient.name} that are in both {whole.group} and "
            f"{whole.versus}, and there are {paired.in_group.sum()}"
        )
    if unpaired := int((whole.in_group | whole.in_versus).sum() - 2 * paired.in_group.sum()):
        notes.append(f"left out {counted(unpaired, 'sample')} with no partner, or whose {patient.name} has a pair")
    return [paired]


def _is_separable(contrasts: list[Contrast], covariates: Covariates) -> bool:
    """False if the covariates give away every sample's group."""
    matrix = covariates.matrix()
    for contrast in contrasts:
        used = contrast.in_group | contrast.in_versus
        trait = (1.0 * contrast.in_group if contrast.amounts is None else contrast.amounts)[used]
        design, trait = standardised(matrix[used]), trait - trait.mean()
        if not design.shape[1] or (trait - design @ np.linalg.lstsq(design, trait)[0]).std() > 1e-6 * trait.std():
            return True
    return False


def _design_notes(result: Result, patient: NDArray[np.str_], contrasts: list[Contrast], burden: bool) -> Iterator[str]:
    first = contrasts[0]
    if first.pairs is None and (both := len(np.intersect1d(patient[first.in_group], patient[first.in_versus]))):
        yield f"{counted(both, 'patient')} had samples on both sides; --pair would hold those against each other"
    for contrast in contrasts if burden else ():
        sides = contrast.in_group, contrast.in_versus
        if contrast.is_too_small:
            continue
        shares, counts = ([np.median(result.quality[name][side]) for side in sides] for name in ("burden", "segments"))
        if max(shares) > 1.5 * min(shares) or max(counts) > 1.5 * min(counts):
            yield (
                f"{contrast.group} and {contrast.versus} differ in burden (a median of {shares[0]:.0%} against "
                f"{shares[1]:.0%} of the genome altered, in {counts[0]:,.0f} against {counts[1]:,.0f} segments), "
                "so a locus can differ in frequency and yet not at equal burden"
            )


def _table(
    result: Result, features: Features, contrasts: list[Contrast], figures: Floats, adjusted_for: Sequence[str]
) -> Table:
    feature, contrast = np.divmod(np.arange(len(figures)), len(contrasts))
    group, versus = (np.array([getattr(pair, side) for pair in contrasts])[contrast] for side in ("group", "versus"))
    carried, measured, carried_versus, measured_versus = figures[:, :4].T.astype(np.int64)
    adjusted, plain = figures[:, 5:9], figures[:, 9:]

    def favoured(effects: Floats) -> Any:
        return np.where(effects[:, 0] > 1e-9, group, np.where(effects[:, 0] < -1e-9, versus, ""))

    columns = features.names.take(feature).columns | {
        "group": group,
        "versus": versus,
        "enriched_in": favoured(adjusted),
        "n_altered": carried,
        "n_measured": measured,
        "frequency": carried / np.where(measured, measured, np.nan),
        "n_altered_versus": carried_versus,
        "n_measured_versus": measured_versus,
        "frequency_versus": carried_versus / np.where(measured_versus, measured_versus, np.nan),
        **effect_columns("odds_ratio", adjusted),
    }
    if not features.are_arms:  # programs that count columns find `gene` after `genes`
        columns |= {"genes": result.loci["genes"][feature]}
        columns["gene"] = columns.pop("gene")
    columns |= {
        "adjusted_for": np.full(len(figures), ",".join(adjusted_for)),
        "n_expected": figures[:, 4],
        "unadjusted_enriched_in": favoured(plain),
        **effect_columns("odds_ratio", plain, "unadjusted_"),
        "penalised": (adjusted[:, 3] + plain[:, 3]) > 0,
    }
    table = Table(columns)
    overall, at_equal = ([f"more frequent in {name}" for name in favoured(effects)] for effects in (plain, adjusted))
    table = table.assign(conclusion=conclusions(table, overall, at_equal, adjusted_for))
    return table.sort_values(["log10_p", "unadjusted_log10_p"])

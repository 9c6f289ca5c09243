"""The report's sections for comparisons, survival and pairs: their tables, and their sentences of methods."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from cnvcore.followup import Comparison, Survival
from cnvcore.followup.common import SIGNIFICANT, strongest
from cnvcore.followup.outcomes import LEAST_CARRIERS
from cnvcore.model import Table
from cnvcore.plots.closeup import feature_label, locus_label, scientific
from cnvcore.report.sections import Section
from cnvcore.result import Result
from cnvcore.runtime import in_words

ROWS = 25
Cell = Callable[[dict[str, Any]], str]
_CARRIERS = {
    "focal": "changed beyond its arm's own level",
    "any": "changed at all, alone or with its arm",
    "deep": "highly gained or deeply lost",
}
_BURDEN = "burden (the shares of the genome that were altered, and the numbers of gains, losses and breakpoints)"
_SCORE_TEST = "a score test with a saddlepoint approximation (Dey et al. 2017)"
_CORRECTION = "P-values of loci and of arms were corrected separately (Benjamini and Hochberg 1995)."


def comparison_section(answer: Comparison) -> Section:
    first = answer.contrasts[0]
    adjustment = _adjustment(answer.adjusted_for)
    if first.amounts is not None:
        count = int((first.in_group | first.in_versus).sum())
        model = f"logistic regression{adjustment}"
        design = f"tested for a trend with {answer.by} in {count:,} samples by {model} with {_SCORE_TEST}"
    else:
        sides = f"{first.group} (n = {first.in_group.sum():,}) and {first.versus} (n = {first.in_versus.sum():,})"
        if len(answer.contrasts) > 1:
            sides = f"each of {len(answer.contrasts)} groups of {answer.by} and the rest"
        design, model = f"compared between {sides} by Fisher's exact test", "logistic regression"
        if first.pairs is not None:
            design = f"compared between {sides}, paired by {answer.paired_by}, by the exact test of McNemar (1947)"
            model = "conditional logistic regression"
        if adjustment:
            design += f", and by {model}{adjustment} with {_SCORE_TEST}"
    columns: dict[str, Cell] = {
        "Group": lambda row: f"{row['group']}: {row['n_altered']:,} of {row['n_measured']:,}",
        "Against": lambda row: f"{row['versus']}: {row['n_altered_versus']:,} of {row['n_measured_versus']:,}",
    }
    methods = f"Each locus and arm was {design}. {_carrying(answer.level)} {_CORRECTION}"
    tables = _tables(answer, columns, "odds_ratio")
    return Section("comparison", f"Comparison by {answer.by}", methods, list(answer.notes), tables=tables)


def survival_section(answer: Survival) -> Section:
    patients = answer.patients
    adjustment = f" alone and{_adjustment(answer.adjusted_for)}" if answer.adjusted_for else ""
    strata = f", with a baseline hazard for each {in_words(answer.stratified_by)}" if answer.stratified_by else ""
    methods = (
        f"In {len(patients.time):,} patients with {patients.event.sum():,} events ({answer.event}), each locus and arm "
        f"that at least {LEAST_CARRIERS} carried was fitted in a proportional hazards model (Cox 1972), with ties "
        f"treated as by Efron (1977),{adjustment.rstrip(',')}{strata}".rstrip(",")
        + f". {_carrying(answer.level)} P-values came from the likelihood ratio; one under 0.1 was replaced, if that "
        f"was larger, by that of {_SCORE_TEST} of the carriers' martingale residuals. {_CORRECTION} Survival curves "
        "were estimated as by Kaplan and Meier (1958)."
    )
    columns: dict[str, Cell] = {"Events in carriers": lambda row: f"{row['events_altered']:,} of {row['n_altered']:,}"}
    tables = _tables(answer, columns, "hazard_ratio")
    return Section("survival", f"Survival ({answer.event})", methods, list(answer.notes), tables=tables)


def pairs_section(pairs: Table, result: Result, adjusted_for: Sequence[str] = ()) -> Section:
    methods = (
        "Each pair of loci on different chromosomes was tested for co-occurrence and exclusivity by logistic "
        f"regression{_adjustment(['burden', *adjusted_for])} with {_SCORE_TEST}, and p-values were corrected "
        "(Benjamini and Hochberg 1995)."
    )

    def name(side: str) -> Cell:
        return lambda row: f"{locus_label(result, row[f'locus_{side}'] - 1)} {row[f'type_{side}']}"

    columns: dict[str, Cell] = {
        "Locus": name("a"),
        "Other locus": name("b"),
        "Relation": lambda row: row["relation"],
        "Samples with both": lambda row: f"{row['n_both']:,}",
        "Expected": lambda row: f"{row['expected_both']:.1f}",
        "q": lambda row: _q(row["log10_q"]),
    }
    caption = f"{(pairs['q_value'] <= SIGNIFICANT).sum():,} of {len(pairs):,} pairs have q ≤ {SIGNIFICANT}."
    return Section("pairs", "Co-occurrence", methods, tables=[(caption, _cells(pairs.head(ROWS), columns))])


def _adjustment(names: Sequence[str]) -> str:
    return f" adjusted for {in_words([_BURDEN if name == 'burden' else name for name in names])}," if names else ""


def _carrying(level: str) -> str:
    return f"A sample carried a locus if the locus was {_CARRIERS[level]}."


def _tables(answer: Comparison | Survival, counts: dict[str, Cell], ratio: str) -> list[tuple[str, list[list[str]]]]:
    def interval(name: str) -> Cell:
        def cell(row: dict[str, Any]) -> str:
            return (
                "–"
                if math.isnan(row[name])
                else f"{row[name]:.3g} ({row[f'{name}_low']:.3g}–{row[f'{name}_high']:.3g})"
            )

        return cell

    columns: dict[str, Cell] = {
        "Change": lambda row: feature_label(answer.scan, row),
        **counts,
        f"{ratio.replace('_', ' ').capitalize()} (95%)": interval(f"unadjusted_{ratio}"),
        "q": lambda row: _q(row["unadjusted_log10_q"]),
    }
    if answer.adjusted_for:
        columns |= {"Adjusted (95%)": interval(ratio), "Adjusted q": lambda row: _q(row["log10_q"])}
    columns["Conclusion"] = lambda row: row["conclusion"]
    tables = []
    for what, table in (("Loci", answer.table), ("Arms", answer.arms)):
        before, after = ((table[name] <= SIGNIFICANT).sum() for name in ("unadjusted_q_value", "q_value"))
        caption = f"{what}: {before:,} of {len(table):,} tests have q ≤ {SIGNIFICANT}"
        if answer.adjusted_for:
            caption += f", and {after:,} when adjusted for {in_words(answer.adjusted_for)}"
        shown = strongest(table, ROWS)
        tables.append((f"{caption}. The strongest {len(shown)} are shown.", _cells(shown, columns)))
    return tables


def _cells(table: Table, columns: dict[str, Cell]) -> list[list[str]]:
    return [list(columns), *([cell(row) for cell in columns.values()] for row in table.rows())]


def _q(log10_q: float) -> str:
    return "–" if math.isnan(log10_q) else scientific(log10_q)

"""What the follow-up questions share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cnvcore.annotation.loci import first_genes
from cnvcore.model import Bools, Floats, Table
from cnvcore.result import Result
from cnvcore.runtime import in_words
from cnvcore.stats.fdr import probability_columns

SIGNIFICANT = 0.05
LOCUS_COLUMNS = ("locus", "type", "chrom", "start", "end", "cytoband")


def is_tumour(result: Result) -> Bools:
    """False for each sample that the scan left out as normal tissue."""
    if "concern" not in result.quality:
        return np.ones(len(result.quality), bool)
    return result.quality["concern"] != "normal"


def top_genes(result: Result) -> NDArray[np.str_]:
    return np.array(first_genes(result.findings.loci, result.genome), str)


def effect_columns(ratio: str, effects: Floats, prefix: str = "") -> dict[str, NDArray[Any]]:
    """From a row for each `Effect`: the ratio with its 95% interval, and p and q."""
    log_ratio, error, log_p, _ = effects.T
    with np.errstate(over="ignore"):
        columns = {
            ratio: np.exp(log_ratio),
            f"{ratio}_low": np.exp(log_ratio - 1.959964 * error),
            f"{ratio}_high": np.exp(log_ratio + 1.959964 * error),
            **probability_columns(log_p),
        }
    return {prefix + name: values for name, values in columns.items()}


def findings_text(table: Table, tests: str, adjusted_for: Sequence[str], columns: Sequence[str]) -> str:
    """A line of counts, and the rows that are significant with or without adjustment."""
    before, after = table["unadjusted_q_value"] <= SIGNIFICANT, table["q_value"] <= SIGNIFICANT
    line = f"{after.sum():,} of {len(table):,} {tests} at q <= {SIGNIFICANT}"
    if adjusted_for:
        line += f", adjusted for {in_words(adjusted_for)}; {before.sum():,} without adjustment"
    found = strongest(table, int((before | after).sum()))[[name for name in columns if name in table]]
    return f"{line}\n\n{found.to_string(longest=120)}\n" if len(found) else line


def conclusions(
    table: Table, overall: Sequence[str], at_equal: Sequence[str], adjusted_for: Sequence[str]
) -> NDArray[np.str_]:
    """Each row's two tests in words, from the direction of each; empty where neither is significant."""
    covariates, texts = in_words(adjusted_for), []
    significant = (table[name] <= SIGNIFICANT for name in ("unadjusted_q_value", "q_value"))
    for plain, adjusted, before, after in zip(overall, at_equal, *significant, strict=True):
        if not (before or after):
            texts.append("")
        elif not covariates:
            texts.append(plain)
        elif not after:
            texts.append(f"{plain}, but {covariates} could explain it")
        elif not before:
            texts.append(f"no clear difference overall; {adjusted} at equal {covariates}")
        elif plain == adjusted:
            texts.append(f"{plain}, also at equal {covariates}")
        else:
            texts.append(f"{plain} overall, but {adjusted} at equal {covariates}")
    return np.array(texts, str)


def strongest(table: Table, count: int) -> Table:
    """Those that are significant when adjusted, then those that are so before, then the rest by adjusted p."""
    table = table[~np.isnan(table["unadjusted_p_value"])]
    after, before = (table[name] <= SIGNIFICANT for name in ("q_value", "unadjusted_q_value"))
    within = np.where(before & ~after, table["unadjusted_log10_p"], table["log10_p"])
    return table.take(np.lexsort((within, ~(before | after), ~after))[:count])

"""False loci, power and the coverage of boundaries, in cohorts whose drivers are known."""

from itertools import product

import numpy as np
import pandas as pd

from benchmarks.measures.drivers import MOST_GENES
from benchmarks.measures.planting import planted_cohort
from benchmarks.measures.reference import NEAR, gaps_to, genes_in

MAX_Q = 0.1
TARGETS = 18
LEAST_CARRIERS = 3
"""A target that happened to fall in fewer tumours is not asked for."""
SUMMARY = {"found": "mean", "held": "mean", "first": "mean", "genes": "median"}


def planted_scans(trial, n_targets, repeats, seed):
    """For each repeat of each cohort: its name, the loci and the targets."""
    for (number, cohort), repeat in product(enumerate(trial.cohorts_with_peaks()), range(repeats)):
        segments, targets = planted_cohort([cohort.path], n_targets, np.random.default_rng([seed, number, repeat]))
        yield cohort.name, trial.scan_segments(cohort, segments), targets


def null(trial, repeats, seed):
    """Every locus is false here, so at most MAX_Q of the searches should give one. Gains and losses are two searches.

    The figure is the excess over MAX_Q in standard errors, since a few dozen searches measure the share roughly.
    """
    searches = alarms = 0
    for name, loci, _ in planted_scans(trial, 0, repeats, seed):
        print(f"{name}: {len(loci)} loci")
        searches += 2
        alarms += loci[loci.q_value <= MAX_Q].type.nunique()
    return excess_of(alarms, searches)


def large_null(trial, samples, repeats, seed):
    """The same for cohorts of any size, drawn from all the real ones together. The figure is as for `null`."""
    cohorts, alarms = trial.cohorts_with_peaks(), 0
    for repeat in range(repeats):
        segments, _ = planted_cohort([own.path for own in cohorts], 0, np.random.default_rng([seed, repeat]), samples)
        loci = trial.scan_segments(cohorts[0], segments)
        alarms += loci[loci.q_value <= MAX_Q].type.nunique()
        print(f"{samples:,} tumours: {len(loci)} loci, {(loci.q_value <= MAX_Q).sum()} at q <= {MAX_Q}", flush=True)
    return excess_of(alarms, 2 * repeats)


def excess_of(alarms, searches):
    print(f"{alarms} of {searches} searches ({alarms / searches:.0%}) gave a locus at q <= {MAX_Q}")
    return {"null.excess_in_se": (alarms - searches * MAX_Q) / np.sqrt(searches * MAX_Q * (1 - MAX_Q))}


def outcome(target, loci):
    """The target's `locus` is the best of its kind within NEAR. It is `found` unless that is too wide to be of use."""
    candidates = loci[(loci.chrom == target.chrom) & (loci.type == target.type)]
    candidates = candidates[gaps_to(candidates, target.start, target.end) < NEAR]
    row = {"share": target.share, "carriers": target.carriers, "found": False}
    if candidates.empty:
        return row
    locus = next(candidates.itertuples())
    row["locus"] = locus.Index
    inside = genes_in(locus.chrom, locus.start, locus.end)
    if len(inside) <= MOST_GENES["core"]:
        leading_gene = str(locus.genes).partition(",")[0]
        row.update(found=True, held=target.Index in inside, first=leading_gene == target.symbol, genes=len(inside))
    return row


def planted(trial, repeats, seed):
    outcomes, n_loci = [], 0
    for _, loci, targets in planted_scans(trial, TARGETS, repeats, seed):
        significant = loci[loci.q_value <= MAX_Q]
        rows = [outcome(target, significant) for target in targets.itertuples()]
        outcomes.append(pd.DataFrame(rows, columns=["share", "carriers", "locus", *SUMMARY], dtype=float))
        n_loci += len(significant)
    n_true = sum(own.locus.nunique() for own in outcomes)
    judged = pd.concat(outcomes).query(f"carriers >= {LEAST_CARRIERS}")
    print(judged.groupby("share").agg(SUMMARY).round(2).to_string())
    return judged.agg(SUMMARY).drop("first").to_dict() | {"false": (n_loci - n_true) / max(n_loci, 1)}

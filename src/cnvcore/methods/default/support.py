"""What the events under a peak say of it: how large and how stable it is, and whether it is a fragile site."""

import numpy as np

from cnvcore._core import recurrence
from cnvcore.genome import Genes
from cnvcore.methods.default.arm import ArmModel
from cnvcore.methods.default.boundaries import Boundary
from cnvcore.methods.default.discovery import Calibration, Discovery
from cnvcore.model import Alteration, Indices, Positions
from cnvcore.stats.medians import median

ARMS_FOR_POWER = 5
FEW_GENES = 2


def fold(arm: ArmModel, candidate: int, taken: Positions) -> float:
    """The peak's score over the mean that passengers would give, with or without anchored events."""
    events, null = arm.events, arm.null
    start, end = arm.candidates.start[candidate], arm.candidates.end[candidate]
    inner = arm.candidates.rate[candidate] * (null.at_point[0, 1] + (end - start) * null.per_length[0, 1])
    outer = np.interp(min(start, arm.length - end), null.depths, null.anchored[int(arm.length - end < start), :, 0, 1])
    weight, anchored = events.weight[taken], events.anchored[taken]
    return float(max(weight[~anchored].sum() / max(inner, 1e-9), weight.sum() / max(inner + outer, 1e-9)))


def stability(
    arm: ArmModel,
    candidate: int,
    taken: Positions,
    calibration: Calibration,
    max_q: float,
    random: "np.random.Generator",
) -> float:
    """The share of resampled cohorts in which the candidate still passes, with the null and the cut-off held fixed."""
    events, parameters = arm.events, arm.parameters
    row = np.cumsum(np.diff(events.sample[taken], prepend=-1) > 0) - 1
    parts = np.bincount(2 * row + events.anchored[taken], events.weight[taken], 2 * row[-1] + 2).reshape(-1, 2)
    if len(parts) <= 40:  # a resample holds each sample a Poisson number of times
        scores = (random.poisson(1.0, (parameters.resamples, len(parts), 1)) * parts).sum(axis=1)
    else:  # and the sum over many carriers is normal
        scores = parts.sum(axis=0) + random.standard_normal((parameters.resamples, 2)) * np.sqrt((parts**2).sum(axis=0))
    interior, anchored = np.ascontiguousarray(scores.T)
    neg_log_ps = recurrence.candidate_neg_log_ps(arm, candidate, interior, anchored)
    return float(np.mean(calibration.log_q(neg_log_ps) <= np.log(max_q)))


def least_carriers(found: Discovery, kind: Alteration) -> float:
    """How many events of one copy and the usual length would just make a clear locus, in a typical arm's middle."""
    counts, needed = np.geomspace(2, 1e6, 400), []
    for arm in map(found.arm, range(0, len(found.spans), -(-len(found.spans) // ARMS_FOR_POWER))):
        parameters, candidates = arm.parameters, arm.candidates
        candidate = int(np.argmin(candidates.neg_log_prior + np.abs(candidates.start / arm.length - 0.5)))
        odds = parameters.odds_length / (parameters.usual_length[kind] + parameters.target_size)
        weight = np.log1p(odds * parameters.usual_step ** parameters.height_power[kind])
        passengers = candidates.rate[candidate] * arm.null.at_point[0, 1]
        scores = passengers + weight * counts
        log_q = found.calibration.log_q(recurrence.candidate_neg_log_ps(arm, candidate, scores, 0 * scores))
        passes = (log_q <= np.log(parameters.clear_q)) & (scores >= parameters.min_fold * passengers)
        needed.append(counts[passes.argmax()] if passes.any() else np.inf)
    return median(np.array(needed))


def is_fragile(arm: ArmModel, boundary: Boundary, genes: Genes) -> bool:
    """Most of the score comes from short losses that have no one gene in common, or only a very long one."""
    events, parameters = arm.events, arm.parameters

    def coding_lengths(reach: int) -> tuple[Indices, Positions]:
        rows = genes.overlapping(arm.span.chrom, boundary.peak_start - reach, boundary.peak_end + reach)
        rows = rows[genes.coding[rows]]
        return rows, genes.end[rows] - genes.start[rows]

    margin = max(0, parameters.short_event - (boundary.peak_end - boundary.peak_start)) // 2
    in_long_gene = (coding_lengths(0)[1] >= parameters.fragile_gene).any()
    beside_usual_gene = (coding_lengths(parameters.fragile_margin)[1] < parameters.fragile_gene).any()
    nearby = coding_lengths(margin)[0]
    if not in_long_gene and beside_usual_gene and len(nearby) > FEW_GENES:
        return False
    is_near = (events.start_bp < boundary.peak_end + margin) & (events.end_bp > boundary.peak_start - margin)
    near = np.flatnonzero(events.focal & is_near)
    short = near[events.end_bp[near] - events.start_bp[near] < parameters.short_event]
    start, end, weight = events.start_bp[short], events.end_bp[short], events.weight[short]
    tumours, share = len(set(events.sample[short].tolist())), weight.sum() / max(events.weight[near].sum(), 1e-9)
    if tumours < 4 or share < 0.6:
        return False
    if in_long_gene:
        return True
    if beside_usual_gene:  # a suppressor would be touched by nearly all of them
        touching = ((start < genes.end[nearby, None]) & (end > genes.start[nearby, None])) @ weight
        return bool(tumours >= 10 and share >= 0.8 and touching.max(initial=0) < 2 / 3 * weight.sum())
    order = np.argsort(np.concatenate([start, end]), kind="stable")
    deepest_pile = np.cumsum(np.concatenate([weight, -weight])[order]).max()
    return bool(deepest_pile < 0.7 * weight.sum())

"""The posterior over a locus's target, and the shortest stretch that holds enough of it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cnvcore._core import recurrence
from cnvcore.genome import Genes
from cnvcore.genome.properties import gene_properties
from cnvcore.methods.default.arm import ArmModel
from cnvcore.methods.default.target_parameters import TargetParameters
from cnvcore.model import Alteration, Bools, Floats, NearbyGenes, Neighbourhood, Positions


@dataclass(frozen=True, slots=True)
class Boundary:
    start: int
    end: int
    peak_start: int
    peak_end: int
    nearby: NearbyGenes
    neighbourhood: Neighbourhood


def search_window(
    arm: ArmModel, candidate: int, taken: Positions, stronger: Sequence[Boundary]
) -> tuple[int, int] | None:
    """Where to seek the peak's target, stopping at stronger loci. None if the peak lies within one of them."""
    events, parameters = arm.events, arm.parameters.target
    # On a panel the candidate may lie in a gap, far from the markers that its events rest on.
    ends = np.array([[arm.candidates.start_bp[candidate]], [arm.candidates.end_bp[candidate]]])
    left, right = np.median(np.clip(ends, events.start_bp[taken], events.end_bp[taken]), axis=1).astype(int).tolist()
    if any(other.start <= right and other.end >= left for other in stronger):
        return None
    low = max(arm.span.start, left - parameters.reach, *(other.end for other in stronger if other.end < left))
    high = min(arm.span.end, right + parameters.reach, *(other.start for other in stronger if other.start > right))
    return (low, high) if low < high else None


def locate(arm: ArmModel, window: tuple[int, int], usable: Bools, genes: Genes, kind: Alteration) -> Boundary:
    """`usable` marks the events that no other locus explains."""
    span, events, parameters, (low, high) = arm.span, arm.events, arm.parameters.target, window
    rows = genes.overlapping(span.chrom, low, high)
    edges = np.append(np.arange(low, high, parameters.bin_size), high)
    start = np.concatenate([np.maximum(genes.start[rows], low), edges[:-1]])
    end = np.concatenate([np.minimum(genes.end[rows], high), edges[1:]])
    coding = np.append(genes.coding[rows], np.zeros(len(edges) - 1, bool))

    near = np.flatnonzero(usable & events.focal & (events.start_bp < high) & (events.end_bp > low))
    event_start, event_end, target_start, target_end = (
        (positions - low).astype(np.float32) for positions in (events.start_bp[near], events.end_bp[near], start, end)
    )
    nearby = events.sample[near], event_start, event_end, events.target_odds[near]
    rule = kind.must_cover, parameters.near_miss, parameters.near_miss_length
    likelihood = recurrence.target_likelihoods(*nearby, target_start, target_end, *rule)

    of_kind = parameters.covered if kind.must_cover else parameters.touched
    by_constraint = of_kind.constraint_slope * gene_properties(genes.take(rows)).constraint
    prior = _prior(start, end, coding, by_constraint, parameters)
    tidy = prior * np.exp(np.minimum(likelihood - likelihood[prior > 0].max(), 0))
    untidy = prior * _robust_likelihood(likelihood, start, end, prior > 0, parameters)
    posterior = of_kind.tidy_share * tidy / tidy.sum() + (1 - of_kind.tidy_share) * untidy / untidy.sum()
    top = int(posterior.argmax())
    posterior = _shared_with_neighbours(posterior, start, end, coding, parameters)
    first, last = _shortest_stretch(posterior, start, end, np.where(coding, 1.0, prior), top, arm.parameters.confidence)

    bins = len(edges) - 1
    left_sum, right_sum = (
        np.bincount(np.clip((x - low) // parameters.bin_size, 0, bins - 1), posterior, bins).astype(float)
        for x in (start, end - 1)
    )
    chrom = np.full(bins, span.chrom, np.int32)
    around = Neighbourhood(chrom, edges[:-1], edges[1:], likelihood[len(rows) :], left_sum, right_sum)
    return Boundary(first, last, int(start[top]), int(end[top]), NearbyGenes(rows, posterior[: len(rows)]), around)


def _prior(start: Positions, end: Positions, coding: Bools, log_odds: Floats, parameters: TargetParameters) -> Floats:
    """What lies within a coding gene is altered with it, so the evidence there is that gene's."""
    middle, gene_count = (start + end) // 2, len(log_odds)
    in_gene = np.searchsorted(start[coding], middle, side="right") > np.searchsorted(np.sort(end[coding]), middle)
    prior = np.where(np.arange(len(start)) < gene_count, parameters.noncoding_prior, parameters.bin_prior) * ~in_gene
    genes = np.flatnonzero(coding)
    # A gene with room for regulatory elements on either side is likelier than one that is merely long.
    gaps = np.clip(
        np.append(start[genes], end[-1]) - np.maximum.accumulate(np.append(start.min(), end[genes])),
        0,
        parameters.most_room,
    )
    room = (gaps[:-1] + gaps[1:] + parameters.least_room) / np.maximum(end - start, parameters.least_room)[genes]
    prior[genes] = np.exp(log_odds[genes]) * room**parameters.room_power
    return prior


def _robust_likelihood(
    log_likelihood: Floats, start: Positions, end: Positions, possible: Bools, parameters: TargetParameters
) -> Floats:
    """Each target's likelihood relative to the best, allowing that samples do not place a target independently.

    Breakpoints cluster for mechanical reasons, and enhancers are amplified with their gene. So a shortfall in log
    likelihood has a heavy tail, and is judged against the root of a weak locus's score and against the whole of a
    strong one's: more samples do not narrow a boundary without limit. The tail fades with distance from the summit.
    """
    best = log_likelihood[possible].max()
    shortfall = np.maximum(best - log_likelihood, 0)
    summit = possible & (shortfall <= parameters.summit_depth)
    distance = np.maximum(np.maximum(start[:, None] - end[summit], start[summit] - end[:, None]), 0).min(axis=1)
    scale = parameters.shortfall_scale * np.sqrt(max(best, 1) * (1 + best / parameters.strong_score))
    return (1 + shortfall / scale) ** -parameters.tail_power * np.exp(-distance / parameters.tail_length)


def _shared_with_neighbours(
    posterior: Floats, start: Positions, end: Positions, coding: Bools, parameters: TargetParameters
) -> Floats:
    """Each target passes some posterior to the coding genes beside it: most to the nearest, less if all are far."""
    genes = np.flatnonzero(coding)
    if not len(genes):
        return posterior
    genes = genes[np.argsort((start + end)[genes], kind="stable")]
    rank = np.searchsorted((start + end)[genes], start + end)[:, None]
    offsets = np.arange(-parameters.neighbours, parameters.neighbours + 1)
    steps = np.abs(offsets + np.where(coding, 0, 0.5)[:, None])
    neighbour = genes[np.clip(rank + offsets, 0, len(genes) - 1)]
    gap = np.maximum(np.maximum(start[neighbour] - end[:, None], start[:, None] - end[neighbour]), 0)
    pull = np.exp(-steps - gap / parameters.neighbour_reach) * (
        (steps > 0) & (rank + offsets >= 0) & (rank + offsets < len(genes))
    )
    moved = parameters.neighbour_share * posterior[:, None] * pull / (pull.sum(axis=1, keepdims=True) + 0.1)
    return posterior - moved.sum(axis=1) + np.bincount(neighbour.ravel(), moved.ravel(), len(posterior))


def _shortest_stretch(
    posterior: Floats, start: Positions, end: Positions, size: Floats, top: int, confidence: float
) -> tuple[int, int]:
    """The run of targets with the least total `size` that holds the top one and `confidence` of the posterior."""
    order = np.argsort(start + end, kind="stable")
    mass, cost = (np.append(0, np.cumsum(values[order])) for values in (posterior, size))
    at = int(np.flatnonzero(order == top)[0])
    last = np.maximum(np.searchsorted(mass, mass[: at + 1] + confidence), at + 1)
    first = np.flatnonzero(last < len(mass))
    last = last[first]
    best = np.argmin(cost[last] - cost[first] - 1e-3 * (mass[last] - mass[first]))  # of equals, the one that holds most
    chosen = order[first[best] : last[best]]
    chosen = chosen[size[chosen] > 0]
    return int(start[chosen].min()), int(end[chosen].max())

"""What passengers alone would score on each arm, as cumulant generating functions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from cnvcore._core import recurrence
from cnvcore.methods.default.parameters import Parameters
from cnvcore.methods.default.spans import Coverage, MeasuredArm
from cnvcore.methods.default.weights import WeightedSlabs, anchored_depth
from cnvcore.model import Bools, Floats, Positions, Singles
from cnvcore.runtime import Runner

TILTS = np.geomspace(1e-4, 10, 192)
SCORE_STEP, SCORE_BINS = 0.05, 300
DEPTHS = np.array([0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1])
"""Where anchored events are tallied, as shares of the greatest depth that is scored."""


@dataclass(frozen=True, slots=True)
class PassengerNull:
    """K, K' and K'' in the last axis, at each tilt. See `PassengerNull` in `peaks.hpp`."""

    tilts: Floats
    at_point: Floats
    per_length: Floats
    depths: Floats
    anchored: Floats
    anchored_rate_variance: float


def fit_nulls(
    coverage: Coverage,
    spans: Sequence[MeasuredArm],
    events: Sequence[WeightedSlabs],
    claimed: Sequence[Bools],
    parameters: Parameters,
    runner: Runner,
) -> Callable[[int], PassengerNull]:
    """Gives each arm's null when it is asked for, since the tables of thousands of contigs would take gigabytes.

    An event counts as a passenger unless a clear locus has `claimed` it.

    Arms that have no event may be left out of `spans`. Rates are tallied by the score that a sample reaches. A slab
    raises it from `low` to `high`, so it adds its chance of being met at `high` and takes it away at `low`.
    """
    # Together the claimed events still count as one, so that no null is empty.
    remnant = 1 / max(1, sum(np.count_nonzero(taken) for taken in claimed))
    lengths, depths = np.array([span.length for span in spans]), parameters.anchored_depth * DEPTHS

    def rates(index: int) -> tuple[Floats, Floats]:
        part = spans[index], events[index], np.where(claimed[index], remnant, 1.0)
        return _interior_rates(*part), _short_anchored_rates(*part, depths)

    # Short anchored events are pooled over all telomeres, and over all centromeres: one end has too few to tell.
    telomere = np.array([span.telomeres for span in spans], dtype=np.intp)
    usual = sum(map(len, claimed)) // len(spans)
    interior, pooled = np.empty((len(spans), 2, SCORE_BINS)), np.zeros((2, len(DEPTHS), SCORE_BINS))
    for index, (inside, at_ends) in enumerate(runner.for_arrays(usual).map(rates, range(len(spans)))):
        interior[index] = inside
        for side, own in zip(telomere[index], at_ends, strict=True):
            pooled[side] += own

    # On a panel an arm has so few targets that its events may all be one driver's, so the other arms set its rate.
    of_genome = lengths / coverage.length
    own_share = np.full((len(spans), 1, 1), parameters.own_share)
    if len(spans) > 2:
        own_share -= coverage.panel_share * (own_share + (of_genome / np.maximum(1 - of_genome, 0.5))[:, None, None])
    interior = own_share * interior + (1 - own_share) * np.tensordot(of_genome, interior, 1)

    ends = np.bincount([end for span in coverage.spans for end in span.telomeres], minlength=2)
    pooled = _cumulants(pooled / np.maximum(ends, 1)[:, None, None])

    def null_of(index: int) -> PassengerNull:
        depth = anchored_depth(spans[index], parameters)
        room = np.maximum(depth - depths, 0)[:, None, None]
        both = np.array([interior[index], _long_anchored_rates(spans[index], events[index], depth)])
        (at_point, per_length), stopping = _cumulants(both)
        anchored = pooled[telomere[index]] + stopping[:, None] * room
        return PassengerNull(TILTS, at_point, per_length, depths, anchored, parameters.rate_spread_anchored**2)

    return null_of


def _interior_rates(span: MeasuredArm, events: WeightedSlabs, passenger: Floats) -> Floats:
    """For a point, and for each further unit of length. An event must fit in the arm, so the middle meets most."""
    length = events.end - events.start
    per_length = passenger * (events.focal & ~events.anchored) / np.maximum(span.length - length, length)
    return np.array([_tally(events.low, events.high, rate) for rate in (per_length * length, per_length)])


def _short_anchored_rates(span: MeasuredArm, events: WeightedSlabs, passenger: Floats, depths: Floats) -> Floats:
    """For each end of the arm and each depth, the events that reach that deep."""
    rows = np.flatnonzero(events.focal & events.anchored)
    depth = np.where(events.at_end[rows], span.length - events.start[rows], events.end[rows])
    group = events.at_end[rows] * len(DEPTHS) + np.searchsorted(depths, depth, side="right") - 1
    stopping = _tally_groups(events, rows, passenger[rows], group, 2 * len(DEPTHS)).reshape(2, len(DEPTHS), -1)
    return stopping[:, ::-1].cumsum(axis=1)[:, ::-1]


def _long_anchored_rates(span: MeasuredArm, events: WeightedSlabs, depth: float) -> Floats:
    """For each end, stops per unit of length. An arm that is often broken anywhere is also broken near its end."""
    rows = np.flatnonzero(~events.focal & events.anchored)
    rate = np.full(len(rows), 1 / (span.length - depth))
    return _tally_groups(events, rows, rate, events.at_end[rows].astype(np.intp), 2)


def _tally_groups(events: WeightedSlabs, rows: Positions, rate: Floats, group: Positions, groups: int) -> Floats:
    totals = np.zeros((groups, SCORE_BINS))
    for number in np.flatnonzero(np.bincount(group)).tolist():
        own = np.flatnonzero(group == number)
        totals[number] = _tally(events.low[rows[own]], events.high[rows[own]], rate[own])
    return totals


def _tally(low: Singles, high: Singles, rate: Floats) -> Floats:
    return recurrence.tally_scores(low, high, rate, SCORE_STEP, SCORE_BINS)


def _cumulants(rates: Floats) -> Floats:
    rows = rates.reshape(-1, SCORE_BINS)
    reached = 1 + np.flatnonzero(rows.any(axis=0)).max(initial=0)
    return np.maximum(rows[:, :reached] @ _basis()[:reached], 0).reshape(*rates.shape[:-1], len(TILTS), 3)


@cache
def _basis() -> Floats:
    """What a unit rate of each score adds to K, K' and K'' at each tilt."""
    score = np.arange(SCORE_BINS)[:, None] * SCORE_STEP
    grown = np.exp(score * TILTS)
    return np.stack([np.expm1(score * TILTS), score * grown, score**2 * grown], axis=-1).reshape(SCORE_BINS, -1)

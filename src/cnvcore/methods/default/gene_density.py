"""How the passenger rate varies with gene density, as measured in the cohort itself.

Gene-rich stretches show up to twice the usual number of short gains and losses, some real and some from the waves
that GC content puts into log ratios. Left alone, they would pass for loci.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cnvcore.methods.default.candidates import CandidateSites
from cnvcore.methods.default.parameters import Parameters
from cnvcore.methods.default.weights import WeightedSlabs
from cnvcore.model import Floats
from cnvcore.runtime import Runner
from cnvcore.scoring.containment import containing_weight

STRIDE = 4
"""Every fourth candidate is enough to measure a rate."""
ENOUGH_EVENTS = 500_000
"""And so are this many of a large cohort's events, taken evenly."""


def with_density_rates(
    events: Sequence[WeightedSlabs], candidates: Sequence[CandidateSites], parameters: Parameters, runner: Runner
) -> list[CandidateSites]:
    some = slice(None, None, max(1, sum(len(arm.weight) for arm in events) // ENOUGH_EVENTS))
    scores = list(runner.here.map(lambda pair: _point_scores(*pair, some), zip(events, candidates, strict=True)))
    cap = np.quantile(np.concatenate(scores), parameters.density_trim)
    scores = [np.minimum(arm, cap) for arm in scores]
    observed = np.concatenate(scores)
    expected = np.concatenate([np.full(len(arm), parameters.own_share * arm.mean()) for arm in scores])
    expected += (1 - parameters.own_share) * observed.mean()
    classes = np.concatenate([arm.density_class[::STRIDE] for arm in candidates])
    pull = 0.01 * expected.sum() + 1e-9  # towards 1, for a class that is rare
    seen, due = (np.bincount(classes, sums, len(parameters.density_edges) + 1) for sums in (observed, expected))
    ratio = (seen + pull) / (due + pull)
    count = sum(int(arm.focal.sum()) for arm in events)
    rates = ratio ** (count / (count + parameters.density_prior_events))
    return [replace(arm, rate=arm.rate * rates[arm.density_class]) for arm in candidates]


def _point_scores(events: WeightedSlabs, candidates: CandidateSites, some: slice) -> Floats:
    points = ((candidates.start + candidates.end)[::STRIDE] / 2).astype(np.int64)
    start, end = events.start[some].astype(np.int64), events.end[some].astype(np.int64)
    return containing_weight(start, end, points, points + 1, events.weight[some] * ~events.anchored[some] * some.step)

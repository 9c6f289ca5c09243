"""Finds the peaks of one kind over the genome, and the false discovery rate at each height."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from cnvcore.methods.default.arm import ArmModel, Peaks, peel
from cnvcore.methods.default.candidates import CandidateSites
from cnvcore.methods.default.parameters import Parameters
from cnvcore.methods.default.passengers import fit_nulls
from cnvcore.methods.default.spans import Coverage, MeasuredArm
from cnvcore.methods.default.weights import WeightedSlabs
from cnvcore.model import Alteration, Bools, Floats
from cnvcore.runtime import Runner
from cnvcore.runtime.memory import release_memory
from cnvcore.runtime.randomness import stream_key


@dataclass(frozen=True, slots=True)
class Calibration:
    observed: Floats
    """-ln p of the cohort's peaks, rising."""
    shuffled: Floats
    """Those of all the replicates' peaks, rising."""
    replicates: int
    places: float
    """How many peaks the genome has room for."""
    parameters: Parameters

    def log_expected(self, neg_log_p: Floats) -> Floats:
        """ln of the number of peaks at least this high that passengers alone would give."""
        # Above the knee the shuffled peaks are too few to count, and their number is taken to fall as p does.
        counted = self.parameters.counted_peaks
        knee = self.shuffled[-counted] if len(self.shuffled) >= counted else self.parameters.least_neg_log_p
        # The count is itself uncertain, so it is taken three standard deviations high.
        above = len(self.shuffled) - np.searchsorted(self.shuffled, np.minimum(neg_log_p, knee))
        # A lone strong event gives the same peak in every replicate, so the count is a bound above the knee too.
        beyond = len(self.shuffled) - np.searchsorted(self.shuffled, neg_log_p)
        with np.errstate(divide="ignore"):
            count = np.maximum(np.log(above + 3 * np.sqrt(above) + 1) - np.maximum(neg_log_p - knee, 0), np.log(beyond))
        # Shuffles keep each arm's rate even, so a large cohort's are calmer than real passengers: hence the floor.
        return np.maximum(count - np.log(self.replicates), np.log(self.places) - neg_log_p)

    def log_q(self, neg_log_p: Floats) -> Floats:
        """ln of the least false discovery rate at any cut-off that a peak this high would pass."""
        at_peaks = self.log_expected(self.observed) - np.log(np.arange(len(self.observed), 0, -1))
        lower = np.searchsorted(self.observed, neg_log_p, side="right")
        best_below = np.minimum.accumulate(np.append(0.0, at_peaks))[lower]
        found = np.maximum(len(self.observed) - np.searchsorted(self.observed, neg_log_p), 1)
        return np.maximum(np.minimum(self.log_expected(neg_log_p) - np.log(found), best_below), -neg_log_p)


@dataclass(frozen=True, slots=True)
class Discovery:
    spans: Sequence[MeasuredArm]
    candidates: Sequence[CandidateSites]
    arm: Callable[[int], ArmModel]
    """Builds the model of the span with this index."""
    peaks: list[Peaks]
    calibration: Calibration

    def passing(self, max_q: float) -> list[Bools]:
        """For each arm, which of its peaks have a q-value at or under the limit."""
        log_q = self.calibration.log_q(np.concatenate([peaks.neg_log_p for peaks in self.peaks]))
        return np.split(log_q <= np.log(max_q), np.cumsum([len(peaks.neg_log_p) for peaks in self.peaks])[:-1])


def default_replicates(events: int) -> int:
    """A large cohort needs few: its shuffles seldom make a peak, and fewer only make the count more cautious."""
    return int(np.clip(4e6 // max(events, 1), 3, 150))


def discover(
    coverage: Coverage,
    spans: Sequence[MeasuredArm],
    events: Sequence[WeightedSlabs],
    candidates: Sequence[CandidateSites],
    kind: Alteration,
    replicates: int,
    parameters: Parameters,
    seed: int,
    runner: Runner,
) -> Discovery:
    count = sum(len(arm.weight) for arm in events)

    def scan(claimed: Sequence[Bools], replicates: int, label: str) -> Discovery:
        null_of = fit_nulls(coverage, spans, events, claimed, parameters, runner)
        release_memory(count)

        def arm(index: int) -> ArmModel:
            return ArmModel(spans[index], events[index], candidates[index], null_of(index), parameters)

        keys = [stream_key(seed, "shuffle", kind, span.arm) for span in spans]
        tasks = ((arm(index), claimed[index], key, replicates) for index, key in enumerate(keys))
        peaks, shuffled = zip(*runner.map(peel, tasks, label), strict=True)
        release_memory(count)
        observed = np.sort(np.concatenate([found.neg_log_p for found in peaks]))
        places = sum(max(1, span.length / parameters.separation) for span in coverage.spans)
        calibration = Calibration(observed, np.sort(np.concatenate(shuffled)), replicates, places, parameters)
        return Discovery(spans, candidates, arm, list(peaks), calibration)

    unclaimed = [np.zeros(len(arm.weight), bool) for arm in events]
    first = scan(unclaimed, max(1, replicates // 3), f"Finding clear {kind} loci")
    # On an arm with one or two targets a driver's events have nowhere to be shuffled to, so its p-value must do.
    beyond_doubt = np.log(first.calibration.places / parameters.clear_q**2)
    clear = zip(first.peaks, first.passing(parameters.clear_q), strict=True)
    claimed = [peaks.took(passes | (peaks.neg_log_p > beyond_doubt)) for peaks, passes in clear]
    return scan(claimed, replicates, f"Testing {kind} loci")

"""One arm's events, candidates and null, and the peaks that peeling finds there."""

from dataclasses import dataclass, replace

import numpy as np

from cnvcore._core import recurrence
from cnvcore.methods.default.candidates import CandidateSites
from cnvcore.methods.default.parameters import Parameters
from cnvcore.methods.default.passengers import PassengerNull
from cnvcore.methods.default.spans import MeasuredArm
from cnvcore.methods.default.weights import WeightedSlabs
from cnvcore.model import Bools, Floats, Indices


@dataclass(frozen=True, slots=True)
class ArmModel:
    """The kernels read this by attribute; see `ArmModel` in `peaks.hpp`."""

    span: MeasuredArm
    events: WeightedSlabs
    candidates: CandidateSites
    null: PassengerNull
    parameters: Parameters

    @property
    def length(self) -> float:
        return self.span.length


@dataclass(frozen=True, slots=True)
class Peaks:
    candidate: Indices
    score: Floats
    neg_log_p: Floats
    owner: Indices
    """For each event, the peak that took it, or -1."""
    all_scores: Floats
    """For each candidate, before peeling."""
    all_neg_log_ps: Floats

    def took(self, chosen: Bools) -> Bools:
        """For each event, whether one of the chosen peaks took it."""
        return np.append(chosen, False).take(self.owner)


def peel(task: tuple[ArmModel, Bools, int, int]) -> tuple[Peaks, Floats]:
    """The arm's peaks, and -ln p of those in shuffled copies that lack the claimed events."""
    arm, claimed, key, replicates = task
    even = replace(arm.candidates, rate=np.ones_like(arm.candidates.rate))  # shuffled events fall evenly
    passengers = replace(arm, events=replace(arm.events, weight=arm.events.weight * ~claimed), candidates=even)
    return Peaks(*recurrence.peel_peaks(arm)), recurrence.rotated_peaks(passengers, key, 0, replicates)

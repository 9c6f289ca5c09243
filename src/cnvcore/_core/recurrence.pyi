from typing import Any

import numpy as np
from numpy.typing import NDArray

from cnvcore.methods.default.arm import ArmModel
from cnvcore.model import Floats, Indices, Positions, Regions, Segments

_Singles = NDArray[np.float32]

def cut_slabs(
    offsets: Positions,
    segments: Segments,
    certainty: _Singles,
    arms: Regions,
    sign: float,
    cap: float,
    min_height: float,
) -> tuple[NDArray[Any], ...]: ...
def sum_below(back: Indices, values: Floats) -> Floats: ...
def tally_scores(low: _Singles, high: _Singles, rates: Floats, step: float, scores: int) -> Floats: ...
def peel_peaks(arm: ArmModel) -> tuple[Indices, Floats, Floats, Indices, Floats, Floats]: ...
def rotated_peaks(arm: ArmModel, key: int, first: int, count: int) -> Floats: ...
def candidate_neg_log_ps(arm: ArmModel, candidate: int, interior: Floats, anchored: Floats) -> Floats: ...
def target_likelihoods(
    sample: Indices,
    event_start: _Singles,
    event_end: _Singles,
    odds: _Singles,
    start: _Singles,
    end: _Singles,
    must_cover: bool,
    near_miss: float,
    near_miss_bp: float,
) -> Floats: ...

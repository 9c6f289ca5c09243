import numpy as np
from numpy.typing import NDArray

from cnvcore.model import Bools, Floats, Indices, Positions

def weighted_medians(offsets: Positions, values: Floats, weights: Floats) -> Floats: ...
def empirical_nulls(
    offsets: Positions, values: Floats, weights: Floats, window: float
) -> tuple[Floats, Floats, Floats]: ...
def region_values(
    offsets: Positions,
    chrom: Indices,
    start: Positions,
    end: Positions,
    log2: Floats,
    slight: Bools,
    region_chrom: Indices,
    region_start: Positions,
    region_end: Positions,
    statistic: int,
    by_sample: bool,
) -> NDArray[np.float32]: ...
def overlapping_rows(
    offsets: Positions,
    chrom: Indices,
    start: Positions,
    end: Positions,
    log2: Floats,
    slight: Bools,
    samples: Indices,
    region_chrom: Indices,
    region_start: Positions,
    region_end: Positions,
) -> tuple[Positions, Positions]: ...
def binned_means(
    offsets: Positions,
    chrom: Indices,
    start: Positions,
    end: Positions,
    log2: Floats,
    slight: Bools,
    edges: Floats,
    groups: Positions,
    group_count: int,
    bins: int,
) -> Floats: ...
def binned_counts(
    offsets: Positions,
    chrom: Indices,
    start: Positions,
    end: Positions,
    log2: Floats,
    slight: Bools,
    edges: Floats,
    counted: Bools,
    gain: Floats,
    loss: Floats,
    bins: int,
) -> Positions: ...
def call_levels(values: NDArray[np.float32], cutoffs: NDArray[np.float32], by_sample: bool) -> NDArray[np.float32]: ...
def unmasked_pieces(
    chrom: Indices,
    start: Positions,
    end: Positions,
    mask_chrom: Indices,
    mask_start: Positions,
    mask_end: Positions,
    cut_share: float,
) -> Positions: ...
def choose_probes(
    offsets: Positions,
    chrom: Indices,
    start: Positions,
    end: Positions,
    log2: Floats,
    slight: Bools,
    region_chrom: Indices,
    region_start: Positions,
    region_end: Positions,
    positions: Positions,
    thresholds: Floats,
    folds: NDArray[np.int8],
    most_probes: int,
) -> list[tuple[Positions, int, int, int, int]]: ...

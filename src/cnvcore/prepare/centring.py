"""Each sample's unaltered level, and the noise about it."""

import numpy as np

from cnvcore._core import profiles
from cnvcore.model import Bools, Floats, Segments
from cnvcore.runtime import Runner

SEGMENT_WINDOW = 0.04
"""The window for segment means. An aneuploid tumour's levels lie 0.1 to 0.3 apart, and a wider one would merge them."""


def sample_levels(segments: Segments, counted: Bools, centre: str, runner: Runner) -> Floats:
    """Three rows: each sample's centre, and its null's mean and deviation, from the `counted` chromosomes.

    The mean is measured from the centre. A sample with nothing on those chromosomes gets zeros.
    """

    def fit(block: Segments, _: slice) -> Floats:
        weights = np.subtract(block.end, block.start, dtype=np.float64) * counted.take(block.chrom)
        values = np.ascontiguousarray(block.log2, np.float64)
        zero, mean, deviation = profiles.empirical_nulls(block.offsets(), values, weights, SEGMENT_WINDOW)
        if centre == "mean":
            zero = block.sums(weights * values) / np.maximum(block.sums(weights), 1)
        zero = np.where((centre == "none") | np.isnan(mean), 0, zero)
        return np.nan_to_num([zero, mean - zero, deviation])

    return segments.by_blocks(fit, runner)

"""Reads each sample's profile at given regions."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cnvcore._core import profiles
from cnvcore.model.arrays import Bools, Floats, Indices, Matrix, Positions
from cnvcore.model.cohort import Cutoffs
from cnvcore.model.regions import Regions
from cnvcore.model.segments import Segments
from cnvcore.runtime import require_choice

STATISTICS = ("extreme", "mean", "median", "min", "max")
"""In the kernel's order."""


def coordinates(regions: Regions | Segments) -> tuple[Indices, Positions, Positions]:
    """The three columns as the kernels take them."""
    start, end = (np.ascontiguousarray(column, np.int64) for column in (regions.start, regions.end))
    return np.ascontiguousarray(regions.chrom, np.int32), start, end


def profile_arrays(segments: Segments) -> tuple[Positions, Indices, Positions, Positions, Floats, Bools]:
    slight = segments.further.get("slight", np.empty(0, bool))
    return segments.offsets(), *coordinates(segments), np.ascontiguousarray(segments.log2, np.float64), slight


def region_values(
    segments: Segments, regions: Regions, statistic: str = "extreme", *, by_sample: bool = False
) -> Matrix:
    """Each sample's log2 ratio in each region, or NaN where it has no segment there.

    The mean and median weigh segments by their overlap; `extreme` is the value furthest from zero. A slight segment
    counts only where there is no other. Regions may be in any order. `by_sample` changes only the order in memory,
    keeping each sample's values together.
    """
    require_choice("the statistic", statistic, STATISTICS)
    code = STATISTICS.index(statistic)
    values = profiles.region_values(*profile_arrays(segments), *coordinates(regions), code, by_sample)
    return values.T if by_sample else values


def overlapping_rows(segments: Segments, samples: Indices, regions: Regions) -> tuple[Positions, Positions]:
    """For each pair of a sample and a region, the first row that overlaps it and the row after the last."""
    return profiles.overlapping_rows(*profile_arrays(segments), samples.astype(np.int32), *coordinates(regions))


def rows_within(segments: Segments, regions: Regions) -> tuple[Positions, Positions]:
    """By sample and region, the first and last rows that overlap it; the first is the greater if none does."""
    sample, region = np.indices((len(segments.samples), len(regions)), np.int32)
    pairs = Regions(regions.chrom, regions.start, regions.end).take(region.ravel())
    first, stop = overlapping_rows(segments, sample.ravel(), pairs)
    return first.reshape(sample.shape), stop.reshape(sample.shape) - 1


def with_rows(segments: Segments, **rows: NDArray[Any]) -> Segments:
    """With more rows, which must be in order and lie in gaps.

    A column that is not given is 0 in them, or 1 if it is `certainty`.
    """
    places, _ = overlapping_rows(segments, rows["sample"], Regions(rows["chrom"], rows["start"], rows["end"]))
    new_rows, is_old = places + np.arange(len(places)), np.ones(len(segments) + len(places), bool)
    is_old[new_rows] = False
    old_rows = np.flatnonzero(is_old)

    def joined(name: str, old: NDArray[Any]) -> NDArray[Any]:
        column = np.empty(len(is_old), old.dtype)
        column[old_rows], column[new_rows] = old, rows.get(name, name == "certainty")
        return column

    return segments.with_columns(**{name: joined(name, old) for name, old in segments.columns.items()})


def call_levels(values: Matrix, cutoffs: Cutoffs) -> Matrix:
    """Values as -2 (deep loss), -1, 0, 1 or 2 (high gain). Missing values stay NaN."""
    limits = np.array([cutoffs.low, cutoffs.loss, cutoffs.gain, cutoffs.high], np.float32)
    if values.flags.f_contiguous:
        return profiles.call_levels(values.T.astype(np.float32, copy=False), limits, True).T
    return profiles.call_levels(np.ascontiguousarray(values, np.float32), limits, False)

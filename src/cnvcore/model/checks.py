"""Holds segments and profiles that a caller has built or changed to what the readers guarantee."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cnvcore.model.arrays import Bools
from cnvcore.model.probes import Profile
from cnvcore.model.segments import COLUMN_TYPES, ROWS_PER_BLOCK, Segments
from cnvcore.runtime import InputError

_REMEDY = "give the rows to cnvcore.read as a table, which sorts and cleans them"


def checked_segments(segments: Segments) -> Segments:
    """The same segments, in the types that the kernels take."""
    columns = {name: np.asarray(getattr(segments, name)) for name in COLUMN_TYPES}
    _require_columns("the segments", columns | dict(segments.further))
    for name in ("sample", "chrom", "start", "end", "markers"):
        if columns[name].dtype.kind not in "iu":
            raise InputError(f"the segments' {name} must be whole numbers, not {columns[name].dtype}")
    for first in range(0, len(columns["start"]), ROWS_PER_BLOCK):
        # One row more joins each block to the next.
        sample, chrom, start, end, log2, _ = (rows[first : first + ROWS_PER_BLOCK + 1] for rows in columns.values())
        require = partial(_require, "segment", first=first)
        require((sample >= 0) & (sample < len(segments.samples)), "belongs to none of the samples")
        require((chrom >= 0) & (chrom < len(segments.chromosomes)), "is on none of the chromosomes")
        require((start >= 0) & (start < end), "does not have 0 <= start < end")
        require(np.isfinite(log2), "has a value that is NaN or infinite")
        require(_follows(sample, _follows(chrom, start[1:] >= end[:-1])), "overlaps the next one, or lies after it")
    typed = {name: np.ascontiguousarray(rows, COLUMN_TYPES[name]) for name, rows in columns.items()}
    unchanged = all(rows is getattr(segments, name) for name, rows in typed.items())
    return segments if unchanged else segments.with_columns(**typed)


def check_profile(profile: Profile) -> None:
    columns = {name: getattr(profile, name) for name in ("chrom", "start", "end", "log2", "weight")}
    _require_columns(f"sample {profile.sample}", {name: rows for name, rows in columns.items() if rows is not None})
    in_order = _follows(profile.chrom, profile.start[1:] >= profile.start[:-1])
    _require(f"in sample {profile.sample}, probe", in_order, "lies after the next one")


def _follows(key: NDArray[Any], if_tied: Bools) -> Bools:
    return (key[1:] > key[:-1]) | ((key[1:] == key[:-1]) & if_tied)


def _require_columns(owner: str, columns: dict[str, NDArray[Any]]) -> None:
    shapes = {name: np.shape(rows) for name, rows in columns.items()}
    if len(set(shapes.values())) > 1 or len(shapes["start"]) != 1:
        raise InputError(f"the columns of {owner} must be flat arrays of one length, not {shapes}")


def _require(row: str, holds: Bools, fault: str, first: int = 0) -> None:
    if not holds.all():
        raise InputError(f"{row} {first + holds.argmin()} {fault}; {_REMEDY}")

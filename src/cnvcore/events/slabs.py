"""Cuts each profile into slabs: nested runs above a level, which stand for its focal events."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cnvcore._core import recurrence
from cnvcore.model import Alteration, Floats, Indices, Positions, Regions, Segments, Singles
from cnvcore.runtime import Runner
from cnvcore.runtime.memory import release_memory

INTERIOR, AT_START, AT_END = range(3)


@dataclass(frozen=True, slots=True)
class Slabs:
    """Ordered by arm and sample. Each slab comes after those that it stands on."""

    sample: Indices
    arm: Indices
    start: Positions
    end: Positions
    before: Positions
    """The end of the segment before it. The true breakpoint lies between this and `start`."""
    after: Positions
    floor: Singles
    """Height above the baseline, which is the sample's median on the arm, or zero if that is higher."""
    top: Singles
    certainty: Singles
    back: Indices
    """How many rows earlier the slab below it is; 0 if there is none."""
    anchor: NDArray[np.int8]
    """`INTERIOR`, or the end of the arm that the slab reaches."""

    def __len__(self) -> int:
        return len(self.start)

    def columns(self) -> tuple[NDArray[Any], ...]:
        return tuple(getattr(self, field.name) for field in fields(self))

    def take(self, chosen: slice | Positions) -> "Slabs":
        """`back` holds only if whole samples of whole arms are taken, in order."""
        return Slabs(*(column[chosen] for column in self.columns()))

    @classmethod
    def joined(cls, parts: Sequence["Slabs"]) -> "Slabs":
        return cls(*map(np.concatenate, zip(*(part.columns() for part in parts), strict=True)))

    def sum_below(self, values: Floats) -> Floats:
        """For each slab, the total of `values` over the slabs that it stands on."""
        return recurrence.sum_below(self.back, values)


def cut_slabs(segments: Segments, arms: Regions, kind: Alteration, cap: float, least: float) -> Slabs:
    """Slight segments are ignored. A slab is kept if its summit is over `least` above its floor."""
    certainty = np.multiply(~segments.further["slight"], segments.further.get("certainty", 1), dtype=np.float32)
    signal = segments.with_columns(log2=segments.columns[kind.signal])
    return Slabs(*recurrence.cut_slabs(segments.offsets(), signal, certainty, arms, kind.sign, cap, least))


def slabs_by_arm(segments: Segments, cut: Callable[[Segments], Slabs], runner: Runner) -> dict[int, Slabs]:
    """The slabs of each arm that has any. `cut` gives those of a block of samples."""

    def cut_block(block: Segments, samples: slice) -> tuple[NDArray[Any], ...]:
        slabs = cut(block)
        return replace(slabs, sample=slabs.sample + np.int32(samples.start)).columns()

    columns = list(zip(*segments.each_block(cut_block, runner), strict=True))
    rows: defaultdict[int, list[tuple[int, slice]]] = defaultdict(list)
    for block, arms in enumerate(columns[1]):
        for first, stop in pairwise(np.flatnonzero(np.diff(arms, prepend=-1, append=-1)).tolist()):
            rows[int(arms[first])].append((block, slice(first, stop)))

    def join(column: int) -> list[NDArray[Any]]:
        blocks, columns[column] = columns[column], ()  # let go one by one, so that the slabs are not held twice
        joined = [np.concatenate([blocks[block][own] for block, own in parts]) for parts in rows.values()]
        del blocks
        release_memory(len(segments))
        return joined

    return dict(sorted(zip(rows, map(Slabs, *runner.here.map(join, range(len(columns)))), strict=True)))

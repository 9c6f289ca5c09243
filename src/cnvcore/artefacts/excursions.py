"""A cohort's focal rises and falls, in one table."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from cnvcore.artefacts.parameters import ArtefactParameters
from cnvcore.events.slabs import Slabs, cut_slabs
from cnvcore.genome import Genome
from cnvcore.model import KINDS, Floats, Indices, Positions, Regions, Segments, overlapping_rows


class Reason(IntEnum):
    """Why something is set aside. Tables have its name in lower case."""

    GERMLINE_VARIANT = 0
    SEEN_IN_NORMALS = 1
    IMMUNE_RECEPTOR_GENES = 2
    HLA_REGION = 3
    PSEUDOAUTOSOMAL_REGION = 4
    NEAR_CENTROMERE = 5
    WAVE = 6
    BAIT = 7
    ZERO_COVERAGE = 8

    @property
    def text(self) -> str:
        return self.name.lower().replace("_", " ").replace("hla", "HLA")


@dataclass(frozen=True, slots=True)
class Excursions:
    """The slabs of both signs that are short enough to be artefacts, by start, with chromosomes laid end to end."""

    slabs: Slabs
    sign: NDArray[np.int8]
    chrom: Indices
    start: Positions
    end: Positions
    first_row: Positions
    """Each one's segments are the rows from this one up to `end_row`."""
    end_row: Positions
    count: Floats
    """How far each counts as a whole event."""

    def __len__(self) -> int:
        return len(self.start)

    @property
    def length(self) -> Positions:
        return self.end - self.start

    @property
    def thickness(self) -> Floats:
        return (self.slabs.top - self.slabs.floor).astype(float)

    def share_under(self, height: Floats | float) -> Floats:
        """The share of each slab's thickness that lies under a height."""
        under = np.minimum(self.slabs.top, height) - np.minimum(self.slabs.floor, height)
        return under / np.maximum(self.thickness, 1e-6)

    def summits(self) -> Floats:
        """The highest top among each slab and those that stand on it."""
        summit = self.slabs.top.astype(float)
        for own in (np.flatnonzero(self.sign == kind.sign) for kind in KINDS):
            # Rows part the samples, so the tops inside a slab's rows are those of the slabs that it holds.
            tops = np.zeros(self.end_row.max(initial=0) + 1)
            np.maximum.at(tops, self.first_row[own], summit[own])
            edges = np.column_stack([self.first_row[own], self.end_row[own]])[order := np.argsort(self.first_row[own])]
            summit[own[order]] = np.maximum.reduceat(tops, edges.ravel())[::2]
        return summit

    def removed_from(self, segments: Segments, share: Floats, cap: float) -> Floats:
        """The segments' log2 ratios, less this share of each slab."""
        change, size = share * self.sign * self.thickness, len(segments) + 1
        total = np.cumsum(np.bincount(self.first_row, change, size) - np.bincount(self.end_row, change, size))[:-1]
        changed = np.flatnonzero(np.abs(total) > 1e-6)
        log2 = segments.log2.copy()
        log2[changed] = np.clip(log2[changed], -cap, cap) - total[changed]
        return log2


def find_excursions(segments: Segments, genome: Genome, parameters: ArtefactParameters) -> Excursions:
    cap, least = parameters.cap, parameters.least_height
    cuts = [cut_slabs(segments, genome.arms, kind, cap, least) for kind in KINDS]
    slabs = Slabs.joined(cuts)
    sign = np.repeat(np.array([kind.sign for kind in KINDS], np.int8), [len(cut) for cut in cuts])
    offsets, chrom = genome.offsets(), genome.arms.chrom[slabs.arm]
    rows = np.flatnonzero(slabs.end - slabs.start <= parameters.longest)
    rows = rows[np.argsort((offsets[chrom] + slabs.start)[rows], kind="stable")]
    slabs, sign, chrom = slabs.take(rows), sign[rows], chrom[rows]
    start, end = offsets[chrom] + slabs.start, offsets[chrom] + slabs.end
    first_row, end_row = overlapping_rows(segments, slabs.sample, Regions(chrom, slabs.start, slabs.end))
    count = np.minimum((slabs.top - slabs.floor) / parameters.whole_event, 1, dtype=float)
    return Excursions(slabs, sign, chrom, start, end, first_row, end_row, count)

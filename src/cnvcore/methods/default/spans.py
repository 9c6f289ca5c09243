"""The measured span of each arm, and how much of the cohort measures each place in it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cnvcore.events.slabs import INTERIOR, Slabs
from cnvcore.genome import Genome
from cnvcore.model import Cohort, Floats, Indices, Positions, Segments, rows_within

SURVEYED_SEGMENTS = 20_000


class Reach(NamedTuple):
    arm: Indices
    start: Positions
    end: Positions


@dataclass(frozen=True, slots=True)
class MeasuredArm:
    arm: int
    chrom: int
    start: int
    end: int
    telomeres: tuple[bool, bool]
    """Whether its start, and its end, is a telomere and not a centromere."""
    whole_length: int
    """Of the arm, measured or not."""
    firsts: Positions
    """Where the measurements of each of some samples begin, and where they end; both rising."""
    lasts: Positions

    @property
    def length(self) -> float:
        return float(self.end - self.start)

    def place(self, positions: Positions | Floats) -> Floats:
        """Counted from the span's start, and held within it."""
        return np.clip(np.subtract(positions, self.start, dtype=float), 0, self.length)

    def place_breakpoints(self, inside: Positions, outside: Positions) -> Floats:
        """Halfway across the gap between an event and its neighbouring segment.

        So each place takes the state of its nearest marker, and passengers cover all places alike on any platform.
        """
        return self.place((inside + outside) / 2)

    def relative_cover(self, positions: Positions) -> Floats:
        """The samples that reach each position, over their mean in the span; in steps of a half, and never under 1."""
        reaching = np.searchsorted(self.firsts, positions, side="right") - np.searchsorted(self.lasts, positions)
        mean = (self.place(self.lasts) - self.place(self.firsts)).sum() / self.length
        return np.maximum(np.round(2 * reaching / max(mean, 1e-9)) / 2, 1)


@dataclass(frozen=True, slots=True)
class Coverage:
    spans: list[MeasuredArm]
    panel_share: float
    """Of the samples."""

    @property
    def length(self) -> float:
        return sum(span.length for span in self.spans)


def interior_reach(slabs: Slabs) -> Reach:
    """For each arm, how far its interior slabs extend."""
    rows = np.flatnonzero(slabs.anchor == INTERIOR)
    firsts = np.flatnonzero(np.diff(slabs.arm[rows], prepend=-1))
    start, end = np.minimum.reduceat(slabs.start[rows], firsts), np.maximum.reduceat(slabs.end[rows], firsts)
    return Reach(slabs.arm[rows[firsts]], start, end)


def measure_coverage(cohort: Cohort, genome: Genome, reaches: Iterable[Reach]) -> Coverage:
    """An arm's span is that of the median sample, widened to hold every interior event."""
    arms, extents = genome.arms, _extents(cohort.segments, genome)
    low, high = arms.end.astype(np.int64), arms.start.astype(np.int64)
    for arm, (firsts, lasts) in extents.items():
        low[arm], high[arm] = firsts[len(firsts) // 2], lasts[len(lasts) // 2]
    for reach in reaches:
        np.minimum.at(low, reach.arm, reach.start)
        np.maximum.at(high, reach.arm, reach.end)
    spans = []
    for arm in np.flatnonzero(low < high).tolist():
        chrom, whole = int(arms.chrom[arm]), int(arms.end[arm] - arms.start[arm])
        telomeres = bool(arms.start[arm] == 0), bool(arms.end[arm] == genome.lengths[chrom])
        firsts, lasts = extents.get(arm, (low[[arm]], high[[arm]]))
        spans.append(MeasuredArm(arm, chrom, int(low[arm]), int(high[arm]), telomeres, whole, firsts, lasts))
    return Coverage(spans, 0.0 if cohort.is_panel is None else float(cohort.is_panel.mean()))


def _extents(segments: Segments, genome: Genome) -> dict[int, tuple[Positions, Positions]]:
    """For each measured arm, the first and the last measured bases of enough samples to show the platforms."""
    stride = min(-(-len(segments) // SURVEYED_SEGMENTS), max(len(segments.samples) // 20, 1))
    survey = segments.of_samples(np.arange(len(segments.samples)) % stride == 0)
    first, last = rows_within(survey, genome.arms)
    extents = {}
    for arm in np.flatnonzero((first <= last).any(axis=0)).tolist():
        measured = first[:, arm] <= last[:, arm]
        ends = survey.start[first[measured, arm]], survey.end[last[measured, arm]]
        firsts, lasts = np.sort(np.clip(ends, genome.arms.start[arm], genome.arms.end[arm]))
        extents[arm] = firsts, lasts
    return extents

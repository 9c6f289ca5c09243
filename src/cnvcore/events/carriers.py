"""The one definition of carrying a locus, which every table, file and follow-up question uses.

A sample's value at a locus is its most extreme in the peak, in the locus's direction. Its focal change is that value
counted from its arm's median, if the arm has changed the same way. It carries the locus if the focal change is past
its threshold.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from cnvcore.events.panels import with_arm_ends
from cnvcore.genome import Genome
from cnvcore.model import (
    GAIN,
    KINDS,
    LOSS,
    Alteration,
    Bools,
    Cohort,
    Cutoffs,
    Indices,
    Locus,
    Matrix,
    Positions,
    Regions,
    Segments,
    region_values,
)
from cnvcore.runtime import ONE_THREAD, Runner, require_choice

Level = Literal["focal", "any", "deep"]
LEVELS: tuple[Level, ...] = get_args(Level)
ONE_COPY_CHANGE = 0.5
"""The change in linear ratio that one copy makes in a pure diploid tumour."""
NO_COPIES_BELOW = -2.9
"""A log2 ratio under this is less than one copy of seven. Readers and the purity correction put no copies below it."""


@dataclass(frozen=True, slots=True)
class CarrierRule:
    """A cohort's profiles, with what is needed to say whether a value is an alteration."""

    segments: Segments
    genome: Genome
    arm_values: Matrix
    """Median log2 ratios: a row for each of the genome's arms, a column for each sample."""
    cutoffs: Cutoffs

    @classmethod
    def fit(cls, cohort: Cohort, genome: Genome, runner: Runner) -> "CarrierRule":
        medians = arm_values(with_arm_ends(cohort, genome), genome, runner)
        cutoffs = sample_cutoffs(cohort, medians[genome.autosomal[genome.arms.chrom]])
        return cls(cohort.segments, genome, medians, cutoffs)

    def matrix(self, loci: Sequence[Locus], level: Level = "focal") -> Matrix:
        """1 or 0 for each locus and sample; NaN where the sample is not measured."""
        values = locus_values(self.segments, loci)
        everyone = slice(None)
        for row, (locus, arm) in enumerate(zip(loci, self._arms(loci), strict=True)):
            carries = self.is_altered(values[row], locus.kind, arm, everyone, level)
            np.copyto(values[row], carries, where=~np.isnan(values[row]))
        return values

    def with_carriers(self, loci: Sequence[Locus], counted: Bools, runner: Runner) -> tuple[Locus, ...]:
        """The loci, each with those of the `counted` samples that carry it."""
        arms, peaks = np.array(self._arms(loci), np.intp), _peaks_by_kind(loci)

        def find(block: Segments, samples: slice) -> list[tuple[NDArray[Any], Indices, Matrix]]:
            """For each kind, every carrier's locus, sample and amplitude."""
            found = []
            for kind, (rows, regions) in peaks.items():
                values = _peak_values(block, regions, kind)
                carries = self.is_altered(values, kind, arms[rows], samples, "focal") & counted[samples]
                place, column = np.divmod(np.flatnonzero(carries), len(block.samples))
                row, sample = rows[place], column + samples.start
                change = values[place, column] - self._arm_change(kind, arms[row], sample)
                found.append((row.astype(np.min_scalar_type(len(loci))), sample.astype(np.int32), change))
            return found

        row, sample, amplitude = map(np.concatenate, zip(*chain(*self.segments.each_block(find, runner)), strict=True))
        by_locus = np.split(np.argsort(row, kind="stable"), np.cumsum(np.bincount(row, minlength=len(loci))))
        return tuple(
            replace(locus, carriers=sample[own], amplitudes=amplitude[own].astype(float))
            for locus, own in zip(loci, by_locus, strict=False)
        )

    def is_altered(
        self, values: Matrix, kind: Alteration, arm: int | Positions, sample: slice | Indices, level: Level
    ) -> Bools:
        """Whether each value, of that sample on that arm, is an alteration of this kind and level."""
        require_choice("the level", level, LEVELS)
        cutoffs = self.cutoffs
        usual, deep = {GAIN: (cutoffs.gain, cutoffs.high), LOSS: (cutoffs.loss, cutoffs.low)}[kind]
        limit = (deep if level == "deep" else usual)[sample].astype(np.float32)
        if level == "focal":
            limit = limit + self._arm_change(kind, arm, sample)
        return kind.sign * values > kind.sign * limit

    def _arm_change(self, kind: Alteration, arm: int | Positions, sample: slice | Indices | Positions) -> Matrix:
        """0 for an arm that changed the other way: a normal stretch on a lost arm stands above it, but is no gain."""
        return (np.fmax if kind.sign > 0 else np.fmin)(self.arm_values[arm, sample], 0)

    def _arms(self, loci: Sequence[Locus]) -> list[int]:
        peaks = locus_regions(loci, peak=True)
        return self.genome.arm_at(peaks.chrom, (peaks.start + peaks.end) // 2).tolist()


def arm_values(segments: Segments, genome: Genome, runner: Runner) -> Matrix:
    """Each sample's median log2 ratio on each of the genome's arms."""
    return segments.by_blocks(lambda block, _: region_values(block, genome.arms, "median"), runner)


def sample_cutoffs(cohort: Cohort, arm_values: Matrix) -> Cutoffs:
    """A value is called 2 beyond the sample's highest arm plus its threshold, and -2 likewise below its lowest.

    A sample with no gained arm does not show what one more copy looks like. The step of its lost arms stands in, or
    failing that the step in a pure tumour; so too for losses. Having no copies is always -2, and an arm with none does
    not show what one fewer looks like.
    """
    gain, loss = cohort.gain_threshold, cohort.loss_threshold
    highest = np.fmax.reduce(arm_values, axis=0, initial=0).clip(max=30).astype(float)
    lowest = np.fmin.reduce(arm_values, axis=0, initial=0, where=arm_values > np.float64(NO_COPIES_BELOW)).astype(float)
    step_up = np.where(highest > gain, np.minimum(np.exp2(highest) - 1, ONE_COPY_CHANGE), ONE_COPY_CHANGE)
    step_down = np.where(lowest < loss, np.minimum(1 - np.exp2(lowest), ONE_COPY_CHANGE), ONE_COPY_CHANGE)
    highest = np.where(highest > gain, highest, np.log2(1 + step_down))
    lowest = np.where(lowest < loss, lowest, np.log2(1 - step_up))
    return Cutoffs(np.minimum(np.maximum(lowest + loss, NO_COPIES_BELOW), loss), loss, gain, highest + gain)


def locus_regions(loci: Sequence[Locus], peak: bool = False) -> Regions:
    """The boundaries or the peaks of some loci, in their order."""
    rows = [(at.chrom, at.peak_start, at.peak_end) if peak else (at.chrom, at.start, at.end) for at in loci]
    chrom, start, end = np.array(rows, np.int64).reshape(-1, 3).T.copy()
    return Regions(chrom.astype(np.int32), start, end)


def rows_of_kind(loci: Sequence[Locus], kind: Alteration) -> list[int]:
    """Which loci are of this kind, in the order of their peaks, which is the quickest in which to read profiles."""
    rows = [row for row, locus in enumerate(loci) if locus.kind == kind]
    return sorted(rows, key=lambda row: (loci[row].chrom, loci[row].peak_start))


def locus_values(segments: Segments, loci: Sequence[Locus], runner: Runner = ONE_THREAD) -> Matrix:
    """Each sample's highest log2 ratio in the peak of each gain, and its lowest in the peak of each loss."""
    values, peaks = np.empty((len(loci), len(segments.samples)), np.float32), _peaks_by_kind(loci)

    def fill(block: Segments, samples: slice) -> None:
        for kind, (rows, regions) in peaks.items():
            values[rows, samples] = _peak_values(block, regions, kind)

    list(segments.each_block(fill, runner))
    return values


def _peaks_by_kind(loci: Sequence[Locus]) -> dict[Alteration, tuple[Positions, Regions]]:
    """Which loci are of each kind, and their peaks."""
    rows = {kind: np.array(rows_of_kind(loci, kind), np.intp) for kind in KINDS}
    return {kind: (own, locus_regions(loci, peak=True).take(own)) for kind, own in rows.items()}


def _peak_values(segments: Segments, peaks: Regions, kind: Alteration) -> Matrix:
    return region_values(segments, peaks, "max" if kind.sign > 0 else "min")

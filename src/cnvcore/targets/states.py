"""Which tumours have lost or gained each gene, as the weighing of mutations needs to know."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cnvcore.genome import Genes, Genome
from cnvcore.model import (
    LOSS,
    Alteration,
    Bools,
    Cohort,
    Floats,
    Indices,
    Positions,
    Regions,
    Segments,
    overlapping_rows,
)
from cnvcore.prepare.alleles import has_alleles, loh_profiles, with_values


@dataclass(frozen=True, slots=True)
class States:
    """Profiles whose value is 1 where a tumour is altered and 0 where it is not."""

    segments: Segments

    @classmethod
    def of(cls, cohort: Cohort, genome: Genome, kind: Alteration, sex: Sequence[str]) -> "States":
        """A loss is LOH if the alleles are known, and otherwise a fall in total copies."""
        segments = cohort.segments
        if kind is LOSS and has_alleles(segments):
            loh = loh_profiles(segments, genome, sex)
            return cls(with_values(loh, -loh.log2))
        is_altered = kind.sign * segments.log2 > kind.sign * cohort.threshold(kind)[segments.sample]
        return cls(with_values(segments, is_altered.astype(float)))

    def at(self, sample: Indices, chrom: Indices, position: Positions) -> Floats:
        """NaN where the sample is not measured."""
        first, stop = overlapping_rows(self.segments, sample, Regions(chrom, position, position + 1))
        return np.where(first < stop, np.append(self.segments.log2, 0)[first], np.nan)

    def shares(self, genes: Genes, counted: Bools) -> Floats:
        """For each gene, the share of the counted and measured samples that are altered at its middle."""
        segments, middle = self.segments, _laid_out(genes.chrom, (genes.start + genes.end) // 2)

        def covering(rows: Bools) -> Positions:
            starts, ends = (np.sort(_laid_out(segments.chrom, edge)[rows]) for edge in (segments.start, segments.end))
            return np.searchsorted(starts, middle, side="right") - np.searchsorted(ends, middle, side="right")

        own = counted[segments.sample]
        return covering(own & (segments.log2 > 0)) / np.maximum(covering(own), 1)


def _laid_out(chrom: Indices, position: Positions) -> Positions:
    return (chrom.astype(np.int64) << 34) + position

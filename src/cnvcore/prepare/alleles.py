"""What major and minor copy numbers say of each sample: its whole copies, and where it has lost heterozygosity."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cnvcore.genome import Genome
from cnvcore.model import Bools, Cohort, Floats, Segments

LOH_LEVEL = -1.0
MOST_LOH_ON_TWO_X = 0.9
"""An X with more than this share in LOH is taken for a man's, where the sex is not stated."""


def has_alleles(segments: Segments) -> bool:
    return "minor" in segments.further and not np.isnan(segments.further["minor"]).all()


def allele_counts(segments: Segments) -> tuple[Floats, Floats]:
    """Whole major and minor copies; NaN where unknown."""
    major, minor = (np.floor(segments.further[name].astype(float) + 0.5) for name in ("major", "minor"))
    return major, minor


def with_values(segments: Segments, values: Floats) -> Segments:
    """The rows whose value is known, with it in place of their log2 ratio. Of the further columns, `slight` stays."""
    further = {name: column for name, column in segments.further.items() if name == "slight"}
    profiles, is_known = replace(segments, log2=values, further=further), ~np.isnan(values)
    return profiles if is_known.all() else profiles.take(np.flatnonzero(is_known))


def copy_profiles(segments: Segments) -> Segments:
    """Whole total copies, in place of log2 ratios."""
    return with_values(segments, np.add(*allele_counts(segments)))


def loh_profiles(segments: Segments, genome: Genome, sex: Sequence[str] = ()) -> Segments:
    """Profiles that stand at -1 where no copy of one parent's allele is left, and at 0 elsewhere.

    That holds whatever the total, so after a doubling 2+2 is neutral and 2+0 is LOH. A chromosome that was never
    heterozygous, such as a man's X, is left out.
    """
    minor = allele_counts(segments)[1]
    level = np.where(np.isnan(minor), np.nan, np.where(minor == 0, LOH_LEVEL, 0))
    on_x = is_x(genome)[segments.chrom]
    is_paired = genome.autosomal[segments.chrom] | (on_x & has_two_x(segments, genome, sex)[segments.sample])
    return with_values(segments, np.where(is_paired, level, np.nan))


def is_x(genome: Genome) -> Bools:
    return np.array([name == "X" for name in genome.chromosomes])


def has_two_x(segments: Segments, genome: Genome, sex: Sequence[str]) -> Bools:
    """For each sample, by its stated sex, or else by whether its X keeps some heterozygosity."""
    on_x = segments.take(np.flatnonzero(is_x(genome)[segments.chrom]))
    count, minor = len(segments.samples), allele_counts(on_x)[1]
    bases = (on_x.end - on_x.start) * ~np.isnan(minor)
    in_loh, measured = on_x.sums(bases * (minor == 0)), on_x.sums(bases)
    stated = np.array(list(sex) or [""] * count)
    return np.where(stated == "", in_loh < MOST_LOH_ON_TWO_X * measured, stated == "female")


def loh_cohort(cohort: Cohort, genome: Genome, sex: Sequence[str] = ()) -> Cohort:
    """A cohort whose losses are this one's LOH, for any method to scan. Samples without alleles are left out."""
    profiles = loh_profiles(cohort.segments, genome, sex)
    count = len(profiles.samples)
    halfway, measured = np.full(count, LOH_LEVEL / 2), np.bincount(profiles.sample, minlength=count) > 0
    return replace(cohort, segments=profiles, gain_threshold=-halfway, loss_threshold=halfway).of_samples(measured)

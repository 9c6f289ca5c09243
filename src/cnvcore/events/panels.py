"""Lets a panel's outermost targets stand out from their arms."""

import numpy as np

from cnvcore.genome import Genome
from cnvcore.model import Cohort, Floats, Segments, rows_within, with_rows

BROAD = 20_000_000
LEAST_BROAD_CHANGE, USUAL_SHARE = 0.3, 0.9


def with_arm_ends(cohort: Cohort, genome: Genome) -> Segments:
    """The segments, with the unmeasured ends of each panel sample's arms filled in.

    Nothing shows whether a change of an arm's last target, or of its only one, is focal or reaches the telomere. Its
    height does: the ends take that target's level, but only as far as the cohort's broad changes go.
    """
    segments, arms = cohort.segments, genome.arms
    if cohort.is_panel is None or not cohort.is_panel.any():
        return segments
    broad = segments.log2[segments.end - segments.start > BROAD]
    low, high = (sign * _usual_height(sign * broad) for sign in (-1, 1))
    first, last = rows_within(segments, arms)
    sample, arm = np.nonzero((first <= last) & cohort.is_panel[:, None])
    first, last = first[sample, arm], last[sample, arm]
    pairs = (arms.start[arm], segments.end[last]), (segments.start[first], arms.end[arm]), (first, last)
    start, end, beside = (np.column_stack(pair).ravel() for pair in pairs)
    beside = beside[start < end]
    return with_rows(
        segments,
        sample=segments.sample[beside],
        chrom=segments.chrom[beside],
        start=start[start < end],
        end=end[start < end],
        log2=np.clip(segments.log2[beside], low, high),
    )


def _usual_height(changes: Floats) -> float:
    """What most of the broad changes in one direction stay within."""
    rising = np.sort(np.append(changes[changes > LEAST_BROAD_CHANGE / 2], LEAST_BROAD_CHANGE))
    return max(float(rising[int(USUAL_SHARE * len(rising))]), LEAST_BROAD_CHANGE)

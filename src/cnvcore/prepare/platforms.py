"""Tells the samples that were measured on a panel of targets from those measured over the whole genome.

A breakpoint is seen only between two markers, so on a panel most of them lie in wide gaps. That holds for each sample,
and so for a cohort of any size or mixture.
"""

import numpy as np

from cnvcore.genome import Genome
from cnvcore.model import Bools, Floats, Regions, Segments
from cnvcore.runtime import Runner

WIDE_GAP = 500_000
LEAST_STEP = 0.1
PANEL_SHARE = 0.25
"""Of breakpoints in wide gaps. Panels have 0.4 to 0.6, and exomes up to 0.08."""
BORROWED = 20
"""A sample is judged as if it also had this many of the breakpoints of the samples that reach as far as it does."""
LEAST_COVER, LEAST_CHROMOSOMES = 0.5, 8
"""The smallest panels have few breakpoints inside an arm, but leave most of each chromosome out."""


def find_panels(segments: Segments, genome: Genome, markers: Regions | None, runner: Runner) -> Bools:
    if markers is not None and len(markers) > 1 and _is_panel_design(markers, genome):
        return np.ones(len(segments.samples), bool)
    wide, breakpoints, chromosomes, spanned, length = segments.by_blocks(lambda block, _: _tally(block, genome), runner)
    # Samples of one platform stop at the same distance from the chromosomes' ends.
    reach = np.log(1e5 + np.maximum(length - spanned, 0) / np.maximum(chromosomes, 1))
    order = np.argsort(reach, kind="stable")
    group = np.empty(len(order), np.intp)
    group[order] = np.cumsum(np.diff(reach[order], prepend=0) > 0.3)
    overall = wide.sum() / max(breakpoints.sum(), 1)
    usual = ((np.bincount(group, wide) + 2 * BORROWED * overall) / (np.bincount(group, breakpoints) + 2 * BORROWED))[
        group
    ]
    in_gaps = (wide + BORROWED * usual) / (breakpoints + BORROWED) > PANEL_SHARE
    return in_gaps | ((spanned < LEAST_COVER * length) & (chromosomes >= LEAST_CHROMOSOMES))


def _tally(block: Segments, genome: Genome) -> Floats:
    """By sample: breakpoints in wide gaps, all breakpoints, chromosomes, their bases spanned, and their length."""
    count, continues = len(block.samples), block.continues()
    gap = block.start[1:] - block.end[:-1]
    is_break = continues & (np.abs(np.diff(block.log2)) > LEAST_STEP)
    wide = np.flatnonzero(is_break & (gap > WIDE_GAP))
    across = genome.arm_at(block.chrom[wide], block.end[wide] - 1) != genome.arm_at(
        block.chrom[wide], block.start[wide + 1]
    )
    is_break[wide[across]] = False
    first = np.flatnonzero(np.append(len(block) > 0, ~continues))
    last = np.append(first, len(block))[1:] - 1
    owner = block.sample[first]
    return np.array(
        [
            np.bincount(block.sample[wide[~across]], minlength=count),
            block.sums(np.append(is_break, 0)),
            np.bincount(owner, minlength=count),
            np.bincount(owner, block.end[last] - block.start[first], count),
            np.bincount(owner, genome.lengths[block.chrom[first]], count),
        ]
    )


def _is_panel_design(markers: Regions, genome: Genome) -> bool:
    arm = genome.arm_at(markers.chrom, markers.start)
    gap = np.diff(markers.start)[np.diff(arm) == 0]
    return bool(gap[gap > WIDE_GAP].sum() > 2 * PANEL_SHARE * gap.sum())

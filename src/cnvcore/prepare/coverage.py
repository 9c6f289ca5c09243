"""Changes what a sample is taken to have measured: neutral gaps are filled in, and masked regions are cut out."""

import numpy as np

from cnvcore._core import profiles
from cnvcore.genome import Genome
from cnvcore.model import Bools, Regions, Segments, coordinates, with_rows
from cnvcore.runtime import InputError, Runner

CUT_SHARE = 0.05
"""A masked region inside a segment splits it only from this share of its length; a smaller one changes nothing."""


def fill_gaps(segments: Segments, genome: Genome, events_only: Bools) -> Segments:
    """Give each events-only sample a neutral segment in every gap."""
    count = len(genome.chromosomes)
    own = np.flatnonzero(events_only[segments.sample])
    pairs = segments.sample[own].astype(np.int64) * count + segments.chrom[own]
    # A sample with no event on Y may well have no Y.
    usual = np.flatnonzero(np.array(genome.chromosomes) != "Y")
    filled = np.union1d((np.flatnonzero(events_only)[:, None] * count + usual).ravel(), pairs)
    # A gap runs from a chromosome's start or a segment's end to the next segment's start or the chromosome's end.
    owner = np.concatenate([filled, pairs])
    start = np.concatenate([np.zeros_like(filled), segments.end[own]])
    end = np.concatenate([genome.lengths[filled % count], segments.start[own]])
    by_start = np.lexsort((start, owner))
    owner, start, end = owner[by_start], start[by_start], end[np.lexsort((end, owner))]
    gap = start < end
    sample, chrom = np.divmod(owner[gap], count)
    unknown = {name: np.full(len(chrom), np.nan) for name in ("major", "minor")}
    return with_rows(segments, sample=sample, chrom=chrom, start=start[gap], end=end[gap], **unknown)


def mask_segments(segments: Segments, mask: Regions, runner: Runner) -> tuple[Segments, int]:
    """What the mask leaves of each segment, with its share of the markers; and how many it removes whole.

    `segments` gives up its rows.
    """
    removed = []

    def cut(block: Segments, _: slice) -> Segments:
        rows, start, end, bases = profiles.unmasked_pieces(*coordinates(block), *coordinates(mask), CUT_SHARE)
        removed.append(len(block) - np.count_nonzero(np.diff(rows, prepend=-1)))
        kept = block.take(rows)
        markers = np.ceil(kept.markers * (bases / (kept.end - kept.start))).astype(np.int32)
        return kept.with_columns(start=start.copy(), end=end.copy(), markers=markers)  # views would hold `rows` too

    left = segments.rebuilt(cut, runner)
    if not len(left):
        raise InputError("the mask covers every segment")
    return left, int(sum(removed))


def mask_markers(markers: Regions, mask: Regions) -> Regions:
    """The markers that the mask does not touch."""
    rows, _, _, bases = profiles.unmasked_pieces(*coordinates(markers), *coordinates(mask), CUT_SHARE)
    whole = rows[bases == (markers.end - markers.start)[rows]]
    return markers.take(whole)

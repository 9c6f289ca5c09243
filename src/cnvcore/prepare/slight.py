"""The segments too slight to believe: a few neighbouring probes that strayed together."""

import numpy as np

from cnvcore.model import Bools, Segments
from cnvcore.runtime import ALL_CORES, Runner

BP_PER_MARKER = 1_000
"""What stands in for a marker where the input has no counts, or the same count in every row."""
LONGEST = 100_000
"""A longer segment is believed however few its markers, since a coarse platform has no more to offer."""


def is_slight(
    segments: Segments,
    min_markers: int,
    longest: float = LONGEST,
    is_panel: Bools | None = None,
    runner: Runner = ALL_CORES,
) -> Bools:
    """A panel's whole target is believed too, since that is all that the panel has to offer."""
    has_counts = len(segments) > 0 and segments.markers.min() < segments.markers.max()

    def judge(block: Segments, samples: slice) -> Bools:
        counts, lengths = block.markers, block.end - block.start
        slight = lengths < min_markers * BP_PER_MARKER
        if has_counts:
            slight = np.where(counts > 0, (counts < min_markers) & (lengths < longest), slight)
        if is_panel is not None and is_panel[samples].any():
            is_apart = ~block.continues() | (block.start[1:] - block.end[:-1] > longest)
            slight &= ~(is_panel[samples][block.sample] & np.append(True, is_apart) & np.append(is_apart, True))
        return slight

    return segments.by_blocks(judge, runner)

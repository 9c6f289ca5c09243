"""From explained events to the places that are set aside, and their table."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cnvcore.artefacts.excursions import Excursions, Reason
from cnvcore.artefacts.parameters import ArtefactParameters
from cnvcore.artefacts.tracks import Stretches
from cnvcore.genome import Genome
from cnvcore.model import KINDS, LOSS, Floats, Positions, Regions

LONGEST_RIVAL = 4_000_000
"""Longer events pass over a place, and say nothing of whether the short ones there are real."""


class Explained(NamedTuple):
    """Events that were taken out, with chromosomes laid end to end."""

    sample: NDArray[np.integer]
    sign: Positions
    start: Positions
    end: Positions
    reason: Positions


class Place(NamedTuple):
    sign: int
    start: int
    end: int
    samples: int
    reason: Reason


def piled(events: Excursions, *weights: Floats) -> tuple[Positions, list[Floats]]:
    """The events' ends in order, and for each set of weights, its sum between each end and the next."""
    cuts, where = np.unique(np.append(events.start, events.end), return_inverse=True)
    return cuts, [np.cumsum(np.bincount(where, np.append(own, -own), len(cuts)), dtype=float)[:-1] for own in weights]


def mostly_explained(events: Excursions, share: Floats, counted: Floats, parameters: ArtefactParameters) -> Stretches:
    """Where several of the `counted` events, and most of them, have lost this `share` of their height."""
    weight = events.count * counted * np.where(events.length < LONGEST_RIVAL, 1, share)
    cuts, (explained, everything) = piled(events, weight * share, weight)
    chosen = (explained >= parameters.least_carriers) & (explained >= parameters.explained_share * everything)
    return Stretches.merging(cuts[:-1][chosen], cuts[1:][chosen])


def uncovered_places(regions: Regions, genome: Genome, samples: int) -> list[Place]:
    """The stretches whose probes no sample covers."""
    start, end = (genome.offsets()[regions.chrom] + [regions.start, regions.end]).tolist()
    return [Place(LOSS.sign, *span, samples, Reason.ZERO_COVERAGE) for span in zip(start, end, strict=True)]


def list_places(places: dict[int, Stretches], explained: Explained) -> list[Place]:
    """For each sign, its places with the number of samples whose explained events lie there, and the usual reason."""
    listed = []
    for sign in (kind.sign for kind in KINDS):
        start, end = places[sign].start, places[sign].end
        own = Explained(*(column[explained.sign == sign] for column in explained))
        first, after = np.searchsorted(end, own.start, side="right"), np.searchsorted(start, own.end)
        event = np.repeat(np.arange(len(first)), after - first)
        place = np.arange(len(event)) - np.repeat(np.cumsum(after - first) - after, after - first)
        stride = int(explained.sample.max(initial=0)) + 1
        samples = np.bincount(np.unique(place * stride + own.sample[event]) // stride, minlength=len(start))
        votes = np.bincount(place * len(Reason) + own.reason[event], minlength=len(start) * len(Reason))
        reasons = map(Reason, votes.reshape(-1, len(Reason)).argmax(axis=1).tolist())
        rows = zip(start.tolist(), end.tolist(), samples.tolist(), reasons, strict=True)
        listed += [Place(sign, *row) for row in rows if row[2] > 1]
    return listed

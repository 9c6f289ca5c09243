"""What bundled tracks and normal samples say of an event, before the cohort's other events are heard."""

import numpy as np

from cnvcore.artefacts.excursions import Excursions, Reason, find_excursions
from cnvcore.artefacts.parameters import ArtefactParameters
from cnvcore.artefacts.places import piled
from cnvcore.artefacts.tracks import Stretches
from cnvcore.events.slabs import INTERIOR
from cnvcore.genome import Genome
from cnvcore.model import Bools, Floats, Positions, Segments

CLEAR_EXCESS = 3.0
"""In standard deviations."""
SHIFTS = (0, -1_100_000, 700_000)
_NOWHERE = Stretches(np.zeros(0, np.int64), np.zeros(0, np.int64))


def seen_in(normals: Segments, genome: Genome, parameters: ArtefactParameters) -> Stretches:
    """Where normals have events. The more of them there are, the more must agree, or the genome would fill up."""
    events = find_excursions(normals, genome, parameters)
    seen = (events.count > 0.5) & (events.slabs.anchor == INTERIOR) & (events.length < 2 * parameters.long_variant)
    cuts, (depth,) = piled(events, seen.astype(float))
    count = len(normals.samples)
    chosen = depth > max(min(count, 2) - 0.5, count * parameters.normals_share)
    return Stretches.merging(cuts[:-1][chosen], cuts[1:][chosen])


def from_tracks(
    events: Excursions, tracks: dict[Reason, Stretches], parameters: ArtefactParameters
) -> tuple[Bools, Floats, Positions]:
    """Which events are certainly not somatic, the log odds that the tracks add to the others, and each one's reason."""
    share = {reason: tracks.get(reason, _NOWHERE).share_of(events.start, events.end) for reason in Reason}
    log_prior, reason = np.zeros(len(events)), np.full(len(events), Reason.GERMLINE_VARIANT, np.int64)
    for name, least, log_odds in (  # the later reason is the one that is given
        (Reason.NEAR_CENTROMERE, 0.9, parameters.near_centromere),
        (Reason.GERMLINE_VARIANT, parameters.track_share, _variant_log_odds(events, tracks, parameters)),
        (Reason.SEEN_IN_NORMALS, 0.5, parameters.in_normals),
        (Reason.PSEUDOAUTOSOMAL_REGION, 0.5, parameters.on_common_variant),
        (Reason.HLA_REGION, 0.5, parameters.on_common_variant),
        (Reason.IMMUNE_RECEPTOR_GENES, 0.5, 0.0),
    ):
        log_prior[share[name] > least] += log_odds
        reason[share[name] > least] = name
    # Lymphocytes delete these genes, and reads that map to other HLA haplotypes go missing.
    known = (reason == Reason.IMMUNE_RECEPTOR_GENES) | ((reason == Reason.HLA_REGION) & (events.sign < 0))
    return known, log_prior, reason


def _variant_log_odds(events: Excursions, tracks: dict[Reason, Stretches], parameters: ArtefactParameters) -> float:
    """What lying on a common variant adds, from how many more events do so than would if they were moved aside."""
    track, count = tracks.get(Reason.GERMLINE_VARIANT, _NOWHERE), events.count * (events.length < parameters.long_from)
    here, *aside = (
        count @ (track.share_of(events.start + shift, events.end + shift) > parameters.track_share) for shift in SHIFTS
    )
    by_chance = np.mean(aside) + 1
    return parameters.on_common_variant * float(
        np.interp((here - by_chance) / np.sqrt(by_chance), (0, CLEAR_EXCESS), (0, 1))
    )


def is_unknown_knockout(
    events: Excursions, is_empty: Bools, genome: Genome, tracks: dict[Reason, Stretches], parameters: ArtefactParameters
) -> Bools:
    """Losses of both copies of a gene where no common variant is known. Only a common one is often homozygous."""
    if Reason.GERMLINE_VARIANT not in tracks or not is_empty.any():
        return np.zeros(len(events), bool)
    genes, margin = genome.genes.take(genome.genes.coding), parameters.track_margin
    start, end, chosen = events.start[is_empty], events.end[is_empty], is_empty.copy()
    in_gene = Stretches.merging(*(genome.offsets()[genes.chrom] + [genes.start, genes.end])).share_of(start, end) > 0.5
    chosen[is_empty] = in_gene & np.all(
        [track.share_of(start - margin, end + margin) == 0 for track in tracks.values()], axis=0
    )
    return chosen

"""Takes the artefacts out of a cohort's profiles."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from cnvcore.artefacts.excursions import Excursions, Reason, find_excursions
from cnvcore.artefacts.parameters import ArtefactParameters
from cnvcore.artefacts.places import Explained, Place, list_places, mostly_explained
from cnvcore.artefacts.priors import from_tracks, is_unknown_knockout, seen_in
from cnvcore.artefacts.tracks import Stretches, known_places
from cnvcore.artefacts.variants import Platform, variant_probabilities
from cnvcore.artefacts.waves import wave_probabilities
from cnvcore.genome import Genome
from cnvcore.model import KINDS, Bools, Cohort, Floats, Positions, Segments
from cnvcore.runtime import Runner
from cnvcore.stats.medians import median

NEARLY_ALL = 0.9


@dataclass(frozen=True, slots=True)
class Explanation:
    cohort: Cohort
    """What is left to scan."""
    places: list[Place]
    """What recurs but is not somatic."""
    variant_share: Floats
    """For each sample, the share of its focal events that were taken for variants; NaN if it was not examined."""
    wave_share: Floats

    def facts(self) -> dict[str, float]:
        """The mean shares, for the record of the run."""
        shares = {"variant_share": self.variant_share, "wave_share": self.wave_share}
        return {name: round(float(np.nanmean(values)), 4) for name, values in shares.items()}


class _Part(NamedTuple):
    """What was found in some of the samples."""

    log2: Floats
    variants: Stretches
    places: dict[int, Stretches]
    explained: Explained
    shares: Floats
    """Three rows, by sample: its events, those that are variants, and those that are waves."""


def explain(
    cohort: Cohort,
    genome: Genome,
    parameters: ArtefactParameters,
    runner: Runner,
    *,
    normals: Sequence[Segments] = (),
    batch: Positions | None = None,
) -> Explanation:
    """`normals` are prepared profiles of healthy tissue, and `batch` numbers each sample's batch from 0."""
    segments, count = cohort.segments, len(cohort.segments.samples)
    tracks = known_places(genome, parameters.centromere_reach)
    if normals:
        tracks[Reason.SEEN_IN_NORMALS] = _union([seen_in(part, genome, parameters) for part in normals])
    batches = np.zeros(count, np.int64) if batch is None else batch
    # Samples are dealt to the parts in turn, so that each part is like the whole.
    part_of = np.arange(count) % -(-count // parameters.block)

    def examine(number: int) -> _Part:
        chosen = part_of == number
        return _examine(cohort.of_samples(chosen), genome, tracks, batches[chosen], parameters)

    parts = [examine(0)]
    events, variants_explained, waves_explained = parts[0].shares.sum(axis=1)
    if variants_explained > parameters.clean_share * events or waves_explained > 0:
        parts += runner.here.map(examine, range(1, part_of.max() + 1), "Explaining artefacts")

    log2, shares = segments.log2.copy(), np.full((3, count), np.nan)
    for number, part in enumerate(parts):
        log2[segments.rows_of(part_of == number)] = part.log2
        shares[:, part_of == number] = part.shares
    # What is left where variants lie is their odd alleles and stray pieces, so those segments are passed over.
    variants, offsets = _union([part.variants for part in parts]), genome.offsets()

    def is_passed_over(block: Segments, _: slice) -> Bools:
        origin = offsets.take(block.chrom)
        return block.further["slight"] | (variants.share_of(origin + block.start, origin + block.end) > 0.5)

    left = segments.with_columns(log2=log2, slight=segments.by_blocks(is_passed_over, runner))

    numbered = [
        part.explained._replace(sample=np.flatnonzero(part_of == number)[part.explained.sample])
        for number, part in enumerate(parts)
    ]
    taken_out = Explained(*map(np.concatenate, zip(*numbered, strict=True)))
    places = list_places({kind.sign: _union([part.places[kind.sign] for part in parts]) for kind in KINDS}, taken_out)
    examined = np.count_nonzero(part_of < len(parts))
    places = [place._replace(samples=round(place.samples * count / examined)) for place in places]
    return Explanation(replace(cohort, segments=left), places, *shares[1:] / np.maximum(shares[0], 1))


def _examine(
    cohort: Cohort, genome: Genome, tracks: dict[Reason, Stretches], batch: Positions, parameters: ArtefactParameters
) -> _Part:
    segments, samples = cohort.segments, len(batch)
    lengths = segments.end - segments.start
    shortest = float(np.partition(lengths, len(lengths) // 500)[len(lengths) // 500])
    coarseness = min(shortest / parameters.finest, parameters.most_stretch)
    if coarseness > 1 and _is_binned(segments, int(shortest)):  # coarse bins make variants longer
        stretched = parameters.long_from * coarseness, parameters.long_variant * coarseness
        parameters = replace(parameters, long_from=stretched[0], long_variant=stretched[1])
    events = find_excursions(segments, genome, parameters)
    sample, summit = events.slabs.sample, events.summits()
    on_panel = np.zeros(len(events), bool) if cohort.is_panel is None else cohort.is_panel[sample]
    known, log_prior, reason = from_tracks(events, tracks, parameters)
    is_empty = (events.sign < 0) & (summit > parameters.both_copies)
    is_uncovered = _in_nearly_all(events, is_empty, samples)
    log_prior += parameters.unknown_knockout * is_unknown_knockout(
        events, is_empty & ~is_uncovered, genome, tracks, parameters
    )
    platform = Platform(samples, max(lengths.sum() / samples, 1e6), _marker_spacing(segments, shortest), on_panel)
    as_variant = _share_removed(variant_probabilities(events, known, log_prior, platform, parameters), parameters)

    waves = wave_probabilities(events, 1 - as_variant, genome.autosomal, batch, parameters)
    as_wave = np.zeros(len(events))
    if waves.any():
        is_shallow = summit < 2 * parameters.wave_height
        # In a sample whose shallow events are mostly waves, the others are suspect too.
        shallow = events.count * (1 - as_variant) * is_shallow
        usual = np.bincount(sample, waves * shallow, samples) / (np.bincount(sample, shallow, samples) + 3)
        reach = events.share_under(np.where(is_shallow, 2, 1) * parameters.wave_height)
        as_wave = reach * _share_removed(1 - (1 - waves) * (1 - usual[sample]), parameters)
    as_bait = events.share_under(parameters.bait_height) * (on_panel & (events.length < parameters.bait_length))

    share = np.max([as_variant, as_wave, as_bait], axis=0)
    reason = np.where(as_variant == share, reason, np.where(as_wave == share, Reason.WAVE, Reason.BAIT))
    reason[is_uncovered] = Reason.ZERO_COVERAGE
    gone = share > 0.5
    return _Part(
        events.removed_from(segments, share, parameters.cap),
        mostly_explained(events, as_variant, np.ones(len(events)), parameters),
        {kind.sign: mostly_explained(events, share, events.sign == kind.sign, parameters) for kind in KINDS},
        Explained(sample[gone], events.sign[gone], events.start[gone], events.end[gone], reason[gone]),
        np.array(
            [
                np.bincount(sample, events.count * part, samples)
                for part in (1, as_variant, np.maximum(as_wave - as_variant, 0))
            ]
        ),
    )


def _is_binned(segments: Segments, width: int) -> bool:
    """Whether most breakpoints lie on a grid of this width, counted from 0 or from 1."""
    past_grid = (segments.start[1:][segments.continues()] + 1) % width
    return bool(2 * np.count_nonzero(past_grid <= 2) > len(past_grid))


def _in_nearly_all(events: Excursions, chosen: Bools, samples: int) -> Bools:
    """Those of the chosen events that nearly every sample has, from one start."""
    _, where, counts = np.unique(events.start[chosen], return_inverse=True, return_counts=True)
    shared = chosen.copy()
    shared[chosen] = counts[where] >= NEARLY_ALL * samples
    return shared


def _marker_spacing(segments: Segments, shortest: float) -> float:
    """With no counts of markers, half the length of the shortest segments stands in."""
    lengths, counted = segments.end - segments.start, segments.markers > 1
    if counted.any():
        return median(lengths[counted] / segments.markers[counted])
    return shortest / 2


def _share_removed(probability: Floats, parameters: ArtefactParameters) -> Floats:
    return np.interp(probability, parameters.doubted, (0, 1))


def _union(parts: list[Stretches]) -> Stretches:
    return Stretches.merging(
        np.concatenate([part.start for part in parts]), np.concatenate([part.end for part in parts])
    )

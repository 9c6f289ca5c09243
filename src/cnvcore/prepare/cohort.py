"""Makes a cohort ready for a scan."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from cnvcore.genome import Genome
from cnvcore.model import Bools, Cohort, Regions, SampleTable, Segments
from cnvcore.prepare.alleles import is_x
from cnvcore.prepare.centring import sample_levels
from cnvcore.prepare.coverage import fill_gaps, mask_markers, mask_segments
from cnvcore.prepare.platforms import find_panels
from cnvcore.prepare.purity import DEEPEST_LOSS, correct_purity
from cnvcore.prepare.sex import rebase_sex_chromosomes
from cnvcore.runtime import ALL_CORES, InputError, Runner

NULL_DEVIATIONS = 3.0
LEAST_NOISE = 0.005
NULL_X = "on an X that is given no copies at all, which is a fault of the caller; such a sample's X counts as unknown"


def prepare_cohort(
    segments: Segments,
    genome: Genome,
    *,
    centre: str,
    min_threshold: float,
    sheet: SampleTable | None = None,
    mask: Regions | None = None,
    markers: Regions | None = None,
    sex_levels: Mapping[str, float] | None = None,
    runner: Runner = ALL_CORES,
) -> Cohort:
    """Fill neutral gaps, mask, centre, correct for purity, and fit each sample's empirical null.

    `segments` must be placed on `genome`, and `sheet` be in the order of its samples. A sample's thresholds lie three
    standard deviations of its null from the null's mean, and at least `min_threshold` from zero. An earlier cohort's
    `sex_levels` put new samples on the same baselines for X and Y.
    """
    if not segments.samples:
        raise InputError("there is no sample")
    left_out, segments = {}, replace(segments)  # the caller's own object must keep its rows
    if (events_only := segments.events_only) is not None and events_only.any():
        segments = segments.rebuilt(lambda block, samples: fill_gaps(block, genome, events_only[samples]), runner)
    is_panel = find_panels(segments, genome, markers, runner)  # before the mask makes gaps of its own
    if mask is not None:
        segments, left_out["masked"] = mask_segments(segments, mask, runner)
        markers = None if markers is None else mask_markers(markers, mask)

    counted = genome.autosomal
    if not (counted & segments.has_chromosome()).any():  # data of X alone must be centred on X
        counted = ~counted
    shift, mean, noise = sample_levels(segments, counted, centre, runner)
    neutral: Bools | slice = slice(0)
    if segments.events_only is not None:  # their caller has already said what is unaltered, on X as elsewhere
        shift[segments.events_only] = mean[segments.events_only] = 0
        neutral = segments.events_only[segments.sample] & (segments.log2 == 0)
    segments = segments.with_columns(log2=segments.for_rows(-shift) + segments.log2)
    levels = dict(sex_levels or {})
    x_baseline, absent = rebase_sex_chromosomes(segments, genome, sheet.sex if sheet else ("",) * len(shift), levels)
    segments.log2[neutral] = 0
    if sheet:
        stretch = correct_purity(segments, sheet)
        mean, noise = mean * stretch, noise * stretch
    if "major" in segments.further:  # a measured ratio may be shallow where the caller has found no copies
        np.minimum(segments.log2, DEEPEST_LOSS, out=segments.log2, where=segments.further["major"] < 0.5)
    if absent.all():
        raise InputError("every segment lies on an X or Y of which its sample has no copy")
    if absent.any():
        on_x = is_x(genome)[segments.chrom[absent]]
        counts = {"on an absent Y": int((~on_x).sum()), NULL_X: int(on_x.sum())}
        left_out |= {cause: count for cause, count in counts.items() if count}
        columns, present = segments.give_up_rows(), ~absent
        segments = segments.with_columns(**{name: columns.pop(name)[present] for name in list(columns)})

    noise = np.maximum(noise, LEAST_NOISE)
    gain = np.maximum(mean + NULL_DEVIATIONS * noise, min_threshold)
    loss = np.minimum(mean - NULL_DEVIATIONS * noise, -min_threshold)
    return Cohort(segments, noise, gain, loss, markers, shift, mean, x_baseline, left_out, mask, levels, is_panel)

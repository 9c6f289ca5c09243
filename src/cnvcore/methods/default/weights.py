"""Weighs each slab by the odds that it is a driver event and not a passenger, were there a target under it."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from cnvcore.events.slabs import AT_END, AT_START, INTERIOR, Slabs
from cnvcore.methods.default.parameters import Parameters
from cnvcore.methods.default.spans import MeasuredArm
from cnvcore.model import Alteration, Bools, Floats, Indices, Positions, Segments, Singles
from cnvcore.runtime import Runner

LONG_CHANGE, PRIOR_BASES = 10_000_000, 1e8
LEAST_STEP, LARGEST_STEP = 0.12, 1.2


@dataclass(frozen=True, slots=True)
class WeightedSlabs:
    """The slabs of one arm. `start` and `end` count from the start of its span."""

    sample: Indices
    start_bp: Positions
    end_bp: Positions
    start: Floats
    end: Floats
    anchored: Bools
    at_end: Bools
    """Whether it is anchored at the arm's end, and not its start."""
    focal: Bools
    """Whether the slab is scored."""
    target_odds: Singles
    """Its odds at a known locus, where they place the target."""
    low: Singles
    high: Singles
    """A sample scores ln(1 + its odds): `low` from the slabs below this one, and `high` with it."""
    weight: Floats
    """`high - low` for a focal slab, and otherwise 0."""


@dataclass(frozen=True, slots=True)
class SampleScales:
    """What each sample's slabs are judged by, as fitted to the cohort."""

    height: Floats
    """Multiplies its heights, so that one copy counts more nearly alike in pure and impure tumours."""
    odds: Floats
    """Multiplies its odds. It is under 1 for a sample with more focal events than most."""
    is_panel: Bools


def height_scales(segments: Segments, parameters: Parameters, runner: Runner) -> Floats:
    """A sample's one-copy step is taken to be the mean size of its long changes, drawn towards the cohort's."""

    def long_changes(block: Segments, _: slice) -> Floats:
        lengths, size = block.end - block.start, np.minimum(np.abs(block.log2), LARGEST_STEP)
        bases = lengths * ((lengths > LONG_CHANGE) & (size > LEAST_STEP))
        return np.array([block.sums(bases * size), block.sums(bases)])

    total, weight = segments.by_blocks(long_changes, runner)
    if not weight.any():
        return np.ones(len(segments.samples))
    cohort = (total.sum() + PRIOR_BASES * parameters.usual_step) / (weight.sum() + PRIOR_BASES)
    own = (total + PRIOR_BASES * cohort) / (weight + PRIOR_BASES)
    return (cohort / own) ** parameters.sample_step_power * (
        parameters.usual_step / cohort
    ) ** parameters.cohort_step_power


def burden_odds(arms: Iterable[Slabs], is_panel: Bools, parameters: Parameters) -> Floats:
    """From each sample's number of focal events over its platform's mean, drawn a third of the way towards 1."""
    counts = np.zeros(len(is_panel))
    for slabs in arms:
        np.add.at(counts, slabs.sample, event_count(slabs, parameters) * (slabs.anchor == INTERIOR))
    means = np.bincount(is_panel, counts) / np.maximum(np.bincount(is_panel), 1)
    burden = (counts + 1e-9) / (means[is_panel.astype(np.intp)] + 1e-9)
    return ((burden + 0.5) / 1.5) ** -parameters.burden_power


def anchored_depth(span: MeasuredArm, parameters: Parameters) -> float:
    return min(parameters.anchored_depth, span.length / 3)


def weigh_slabs(
    slabs: Slabs, span: MeasuredArm, kind: Alteration, scales: SampleScales, parameters: Parameters
) -> WeightedSlabs:
    """The odds are a product of terms for the slab's length, its height, and its sample's other events."""
    start, end = span.place_breakpoints(slabs.start, slabs.before), span.place_breakpoints(slabs.end, slabs.after)
    anchored, length = slabs.anchor != INTERIOR, (slabs.end - slabs.start).astype(float)
    depth = np.where(slabs.anchor == AT_START, end, span.length - start)
    sample = slabs.sample.astype(np.intp)
    focal = length < parameters.broad_fraction * np.where(scales.is_panel[sample], span.whole_length, span.length)
    focal &= ~anchored | (depth < anchored_depth(span, parameters))

    # A passenger holds a given target in proportion to the two lengths together, so the odds fall as their inverse.
    unusual = np.log(length / parameters.usual_length[kind]) / parameters.length_spread
    by_length = parameters.odds_length / (length + parameters.target_size) * np.exp(-0.5 * unusual**2)
    height, power = scales.height[sample], parameters.height_power[kind]
    top = (slabs.top * height) ** power
    floor = (np.where(slabs.floor > 0, slabs.floor, 1) * height) ** power * (slabs.floor > 0)  # 0 is slow to raise
    count = event_count(slabs, parameters) * ~anchored
    others_on_arm = np.bincount(sample, count)[sample] - count
    by_sample = scales.odds[sample] * (1 + others_on_arm) ** -parameters.crowding_power
    odds = np.where(anchored, parameters.anchored_odds, by_length) * (top - floor) * by_sample * slabs.certainty

    below = np.where(anchored, slabs.sum_below(odds * (focal & anchored)), slabs.sum_below(odds * (focal & ~anchored)))
    low, high = np.log1p(below), np.log1p(below + odds)
    by_height = parameters.target.odds_scale * slabs.top**parameters.target.height_power
    return WeightedSlabs(
        slabs.sample,
        slabs.start,
        slabs.end,
        start,
        end,
        anchored,
        at_end=slabs.anchor == AT_END,
        focal=focal,
        target_odds=(by_height * odds).astype(np.float32),
        low=low.astype(np.float32),
        high=high.astype(np.float32),
        weight=(high - low) * focal,
    )


def event_count(slabs: Slabs, parameters: Parameters) -> Floats:
    return np.minimum((slabs.top - slabs.floor) / parameters.whole_event, 1, dtype=float)

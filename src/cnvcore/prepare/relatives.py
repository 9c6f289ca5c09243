"""Finds samples of one tumour (its regions, its relapse, or one sample under two names), and its matched normal.

Relatives share their passengers, each of which would pass for a change that recurs. Unrelated tumours seldom break at
the same places, so the sign of kinship is many shared breakpoints that samples outside the family lack.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from cnvcore.genome import Genome
from cnvcore.model import Bools, Floats, Indices, Positions, Segments
from cnvcore.runtime import ALL_CORES, Runner

LEAST_STEP = 0.15
LEAST_FLANK = 500_000
"""Germline variants, which strangers share, are nearly all shorter."""
SUSTAINED, TALLER = 8_000_000, 2.0
"""A step must still show in the means of this many bases on each side, or be this many times taller, unlike a wave."""
CLEAREST = 40
"""Only this many of a sample's breakpoints count. A noisy sample's smaller steps are its batch's."""
WIDEST_GAP = 2_000_000
"""A step across a centromere, or between two far targets of a panel, does not say where the break was."""
CELL = 100_000
"""Breakpoints in one cell are the same. Cells shrink in large cohorts, so that few of them are shared by chance."""
LINKED = 12
"""Each owner of a breakpoint is compared with this many of the others, which is enough to chain a family together."""
LEAST_SHARED, LEAST_SHARE, LEAST_FOLD = 5, 0.25, 3.0
SHARE_IF_FRAGMENTED = 0.35
"""Is asked of two samples that both have more breakpoints than count."""
SHARE_WITHOUT_OUTSIDERS = 0.5
"""Is asked of a family that holds most of the cohort, since few are left to show which breakpoints are common."""
CHANCE = 0.01
"""The bound on the chance that any pair of unrelated samples is taken for relatives."""
FLAT = 0.005
"""The largest mean size of a normal sample's long changes, in log2 ratio."""


class _Steps(NamedTuple):
    position: Positions
    rises: Bools
    owner: Indices


class _Breakpoints(NamedTuple):
    """Sorted by place, which is a cell and a direction in one number, and then by sample."""

    place: Positions
    owner: Positions
    places: int
    """How many the genome has."""


def altered_bases(segments: Segments, genome: Genome, runner: Runner) -> Floats:
    """Each sample's long changes on the autosomes: their lengths times their heights."""

    def total(block: Segments, _: slice) -> Floats:
        lengths, size = block.end - block.start, np.minimum(np.abs(block.log2), 1)
        counts = (lengths >= 6 * LEAST_FLANK) & (size >= LEAST_STEP) & genome.autosomal.take(block.chrom)
        return block.sums(lengths * size * counts)

    return segments.by_blocks(total, runner)


def related_pairs(segments: Segments, genome: Genome, runner: Runner = ALL_CORES) -> Positions:
    """Two rows of samples. The pairs link each family together, though not each member to every other."""
    count = len(segments.samples)
    marks = _in_cells(list(segments.each_block(partial(_somatic_breakpoints, genome), runner)), genome, count)
    own = np.bincount(marks.owner, minlength=count)
    pairs, shared = _sharing(marks, count)
    share = shared / own[pairs].min(axis=0)
    is_close = share >= np.where(own[pairs].min(axis=0) < CLEAREST, LEAST_SHARE, SHARE_IF_FRAGMENTED)
    pairs, shared, share = pairs[:, is_close], shared[is_close], share[is_close]
    if not len(shared):
        return pairs

    family = connected(pairs, count)
    outside = own.sum() - np.bincount(family, own)[family]
    in_family = marks.place * count + family[marks.owner]
    order = np.argsort(in_family, kind="stable")  # quick, as they are nearly in order
    with_outsiders = _group_sizes(marks.place)
    with_outsiders[order] -= _group_sizes(in_family[order])
    # The chance that a stranger's breakpoint is one of a sample's: as outsiders' are, and no less than at random.
    chance = np.maximum(np.bincount(marks.owner, with_outsiders, count) / np.maximum(outside, 1), own / marks.places)
    expected = (chance[pairs] * own[pairs[::-1]]).max(axis=0)
    log_chance = shared - expected - shared * np.log(shared / expected)  # Chernoff's bound on a Poisson tail
    is_related = (shared >= LEAST_FOLD * expected) & (log_chance < np.log(2 * CHANCE / count**2))
    return pairs[:, is_related & ((2 * outside[pairs[0]] > own.sum()) | (share >= SHARE_WITHOUT_OUTSIDERS))]


def matched_normals(segments: Segments, genome: Genome, altered: Floats, runner: Runner) -> Bools:
    """Flat samples that share many of their small events with one altered sample, and fewer with others."""
    count, is_flat = len(altered), altered < FLAT * genome.lengths.sum()
    is_normal = np.zeros(count, bool)
    if is_flat.all() or not is_flat.any():
        return is_normal
    marks = _in_cells(list(segments.each_block(partial(_small_events, genome), runner)), genome, count, is_flat)
    is_rare = _group_sizes(marks.place) <= max(2, min(count // 10, LINKED))
    marks = marks._replace(place=marks.place[is_rare], owner=marks.owner[is_rare])
    pairs, shared = _sharing(marks, count)
    own, crowding = (np.bincount(marks.owner, each, count) for each in (None, _group_sizes(marks.place) - 1))
    for flat, other in (pairs, pairs[::-1]):
        is_clear = (shared >= 2 * LEAST_SHARE * own[flat]) & (shared * LEAST_FOLD >= crowding[flat])
        is_normal[flat[is_flat[flat] & ~is_flat[other] & is_clear]] = True
    return is_normal


def connected(pairs: Positions, count: int) -> Positions:
    """For each of `count` items, the lowest one that the pairs link it to."""
    lowest, (first, second) = np.arange(count), pairs
    while (lowest[first] != lowest[second]).any():
        np.minimum.at(lowest, first, lowest[second])
        np.minimum.at(lowest, second, lowest[first])
        lowest = lowest[lowest]
    return lowest


def _somatic_breakpoints(genome: Genome, block: Segments, samples: slice) -> _Steps:
    """Each sample's clear breakpoints."""
    long = block.take(np.flatnonzero(block.end - block.start >= LEAST_FLANK))
    step, continues = np.diff(long.log2), long.continues()
    rows = np.flatnonzero(continues & (np.abs(step) >= LEAST_STEP) & (long.start[1:] - long.end[:-1] < WIDEST_GAP))
    arms = (genome.arm_at(long.chrom[rows], long.end[rows] + away) for away in (-LEAST_FLANK, LEAST_FLANK))
    rows = rows[np.equal(*arms)]
    if len(rows):
        # With the measured bases of all rows laid end to end, the area under the profile gives any window's mean.
        lengths = long.end - long.start
        bases, area = (np.append(0, np.cumsum(values)) for values in (lengths, lengths * np.clip(long.log2, -1, 1)))
        opens = np.flatnonzero(np.concatenate([[True], ~continues, [True]]))
        after = np.searchsorted(opens, rows, side="right")
        at = bases[rows + 1]
        ends = np.maximum(at - SUSTAINED, bases[opens[after - 1]]), np.minimum(at + SUSTAINED, bases[opens[after]])
        left, right = ((np.interp(end, bases, area) - area[rows + 1]) / (end - at) for end in ends)
        height = np.clip((right - left) * np.sign(step[rows]), np.abs(step[rows]) / TALLER, np.abs(step[rows]))
        # Whole copies give many equal heights, and their order must not hang on rounding or on the other samples.
        height = height.round(4)
        order = np.argsort(4 * long.sample[rows] - np.minimum(height, 3.9), kind="stable")
        rows = rows[order[height[order] >= LEAST_STEP]]
        rows = rows[np.arange(len(rows)) - np.searchsorted(long.sample[rows], long.sample[rows]) < CLEAREST]
    position = genome.offsets()[long.chrom[rows]] + long.end[rows]
    return _Steps(position, step[rows] > 0, long.sample[rows] + samples.start)


def _small_events(genome: Genome, block: Segments, samples: slice) -> _Steps:
    """Each short segment's middle, and whether it stands above the one before it."""
    step, is_short = np.diff(block.log2), (block.end - block.start < LEAST_FLANK)[1:]
    rows = np.flatnonzero(block.continues() & is_short & (np.abs(step) >= LEAST_STEP)) + 1
    middle = genome.offsets()[block.chrom[rows]] + (block.start[rows] + block.end[rows]) // 2
    return _Steps(middle, step[rows - 1] > 0, block.sample[rows] + samples.start)


def _in_cells(found: list[_Steps], genome: Genome, count: int, wanted: Bools | None = None) -> _Breakpoints:
    """With `wanted`, only the places where one of those samples has a step."""
    length = int(genome.lengths.sum())
    cell = int(np.clip(length // max(sum(len(steps.owner) for steps in found), 1), 1, CELL))
    places = [np.add(steps.position // cell * 2, steps.rises, out=steps.position) for steps in found]
    is_kept = np.full(2 * (length // cell + 1), wanted is None)
    if wanted is not None:
        for place, steps in zip(places, found, strict=True):
            is_kept[place[wanted.take(steps.owner)]] = True
    keys = np.concatenate(
        [(place * count + steps.owner)[is_kept[place]] for place, steps in zip(places, found, strict=True)]
    )
    keys.sort()
    place, owner = np.divmod(keys[np.diff(keys, prepend=-1) > 0], count)
    return _Breakpoints(place, owner, len(is_kept))


def _sharing(marks: _Breakpoints, count: int) -> tuple[Positions, Positions]:
    """The pairs of samples that share several places, and how many."""
    place, owner, rows, found = marks.place, marks.owner, np.arange(len(marks.place)), []
    for apart in range(1, LINKED + 1):
        rows = rows[rows + apart < len(place)]
        rows = rows[place[rows] == place[rows + apart]]
        found.append(owner[rows] * count + owner[rows + apart])
    pair, shared = np.unique(np.concatenate(found), return_counts=True)
    return np.array(np.divmod(pair[shared >= LEAST_SHARED], count)), shared[shared >= LEAST_SHARED]


def _group_sizes(rising: Positions) -> Positions:
    """For each of these keys, how many equal it."""
    sizes = np.diff(np.flatnonzero(np.diff(rising, prepend=-1, append=-1)))
    return np.repeat(sizes, sizes)

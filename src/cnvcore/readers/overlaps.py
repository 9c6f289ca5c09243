"""Sorts segments and settles the overlaps within each sample."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cnvcore._core import reading
from cnvcore.model import Indices, Positions
from cnvcore.readers.ledger import Ledger, every
from cnvcore.readers.rows import Rows
from cnvcore.runtime import ONE_THREAD, Runner

_FATES = {"duplicates": 1, "nested": 2, "trimmed": 4}  # as in csrc/kernels/readers/arrange.hpp


def sort_rows(rows: Rows, rank: Indices, runner: Runner = ONE_THREAD) -> None:
    """By each sample's rank, then chromosome and start."""
    order = reading.order_rows(rows.sample, rank, rows.chrom, rows.start)
    if (order[1:] < order[:-1]).any():
        rows.take(order, runner)


def first_rows(rows: Rows) -> Positions:
    """The first row of each sample, of rows that are sorted."""
    return np.flatnonzero(np.concatenate([[len(rows) > 0], rows.sample[1:] != rows.sample[:-1]]))


def settle_overlaps(rows: Rows, ledger: Ledger, strict: bool, runner: Runner) -> None:
    """The rows must be sorted, and their values finite."""
    assert rows.markers is not None
    is_first = np.concatenate([[True], (rows.sample[1:] != rows.sample[:-1]) | (rows.chrom[1:] != rows.chrom[:-1])])
    clashes = np.flatnonzero(~is_first[1:] & (rows.start[1:] < rows.end[:-1]))
    if not len(clashes):
        return
    if strict:
        earlier = clashes[rows.line[clashes + 1].argmin()]
        other = f"the one at {rows.start[earlier] + 1}-{rows.end[earlier]}"
        cause = f"the segment overlaps {other}, which --strict does not allow"
        raise ledger.origins[rows.sample[earlier]].error(cause, rows.line[earlier + 1])

    # Only the chromosomes that have an overlap go through the kernel.
    edges = np.append(np.flatnonzero(is_first), len(rows))
    groups = np.searchsorted(edges, clashes, "right") - 1
    groups = groups[np.diff(groups, prepend=-1) > 0]
    sizes = edges[groups + 1] - edges[groups]
    chosen, group = ranges(edges[groups], sizes), np.repeat(np.arange(len(groups)), sizes)
    start, end, markers, sample = rows.start[chosen], rows.end[chosen], rows.markers[chosen], rows.sample[chosen]
    source, starts, ends, fate, twice = reading.settle_overlaps(group, start, end, rows.value[chosen], markers)
    for name, bit in _FATES.items():
        ledger.count(name, sample[fate & bit > 0])

    places = _make_room(rows, edges, groups, np.bincount(group[source]), chosen[source], runner)
    rows.start[places], rows.end[places] = starts, ends
    shares = (ends - starts) / (end - start)[source]
    rows.markers[places] = np.maximum(np.rint(markers[source] * shares), markers[source] > 0)
    _refuse_two_profiles(rows, ledger, np.bincount(sample, twice, len(ledger.samples)))


def ranges(firsts: Positions, sizes: Positions) -> Positions:
    """The numbers of several ranges, end to end."""
    numbers = np.repeat(firsts - (np.cumsum(sizes) - sizes), sizes)
    numbers += np.arange(len(numbers))
    return numbers


def _make_room(
    rows: Rows, edges: Positions, groups: Positions, pieces: Positions, sources: Positions, runner: Runner
) -> Positions:
    """Replace the rows of these groups by copies of `sources`, so many for each. Returns where they now are."""
    sizes = np.diff(edges)
    fits = np.array_equal(sizes[groups], pieces) and all(own.flags.writeable for own in rows.columns().values())
    sizes[groups] = pieces
    places = ranges((np.cumsum(sizes) - sizes)[groups], pieces)
    if fits:
        for values in rows.columns().values():
            values[places] = values[sources]
    else:
        index = ranges(edges[:-1], sizes)
        index[places] = sources
        rows.take(index, runner)
    return places


def _refuse_two_profiles(rows: Rows, ledger: Ledger, twice: NDArray[Any]) -> None:
    firsts = first_rows(rows)
    samples = rows.sample[firsts]
    shares = twice[samples] / (np.add.reduceat(rows.end, firsts) - np.add.reduceat(rows.start, firsts))
    if shares.max() > 0.5:
        sample = samples[shares.argmax()]
        what = f"{shares.max():.0%} of sample {ledger.samples.names[sample]!r} is covered twice with different values"
        others = [ledger.samples.names[own] for own in samples[shares > 0.5] if own != sample]
        also = f"; so is most of {every(others)}" if others else ""
        raise ledger.origins[sample].error(f"{what}: two profiles share one name{also}")

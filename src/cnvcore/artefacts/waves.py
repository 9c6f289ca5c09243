"""Waves: shallow events that the same samples carry at the same places, on every chromosome.

Principal components of the samples' focal events give each sample its loadings, always from chromosomes other than the
one being judged. An event is a wave as far as those loadings, or its sample's batch, predict who else has one there.
"""

from itertools import pairwise

import numpy as np

from cnvcore.artefacts.excursions import Excursions
from cnvcore.artefacts.parameters import ArtefactParameters
from cnvcore.events.slabs import INTERIOR
from cnvcore.model import Bools, Floats, Indices, Positions, Singles

FULL_SIGNAL = 0.25
"""Heights are cut off here, so that a few amplicons do not make a component."""
LEAST_SAMPLES, LEAST_CHROMOSOMES, LEAST_EVENTS = 10, 4, 100
LEAST_IN_BATCH = 3
POWER_STEPS = 8
CELLS_AT_ONCE = 1 << 18


def wave_probabilities(
    events: Excursions, somatic: Floats, autosomal: Bools, batch: Positions, parameters: ArtefactParameters
) -> Floats:
    """Each event's probability of being a wave. `somatic` is what is left of it, and `batch` numbers each sample's."""
    probability, sample, samples = np.zeros(len(events)), events.slabs.sample, len(batch)
    chromosomes = np.flatnonzero(np.bincount(events.chrom))
    if samples < LEAST_SAMPLES or len(chromosomes) < LEAST_CHROMOSOMES or len(events) < LEAST_EVENTS:
        return probability
    first, end, chrom = _bins(events, parameters.wave_bins)
    signal = events.sign * somatic * events.share_under(FULL_SIGNAL) * events.thickness / FULL_SIGNAL

    def matrix(values: Floats) -> Singles:
        """A row for each bin and a column for each sample."""
        steps = np.zeros((len(chrom) + 1) * samples, np.float32)
        np.add.at(steps, np.append(first, end) * samples + np.tile(sample, 2), np.append(values, -values).astype("f4"))
        return _running_sums(steps.reshape(-1, samples)[:-1])

    # Sex would make a component of X, and each event weighs alike in the components, whatever its length.
    informative = (events.slabs.anchor == INTERIOR) & autosomal[events.chrom]
    edges = np.append(np.searchsorted(chrom, chromosomes), len(chrom))
    loadings = _loadings(matrix(signal * informative / np.sqrt(end - first)), edges, parameters)
    _, batch, sizes = np.unique(batch, return_inverse=True, return_counts=True)
    members = (batch == np.arange(len(sizes))[:, None]).astype(np.float32)
    has_batches = np.count_nonzero(sizes >= LEAST_IN_BATCH) > 1
    if not loadings.size and not has_batches:
        return probability

    running = _running_sums(np.vstack([np.zeros((1, samples), np.float32), matrix(signal)]))
    per_bin = (events.sign / (end - first)).astype(np.float32)
    for own, of_others in zip(chromosomes, loadings, strict=True):
        on_it = np.flatnonzero(events.chrom == own)
        design = np.column_stack([np.ones(samples), of_others])
        design, inverse = design.astype(np.float32), np.linalg.pinv(design).astype(np.float32)
        for rows in np.array_split(on_it, -(-len(on_it) * samples // CELLS_AT_ONCE)):
            carried = running[end[rows]]
            carried -= running[first[rows]]
            carried *= per_bin[rows, None]
            carried[np.arange(len(rows)), sample[rows]] = 0
            wave, rest = _predicted(carried, design, inverse, sample[rows])
            if has_batches:
                of_batch = _batch_excess(carried, batch, members, sample[rows])
                wave, rest = (
                    np.maximum(wave, of_batch),
                    np.minimum(rest, np.maximum(carried.mean(axis=1) - of_batch, 0)),
                )
            probability[rows] = wave / (wave + rest + parameters.wave_background)
    return probability


def _running_sums(rows: Singles) -> Singles:
    """Down the columns, in place. NumPy's `cumsum` would walk one column at a time."""
    for above, row in pairwise(rows):
        row += above
    return rows


def _bins(events: Excursions, most: int) -> tuple[Positions, Positions, Positions]:
    """Each event's first bin and the one after its last, and each bin's chromosome. Bins hold equally many ends."""
    ends = np.sort(np.append(events.start, events.end))
    opens_chromosome = events.start[np.flatnonzero(np.diff(events.chrom, prepend=-1))]
    cuts = np.unique(np.append(ends[:: -(-len(ends) // most)], opens_chromosome))
    first = np.searchsorted(cuts, events.start, side="right") - 1
    chrom = events.chrom[np.searchsorted(events.start, cuts, side="right") - 1].astype(np.int64)
    return first, np.searchsorted(cuts, events.end), chrom


def _loadings(signal: Singles, edges: Positions, parameters: ArtefactParameters) -> Floats:
    """By chromosome, sample and component: the loadings from the other chromosomes, of components that span them."""
    squares = (signal**2).sum(axis=0)
    size = np.sqrt(squares + np.sort(squares)[len(squares) // 2] + 1e-9)  # so that no one sample makes a component
    scaled = signal / size
    own = np.add.reduceat(scaled**2, edges[:-1])
    # Subspace iteration on the samples' similarities, with each one's similarity to itself left out.
    vectors = np.cos(np.outer(np.arange(len(size)), np.arange(parameters.wave_components)), dtype=np.float32)
    for _ in range(POWER_STEPS):
        vectors = np.linalg.qr(scaled.T @ (scaled @ vectors) - own.sum(axis=0)[:, None] * vectors)[0]
    patterns = scaled @ vectors
    by_chromosome = np.array([scaled[low:high].T @ patterns[low:high] for low, high in pairwise(edges)], float)
    by_chromosome -= own[:, :, None] * vectors
    others = by_chromosome.sum(axis=0) - by_chromosome
    predicted = (by_chromosome * others).sum(axis=(0, 1)) / (np.sqrt((others**2).sum(axis=1)).mean(axis=0) + 1e-9)
    return others[:, :, predicted > parameters.least_wave_share * own.sum()] * size[:, None]


def _predicted(carried: Singles, design: Singles, inverse: Singles, sample: Indices) -> tuple[Floats, Floats]:
    """For each row of the samples' signals: what the loadings predict in `sample`, and the mean that they leave.

    `design` has a column of ones and then the loadings, and `inverse` is its pseudo-inverse.
    """
    loadings = design[:, 1:]
    if not loadings.size:
        return np.zeros(len(carried)), np.maximum(carried.mean(axis=1), 0)
    slopes = carried @ inverse.T
    left = slopes @ design.T
    left -= carried
    variance = np.square(left, out=left) @ (inverse**2).T
    slopes = (slopes * np.maximum(1 - variance / (slopes.astype(float) ** 2 + 1e-12), 0))[
        :, 1:
    ]  # James and Stein's shrinkage
    wave = np.maximum((slopes * loadings[sample]).sum(axis=1), 0)
    return wave, np.maximum(carried.mean(axis=1) - slopes @ loadings.mean(axis=0), 0)


def _batch_excess(carried: Singles, batch: Positions, members: Singles, sample: Indices) -> Floats:
    """For each row: the mean in `sample`'s batch over that in the others, if that is over three standard errors."""
    own, samples = batch[sample], len(batch)
    inside = members.sum(axis=1)[own]
    outside, in_batch = samples - inside, np.einsum("ij,ij->i", carried, members[own])
    total, squares = carried.sum(axis=1), np.einsum("ij,ij->i", carried, carried)
    excess = in_batch / inside - (total - in_batch) / outside
    error = np.sqrt(np.maximum(squares - total**2 / samples, 0) / samples * (1 / inside + 1 / outside))
    return np.where((excess > 3 * error) & (inside >= LEAST_IN_BATCH), excess, 0)

"""The numbers behind the genome-wide figures. Free of matplotlib, since the report draws them too."""

import numpy as np
from numpy.typing import NDArray

from cnvcore._core import profiles
from cnvcore.model import GAIN, KINDS, LOSS, Alteration, Bools, Cohort, Floats, Locus, Segments, Table, profile_arrays
from cnvcore.plots.genome_axis import GenomeAxis, highest_in_bins
from cnvcore.result import Result

Q_TICKS = (0, 10, 100, 1000, 10000, 2, 30, 300, 3000, 5, 1, 20, 50, 200, 500)
"""In the order in which they claim room."""
POINTS_PER_BIN = 32
LEAST_MEASURED = 0.1
"""Where a smaller share of the samples is measured, a frequency would be noise, and none is drawn."""


def cohort_axis(result: Result) -> GenomeAxis:
    return GenomeAxis.of(result.genome, np.flatnonzero(result.cohort.segments.has_chromosome()))


def significance(result: Result, kind: Alteration, axis: GenomeAxis, bins: int) -> Floats:
    """The highest -log10 q in each bin."""
    track = result.findings.tracks[kind]
    return np.nan_to_num(highest_in_bins(*axis.spans(track), -track.log10_q, axis.bins(bins)))


def peak_position(locus: Locus, axis: GenomeAxis) -> float:
    return float(axis.at(locus.chrom, (locus.peak_start + locus.peak_end) / 2))


def frequencies(cohort: Cohort, counted: Bools, axis: GenomeAxis, bins: int) -> dict[Alteration, Floats]:
    """In each bin, the highest share of the `counted` samples measured there that is gained, and that is lost."""
    limits = cohort.gain_threshold, cohort.loss_threshold
    arrays = profile_arrays(cohort.segments)
    measured, *altered = profiles.binned_counts(*arrays, axis.edges, counted, *limits, bins * POINTS_PER_BIN)
    weight = (measured >= LEAST_MEASURED * counted.sum()) / np.maximum(measured, 1)
    return {kind: (count * weight).reshape(bins, -1).max(axis=1) for kind, count in zip(KINDS, altered, strict=True)}


def binned_profiles(segments: Segments, axis: GenomeAxis, bins: int, rows: NDArray[np.intp] | None = None) -> Floats:
    """The mean log2 ratio in each bin, NaN where nothing is measured: a row a sample, or samples pooled into `rows`."""
    rows = np.arange(len(segments.samples)) if rows is None else rows
    return profiles.binned_means(*profile_arrays(segments), axis.edges, rows, rows.max() + 1, bins)


def shown_arms(result: Result, most: int = 60) -> tuple[dict[Alteration, Table], int]:
    """For each kind, the rows of the `most` significant measured arms, in genome order; and how many are measured."""
    place = {name: index for index, name in enumerate(result.genome.arms.name.tolist())}
    arms = result.arms.take(np.argsort([place[name] for name in result.arms["arm"].tolist()], kind="stable"))
    tables = {kind: arms.take((arms["type"] == kind) & (arms["n_measured"] > 0)) for kind in KINDS}
    best = np.fmin(tables[GAIN]["log10_p"], tables[LOSS]["log10_p"])
    kept = np.sort(np.argsort(best, kind="stable")[:most])
    return {kind: table.take(kept) for kind, table in tables.items()}, len(best)

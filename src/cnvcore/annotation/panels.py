"""Predictive probes: for each locus, a few markers that tell which samples are altered there."""

from collections.abc import Sequence

import numpy as np

from cnvcore._core import profiles
from cnvcore.annotation.loci import spelled
from cnvcore.events.carriers import locus_regions, rows_of_kind
from cnvcore.model import KINDS, Cohort, Locus, Positions, Regions, Table, coordinates, profile_arrays
from cnvcore.runtime import Runner
from cnvcore.runtime.randomness import stream_key

CANDIDATES = 64
MOST_PROBES = 5
FOLDS = 5
LOCI_PER_TASK = 256


def predictive_probes(loci: Sequence[Locus], cohort: Cohort, seed: int, runner: Runner) -> Table:
    """A row for each probe, in the order chosen, with its whole panel's cross-validated sensitivity and specificity."""
    segments = cohort.segments
    arrays = profile_arrays(segments)
    folds = (np.argsort([stream_key(seed, "fold", name) for name in segments.samples]) % FOLDS).astype(np.int8)

    def choose(rows: list[int]) -> list[tuple[float, ...]]:
        batch = [loci[row] for row in rows]
        thresholds = cohort.threshold(batch[0].kind)
        positions = np.array([_candidates(locus, cohort.markers) for locus in batch])
        peaks = coordinates(locus_regions(batch, peak=True))
        panels = profiles.choose_probes(*arrays, *peaks, positions, thresholds, folds, MOST_PROBES)
        return [
            (row, rank, position, positives, _share(found, positives), _share(cleared, negatives))
            for row, places, (probes, found, positives, cleared, negatives) in zip(rows, positions, panels, strict=True)
            for rank, position in enumerate(places[probes], 1)
        ]

    kinds = [rows_of_kind(loci, kind) for kind in KINDS]
    tasks = [rows[first : first + LOCI_PER_TASK] for rows in kinds for first in range(0, len(rows), LOCI_PER_TASK)]
    chosen = runner.here.map(choose, tasks, "Choosing probes")
    columns = np.array(sorted(probe for batch in chosen for probe in batch)).reshape(-1, 6).T
    row, rank, position, altered = columns[:4].astype(np.int64)
    return Table(
        {
            "locus": row + 1,
            "type": np.array([locus.kind for locus in loci], str)[row],
            "rank": rank,
            "chrom": spelled(segments, locus_regions(loci).chrom[row]),
            "position": position,
            "n_altered": altered,
            "sensitivity": columns[4],
            "specificity": columns[5],
        }
    )


def _share(count: int, total: int) -> float:
    return count / total if total else np.nan


def _candidates(locus: Locus, markers: Regions | None) -> Positions:
    """Evenly spaced places in the peak, or where the platform is known, the markers nearest to them."""
    places = np.linspace(locus.peak_start, max(locus.peak_start, locus.peak_end - 1), CANDIDATES).astype(np.int64)
    if markers is not None:
        rows = markers.rows_on(locus.chrom)
        if len(start := markers.start[rows]):
            after = np.minimum(np.searchsorted(start, places), len(start) - 1)
            before = np.maximum(after - 1, 0)
            nearest = np.where(places - start[before] < start[after] - places, before, after)
            places = (start[nearest] + markers.end[rows][nearest]) // 2
    return np.sort(places)

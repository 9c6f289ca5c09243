"""The default method from a prepared cohort to its loci."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

import numpy as np

from cnvcore.events.panels import with_arm_ends
from cnvcore.events.slabs import Slabs, cut_slabs, slabs_by_arm
from cnvcore.genome import Genome
from cnvcore.methods.default import support
from cnvcore.methods.default.arm import ArmModel, Peaks
from cnvcore.methods.default.boundaries import Boundary, locate, search_window
from cnvcore.methods.default.candidates import CandidateSites, choose_candidates
from cnvcore.methods.default.discovery import Calibration, default_replicates, discover
from cnvcore.methods.default.gene_density import with_density_rates
from cnvcore.methods.default.parameters import Parameters
from cnvcore.methods.default.spans import Coverage, MeasuredArm, Reach, interior_reach, measure_coverage
from cnvcore.methods.default.tracks import score_track
from cnvcore.methods.default.weights import SampleScales, WeightedSlabs, burden_odds, height_scales, weigh_slabs
from cnvcore.model import KINDS, LOSS, Alteration, Bools, Cohort, Findings, Locus, Positions, Segments, Track
from cnvcore.runtime import Runner
from cnvcore.runtime.memory import release_memory
from cnvcore.runtime.randomness import generator

LEAST_MEASURED = 0.25


@dataclass(frozen=True, slots=True)
class Search:
    """What the scans of both kinds share."""

    genome: Genome
    coverage: Coverage
    parameters: Parameters
    max_q: float
    seed: int


def find_loci(
    cohort: Cohort,
    genome: Genome,
    parameters: Parameters,
    max_q: float,
    seed: int,
    runner: Runner,
    kinds: Sequence[Alteration] = KINDS,
) -> Findings:
    segments = with_arm_ends(cohort, genome)

    def cut(kind: Alteration, block: Segments) -> Slabs:
        return cut_slabs(block, genome.arms, kind, parameters.cap, parameters.least_height[kind])

    def reaches(kind: Alteration) -> Iterator[Reach]:
        return segments.each_block(lambda block, _: interior_reach(cut(kind, block)), runner)

    # Both kinds' slabs would take as much memory as the segments, so those of later kinds are cut again in their turn.
    with runner.stage("Finding events"):
        slabs = slabs_by_arm(segments, partial(cut, kinds[0]), runner)
        coverage = measure_coverage(
            cohort, genome, chain(map(interior_reach, slabs.values()), *map(reaches, kinds[1:]))
        )
    is_panel = np.zeros(len(segments.samples), bool) if cohort.is_panel is None else cohort.is_panel
    height = height_scales(cohort.segments, parameters, runner)
    search = Search(genome, coverage, parameters, max_q, seed)
    fitted: dict[str, object] = {"short_segments_ignored": int(np.count_nonzero(cohort.segments.further["slight"]))}
    loci, tracks, odds = [], {}, {}
    for kind in kinds:
        if kind is not kinds[0]:
            slabs = slabs_by_arm(segments, partial(cut, kind), runner)
        odds[kind] = burden_odds(slabs.values(), is_panel, parameters)
        scales = SampleScales(height, odds[kind], is_panel)
        found, tracks[kind], fitted[kind] = _scan_kind(slabs, scales, kind, search, runner)
        loci += found
        release_memory(len(segments))
    loci.sort(key=lambda locus: (locus.log10_q, locus.log10_p, locus.chrom, locus.start))
    return Findings(tuple(loci), tracks, fitted, np.mean(list(odds.values()), axis=0))


def _scan_kind(
    slabs: dict[int, Slabs], scales: SampleScales, kind: Alteration, search: Search, runner: Runner
) -> tuple[list[Locus], Track, dict[str, float]]:
    """Each arm's `slabs` are let go as they are weighed."""
    coverage, parameters, samples = search.coverage, search.parameters, len(scales.height)
    count = sum(map(len, slabs.values()))
    replicates = parameters.replicates or default_replicates(count)
    in_numpy = runner.for_arrays(count // max(len(slabs), 1))
    # A draft genome has thousands of contigs, most of them with no event.
    spans = [span for span in coverage.spans if span.arm in slabs]
    if not spans:
        return [], score_track(coverage, None), {}

    def prepare(span: MeasuredArm) -> tuple[WeightedSlabs, CandidateSites]:
        on_arm = slabs.pop(span.arm)
        events = weigh_slabs(on_arm, span, kind, scales, parameters)
        broad = on_arm.take(np.flatnonzero(events.anchored & ~events.focal))
        if len(slabs) % 8 == 0:  # after every arm would cost more time than it saves memory
            release_memory(count)
        return events, choose_candidates(
            search.genome.genes, span, broad, kind, samples, coverage.panel_share, parameters
        )

    events, evenly_rated = zip(*in_numpy.map(prepare, spans), strict=True)
    candidates = with_density_rates(events, evenly_rated, parameters, in_numpy)
    found = discover(coverage, spans, events, candidates, kind, replicates, parameters, search.seed, runner)

    passing = found.passing(search.max_q)
    indices = [index for index, chosen in enumerate(passing) if chosen.any()]
    described = in_numpy.map(
        lambda at: list(_loci(found.arm(at), found.peaks[at], passing[at], found.calibration, kind, search)),
        indices,
        f"Bounding {kind} loci",
    )
    loci = list(chain.from_iterable(described))
    facts = {
        "focal_events": sum(int(arm.focal.sum()) for arm in events),
        "replicates": replicates,
        "least_carriers": round(support.least_carriers(found, kind), 1),
        "peaks_too_weak_or_near": sum(int(chosen.sum()) for chosen in passing) - len(loci),
    }
    return loci, score_track(coverage, found), facts


def _loci(
    arm: ArmModel, peaks: Peaks, passing: Bools, calibration: Calibration, kind: Alteration, search: Search
) -> Iterator[Locus]:
    unclaimed, log_q, genes = ~peaks.took(passing), calibration.log_q(peaks.neg_log_p), search.genome.genes
    may_be_fragile = kind is LOSS and search.coverage.panel_share < 0.5  # a panel does not show where losses end
    bounded: list[Boundary] = []
    for peak in np.flatnonzero(passing).tolist():
        candidate, taken = int(peaks.candidate[peak]), peaks.owner == peak
        rows = np.flatnonzero(taken)
        fold, window = support.fold(arm, candidate, rows), search_window(arm, candidate, rows, bounded)
        recurs = np.ptp(arm.events.sample[rows]) > 0
        if fold < search.parameters.min_fold or window is None or not recurs:
            continue
        boundary = locate(arm, window, taken | unclaimed, genes, kind)
        bounded.append(boundary)
        peak_start, peak_end = _reaching_events(boundary, arm.events.start_bp[rows], arm.events.end_bp[rows])
        random = generator(search.seed, "resample", kind, arm.span.arm, candidate)
        yield Locus(
            kind,
            arm.span.chrom,
            min(boundary.start, peak_start),
            max(boundary.end, peak_end),
            peak_start,
            peak_end,
            score=float(peaks.score[peak]),
            log10_p=float(-peaks.neg_log_p[peak] / np.log(10)),
            log10_q=float(log_q[peak] / np.log(10)),
            effect=float(np.log2(fold)),
            nearby=boundary.nearby,
            neighbourhood=boundary.neighbourhood,
            stability=support.stability(arm, candidate, rows, calibration, search.max_q, random),
            flag="fragile" if may_be_fragile and support.is_fragile(arm, boundary, genes) else "",
        )


def _reaching_events(boundary: Boundary, starts: Positions, ends: Positions) -> tuple[int, int]:
    """The peak. If it lies in a gap between markers, it is drawn out to where most of its events were measured."""
    start, end = boundary.peak_start, boundary.peak_end
    if np.mean((starts < end) & (ends > start)) > LEAST_MEASURED:
        return start, end
    middle = len(starts) // 2
    return min(start, int(np.sort(ends)[-1 - middle]) - 1), max(end, int(np.sort(starts)[middle]) + 1)

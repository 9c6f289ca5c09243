"""Whole-genome cohorts with known drivers, as a SNP array and a segmenter would report them.

Tumours differ in purity, sex, noise and instability. They gain and lose arms at rates that differ by arm, and carry
focal passengers of every length. The drivers are genes drawn at random.
"""

from typing import NamedTuple

import numpy as np

from cnvcore.genome import Genome
from cnvcore.model import Bools, Floats, Positions, Segments, Table
from cnvcore.runtime.randomness import generator

MARKER_SPACING = 3000
PROBE_NOISE = 0.2
DRIVER_SHARES = (0.25, 0.2, 0.15, 0.12, 0.1, 0.08)
FOCAL_PASSENGERS = 30
FALSE_BREAKS = 25


class Events(NamedTuple):
    sample: Positions
    arm: Positions
    start: Positions
    end: Positions
    copies: Floats


def simulate_cohort(genome: Genome, tumours: int = 200, drivers: int = 12, *, seed: int = 0) -> tuple[Segments, Table]:
    """A cohort's segments, and a row for each planted driver. Needs a genome with genes and enough arms."""
    rng = generator(seed, "tumours")
    instability = rng.lognormal(-0.2, 0.6, tumours)
    genes = _pick_genes(genome, drivers, rng)
    gained = np.arange(drivers) % 2 == 0
    driver, sample = np.nonzero(rng.random((drivers, tumours)) < np.resize(np.repeat(DRIVER_SHARES, 2), (drivers, 1)))
    parts = [
        arm_events(genome, instability, rng),
        focal_passengers(genome, instability, rng),
        driver_events(genome, sample, genes[driver], gained[driver], rng),
    ]
    segments = _measured(genome, joined(*parts), tumours, rng)
    planted = {
        "gene": genome.genes.symbol[genes],
        "type": np.where(gained, "gain", "loss"),
        "chrom": np.array(genome.chromosomes)[genome.genes.chrom[genes]],
        "start": genome.genes.start[genes],
        "end": genome.genes.end[genes],
        "n_samples": np.bincount(driver, minlength=drivers),
    }
    return segments, Table(planted)


def recovered(drivers: Table, loci: Table, reach: int = 0) -> Table:
    """The drivers, each with the first locus of its kind within `reach` and its rank there; 0 where there is none."""
    found = np.zeros((2, len(drivers)), np.int64)
    for row, driver in enumerate(drivers.rows()):
        same = (loci["type"] == driver["type"]) & (loci["chrom"] == driver["chrom"])
        overlaps = same & (loci["start"] < driver["end"] + reach) & (loci["end"] > driver["start"] - reach)
        if overlaps.any():
            at = overlaps.argmax()
            named = loci["genes"][at].split(",")
            found[:, row] = loci["locus"][at], named.index(driver["gene"]) + 1 if driver["gene"] in named else 0
    return Table(drivers.stored | {"locus": found[0], "gene_rank": found[1]})


def joined(*parts: Events) -> Events:
    return Events._make(np.concatenate(columns) for columns in zip(*parts, strict=True))


def arm_of(genome: Genome, rows: Positions) -> Positions:
    offsets, arms, genes = genome.offsets(), genome.arms, genome.genes
    return np.searchsorted(offsets[arms.chrom] + arms.start, offsets[genes.chrom[rows]] + genes.start[rows]) - 1


def _measured_arms(genome: Genome) -> Positions:
    return np.flatnonzero(np.array(genome.chromosomes)[genome.arms.chrom] != "Y")


def _pick_genes(genome: Genome, count: int, rng: "np.random.Generator") -> Positions:
    """Coding genes of ordinary length, each on an arm of its own."""
    genes, arms = genome.genes, genome.arms
    rows = rng.permutation(np.flatnonzero(genes.coding & (genes.end - genes.start < 300_000)))
    arm = arm_of(genome, rows)
    inside = (arms.chrom[arm] == genes.chrom[rows]) & (genes.end[rows] < arms.end[arm])
    inside &= np.isin(arm, _measured_arms(genome))
    return rows[inside][np.sort(np.unique(arm[inside], return_index=True)[1])[:count]]


def arm_events(genome: Genome, instability: Floats, rng: "np.random.Generator") -> Events:
    """Two in three span their arm; the rest run from the telomere to a break."""
    arms, usable = genome.arms, _measured_arms(genome)
    rates = rng.choice([0.04, 0.06, 0.1, 0.35], (2, len(usable), 1), p=[0.4, 0.3, 0.2, 0.1])
    direction, which, sample = np.nonzero(rng.random((2, len(usable), len(instability))) < rates * instability)
    arm = usable[which]
    start, end = arms.start[arm], arms.end[arm]
    stop, partial = rng.integers(start + 1, end), rng.random(len(arm)) < 1 / 3
    p_arm = start == 0
    start, end = np.where(partial & ~p_arm, stop, start), np.where(partial & p_arm, stop, end)
    return Events(sample, arm, start, end, np.where(direction, -1.0, 1.0))


def focal_passengers(genome: Genome, instability: Floats, rng: "np.random.Generator") -> Events:
    """Some are subclonal. Events of no copies stand for the breaks that a segmenter finds in noise."""
    arms, usable = genome.arms, _measured_arms(genome)
    sample = np.repeat(np.arange(len(instability)), rng.poisson(FOCAL_PASSENGERS * instability + FALSE_BREAKS / 2))
    lengths = (arms.end - arms.start)[usable]
    arm = rng.choice(usable, len(sample), p=lengths / lengths.sum())
    middle = rng.integers(arms.start[arm], arms.end[arm])
    reach = rng.lognormal(np.log(600_000), 1.4, len(sample)).astype(np.int64) + 1
    real = rng.random(len(sample)) > 1 / (1 + 2 * FOCAL_PASSENGERS * instability[sample] / FALSE_BREAKS)
    copies = rng.choice([-1, -0.5, 0.5, 1, 2], len(sample), p=[0.36, 0.12, 0.12, 0.33, 0.07])
    return Events(sample, arm, middle - reach, middle + reach, copies * real)


def driver_events(
    genome: Genome, sample: Positions, gene: Positions, gained: Bools, rng: "np.random.Generator"
) -> Events:
    """A gain covers its gene; a loss need only touch it."""
    start, end = genome.genes.start[gene], genome.genes.end[gene]
    touched = rng.integers(start, end)
    before, after = rng.lognormal(np.log(700_000), 1.2, (2, len(gene))).astype(np.int64) + 1
    copies = np.where(gained, rng.geometric(0.35, len(gene)), -rng.integers(1, 3, len(gene)))
    start, end = np.where(gained, start, touched) - before, np.where(gained, end, touched) + after
    return Events(sample, arm_of(genome, gene), start, end, copies.astype(np.float64))


def germline(genome: Genome, male: Bools) -> Events:
    """The inherited copies of each measured arm."""
    arms, usable = genome.arms, _measured_arms(genome)
    sample, arm = np.repeat(np.arange(len(male)), len(usable)), np.tile(usable, len(male))
    return Events(sample, arm, arms.start[arm], arms.end[arm], _inherited(genome, arm, male[sample]))


def _inherited(genome: Genome, arm: Positions, male: Bools) -> Floats:
    return np.where((np.array(genome.chromosomes)[genome.arms.chrom] == "X")[arm] & male, 1.0, 2.0)


def stacked(genome: Genome, events: Events) -> Events:
    """The sum of the events on each arm, as sorted segments that end on markers."""
    sample, arm, arms = np.tile(events.sample, 2), np.tile(events.arm, 2), genome.arms
    edge = np.clip(np.concatenate([events.start, events.end]), arms.start[arm], arms.end[arm]) // MARKER_SPACING
    order = np.lexsort((edge, arm, sample))
    copies = np.cumsum(np.concatenate([events.copies, -events.copies])[order])
    sample, arm, edge = sample[order], arm[order], edge[order] * MARKER_SPACING
    rows = np.flatnonzero((np.diff(arm) == 0) & (np.diff(sample) == 0) & (np.diff(edge) > 0))
    return Events(sample[rows], arm[rows], edge[rows], edge[rows + 1], copies[rows])


def _measured(genome: Genome, events: Events, tumours: int, rng: "np.random.Generator") -> Segments:
    """Stack the events on each arm, mix in normal cells, and add the noise of a mean over each segment's markers."""
    male = rng.random(tumours) < 0.5
    sample, arm, start, end, copies = stacked(genome, joined(germline(genome, male), events))
    markers = (end - start) // MARKER_SPACING
    purity, normal = rng.uniform(0.35, 0.95, tumours)[sample], _inherited(genome, arm, male[sample])
    tumour = np.maximum(copies, np.where(normal == 1, 0.5, 0))
    spread = rng.lognormal(0, 0.3, tumours)[sample] * np.hypot(PROBE_NOISE / np.sqrt(markers), 0.015)
    log2 = np.log2((purity * tumour + (1 - purity) * normal) / 2) + rng.normal(0, spread)
    log2 += rng.normal(0, 0.05, tumours)[sample]
    return Segments(
        samples=tuple(f"T{number:0{len(str(tumours))}}" for number in range(1, tumours + 1)),
        chromosomes=genome.chromosomes,
        sample=sample.astype(np.int32),
        chrom=genome.arms.chrom[arm],
        start=start,
        end=end,
        log2=log2.round(4),
        markers=markers.astype(np.int32),
    )

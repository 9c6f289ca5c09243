"""How many passenger mutations each gene should have, learnt from the cohort's own genes."""

import math
from dataclasses import dataclass

import numpy as np

from cnvcore.genome import Genes
from cnvcore.model import Effect, Floats, Mutations, Positions
from cnvcore.targets.parameters import EvidenceParameters

USUAL_CODING_LENGTH = 1300
PANEL_BELOW = 0.5
"""Mutations are of a panel if they fall in under this share of the genes that an exome's would."""
REPEATS_FOLD, SPARE_REPEATS = 3, 10
"""Or if the genes with several are this many times an exome's, and this many more, which drivers may explain."""
EFFECT_PRIOR = 100
"""A tumour's mix of effects is drawn towards the cohort's as if by this many mutations."""
_SHAPES = 2.0 ** np.arange(-1, 4.6, 0.5)
_USUAL_NODES, _ODD_NODES = np.array([-4.0, -2.3, -0.6, 1.1]), np.array([-1.1, 0.6])
"""Where a gene's log rate is evaluated, in standard deviations. Drivers inflate its estimate, so most lie below it."""
ODD_SPREAD = 1.5
LENGTH_CLASSES = 8


@dataclass(frozen=True, slots=True)
class Background:
    length: Floats
    """Each gene's coding length; 0 if it does not code or was not sequenced."""
    expected: Floats
    """Each gene's passengers in the whole cohort, at a few values of its uncertain rate: genes by values."""
    weight: Floats
    """The posterior of those values, were all the gene's mutations passengers."""
    share: Floats
    """The share of a gene's passengers that are in each sample and of each effect: samples by effects."""
    facts: dict[str, float | int]


def coding_lengths(genes: Genes, known: Floats) -> Floats:
    return np.where(genes.coding, np.nan_to_num(known, nan=USUAL_CODING_LENGTH), 0)


def fit_background(mutations: Mutations, length: Floats, parameters: EvidenceParameters) -> Background:
    """A gene's rate is its coding length times the local rate, times a gamma-distributed factor of its own."""
    count = np.bincount(mutations.gene, minlength=len(length))
    if is_panel(count, length):
        length = length * (count > 0)
    rows = np.flatnonzero(length)
    mean = _local_means(count[rows], _effective_lengths(count[rows], length[rows]), parameters.neighbours)
    shape = max(_SHAPES.tolist(), key=lambda shape: _log_marginal(count[rows], mean, shape, parameters.odd_genes))
    expected, weight = np.ones((2, len(length), len(_USUAL_NODES) + len(_ODD_NODES)))
    expected[rows], weight[rows] = _rate_posterior(count[rows], mean, shape, parameters.odd_genes)
    facts = {"sequenced_genes": len(rows), "rate_variation": round(shape**-0.5, 3)}
    return Background(length, expected, weight / weight.sum(axis=1, keepdims=True), _sample_shares(mutations), facts)


def is_panel(count: Positions, length: Floats) -> bool:
    """Many mutations show a panel by the genes that they miss, and a few by the genes that they hit again."""
    mean = _as_in_exome(count, length)
    repeats = (-np.expm1(-mean) - mean * np.exp(-mean)).sum()
    return fills_panel(count, length) or bool((count > 1).sum() > REPEATS_FOLD * repeats + SPARE_REPEATS)


def fills_panel(count: Positions, length: Floats) -> bool:
    return bool((count > 0).sum() < PANEL_BELOW * -np.expm1(-_as_in_exome(count, length)).sum())


def _as_in_exome(count: Positions, length: Floats) -> Floats:
    """The busiest genes count only as much as five others, or a few strong drivers would pass for a panel."""
    return length * np.minimum(count, 5 * np.median(count[count > 0])).sum() / length.sum()


def _effective_lengths(count: Positions, length: Floats) -> Floats:
    """Lengths raised to the power at which the cohort's mutations grow with them: near 1, if genes are read evenly."""
    classes = np.array_split(np.argsort(length, kind="stable"), LENGTH_CLASSES)
    if len(length) < 20 * LENGTH_CLASSES or length[classes[-2]].mean() < 2 * length[classes[0]].mean():
        return length
    lengths, counts = (np.array([values[rows].mean() for rows in classes]) for values in (length, count))
    power = np.polyfit(np.log(lengths), np.log(counts + LENGTH_CLASSES / len(length)), 1)[0]
    return length ** np.clip(power, 0, 1)


def _local_means(count: Positions, length: Floats, neighbours: int) -> Floats:
    """Late-replicating and silent regions mutate more. A gene is left out of its own rate, and outliers are capped."""
    even = length * count.sum() / length.sum()
    capped = np.minimum(count, 4 * even + 3)
    even *= capped.sum() / even.sum()
    window = np.ones(2 * neighbours + 1)
    window[neighbours] = 0
    weight = 1 / (1 + even / 8)  # so that one huge gene does not speak for its region
    seen, due = (np.convolve(weight * values, window)[neighbours:-neighbours] for values in (capped, even))
    return even * (seen + 10) / (due + 10)


def _log_marginal(count: Positions, mean: Floats, shape: float, odd_genes: float) -> float:
    """The log likelihood of the counts, less a constant, under a mixture of two negative binomials."""

    def negative_binomial(shape: float) -> Floats:
        rising = np.append(0, np.cumsum(np.log(shape + np.arange(count.max()))))
        return rising[count] + shape * math.log(shape) - (shape + count) * np.log(shape + mean)

    usual, odd = negative_binomial(shape) + math.log1p(-odd_genes), negative_binomial(1) + math.log(odd_genes)
    return float(np.logaddexp(usual, odd).sum())


def _rate_posterior(count: Positions, mean: Floats, shape: float, odd_genes: float) -> tuple[Floats, Floats]:
    """Some values of each gene's expected passengers, and their weights in a sum that stands for an integral.

    A usual gene's factor has a gamma distribution, and an odd one's a wide log-normal. Each has values of its own.
    """
    counts, means = count[:, None], mean[:, None]
    usual_step, odd_step = (1 / np.sqrt(prior + counts) for prior in (shape, ODD_SPREAD**-2))
    usual = np.log((shape + counts) / (shape + means)) + usual_step * _USUAL_NODES
    odd = np.log((0.5 + counts) / (0.5 + means)) + odd_step * _ODD_NODES
    log_usual = (
        shape * (math.log(shape) + usual - np.exp(usual)) - math.lgamma(shape) + np.log((1 - odd_genes) * usual_step)
    )
    log_odd = -0.5 * (odd / ODD_SPREAD) ** 2 + np.log(odd_genes * odd_step / (ODD_SPREAD * math.sqrt(2 * math.pi)))
    log_factor = np.hstack([usual, odd])
    expected = means * np.exp(log_factor)
    log_weight = np.hstack([log_usual, log_odd]) + counts * log_factor - expected
    return expected, np.exp(log_weight - log_weight.max(axis=1, keepdims=True))


def _sample_shares(mutations: Mutations) -> Floats:
    cells = mutations.sample.astype(np.int64) * len(Effect) + mutations.effect
    counts = np.bincount(cells, minlength=len(mutations.samples) * len(Effect)).reshape(-1, len(Effect))
    totals = counts.sum(axis=1, keepdims=True)
    mix = (counts + EFFECT_PRIOR * counts.sum(axis=0) / counts.sum()) / (totals + EFFECT_PRIOR)
    return mix * totals / counts.sum()

"""The places that are scored: coding genes, and a grid between them."""

from dataclasses import dataclass

import numpy as np

from cnvcore.events.slabs import Slabs
from cnvcore.genome import Genes
from cnvcore.methods.default.parameters import Parameters
from cnvcore.methods.default.spans import MeasuredArm
from cnvcore.methods.default.weights import event_count
from cnvcore.model import Alteration, Floats, Positions, Regions
from cnvcore.scoring.containment import containing_weight
from cnvcore.stats.medians import median


@dataclass(frozen=True, slots=True)
class CandidateSites:
    """Disjoint and sorted. `start` and `end` count from the span's start, and a point has them equal."""

    start_bp: Positions
    end_bp: Positions
    start: Floats
    end: Floats
    density_class: Positions
    rate: Floats
    """The passenger rate there, as a multiple of the arm's."""
    rate_variance: Floats
    neg_log_prior: Floats
    """How much less likely a target is there than at the likeliest candidate. It is taken from -ln p."""


def choose_candidates(
    genes: Genes,
    span: MeasuredArm,
    broad: Slabs,
    kind: Alteration,
    samples: int,
    panel_share: float,
    parameters: Parameters,
) -> CandidateSites:
    """A loss need only touch a gene, so genes are taken whole. A gain must cover it, so its middle stands for it."""
    rows = genes.overlapping(span.chrom, span.start, span.end)
    rows = rows[genes.coding[rows]]
    gene_start, gene_end = np.maximum(genes.start[rows], span.start), np.minimum(genes.end[rows], span.end)
    middles = np.unique((gene_start + gene_end) // 2)
    if kind.must_cover:
        gene_start = gene_end = middles
    else:
        merged = Regions(genes.chrom[rows], gene_start, gene_end).merged(touching=False)
        gene_start, gene_end = merged.start, merged.end

    points = max(1, (span.end - span.start) // parameters.grid)
    grid = span.start + (2 * np.arange(points) + 1) * (span.end - span.start) // (2 * points)
    grid = grid[
        np.searchsorted(gene_start, grid + parameters.grid // 4)
        == np.searchsorted(gene_end, grid - parameters.grid // 4)
    ]
    order = np.argsort(np.concatenate([gene_start, grid]))
    start, end = np.concatenate([gene_start, grid])[order], np.concatenate([gene_end, grid])[order]
    variance = (
        parameters.rate_spread**2
        + (parameters.rate_spread_per_mb * np.minimum(end - start, parameters.long_gene) / 1e6) ** 2
        + parameters.rate_spread_panel**2 * panel_share
    )
    centres, reach = (start + end) // 2, parameters.density_reach
    neg_log_prior = _broad_neg_log_prior(broad, centres, samples, parameters)
    if len(rows):
        neg_log_prior[order >= len(gene_start)] += parameters.gene_log_odds
    genes_near = np.searchsorted(middles, centres + reach) - np.searchsorted(middles, centres - reach)
    density = np.digitize(genes_near, parameters.density_edges)
    return CandidateSites(
        start, end, span.place(start), span.place(end), density, span.relative_cover(centres), variance, neg_log_prior
    )


def _broad_neg_log_prior(broad: Slabs, positions: Positions, samples: int, parameters: Parameters) -> Floats:
    """Long events from an arm's end are not scored, but where they stop hints at which side holds a target."""
    held = containing_weight(broad.start, broad.end, positions, positions + 1, event_count(broad, parameters))
    shortfall = (1 - np.tanh((held - median(held)) / (parameters.broad_share * samples))) / 2
    return parameters.broad_log_odds * np.round(4 * shortfall) / 4  # few steps let candidates share thresholds

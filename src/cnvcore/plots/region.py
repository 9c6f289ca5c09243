"""Any gene or stretch of the genome: how often it is gained and lost, and the samples' segments over it."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from cnvcore.followup.common import is_tumour
from cnvcore.model import KINDS, Regions, region_values
from cnvcore.plots import colours
from cnvcore.plots.arguments import require_count, require_result
from cnvcore.plots.closeup import MOST_FLANK, Closeups, Window, evenly
from cnvcore.plots.genome import mirror_percentages
from cnvcore.plots.genome_view import SIDE
from cnvcore.plots.places import Place, find_place
from cnvcore.plots.style import DASHED, axes_or_new, legend_above, literal, panels, set_title
from cnvcore.plots.window_panels import draw_lower, draw_segments, finish_panels, lower_heights
from cnvcore.result import Result

HEIGHTS = (1.2, 2.4)
BINS, MOST_ROWS = 300, 300


def plot_region(result: Result, region: str, ax: Axes | None = None, *, flank: int | None = None) -> Axes:
    """A gene, band, arm, chromosome or `chr8:127000000-129000000`, whether or not it holds a locus.

    `flank` bases are shown on each side: by default 2 Mb round anything shorter than that, and otherwise none. Every
    sample has a row, from the highest value down. The panels are `ax.child_axes`.
    """
    place, segments = find_place(require_result(result).genome, region), result.cohort.segments
    if flank is None:
        flank = MOST_FLANK if place.end - place.start < MOST_FLANK or place.gene is not None else 0
    flank = require_count(flank, "flank")
    start, end = max(0, place.start - flank), min(int(result.genome.lengths[place.chrom]), place.end + flank)
    values = region_values(segments, place.regions, "mean" if place.gene is None else "extreme")[0]
    order = np.argsort(np.nan_to_num(values), kind="stable").astype(np.int32)
    loci = [
        locus
        for locus in result.findings.loci
        if locus.chrom == place.chrom and locus.start < end and locus.end > start
    ]
    own = [place.gene] if place.gene is not None else [locus.genes[0] for locus in loci if len(locus.genes)]
    chosen = order[np.unique(np.append(evenly(len(order), MOST_ROWS - 1), len(order) - 1))]
    view = Closeups(result).window(chosen, place.chrom, start, end, np.array(own, np.int32))

    ax = axes_or_new(ax, *region_size(result))
    shares, rows, *rest = made = panels(ax, *HEIGHTS, *lower_heights(result))
    _draw_shares(shares, result, place, view)
    drawn = f" ({len(chosen)} drawn)" if len(chosen) < len(order) else ""
    draw_segments(rows, view, result, f"{len(order):,} samples{drawn}")
    draw_lower(rest, view, result, np.array(own, np.int32), colours.INK)
    keys = [Patch(color=colours.KIND[kind], label=kind.title()) for kind in KINDS]
    for locus in loci:
        low, high = (0.5, 1) if locus.kind.sign > 0 else (0, 0.5)
        shares.axvspan(locus.start, locus.end, low, high, color=colours.BOUNDARY, linewidth=0.8, zorder=0)
    if loci:
        keys.append(Patch(color=colours.BOUNDARY, label="Reported locus"))
    legend_above(shares, keys)
    for panel in (shares, rows) if flank else ():
        for edge in (place.start, place.end):
            panel.axvline(edge, **DASHED)
    finish_panels(made, view, result.genome, place.chrom)
    set_title(ax, literal(place.name))
    return ax


def region_size(result: Result) -> tuple[float, float]:
    return 5.6, 1.1 + sum(HEIGHTS) + sum(lower_heights(result))


def _draw_shares(ax: Axes, result: Result, place: Place, view: Window) -> None:
    edges = np.unique(np.linspace(view.start, view.end, BINS + 1).astype(np.int64))
    bins = Regions(np.full(len(edges) - 1, place.chrom, np.int32), edges[:-1], edges[1:])
    tumours = result.cohort.of_samples(is_tumour(result))
    values, highest = region_values(tumours.segments, bins), 0.0
    measured = np.maximum((~np.isnan(values)).sum(axis=1), 1)
    for kind in KINDS:
        share = (kind.sign * values > kind.sign * tumours.threshold(kind)).sum(axis=1) / measured
        ax.stairs(SIDE[kind] * 100 * share, edges, fill=True, color=colours.KIND[kind], linewidth=0)
        highest = max(highest, share.max())
    mirror_percentages(ax, highest, name_sides=False)

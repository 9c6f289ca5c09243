"""Gains and losses of whole arms."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from cnvcore.model import GAIN
from cnvcore.plots import colours
from cnvcore.plots.arguments import require_result
from cnvcore.plots.curves import shown_arms
from cnvcore.plots.genome import mirror_percentages
from cnvcore.plots.genome_view import SIDE
from cnvcore.plots.labels import fit_ticks
from cnvcore.plots.style import PAGE, axes_or_new, legend_above
from cnvcore.result import Result

ARMS_SIZE = (PAGE, 2.9)
FAINT = 0.3


def plot_arms(result: Result, ax: Axes | None = None) -> Axes:
    """How often each arm is gained and lost, beside what chance would give. Significant arms are dark."""
    ax, max_q = axes_or_new(ax, *ARMS_SIZE), require_result(result).settings.max_q
    arms, total = shown_arms(result)
    x = np.arange(len(arms[GAIN]))
    for kind, table in arms.items():
        shades = [to_rgba(colours.KIND[kind], 1 if q <= max_q else FAINT) for q in table["q_value"]]
        ax.bar(x, SIDE[kind] * 100 * table["frequency"], 0.78, color=shades, linewidth=0)
        ax.hlines(SIDE[kind] * 100 * table["expected_frequency"], x - 0.39, x + 0.39, colours.INK, linewidth=0.8)
    ax.set_xlim(-0.7, max(len(x), 1) - 0.3)
    fit_ticks(ax.xaxis, x, arms[GAIN]["arm"].tolist(), across=True, size="small")
    ax.tick_params(axis="x", length=0)
    ax.set_xlabel("Arm" if len(x) == total else f"Arm (the {len(x)} most significant of {total:,})")
    shares = [table[column] for table in arms.values() for column in ("frequency", "expected_frequency")]
    mirror_percentages(ax, np.nanmax(shares, initial=0))
    keys = [
        Patch(color="#555555", linewidth=0, label=f"q ≤ {max_q:g}"),
        Patch(color="#555555", linewidth=0, alpha=FAINT, label="Not significant"),
        Line2D([], [], color=colours.INK, linewidth=0.8, label="Expected by chance"),
    ]
    legend_above(ax, keys)
    return ax

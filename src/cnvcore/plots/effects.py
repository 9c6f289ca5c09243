"""Odds or hazard ratios with their intervals, adjusted beside unadjusted."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from cnvcore.followup import Comparison, Survival
from cnvcore.followup.common import SIGNIFICANT, strongest
from cnvcore.plots import colours
from cnvcore.plots.arguments import require_count
from cnvcore.plots.closeup import feature_label, scientific
from cnvcore.plots.style import DASHED, PAGE, axes_or_new, legend_above, literal, say_empty
from cnvcore.runtime import InputError, in_words

ROWS = 20
WIDEST = 300


def plot_effects(answer: Comparison | Survival, ax: Axes | None = None, *, top: int = ROWS, arms: bool = False) -> Axes:
    """A forest plot of the `top` loci, or `arms`, of what `compare` or `survival` gave."""
    if not isinstance(answer, Comparison | Survival):
        raise InputError(f"plot_effects draws what compare or survival gives, not a {type(answer).__name__}")
    table = strongest(answer.arms if arms else answer.table, require_count(top, "top"))
    ax = axes_or_new(ax, *effects_size(len(table)))
    if not len(table):
        return say_empty(ax, "Nothing could be tested")
    ratio, y = "odds_ratio" if isinstance(answer, Comparison) else "hazard_ratio", np.arange(len(table))
    series = [("unadjusted_", "Unadjusted", 0.0)]
    if answer.adjusted_for:
        series = [("unadjusted_", "Unadjusted", -0.17), ("", f"Adjusted for {in_words(answer.adjusted_for)}", 0.17)]
    keys = []
    for column, (prefix, name, shift) in enumerate(series):
        colour = colours.INK if column == len(series) - 1 else "#A0A0A0"
        low, middle, high = (table[f"{prefix}{ratio}{end}"] for end in ("_low", "", "_high"))
        ax.hlines(y + shift, low, high, color=colour, linewidth=0.9)
        ax.plot(middle, y + shift, "s", color=colour, markersize=3, markeredgewidth=0)
        keys.append(Line2D([], [], color=colour, marker="s", markersize=3, linewidth=0.9, label=literal(name, 50)))
        _write_q(ax, table[f"{prefix}log10_q"], column, "q, unadj." if prefix else "q, adjusted")
    ends = np.concatenate([table[f"{prefix}{ratio}{end}"] for prefix, _, _ in series for end in ("_low", "_high")])
    low, high = np.clip([np.nanmin(ends, initial=1), np.nanmax(ends, initial=1)], 1 / WIDEST, WIDEST)
    margin = (high / low) ** 0.04
    ax.set(xscale="log", xlim=(low / margin, high * margin), ylim=(len(table) - 0.4, -0.6), xlabel=_axis_title(answer))
    if high / low > 5:
        ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high / low < 300 else (1,)))
    else:
        ax.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    ax.xaxis.set_minor_locator(NullLocator())
    ax.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    ax.axvline(1, **DASHED)
    ax.set_yticks(y, [_row_name(answer, row) for row in table.rows()], fontsize="small")
    for label, kind in zip(ax.get_yticklabels(), table["type"].tolist(), strict=True):
        label.set_color(colours.KIND[kind])
    ax.tick_params(axis="y", length=0)
    ax.spines[["top", "right", "left"]].set_visible(False)
    legend_above(ax, keys)
    return ax


def effects_size(rows: int) -> tuple[float, float]:
    return PAGE, 0.9 + 0.2 * max(rows, 3)


def _write_q(ax: Axes, log10_q: Any, column: int, title: str) -> None:
    style: dict[str, Any] = {"textcoords": "offset fontsize", "fontsize": "small", "annotation_clip": False}
    across = 1.5 + 7.5 * column
    ax.annotate(title, (1, 1), (across, 0.5), "axes fraction", color=colours.GREY, **style)
    for row, value in enumerate(log10_q.tolist()):
        text, weight = "–" if np.isnan(value) else scientific(value), "bold" if 10**value <= SIGNIFICANT else "normal"
        ax.annotate(text, (1, row), (across, 0), ax.get_yaxis_transform(), va="center", fontweight=weight, **style)


def _row_name(answer: Comparison | Survival, row: dict[str, Any]) -> str:
    name = literal(feature_label(answer.scan, row), 40)
    return (
        f"{name}, in {literal(row['group'], 20)}"
        if isinstance(answer, Comparison) and len(answer.contrasts) > 1
        else name
    )


def _axis_title(answer: Comparison | Survival) -> str:
    if isinstance(answer, Survival):
        return f"Hazard ratio of carriers ({literal(answer.event, 24)}), with 95% interval"
    first = answer.contrasts[0]
    if first.amounts is not None:
        return f"Odds ratio for each unit of {literal(answer.by, 30)}, with 95% interval"
    group = "each group" if len(answer.contrasts) > 1 else literal(first.group, 36)
    return f"Odds ratio, with 95% interval\n{group} against {literal(first.versus, 36)}"

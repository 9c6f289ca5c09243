"""Gains above and losses below, along the whole genome."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

from cnvcore.model import Alteration, Floats
from cnvcore.plots import colours, curves
from cnvcore.plots.arguments import require_result
from cnvcore.plots.genome_view import BINS, LABELS, SIDE, GenomeView, Labels, genome_view
from cnvcore.plots.labels import (
    BeforeDrawing,
    Measure,
    fit_ticks,
    label_chromosomes,
    leave_room,
    size_in_points,
)
from cnvcore.plots.point_labels import label_points
from cnvcore.plots.style import DASHED, PAGE, axes_or_new
from cnvcore.result import Result

GENOME_SIZE = (PAGE, 4.4)
MARGINS = (0.54, 0.22, 0.44, 0.06)


def plot_genome(result: Result, ax: Axes | None = None, *, labels: Labels = LABELS, kind: str | None = None) -> Axes:
    """The significance of gains and losses along the genome.

    Parameters
    ----------
    labels
        How many of the best loci of each kind to name; or a list of genes, cytobands and loci's numbers; or a dict
        from those to the text to show. A gene that is in no locus is named in grey.
    kind
        `gain` or `loss`, to draw that alone.
    """
    return draw_genome(genome_view(require_result(result), labels, kind), ax)


def draw_genome(view: GenomeView, ax: Axes | None) -> Axes:
    sides = {kind: curve.side for kind, curve in view.curves.items()}
    ax = axes_or_new(ax, *GENOME_SIZE)
    # The strongest loci are hundreds of orders of magnitude beyond the limit, and would flatten all the others.
    ax.set_yscale("function", functions=(lambda y: np.arcsinh(y / 2), lambda y: 2 * np.sinh(y)))
    label_chromosomes(ax, view.axis)
    reach = {side: _draw_kind(ax, view, kind) for kind, side in sides.items()}
    reach = {side: max(3, height, max(reach.values()) ** 0.4) for side, height in reach.items()}
    leave_room(ax, -reach.get(-1, 0), reach[1])
    ticks = dict.fromkeys(side * tick for tick in curves.Q_TICKS for side in reach if tick <= reach[side])
    fit_ticks(ax.yaxis, list(ticks), [str(abs(tick)) for tick in ticks], across=True)
    _finish_mirror(ax, "Significance (−log₁₀ q)", sides)
    if not any(len(curve.locus_x) for curve in view.curves.values()):
        note = f"No locus at q ≤ {view.max_q:g}"
        ax.text(0.5, 0.95, note, transform=ax.transAxes, ha="center", va="top", color=colours.GREY)
    elif view.names_best:
        marks = {" +": "+n more genes", "[": "[known driver]", "†": "† flagged"}
        _add_footnote(
            ax, "    ".join(words for mark, words in marks.items() if any(mark in at.text for at in view.names))
        )
    return ax


def _draw_kind(ax: Axes, view: GenomeView, kind: Alteration) -> float:
    """Gives the highest value drawn."""
    (side, curve, x, heights), axis, colour = view.curves[kind], view.axis, colours.KIND[kind]
    fill_steps(ax, axis.bins(BINS), side * curve, colour)
    if view.max_q < 1:
        ax.axhline(-side * np.log10(view.max_q), **DASHED)
    y = side * heights
    ax.vlines(x, 0, y, color=colour, linewidth=0.5)
    ax.plot(x, y, "o", color=colour, markersize=2, markeredgewidth=0, clip_on=False, in_layout=False)
    own, drawn = (
        [name for name in view.names if name.kind == kind],
        (np.r_[axis.bins(BINS)[:-1], x], np.r_[side * curve, y]),
    )
    texts = label_points(
        ax, [at.x for at in own], [side * at.height for at in own], [at.text for at in own], side, drawn
    )
    for text, name in zip(texts, own, strict=True):
        text.set(**name.style)
    return max(curve.max(), np.abs(y).max(initial=0))


def _add_footnote(ax: Axes, words: str) -> None:
    """On the line of the x axis's title, if there is room beside it."""
    place = ("axes fraction", ax.xaxis.label)
    note = ax.annotate(words, (1, 0), xycoords=place, ha="right", va="bottom", fontsize="small", color=colours.GREY)
    note.set(in_layout=False, zorder=5)

    def arrange(length: Measure) -> None:
        note.set_visible(2 * length(note) + length(ax.xaxis.label) + 20 < size_in_points(ax)[0])

    ax.add_artist(BeforeDrawing(arrange))


def fill_steps(ax: Axes, edges: Floats, heights: Floats, colour: str) -> None:
    changes = np.flatnonzero(np.diff(heights, prepend=np.nan, append=np.nan))
    ax.fill_between(edges[changes], np.append(heights, 0)[changes], step="post", color=colour, linewidth=0.15)


def mirror_percentages(ax: Axes, highest_share: float, *, name_sides: bool = True) -> None:
    """A y axis in per cent of samples, gains upward and losses downward."""
    reach = min(100, 10 * np.floor(10.5 * highest_share + 1))
    ax.set_ylim(-reach, reach)
    ax.yaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 2.5, 5, 10], integer=True))
    ax.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{abs(value):g}"))
    _finish_mirror(ax, "Samples (%)", SIDE if name_sides else {})


def _finish_mirror(ax: Axes, measure: str, sides: Mapping[Alteration, int]) -> None:
    ax.axhline(0, color=colours.INK, linewidth=0.5)
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines["bottom"].set_visible(len(sides) == 1)
    ax.set_ylabel(measure)
    for kind, side in sides.items():
        ax.annotate(
            kind.plural.title(), (1, 0), (4, 10 * side), ax.get_yaxis_transform(), "offset points",
            rotation=90, ha="left", va="bottom" if side > 0 else "top", color=colours.KIND[kind], fontweight="bold",
        )  # fmt: skip

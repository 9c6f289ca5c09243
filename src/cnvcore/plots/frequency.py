"""How often each position is gained and lost, in the cohort or in each of its groups."""

import numpy as np
from matplotlib.axes import Axes

from cnvcore.followup.common import is_tumour
from cnvcore.model import KINDS, SheetSource
from cnvcore.plots import colours, curves
from cnvcore.plots.arguments import require_result
from cnvcore.plots.genome import fill_steps, mirror_percentages
from cnvcore.plots.genome_view import BINS, SIDE
from cnvcore.plots.labels import label_chromosomes
from cnvcore.plots.style import PAGE, axes_or_new, kind_legend, literal, panels
from cnvcore.plots.tracks import UNKNOWN, Groups, annotations
from cnvcore.result import Result
from cnvcore.runtime import InputError

MOST_PANELS = 20


def plot_frequency(
    result: Result, ax: Axes | None = None, *, group: str | None = None, samples: SheetSource | None = None
) -> Axes:
    """The share of samples that are gained and lost, among those measured at each position.

    Parameters
    ----------
    group
        A column of the sample sheet. Each of its groups gets a panel, all on one scale; amounts are cut into thirds.
    samples
        The sample sheet, if it is not the scan's.
    """
    groups = annotations(require_result(result), group, (), samples)[0]
    groups = groups.among(is_tumour(result))
    shown = _shown(groups)
    ax, axis = axes_or_new(ax, *frequency_size(result, group, samples)), curves.cohort_axis(result)
    shares = [curves.frequencies(result.cohort, groups.member == place, axis, BINS) for place in shown]
    made = [ax] if group is None else panels(ax, *[1] * len(shown), gap=0.2 / len(shown))
    for panel, place, own in zip(made, shown, shares, strict=True):
        label_chromosomes(panel, axis)
        for kind in KINDS:
            fill_steps(panel, axis.bins(BINS), SIDE[kind] * 100 * own[kind], colours.KIND[kind])
        mirror_percentages(
            panel, max(share.max() for each in shares for share in each.values()), name_sides=group is None
        )
        if group is not None:
            title = f"{literal(groups.title, 30)}: {literal(groups.names[place], 70)} (n = {groups.sizes[place]:,})"
            panel.set_title(title, loc="left", y=1, pad=2, fontsize="small", fontweight="bold")
            panel.yaxis.label.set_fontsize("small")
        if panel is not made[-1]:
            panel.set_xlabel("")
    if group is not None:
        kind_legend(made[0])
    return ax


def frequency_size(result: Result, group: str | None, samples: SheetSource | None) -> tuple[float, float]:
    count = len(_shown(annotations(result, group, (), samples)[0].among(is_tumour(result))))
    return PAGE, 2.6 if group is None else 0.7 + count * (1.6 if count <= 3 else 1.15)


def _shown(groups: Groups) -> list[int]:
    places = [place for place in np.flatnonzero(groups.sizes).tolist() if groups.names[place] != UNKNOWN]
    if not 0 < len(places) <= MOST_PANELS:
        raise InputError(f"{groups.title} has {len(places):,} groups, and the figure has room for 1 to {MOST_PANELS}")
    return places

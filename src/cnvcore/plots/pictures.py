"""Which figures go into which files, at what size, and what the report says of each."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from matplotlib.axes import Axes

from cnvcore.events.carriers import Level
from cnvcore.followup import Comparison, Survival
from cnvcore.followup.common import strongest
from cnvcore.model import SheetSource, Table
from cnvcore.plots import (
    arms,
    comparison,
    cooccurrence,
    effects,
    frequency,
    heatmap,
    kaplan_meier,
    locus,
    oncoprint,
    region,
    sample,
)
from cnvcore.plots.closeup import locus_name, locus_or_region
from cnvcore.plots.files import Picture, genome_picture
from cnvcore.plots.genome_view import LABELS, Labels, genome_view
from cnvcore.plots.oncoprint_rows import ROWS
from cnvcore.plots.places import find_place
from cnvcore.plots.sample_data import Source, sample_data
from cnvcore.plots.style import PAGE
from cnvcore.result import Result

CURVES = 6


@dataclass(frozen=True, slots=True)
class Choices:
    """The options of the figures of a cohort."""

    labels: Labels = LABELS
    rows: Sequence[str] = ()
    group: str | None = None
    tracks: Sequence[str] = ()
    cluster: bool = False
    sheet: SheetSource | None = None
    level: Level = "focal"


def cohort_picture(result: Result, name: str, chosen: Choices) -> Picture:
    group, tracks = chosen.group, chosen.tracks
    shared: dict[str, Any] = {"group": group, "samples": chosen.sheet}
    split = f", split by {group}" if group else ""
    if name == "genome":
        return genome_picture(genome_view(result, chosen.labels))
    if name == "arms":
        return Picture(name, partial(arms.plot_arms, result), arms.ARMS_SIZE)
    if name == "frequency":
        caption = f"Frequency: The share of samples that are gained and lost{split}." if group else ""
        size = frequency.frequency_size(result, group, chosen.sheet)
        return Picture(name, partial(frequency.plot_frequency, result, **shared), size, caption=caption)
    if name == "heatmap":
        draw = partial(heatmap.plot_heatmap, result, tracks=tracks, cluster=chosen.cluster, **shared)
        ordering = "clustered by Ward's method" if chosen.cluster else "the most altered first"
        caption = f"Heat map: Every sample's profile{split}, {ordering}." if group or tracks or chosen.cluster else ""
        return Picture(name, draw, (PAGE, heatmap.HEATMAP_SIZE[1] + 0.3 * len(tracks)), caption=caption)
    draw = partial(
        oncoprint.plot_oncoprint, result, rows=chosen.rows or ROWS, tracks=tracks, level=chosen.level, **shared
    )
    rows = oncoprint.oncoprint_rows(result, chosen.rows or ROWS, chosen.level)
    size = oncoprint.oncoprint_size(len(rows), len(tracks) + bool(group), len(result.quality))
    return Picture(name, draw, size, caption=f"Oncoprint: A column for each sample{split}.")


def locus_picture(result: Result, wanted: int | str, flank: int | None = None) -> Picture:
    index = locus_or_region(result, wanted)
    if index is None:
        return region_picture(result, str(wanted), flank)
    name = f"locus-{index + 1}-{_file_name(locus_name(result, index))}"
    return Picture(name, partial(locus.plot_locus, result, index + 1, flank=flank), locus.locus_size(result, index))


def region_picture(result: Result, wanted: str, flank: int | None = None) -> Picture:
    name, draw = find_place(result.genome, wanted).name, partial(region.plot_region, result, wanted, flank=flank)
    caption = f"{name}: The share of samples that are gained and lost, and their segments."
    return Picture(f"region-{_file_name(name.replace(',', ''))}", draw, region.region_size(result), caption=caption)


def sample_pictures(source: Source, name: str, chromosome: str | None = None) -> list[Picture]:
    data, stem = sample_data(source, name), _file_name(name)
    if stem != name:  # two names may differ only in what was replaced
        stem += f"-{zlib.crc32(name.encode(errors='replace')):08x}"
    draw = partial(sample.draw_sample, data, chromosome=chromosome)
    if chromosome is not None:
        return [Picture(f"sample-{stem}-{_file_name(chromosome)}", draw, sample.sample_size(data))]
    null = Picture(f"null-{stem}", partial(sample.draw_null, data), sample.NULL_SIZE)
    return [Picture(f"sample-{stem}", draw, sample.sample_size(data)), null]


def comparison_pictures(answer: Comparison) -> list[Picture]:
    draw, size = partial(comparison.plot_comparison, answer), comparison.comparison_size(answer)
    frequencies = Picture("comparison", draw, size, caption="Each locus's frequency in each group.")
    return [frequencies, *_forests(answer, "comparison_effects", "comparison_arms")]


def survival_pictures(answer: Survival, wanted: Sequence[str] = ()) -> list[Picture]:
    """The curves are of the `wanted` loci and arms, or else of the most significant loci."""
    shown = list(wanted) or strongest(answer.table, CURVES)["locus"].tolist()
    for entry in shown:
        kaplan_meier.find_tested(answer, entry)
    if not shown:
        return _forests(answer, "survival", "survival_arms")
    columns, rows = min(len(shown), 2), (len(shown) + 1) // 2

    def draw(ax: Axes) -> None:
        figure = ax.figure
        ax.remove()
        for place, entry in enumerate(shown, 1):
            kaplan_meier.plot_survival(answer, entry, figure.add_subplot(rows, columns, place))

    size = (columns * kaplan_meier.CURVES_SIZE[0], rows * kaplan_meier.CURVES_SIZE[1])
    curves = Picture("survival_curves", draw, size, caption="Kaplan–Meier curves, which are not adjusted.")
    return [*_forests(answer, "survival", "survival_arms"), curves]


def pairs_picture(pairs: Table, result: Result) -> Picture:
    draw = partial(cooccurrence.plot_cooccurrence, pairs, scan=result)
    return Picture("pairs", draw, cooccurrence.COOCCURRENCE_SIZE, caption="The loci of the strongest pairs.")


def _forests(answer: Comparison | Survival, of_loci: str, of_arms: str) -> list[Picture]:
    return [
        Picture(
            name,
            partial(effects.plot_effects, answer, arms=table is answer.arms),
            effects.effects_size(len(strongest(table, effects.ROWS))),
            caption=f"The strongest {what}, with and without adjustment.",
        )
        for name, table, what in ((of_loci, answer.table, "loci"), (of_arms, answer.arms, "arms"))
    ]


def _file_name(text: str) -> str:
    return re.sub(r"[^\w.-]+", "_", text)[:50]

"""What the genome figure shows. It is small and free of matplotlib, so another process can be handed it to draw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from cnvcore.model import KINDS, Alteration, Floats
from cnvcore.plots import colours, curves
from cnvcore.plots.arguments import require_count
from cnvcore.plots.closeup import locus_label, locus_or_region
from cnvcore.plots.genome_axis import GenomeAxis
from cnvcore.plots.places import find_place
from cnvcore.result import Result

BINS = 2000
LABELS = 15
SIDE: dict[Alteration, int] = {kind: kind.sign for kind in KINDS}
Labels = int | Sequence[int | str] | Mapping[Any, str]


class Name(NamedTuple):
    text: str
    kind: Alteration
    x: float
    height: float
    style: dict[str, Any]


class Curve(NamedTuple):
    """One kind's significance, as -log10 q."""

    side: int
    heights: Floats
    locus_x: Floats
    locus_heights: Floats


@dataclass(frozen=True, slots=True)
class GenomeView:
    axis: GenomeAxis
    curves: dict[Alteration, Curve]
    names: list[Name]
    names_best: bool
    """Whether the names are those of the best loci, and not the user's choice."""
    max_q: float


def genome_view(result: Result, labels: Labels = LABELS, kind: str | None = None) -> GenomeView:
    axis, sides = curves.cohort_axis(result), {Alteration(kind): 1} if kind else SIDE
    heights = {own: curves.significance(result, own, axis, BINS) for own in sides}
    names = _chosen_names(result, axis, heights, labels) if np.iterable(labels) else _best_names(result, axis, labels)
    drawn = {}
    for own, side in sides.items():
        loci = [locus for locus in result.findings.loci if locus.kind == own]
        x = np.array([curves.peak_position(locus, axis) for locus in loci])
        drawn[own] = Curve(side, heights[own], x, np.array([-locus.log10_q for locus in loci]))
    return GenomeView(axis, drawn, names, not np.iterable(labels), result.settings.max_q)


def _locus_name(result: Result, axis: GenomeAxis, index: int, text: str) -> Name:
    locus = result.findings.loci[index]
    style = {
        "fontstyle": "italic" if len(locus.genes) else "normal",
        "color": colours.GREY if locus.flag else colours.INK,
    }
    return Name(text, locus.kind, curves.peak_position(locus, axis), -locus.log10_q, style)


def _best_names(result: Result, axis: GenomeAxis, labels: object) -> list[Name]:
    count = require_count(labels, "labels, if it is not a list of names,")
    best = [index for kind in KINDS for index in np.flatnonzero(result.loci["type"] == kind)[:count].tolist()]
    return [_locus_name(result, axis, index, locus_label(result, index, "\n")) for index in best]


def _chosen_names(result: Result, axis: GenomeAxis, heights: dict[Alteration, Floats], labels: Any) -> list[Name]:
    texts = labels if isinstance(labels, Mapping) else dict.fromkeys([labels] if isinstance(labels, str) else labels)
    names = []
    for wanted, text in texts.items():
        if (index := locus_or_region(result, wanted)) is not None:
            usual = locus_label(result, index, "\n") if str(wanted).strip().isdecimal() else wanted
            names.append(_locus_name(result, axis, index, str(text or usual)))
            continue
        place = find_place(result.genome, wanted)
        x = float(axis.at(place.chrom, (place.start + place.end) / 2))
        here = {kind: curve[min(int(x / axis.length * BINS), BINS - 1)] for kind, curve in heights.items()}
        kind, style = max(here, key=here.__getitem__), {"fontstyle": "italic", "color": colours.GREY}
        names.append(Name(str(text or place.name), kind, x, here[kind], style))
    return names

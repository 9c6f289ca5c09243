"""The numbers behind a locus view. Free of matplotlib, since the report draws them too."""

from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cnvcore._core import profiles
from cnvcore.delimited.conventions import probability_text
from cnvcore.genome import Genome
from cnvcore.model import Floats, Indices, Locus, Positions, Segments, profile_arrays
from cnvcore.plots.genome_axis import highest_in_bins
from cnvcore.plots.places import find_place
from cnvcore.prepare.alleles import allele_counts
from cnvcore.result import Result
from cnvcore.runtime import InputError

Rows = NDArray[np.intp]
LEAST_FLANK, MOST_FLANK, REACH = 1_000_000, 2_000_000, 10_000_000
NARROWEST = 700
SATURATED = 1.5
"""The log2 ratio at which the colour of an event gets no darker."""


@dataclass(frozen=True, slots=True)
class Window:
    """Some samples' segments, and the genes, in a stretch of one chromosome."""

    start: int
    end: int
    samples: Indices
    """Those that are drawn, from the bottom up."""
    row: Rows
    """For each of their segments in the window, its place in `samples`."""
    segments: Rows
    """Each one's row among the cohort's segments."""
    segment_start: Positions
    segment_end: Positions
    log2: Floats
    genes: Rows
    """The genes in the window: those of interest first, then the coding ones, each from the longest down."""


@dataclass(frozen=True, slots=True)
class Closeup(Window):
    """The window round a locus. Its carriers run from the narrowest event to the widest."""

    score: Floats
    """In even bins over the window, like the two sums; NaN where nothing was scored."""
    left_sum: Floats
    right_sum: Floats


class Closeups:
    """Cuts windows out of one result."""

    def __init__(self, result: Result) -> None:
        self._genome, self._segments = result.genome, result.cohort.segments
        self._profiles = profile_arrays(self._segments)

    def around(self, locus: Locus, *, flank: int | None = None, most_rows: int = 300, bins: int = 600) -> Closeup:
        """With more than `most_rows` carriers, an even spread of them is drawn."""
        if len(locus.carriers) > 4 * most_rows:  # enough to rank; a large cohort has tens of thousands
            some = evenly(len(locus.carriers), 4 * most_rows)
            locus = replace(locus, carriers=locus.carriers[some], amplitudes=locus.amplitudes[some])
        lengths, near = self._event_lengths(locus), locus.neighbourhood
        if flank is None:  # wide enough to show where the shorter events end
            typical = np.sort(lengths)[len(lengths) // 2] if len(lengths) else 0
            scored = max(locus.start - near.start.min(initial=locus.start), near.end.max(initial=0) - locus.end)
            flank = int(max(min(max(typical, locus.end - locus.start), MOST_FLANK, scored), LEAST_FLANK))
        start, end = max(0, locus.start - flank), min(int(self._genome.lengths[locus.chrom]), locus.end + flank)
        edges = np.linspace(start, end, bins + 1)
        score, left, right = (
            highest_in_bins(near.start, near.end, curve, edges) for curve in (near.score, near.left_sum, near.right_sum)
        )
        samples = locus.carriers[np.lexsort((-abs(locus.amplitudes), lengths))]
        view = self.window(samples[evenly(len(samples), most_rows)], locus.chrom, start, end, locus.genes)
        return Closeup(
            **{at.name: getattr(view, at.name) for at in fields(view)}, score=score, left_sum=left, right_sum=right
        )

    def window(self, samples: Indices, chrom: int, start: int, end: int, first_genes: Indices) -> Window:
        row, chosen = self._touching(samples, chrom, start, end)
        # A segment too short to see is widened, and drawn after its neighbours.
        order = np.argsort(self._segments.start[chosen] - self._segments.end[chosen], kind="stable")
        row, chosen = row[order], chosen[order]
        first, last = self._segments.start[chosen], self._segments.end[chosen]
        pad = np.maximum((end - start) // NARROWEST - (last - first), 0) // 2
        first, last = np.clip(first - pad, start, end), np.clip(last + pad, start, end)
        genes = _genes_between(self._genome, chrom, start, end, first_genes)
        return Window(start, end, samples, row, chosen, first, last, self._segments.log2[chosen], genes)

    def _touching(self, samples: Indices, chrom: int, start: int, end: int) -> tuple[Rows, Rows]:
        """The segments of `samples` that touch a stretch: each one's place in `samples`, and its row."""
        stretch = (np.full(len(samples), *column) for column in ((chrom, "i4"), (start, "i8"), (end, "i8")))
        first, stop = profiles.overlapping_rows(*self._profiles, samples.astype(np.int32), *stretch)
        counts = stop - first
        owner = np.repeat(np.arange(len(samples)), counts)
        return owner, np.arange(len(owner)) + (first - np.cumsum(counts) + counts)[owner]

    def _event_lengths(self, locus: Locus) -> Positions:
        """For each carrier, how far its event reaches round the peak before half of its amplitude is gone."""
        low, high = max(0, locus.peak_start - REACH), min(self._genome.lengths[locus.chrom], locus.peak_end + REACH)
        owner, rows = self._touching(locus.carriers, locus.chrom, low, high)
        start, end, count = self._segments.start[rows], self._segments.end[rows], len(locus.carriers)
        height = self._segments.log2[rows] * locus.kind.sign
        at_peak, summit = (end > locus.peak_start) & (start < locus.peak_end), np.full(count, -np.inf)
        np.maximum.at(summit, owner[at_peak], height[at_peak])
        tops, centre = at_peak & (height == summit[owner]), np.full(count, locus.peak_start)
        np.maximum.at(centre, owner[tops], start[tops])
        outside = height < (np.minimum(summit, SATURATED) - np.minimum(abs(locus.amplitudes), SATURATED) / 2)[owner]
        before, left, right = start < centre[owner], np.full(count, low), np.full(count, high)
        np.maximum.at(left, owner[outside & before], end[outside & before])
        np.minimum.at(right, owner[outside & ~before], start[outside & ~before])
        return right - left


def mean_alleles(segments: Segments, view: Window, bins: int) -> Floats:
    """Two rows: the mean major and minor copies of the window's samples in each bin; NaN where none has them."""
    own = segments.take(view.segments)
    own = own.take(~np.isnan(own.further["minor"]))
    middles = view.start + (np.arange(bins) + 0.5) * (view.end - view.start) / bins
    first, last = np.searchsorted(middles, own.start), np.searchsorted(middles, own.end)
    count, *copies = (
        np.cumsum(np.bincount(first, weights, bins + 1) - np.bincount(last, weights, bins + 1))[:bins]
        for weights in (None, *allele_counts(own))
    )
    return np.array(copies) / np.where(count > 0, count, np.nan)


def evenly(count: int, most: int) -> Rows:
    return np.arange(count) if count <= most else np.arange(most) * count // most


def _genes_between(genome: Genome, chrom: int, start: int, end: int, first: Indices) -> Rows:
    genes = genome.genes
    rows = genes.overlapping(chrom, start, end).astype(np.intp)
    rank = {gene: place for place, gene in enumerate(dict.fromkeys(first.tolist()))}
    places = np.array([rank.get(gene, len(rank)) for gene in rows.tolist()], np.intp)
    return rows[np.lexsort((genes.start[rows] - genes.end[rows], ~genes.coding[rows], places))]


def locus_name(result: Result, index: int) -> str:
    """The likeliest target, or the nearest coding gene if the locus has none; else the cytoband or the position."""
    locus, genome = result.findings.loci[index], result.genome
    if nearest := result.loci["nearest_coding_gene"][index]:
        return f"near {nearest}"
    if len(locus.genes):
        return str(genome.genes.symbol[locus.genes[0]])
    band, chromosome = str(result.loci["cytoband"][index]), genome.chromosomes[locus.chrom]
    return band if len(genome.bands) else f"{chromosome}:{locus.peak_start / 1e6:.2f} Mb"


def known_gene(result: Result, index: int) -> str:
    """The published driver to show with a locus: its own first gene if that is one, and else the first listed."""
    if "known_genes" not in result.loci:
        return ""
    known, own = [name.strip("()") for name in result.loci["known_genes"][index].split(",")], locus_name(result, index)
    return own.removeprefix("near ") if own.removeprefix("near ") in known else known[0]


def named_gene(result: Result, index: int) -> int | None:
    """The row of the gene that a reader takes a locus for: its known driver, or else the gene in its name."""
    name = known_gene(result, index) or locus_name(result, index).removeprefix("near ")
    genes, chrom = result.genome.genes, result.findings.loci[index].chrom
    rows = np.flatnonzero((genes.chrom == chrom) & (genes.symbol == name))
    return int(rows[0]) if len(rows) else None


def locus_label(result: Result, index: int, joint: str = " ") -> str:
    """The name, and how many more genes the locus holds, so that a wide locus does not pass for a single gene.

    A known driver that the data did not put first follows in brackets, after the `joint`.
    """
    locus, name, known = result.findings.loci[index], locus_name(result, index), known_gene(result, index)
    more = 0 if result.loci["nearest_coding_gene"][index] else len(locus.genes) - 1
    label = f"{name} +{more}" if more > 0 else name
    if locus.flag:
        label += " †"
    return f"{label}{joint}[{known}]" if known and known != name.removeprefix("near ") else label


def feature_label(result: Result, row: dict[str, Any]) -> str:
    """What a row of a follow-up table is about: `MYC +2 gain`, or `8q gain`."""
    return f"{row['arm'] if 'arm' in row else locus_label(result, row['locus'] - 1)} {row['type']}"


def find_locus(result: Result, wanted: int | str) -> int:
    """The index of the locus with this number (from 1), or of the best one with this gene or cytoband, or near it."""
    loci, text, genome = result.findings.loci, str(wanted).strip().casefold(), result.genome
    if not text.isdecimal() and len(genome.genes) and (row := genome.gene_rows([str(wanted).strip()])[0]) >= 0:
        text = str(genome.genes.symbol[row]).casefold()  # it may have been an earlier symbol
    if text.isdecimal() and 1 <= int(text) <= len(loci):
        return int(text) - 1
    for index, locus in enumerate(loci):
        names = [*result.genome.genes.symbol[locus.genes].tolist(), str(result.loci["cytoband"][index])]
        if not text.isdecimal() and text in map(str.casefold, names):
            return index
    if text and text in (nearest := [name.casefold() for name in result.loci["nearest_coding_gene"]]):
        return nearest.index(text)
    cause = f"none of the {len(loci)} loci has the number, gene or cytoband {wanted!r}"
    raise InputError(cause + _nearest_locus(result, text))


def locus_or_region(result: Result, wanted: int | str) -> int | None:
    """As `find_locus`, but None for a gene or region of the genome that is in no locus."""
    try:
        return find_locus(result, wanted)
    except InputError as no_locus:
        if not isinstance(wanted, str) or wanted.strip().isdecimal():
            raise
        try:
            find_place(result.genome, wanted)
        except InputError as no_place:
            raise InputError(f"{no_locus}, and {no_place}") from None
    return None


def _nearest_locus(result: Result, symbol: str) -> str:
    genes = result.genome.genes
    distances = [
        (max(locus.start - genes.end[row], genes.start[row] - locus.end, 0), index)
        for row in np.flatnonzero(np.strings.lower(genes.symbol) == symbol)
        for index, locus in enumerate(result.findings.loci)
        if locus.chrom == genes.chrom[row]
    ]
    if not distances:
        return ""
    distance, index = min(distances)
    return f"; the nearest to that gene is locus {index + 1} ({locus_name(result, index)}), {distance:,} bases away"


def scientific(log10_value: float) -> str:
    """A p- or q-value, which may be far below the smallest float: 0.032, or 4.1 × 10⁻³⁰⁵."""
    mantissa, _, exponent = probability_text(log10_value, 2).partition("e")
    raised = str(int(exponent or 0)).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return f"{mantissa} × 10{raised}" if exponent else mantissa

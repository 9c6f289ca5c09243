"""Puts rows on a genome's chromosomes, and refuses those that belong to another build."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import replace
from functools import cache

import numpy as np

from cnvcore.genome import BUNDLED, Genome, load_genome
from cnvcore.genome.names import LEFT_OUT, UNKNOWN, is_secondary, match_chromosomes, natural_order, plain_name
from cnvcore.model import Bools, Indices, Positions, Segments
from cnvcore.readers.ledger import Contig, Origin, every
from cnvcore.readers.rows import UNMAPPED, Rows
from cnvcore.runtime.wording import in_words

_WIDEST_BIN = _KILOBASE_END = 1_000_000
_MATRIX_CHROMOSOMES, _MOST_CHROMOSOMES = 4, 15
_USUAL_BINS = 1000 * np.array([1, 2, 5, 10, 15, 20, 25, 30, 40, 50, 100, 200, 250, 500, 1000])


class Placement:
    """With no genome, the chromosomes are those that the rows name, and positions are not checked."""

    def __init__(self, spellings: Sequence[str], genome: Genome | None, excluded: Iterable[str] = ()) -> None:
        self.genome, self._spellings = genome, spellings
        if genome:
            self.chromosomes, self._index = genome.chromosomes, match_chromosomes(spellings, genome.chromosomes)
        else:
            plain = list(map(plain_name, spellings))
            kept = {name for name in plain if name not in (UNMAPPED, "0", "XY") and not is_secondary(name)}
            self.chromosomes = tuple(sorted(sorted(kept), key=natural_order))
            places = {name: index for index, name in enumerate(self.chromosomes)}
            self._index = np.array([places.get(name, LEFT_OUT) for name in plain], dtype=np.int32)
        dropped = match_chromosomes(excluded, self.chromosomes)
        self._dropped = dropped[dropped >= 0]
        self._index[np.isin(self._index, self._dropped)] = LEFT_OUT

    def for_sending(self) -> "Placement":
        """The same, less the genome's genes and bands, which are large and play no part."""
        light, none = copy(self), np.empty(0, np.int64)
        if genome := self.genome:
            light.genome = replace(genome, genes=genome.genes.take(none), bands=genome.bands.take(none))
        return light

    def is_wanted(self) -> Bools:
        """For each chromosome, whether it is not excluded."""
        return ~np.isin(np.arange(len(self.chromosomes)), self._dropped)

    def autosomes(self) -> Bools:
        # With no genome, 23 and 24 are most often X and Y.
        others = ("X", "Y", "Z", "W") if self.genome else ("X", "Y", "Z", "W", "23", "24")
        return np.array([name not in others for name in self.chromosomes], dtype=np.bool_)

    def check_headers(self, inputs: Iterable[Origin]) -> None:
        checked: tuple[Contig, ...] = ()
        for origin in inputs:
            if self.genome and origin.contigs and origin.contigs is not checked:
                checked = origin.contigs
                if wrong := _first_wrong_length(checked, self.genome):
                    (name, length, line), expected = wrong
                    fitting = [other.name for other in _bundled() if not _first_wrong_length(checked, other)]
                    cause = f"the header (@SQ or ##contig) gives {name} the length {length}, not {self.genome.name}'s"
                    raise origin.error(f"{cause} {expected}{_naming('the lengths', fitting)}", line)

    def check_units(self, rows: Rows, origin: Origin) -> None:
        """Refuse placed rows that all lie at the very start of many chromosomes, as those of old arrays do."""
        is_matrix = origin.dialect.name == "matrix"
        is_large = self.genome.lengths.max() >= 10 * _KILOBASE_END if self.genome else is_matrix
        if not is_large or rows.end.max(initial=0) >= _KILOBASE_END:
            return
        if len(np.unique(rows.chrom)) >= (_MATRIX_CHROMOSOMES if is_matrix else _MOST_CHROMOSOMES):
            cause = "every chromosome ends before 1 Mb, so the positions seem to be in kb or Mb; give them in bases"
            raise origin.error(cause)

    def locate(self, rows: Rows, origins: Sequence[Origin], names: Sequence[str] = ()) -> dict[str, Indices]:
        """Change the rows in place. Returns, for each count, the sample of every row that it concerns."""
        counted = {}
        chrom = self._index[rows.chrom]
        if self.genome:
            counted["clipped"] = self._fit(rows, chrom, origins, names, self.genome)
        rows.chrom = chrom
        if chrom.min(initial=0) < 0:
            kept = chrom >= 0
            counted["other_contigs"] = rows.sample[~kept]
            rows.change(lambda values: values[kept])
        if rows.start.min(initial=0) < 0:
            counted["start_zero"] = rows.sample[rows.start < 0]
            rows.start, rows.end = np.maximum(rows.start, 0), np.maximum(rows.end, 1)
        return counted

    def _fit(
        self, rows: Rows, chrom: Indices, origins: Sequence[Origin], names: Sequence[str], genome: Genome
    ) -> Indices:
        limits = np.append(genome.lengths, [-1, np.iinfo(np.int64).max])  # at UNKNOWN and LEFT_OUT
        if (furthest_ends(rows, len(self._spellings)) <= limits[self._index]).all():
            return rows.sample[:0]
        past = np.flatnonzero(rows.end > limits[chrom])
        wrong = past[~_is_last_bin(rows, past, limits[chrom[past]], origins)]
        if len(wrong):
            row = wrong[0]
            origin, name = origins[rows.sample[row]], self._spellings[rows.chrom[row]]
            if chrom[row] == UNKNOWN:
                cause = f"{genome.name} has no chromosome {name}; is this another species?"
            else:
                place = f"{genome.name} chromosome {genome.chromosomes[chrom[row]]} ({limits[chrom[row]]})"
                cause = f"{rows.end[row]} is past the end of {place}"
            misfits = np.unique(rows.sample[wrong])
            cause += _naming("the positions", self._fitting(rows, misfits))
            if len(misfits) < len(np.unique(rows.sample)):
                cause += f". The samples that do not fit are {every([names[sample] for sample in misfits])}"
                cause += "; lift them with --chain, or leave them out"
            raise origin.error(cause, rows.line[row])
        rows.end = np.minimum(rows.end, limits[chrom])
        return rows.sample[past]

    def _fitting(self, rows: Rows, samples: Indices) -> list[str]:
        own, rows = np.isin(rows.sample, samples), replace(rows)
        rows.change(lambda values: values[own])
        furthest = furthest_ends(rows, len(self._spellings))
        return [
            other.name
            for other in _bundled()
            if (furthest <= np.append(other.lengths, [-1, furthest.max()])[self._match(other)]).all()
        ]

    def _match(self, genome: Genome) -> Indices:
        return match_chromosomes(self._spellings, genome.chromosomes)


def furthest_ends(rows: Rows | Segments, chromosomes: int) -> Positions:
    furthest = np.full(chromosomes, -1, np.int64)
    np.maximum.at(furthest, rows.chrom, rows.end)
    return furthest


def _is_last_bin(rows: Rows, past: Positions, lengths: Positions, origins: Sequence[Origin]) -> Bools:
    """Whether each of these rows starts inside its chromosome, and leaves it by less than one bin of one width."""
    samples, index = np.unique(rows.sample[past], return_inverse=True)
    fixed = np.array([origins[sample].dialect.fixed_width for sample in samples.tolist()], dtype=np.bool_)[index]
    # Segments made from bins keep the last bin's end when they are gathered into a plain .seg file.
    fixed |= (rows.end[past, None] == -(-lengths[:, None] // _USUAL_BINS) * _USUAL_BINS).any(axis=1)
    width = rows.end[past] - rows.start[past]
    if rows.markers is None:
        fixed |= np.mean(rows.end - rows.start == width.max()) > 0.9
    else:
        known = rows.markers[past]
        width = np.maximum(np.where(known > 0, width // np.maximum(known, 1), 0), _WIDEST_BIN)
    return fixed & (rows.start[past] < lengths) & (rows.end[past] - lengths < width) & (lengths > 0)


def _first_wrong_length(contigs: Sequence[Contig], genome: Genome) -> tuple[Contig, int] | None:
    matched = match_chromosomes([name for name, _, _ in contigs], genome.chromosomes).tolist()
    pairs = ((contig, int(genome.lengths[index])) for contig, index in zip(contigs, matched, strict=True) if index >= 0)
    return next((pair for pair in pairs if pair[0][1] != pair[1]), None)


@cache
def _bundled() -> list[Genome]:
    return [load_genome(name) for name in BUNDLED]


def _naming(what: str, fitting: Sequence[str]) -> str:
    return f"; {what} fit {in_words(fitting)}" if fitting else ""

"""Keeps track, while inputs are read, of where each sample came from and of what was done to its rows."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from cnvcore.model import Floats, Indices, Positions, Source
from cnvcore.readers.dialect import Dialect
from cnvcore.runtime import InputError, listed

COUNTS = {
    "rows": "",
    "missing": "left out for a missing value",
    "other_contigs": "left out as unmapped, excluded, or not on a main chromosome",
    "germline": "left out as germline, by the caller's mark",
    "not_default": "left out as not their model's default profile",
    "reversed": "left out for ending before they start, with no probes or weight behind them",
    "unlifted": "left out for having no place in the other build",
    "floored": "with no copies, kept at the floor",
    "start_zero": "with a start of 0, made 1",
    "clipped": "clipped at a chromosome's end",
    "duplicates": "left out as repeats",
    "nested": "inside another segment, which was split",
    "trimmed": "overlapping an earlier segment, and trimmed",
    "not_passed": "kept although the caller's filter failed",
}
"""The counts that are kept for each sample, and how a note words them."""

_NAMES_SHOWN = 8
_FAULTS_SHOWN = 200

Contig = tuple[str, int, int]
"""A name, a length, and the line of the header that gives them."""


def some(names: Collection[str], most: int = _NAMES_SHOWN) -> str:
    return listed(sorted(names), most)


def every(names: Collection[str]) -> str:
    """For what the user must put right, which should take one run to learn."""
    return some(names, _FAULTS_SHOWN)


def together(errors: Sequence[InputError]) -> InputError:
    """One error that names every input that cannot be used."""
    if len(errors) == 1:
        return errors[0]
    more = [f"and {len(errors) - _FAULTS_SHOWN:,} more"] if len(errors) > _FAULTS_SHOWN else []
    lines = [f"{len(errors):,} inputs cannot be used:", *map(str, errors[:_FAULTS_SHOWN]), *more]
    return InputError("\n  ".join(lines))


@dataclass(slots=True, eq=False)
class Origin:
    """One input."""

    path: str | None
    dialect: Dialect
    value_column: str
    scale: str
    events_only: bool = False
    contigs: tuple[Contig, ...] = ()
    has_lines: bool = True
    sha256: str = ""
    fit: dict[str, float] = field(default_factory=dict)
    """The caller's purity, ploidy and diploid level, from the preamble or from `fit_file`."""
    fit_file: Source | None = None
    sample: str = ""
    """The name of its sample, if no column gives it."""
    ends_in_mid_line: bool = False

    def error(self, cause: str, line: int | np.integer | None = None) -> InputError:
        if line and not self.has_lines:
            return InputError(f"row {line}: {cause}", self.path)
        return InputError(cause, self.path, int(line) if line else None)


class Numbering:
    """Numbers names in the order in which they are first seen."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self.numbers = {name: number for number, name in enumerate(names)}

    def __len__(self) -> int:
        return len(self.numbers)

    def of(self, names: Sequence[str]) -> Indices:
        numbers = self.numbers
        return np.array([numbers.setdefault(name, len(numbers)) for name in names], dtype=np.int32)

    @property
    def names(self) -> list[str]:
        return list(self.numbers)


class Ledger:
    def __init__(self) -> None:
        self.inputs: list[Origin] = []
        self.samples, self.spellings = Numbering(), Numbering()
        self.origins: list[Origin] = []
        """For each sample."""
        self.fits: dict[int, dict[str, float]] = {}
        """The caller's fit for the samples whose rows give it."""
        self.notes: list[str] = []
        self.excluded: dict[str, str] = {}
        self.faults: dict[object, InputError] = {}
        """The first fault of each input."""
        self.empty: dict[str, InputError] = {}
        """The files with nothing in them."""
        self.side_files: list[Source] = []
        self.chr_prefix = False
        self._counts = {name: np.zeros(0, np.int64) for name in COUNTS}

    def counts(self, name: str) -> Positions:
        """One for each sample so far, to be added to in place."""
        if len(kept := self._counts[name]) < len(self.samples):
            self._counts[name] = kept = np.pad(kept, (0, len(self.samples)))
        return kept[: len(self.samples)]

    def count(self, name: str, sample_of_each_row: Indices) -> None:
        if len(sample_of_each_row):
            self.counts(name)[:] += np.bincount(sample_of_each_row, minlength=len(self.samples))

    def add_fault(self, error: InputError) -> None:
        self.faults.setdefault(error.path or error, error)

    def fitted(self, name: str) -> Floats:
        """One quantity of the caller's fit for each sample, or NaN."""
        values = np.array([origin.fit.get(name, np.nan) for origin in self.origins], dtype=np.float64)
        for sample, fit in self.fits.items():
            values[sample] = fit.get(name, values[sample])
        return values

    def two_inputs(self, sample: int, second: Origin, line: int | None) -> InputError:
        name, first = self.samples.names[sample], self.origins[sample].path or "another table"
        return second.error(f"sample {name!r} is also in {first}; each sample needs its own name", line)

    def __copy__(self) -> "Ledger":
        """One whose notes, exclusions and counts can change without changing these."""
        other = Ledger()
        other.__dict__ |= self.__dict__
        other.notes, other.excluded = list(self.notes), dict(self.excluded)
        other._counts = {name: counts.copy() for name, counts in self._counts.items()}
        return other

"""A cohort's segmented copy-number profiles."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from cnvcore.model.arrays import Bools, Floats, Indices, Positions
from cnvcore.model.reading import Reading
from cnvcore.runtime import Runner
from cnvcore.runtime.memory import release_memory

COLUMN_TYPES = {"sample": "i4", "chrom": "i4", "start": "i8", "end": "i8", "log2": "f8", "markers": "i4"}
"""The columns that all segments have."""
ROWS_PER_BLOCK, SAMPLES_PER_BLOCK = 1 << 17, 1024
Outcome = TypeVar("Outcome")


@dataclass(frozen=True, slots=True, repr=False)
class Segments:
    """Rows sorted by sample, chromosome and start. A sample's segments never overlap; a gap is unknown."""

    samples: tuple[str, ...]
    """Sorted names."""
    chromosomes: tuple[str, ...]
    """Names with no `chr` prefix. Once placed on a genome, these are the genome's."""
    sample: Indices
    chrom: Indices
    start: Positions
    end: Positions
    log2: Floats
    markers: Indices
    """Probes or bins behind each segment; 0 where the input does not say."""
    events_only: Bools | None = None
    """For each sample, whether its gaps are neutral instead of unknown. None means no sample's are."""
    chr_prefix: bool = False
    """Whether outputs spell chromosomes `chr1`."""
    from_copies: Bools | None = None
    """For each sample, whether its values were copy numbers, which are already free of normal cells."""
    reading: Reading | None = None
    """The reader's report; None for data that was not read."""
    further: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    """Optional columns, which follow their rows. `certainty` is the mixture's probability that a segment's state is
    right, and `slight` marks those that rest on too few markers to believe."""
    _offsets: Positions | None = field(default=None, init=False, compare=False)

    def __len__(self) -> int:
        return len(self.start)

    def __repr__(self) -> str:
        return f"<Segments: {len(self):,} of {len(self.samples):,} samples>"

    @property
    def columns(self) -> dict[str, NDArray[Any]]:
        return {name: getattr(self, name) for name in COLUMN_TYPES} | dict(self.further)

    def with_columns(self, **columns: Any) -> "Segments":
        """The same segments, with these columns replaced or added."""
        usual = {name: columns.pop(name) for name in COLUMN_TYPES if name in columns}
        changed = replace(self, **usual, further={**self.further, **columns})
        return changed if "sample" in usual else changed._knowing(self._offsets)

    def _knowing(self, offsets: Positions | None) -> "Segments":
        object.__setattr__(self, "_offsets", offsets)
        return self

    def take(self, rows: NDArray[Any] | slice) -> "Segments":
        return self.with_columns(**{name: values[rows] for name, values in self.columns.items()})

    def give_up_rows(self) -> dict[str, NDArray[Any]]:
        """Hand over the columns and keep no rows, so that a large cohort can be copied and freed a column at a time.

        Only this object changes, never an array. Use it on no object that a user holds.
        """
        columns = self.columns
        self.hold_rows({name: np.zeros(0, values.dtype) for name, values in columns.items()})
        return columns

    def hold_rows(self, columns: Mapping[str, NDArray[Any]]) -> None:
        """The reverse of `give_up_rows`."""
        changed = self.with_columns(**columns)
        for name in (*COLUMN_TYPES, "further", "_offsets"):
            object.__setattr__(self, name, getattr(changed, name))

    def offsets(self) -> Positions:
        """Each sample's first row, and lastly the number of rows."""
        if (offsets := self._offsets) is None:
            offsets = np.searchsorted(self.sample, np.arange(len(self.samples) + 1, dtype=self.sample.dtype))
            self._knowing(offsets)
        return offsets

    def continues(self) -> Bools:
        """For each row but the first, whether it is on the same chromosome of the same sample as the row before."""
        return (np.diff(self.sample) == 0) & (np.diff(self.chrom) == 0)

    def rows_of(self, kept: Bools) -> Positions:
        """The rows of these samples."""
        offsets = self.offsets()
        first, sizes = offsets[:-1][kept], np.diff(offsets)[kept]
        return np.repeat(first - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())

    def of_samples(self, kept: Bools) -> "Segments":
        """The profiles of these samples, numbered anew."""
        chosen = self.take(self.rows_of(kept))
        return replace(
            chosen,
            samples=tuple(self.samples[index] for index in np.flatnonzero(kept).tolist()),
            sample=(np.cumsum(kept, dtype=np.int32) - 1)[chosen.sample],
            events_only=None if self.events_only is None else self.events_only[kept],
            from_copies=None if self.from_copies is None else self.from_copies[kept],
            reading=None,
        )

    def blocks(self, size: int | None = None) -> Iterator[tuple[int, "Segments"]]:
        """Runs of `size` samples, each with the index of its first. By default a block fits the processor's cache.

        They hold only their rows, so they are cheap to send.
        """
        offsets, count = self.offsets(), len(self.samples)
        if size is None:
            size = math.ceil(count / math.ceil(max(len(self) / ROWS_PER_BLOCK, count / SAMPLES_PER_BLOCK, 1))) or 1
        for first in range(0, count, size):
            names, own = self.samples[first : first + size], offsets[first : first + size + 1]
            rows = self.take(slice(own[0], own[-1]))
            sample = rows.sample - np.int32(first)
            alone = replace(rows, samples=names, sample=sample, events_only=None, from_copies=None, reading=None)
            yield first, alone._knowing(own - own[0])

    def each_block(self, function: Callable[["Segments", slice], Outcome], runner: Runner) -> Iterator[Outcome]:
        """What the function makes of each block and of its place among the samples, on this machine's threads."""

        def apply(task: tuple[int, Segments]) -> Outcome:
            first, block = task
            return function(block, slice(first, first + len(block.samples)))

        return runner.here.map(apply, self.blocks())

    def by_blocks(self, function: Callable[["Segments", slice], NDArray[Any]], runner: Runner) -> NDArray[Any]:
        """The arrays of `each_block`, joined along their last axis. No temporary array is as long as the cohort."""
        return np.concatenate(list(self.each_block(function, runner)), axis=-1)

    def rebuilt(self, function: Callable[["Segments", slice], "Segments"], runner: Runner) -> "Segments":
        """These samples, with the rows that the function makes of each block. This object gives up its own."""

        def apply(block: Segments, samples: slice) -> dict[str, NDArray[Any]]:
            made = function(block, samples)
            return made.columns | {"sample": made.sample + np.int32(samples.start)}

        blocks, count, columns = list(self.each_block(apply, runner)), len(self), {}
        for name in list(self.give_up_rows()):
            columns[name] = np.concatenate([block.pop(name) for block in blocks])
            release_memory(count)
        return self.with_columns(**columns)

    def sums(self, values: NDArray[Any]) -> Floats:
        """Each sample's total of a value that is given for each row."""
        offsets, totals = self.offsets(), np.zeros(len(self.samples))
        has_rows = offsets[1:] > offsets[:-1]
        totals[has_rows] = np.add.reduceat(values, offsets[:-1][has_rows])
        return totals

    def for_rows(self, values: NDArray[Any]) -> NDArray[Any]:
        """A value that is given for each sample, for each of its rows."""
        return np.repeat(values, np.diff(self.offsets()))

    def has_chromosome(self) -> Bools:
        """For each chromosome, whether any segment is on it."""
        found = np.zeros(len(self.chromosomes), bool)
        found[self.chrom[:1]] = found[self.chrom[1:][self.chrom[1:] != self.chrom[:-1]]] = True
        return found

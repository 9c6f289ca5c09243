"""A cohort made ready for a scan."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cnvcore.model.alteration import GAIN, LOSS, Alteration
from cnvcore.model.arrays import Bools, Floats, Indices, Positions
from cnvcore.model.regions import Regions
from cnvcore.model.segments import Segments


@dataclass(frozen=True, slots=True, repr=False)
class Cohort:
    segments: Segments
    """On the genome's chromosomes; masked, corrected for purity, and centred so that 0 is each sample's baseline."""
    noise: Floats
    """For each sample, the standard deviation of its unaltered level: the width of its empirical null."""
    gain_threshold: Floats
    """For each sample, the log2 ratio above which a segment is gained."""
    loss_threshold: Floats
    """For each sample, the negative log2 ratio below which a segment is lost."""
    markers: Regions | None = None
    """Where the platform measures, if a markers file or probe data say so."""
    shift: Floats | None = None
    """For each sample, what centring subtracted from its autosomes."""
    null_mean: Floats | None = None
    """For each sample, the mean of its empirical null, after centring."""
    x_baseline: Floats | None = None
    """For each sample, the level of an unaltered X against the autosomes; NaN if X is not measured."""
    left_out: Mapping[str, int] = field(default_factory=dict)
    """How many segments preparing the cohort removed, by cause."""
    mask: Regions | None = None
    """The regions that were cut out."""
    sex_levels: Mapping[str, float] = field(default_factory=dict)
    """The typical levels of X and Y that the baselines rest on."""
    is_panel: Bools | None = None
    """For each sample, whether it was measured on a panel of targets. None means that none was."""
    probe_artefacts: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    """The waves and uncovered stretches that were taken out of the probes: see `calling.Artefacts.arrays`."""

    def __repr__(self) -> str:
        return f"<Cohort of {len(self.segments.samples):,} prepared samples>"

    def threshold(self, kind: Alteration) -> Floats:
        return {GAIN: self.gain_threshold, LOSS: self.loss_threshold}[kind]

    def of_samples(self, kept: Bools) -> "Cohort":
        if kept.all():
            return self
        names = ("noise", "gain_threshold", "loss_threshold", "shift", "null_mean", "x_baseline", "is_panel")
        levels = {name: values[kept] for name in names if (values := getattr(self, name)) is not None}
        return replace(self, segments=self.segments.of_samples(kept), **levels)

    @contextmanager
    def lending(self, kept: Bools) -> Iterator["Cohort"]:
        """As `of_samples`, but no row is held twice: this cohort has none within the block, and that one none after."""
        if kept.all():
            yield self
            return
        sizes, is_lent = np.diff(self.segments.offsets()), self.segments.for_rows(kept)
        columns, is_left, left = self.segments.give_up_rows(), ~is_lent, {}
        del columns["sample"]
        for name in columns:
            left[name], columns[name] = columns[name][is_left], columns[name][is_lent]
        part = self.of_samples(kept)
        part.segments.hold_rows(columns | {"sample": _numbered(sizes[kept])})
        yield part
        part.segments.give_up_rows()
        for name in columns:
            whole = np.empty(len(is_lent), columns[name].dtype)
            whole[is_lent], whole[is_left] = columns[name], left.pop(name)
            columns[name] = whole
        self.segments.hold_rows(columns | {"sample": _numbered(sizes)})


def _numbered(sizes: Positions) -> Indices:
    return np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)


@dataclass(frozen=True, slots=True)
class Cutoffs:
    """For each sample, the log2 ratios beyond which a value is called -2, -1, 1 and 2."""

    low: Floats
    loss: Floats
    gain: Floats
    high: Floats

    def of_samples(self, kept: Bools | slice) -> "Cutoffs":
        return Cutoffs(self.low[kept], self.loss[kept], self.gain[kept], self.high[kept])

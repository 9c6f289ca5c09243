"""How much of each sample was measured, how noisy it is, and how much of it is altered."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from cnvcore.annotation.fitness import concerns
from cnvcore.genome import Genome
from cnvcore.model import Cohort, Cutoffs, Floats, SampleTable, Segments, Table
from cnvcore.prepare.tumours import Tumours
from cnvcore.runtime import ALL_CORES, Runner


def burden(cohort: Cohort) -> tuple[Floats, Floats]:
    """The shares of each sample's measured bases that are gained, and that are lost."""
    measured, gained, lost = _bases(cohort, ALL_CORES)
    return gained / np.maximum(measured, 1), lost / np.maximum(measured, 1)


def quality_table(
    cohort: Cohort,
    genome: Genome,
    cutoffs: Cutoffs,
    tumours: Tumours,
    judged: Mapping[str, Floats],
    sheet: SampleTable | None = None,
    runner: Runner = ALL_CORES,
) -> Table:
    """A row for each sample: what the scan made of it, then what the reader did.

    `judged` has the columns `variant_share`, `wave_share` and `weight`, and for probes `wave_sd`.
    """
    segments = cohort.segments
    measured, gained, lost = _bases(cohort, runner)
    columns: dict[str, Any] = {
        "sample": np.array(segments.samples, str),
        "segments": np.diff(segments.offsets()),
        "covered": measured / genome.lengths.sum(),
        "noise": cohort.noise,
        "burden": (gained + lost) / np.maximum(measured, 1),
        "gained": gained / np.maximum(measured, 1),
        "lost": lost / np.maximum(measured, 1),
        "shift": cohort.shift,
        "x_baseline": cohort.x_baseline,
        "deep_loss_threshold": cutoffs.low,
        "loss_threshold": cutoffs.loss,
        "gain_threshold": cutoffs.gain,
        "high_gain_threshold": cutoffs.high,
        "same_tumour_as": np.where(tumours.is_related, np.array(segments.samples, str)[tumours.counted_as], ""),
        "platform": np.where(cohort.is_panel, "panel", "genome-wide") if cohort.is_panel is not None else None,
        **judged,
    }
    waves = judged["wave_share"], judged.get("wave_sd", np.zeros(1))
    columns["concern"] = np.array(concerns(cohort.noise, columns["segments"], *waves, tumours.is_normal), str)
    if sheet:
        columns |= {"sex": np.array(sheet.sex, str), "purity": sheet.purity, "sheet_ploidy": sheet.ploidy}
    if segments.reading:
        columns |= {name: values for name, values in segments.reading.samples.stored.items() if name not in columns}
        if len(segments.reading.sources) == 1:  # the record names it, and a file's name is no part of a result
            columns.pop("file", None)
    return Table({name: values for name, values in columns.items() if values is not None})


def _bases(cohort: Cohort, runner: Runner) -> Floats:
    """Three rows: each sample's measured, gained and lost bases."""

    def count(block: Segments, samples: slice) -> Floats:
        length = block.end - block.start
        gained = block.log2 > block.for_rows(cohort.gain_threshold[samples])
        lost = block.log2 < block.for_rows(cohort.loss_threshold[samples])
        return np.array([block.sums(bases) for bases in (length, length * gained, length * lost)])

    return cohort.segments.by_blocks(count, runner)

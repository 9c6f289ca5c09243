"""The record of a run: what went in, with which settings, and what the user should be told."""

import hashlib
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from cnvcore.annotation.fitness import fitness
from cnvcore.genome import Genome
from cnvcore.model import Bools, Cohort, SampleTable, Table
from cnvcore.readers.ledger import some
from cnvcore.runtime import counted
from cnvcore.settings import Settings
from cnvcore.version import __version__

RECORD_FORMAT = 1
ONE_SAMPLE = (
    "There is only one sample, and loci are changes that recur across tumours, so none was sought. "
    "Give the whole cohort: one file, many files or a folder."
)
RELATED = (
    "Each tumour counts once, so the tests leave out {:,} of the samples, which share a patient or many rare "
    "breakpoints with another: {}. See same_tumour_as in quality.tsv, and scan's --keep-related."
)
NORMALS = "The tests leave out {} of normal tissue, by the sheet or by the small events shared with a tumour: {}."
LEAST_USUAL_COVER = 0.25
SPARSE = (
    "Samples' segments typically cover {:.0%} of the chromosomes that have any, and the rest is taken as unknown. "
    "If the input lists only altered segments, give --events-only."
)
PANELS = "{:,} of {:,} samples have the wide gaps of a gene panel, and have a null of their own."


def describe_file(source: object) -> Any:
    """A side file's entry in the record, or a list of them."""
    if isinstance(source, list | tuple):
        return [describe_file(entry) for entry in source]
    if not isinstance(source, str | PathLike):
        return None if source is None else {"path": "", "sha256": ""}
    if not Path(source).is_file():  # a pipe can be read only once, and the reader reports anything else
        return {"path": str(source), "sha256": ""}
    with Path(source).open("rb") as file:
        return {"path": str(source), "sha256": hashlib.file_digest(file, "sha256").hexdigest()}


def describe_run(
    cohort: Cohort,
    genome: Genome,
    quality: Table,
    is_searched: Bools,
    sheet: SampleTable | None,
    settings: Settings,
    fitted: Mapping[str, Any],
) -> dict[str, Any]:
    segments = cohort.segments
    reading = segments.reading.record() if segments.reading else {"inputs": [], "notes": []}
    with_data = genome.lengths[segments.has_chromosome()].sum()
    covered = float(np.sort(quality["covered"])[len(quality) // 2] * genome.lengths.sum() / max(with_data, 1))
    notes = [f"{count:,} segments left out: {cause}." for cause, count in cohort.left_out.items() if count]
    panels = 0 if cohort.is_panel is None else int(cohort.is_panel.sum())
    if panels:
        notes.append(PANELS.format(panels, len(quality)))
    elif covered < LEAST_USUAL_COVER:
        notes.append(SPARSE.format(covered))
    related = quality.take(np.flatnonzero(quality["same_tumour_as"] != ""))
    pairs = [f"{name} as {other}" for name, other in zip(related["sample"], related["same_tumour_as"], strict=True)]
    if pairs:
        notes.append(RELATED.format(len(pairs), some(pairs)))
    if normals := quality["sample"][quality["concern"] == "normal"].tolist():
        notes.append(NORMALS.format(counted(len(normals), "sample"), some(normals)))
    verdict = fitness(quality, is_searched, fitted)
    if is_searched.sum() == 1:
        notes.append(ONE_SAMPLE)
    elif not verdict["fit"]:
        notes.append(verdict["text"])
    return {
        "format": RECORD_FORMAT,
        "version": __version__,
        "genome": genome.name,
        **settings.record(),
        **reading,
        "notes": reading["notes"] + notes,
        "samples": len(segments.samples),
        "related_samples": len(pairs),
        "normal_samples": len(normals),
        "panel_samples": panels,
        "fitness": verdict,
        "fitted": dict(fitted),
        "segments": len(segments),
        "segments_left_out": dict(cohort.left_out),
        "markers": None if cohort.markers is None else len(cohort.markers),
        "samples_with_purity": int((sheet.purity > 0).sum()) if sheet else 0,
        "samples_with_sex": sum(map(bool, sheet.sex)) if sheet else 0,
    }

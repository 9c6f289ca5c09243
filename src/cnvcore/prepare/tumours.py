"""Chooses the samples that are scanned: one for each patient's tumour, and none of normal tissue."""

import re
from dataclasses import dataclass

import numpy as np

from cnvcore.genome import Genome
from cnvcore.model import Bools, Indices, Positions, SampleTable, Segments
from cnvcore.prepare.relatives import altered_bases, connected, matched_normals, related_pairs
from cnvcore.runtime import Runner

_NORMAL = re.compile(
    r"(?!.*(?:tumou?r|abnormal|normal.like))(?:.*(?:normal|germline|healthy|control).*|n)", re.IGNORECASE
)
_TCGA_PATIENT = re.compile(r"TCGA[-.]\w\w[-.]\w{4}(?=[-.]\d\d|$)")


@dataclass(frozen=True, slots=True)
class Tumours:
    counted_as: Indices
    """For each sample, the one that stands for its tumour: itself, or the relative whose changes are largest."""
    is_normal: Bools

    @property
    def is_related(self) -> Bools:
        return self.counted_as != np.arange(len(self.counted_as))

    @property
    def is_searched(self) -> Bools:
        return ~self.is_related & ~self.is_normal


def choose_tumours(
    segments: Segments, genome: Genome, sheet: SampleTable | None, keep_related: bool, runner: Runner
) -> Tumours:
    """The sheet and TCGA's barcodes are believed where they name a patient or a tissue. Elsewhere profiles decide."""
    count, altered = len(segments.samples), altered_bases(segments, genome, runner)
    tissue = _labels(sheet, "tissue", count)
    is_normal = np.array([bool(_NORMAL.fullmatch(label)) for label in tissue])
    is_normal |= matched_normals(segments, genome, altered, runner) & (np.array(tissue) == "")
    if is_normal.all():  # a check of the platform, where there is nothing else to scan
        is_normal[:] = False
    if keep_related:
        return Tumours(np.arange(count, dtype=np.int32), is_normal)

    barcodes = [found[0] if (found := _TCGA_PATIENT.match(name)) else "" for name in segments.samples]
    patient = [label or barcode for label, barcode in zip(_labels(sheet, "patient", count), barcodes, strict=True)]
    is_stated, may_count = np.array(patient) != "", ~is_normal
    inferred = np.zeros((2, 0), np.int64) if is_stated.all() else related_pairs(segments, genome, runner)
    # An unlabelled sample may join a patient, but must not join two patients together.
    inferred = inferred[:, may_count[inferred].all(axis=0) & ~is_stated[inferred].all(axis=0)]
    stated = _pairs_alike(patient, may_count)
    family = connected(np.hstack([stated, inferred]), count)
    names = np.unique(patient, return_inverse=True)[1]
    patients = np.bincount(np.unique(family[is_stated] * count + names[is_stated]) // count, minlength=count)
    inferred = inferred[:, (patients[family[inferred[0]]] < 2) | ~is_stated[inferred].any(axis=0)]

    order = np.argsort(-altered, kind="stable")
    rank = np.argsort(order)
    return Tumours(order[connected(rank[np.hstack([stated, inferred])], count)[rank]].astype(np.int32), is_normal)


def batches(sheet: SampleTable | None, count: int) -> Positions:
    """Each sample's batch, numbered from 0."""
    return np.unique(_labels(sheet, "batch", count), return_inverse=True)[1]


def _labels(sheet: SampleTable | None, column: str, count: int) -> list[str]:
    for name, trait in sheet.traits.items() if sheet else ():
        if re.sub(r"[\W_]|id$", "", name.lower()) == column:
            return list(trait.labels)
    return [""] * count


def _pairs_alike(labels: list[str], among: Bools) -> Positions:
    """Two rows, which link each sample to the first one with its label."""
    rows = np.flatnonzero(among & (np.array(labels) != ""))
    _, first, group = np.unique(np.array(labels)[rows], return_index=True, return_inverse=True)
    return np.array([rows[first][group], rows])

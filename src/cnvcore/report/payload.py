"""The data that the report's script draws from, packed small."""

import base64
import json
import math
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cnvcore.followup.common import is_tumour
from cnvcore.model import KINDS, Floats, Locus, Positions, Table
from cnvcore.plots import colours, curves
from cnvcore.plots.closeup import Closeups, locus_label, locus_name, mean_alleles, scientific
from cnvcore.plots.genome_axis import GenomeAxis
from cnvcore.prepare.alleles import has_alleles
from cnvcore.result import Result

MOST_BYTES, LEAST_PICTURE_BYTES = 9_500_000, 3_000_000
GENOME_BINS, CLOSEUP_BINS = 1500, 300
# What the pictures may hold at full detail, and about what that comes to.
FULL_PICTURE_BYTES = 7_000_000
PROFILE_CELLS, STACKED_ROWS, CLOSEUPS = 6_000_000, 60_000, 1500
MOST_GENES, MOST_ROWS, BEST = 400, 300, 50
LOG2_UNIT, UNMEASURED = 1 / 32, -128
QUALITY = """sample segments covered noise burden gained lost shift purity ploidy gain_threshold loss_threshold
concern weight variant_share wave_share platform"""


def packed_result(result: Result) -> tuple[str, str]:
    """The tables, which never lose a row, and the pictures, which lose detail until the two fit."""
    axis = curves.cohort_axis(result)
    tables, closeups = pack(_tables(result, axis)), Closeups(result)
    room = max(MOST_BYTES - len(tables), LEAST_PICTURE_BYTES)
    detail = min(1, room / FULL_PICTURE_BYTES)
    while len(pictures := pack(_pictures(result, axis, closeups, detail))) > room and detail > 0.01:
        detail *= 0.7 * room / len(pictures)
    return tables, pictures


def pack(contents: object) -> str:
    """Base 64 of the deflated JSON and its arrays, as `unpack` in elements.js reads it."""
    arrays = bytearray()

    def set_aside(array: NDArray[Any]) -> dict[str, object]:
        arrays.extend(bytes(-len(arrays) % 8))
        reference = {"$array": array.dtype.str[1:], "at": len(arrays), "size": array.size}
        arrays.extend(array.tobytes())
        return reference

    text = json.dumps(contents, default=set_aside, separators=(",", ":"), allow_nan=False).encode()
    text += b" " * (-len(text) % 8)
    return base64.b64encode(zlib.compress(len(text).to_bytes(8, "little") + text + arrays, 2)).decode()


def _tables(result: Result, axis: GenomeAxis) -> dict[str, Any]:
    tumours, shown = is_tumour(result), np.flatnonzero(np.diff(axis.edges))
    arms, arm_count = curves.shown_arms(result)
    sheet = result.sheet.groups if result.sheet else {}
    return {
        "max_q": float(result.settings.max_q),
        "colours": colours.DIVERGING,
        "q_ticks": curves.Q_TICKS,
        "axis": {
            "names": [axis.names[index] for index in shown.tolist()],
            "edges": np.append(axis.edges[shown] / axis.length, 1),
            "distinct": axis.distinct()[shown].tolist(),
            "length": axis.length,
        },
        "significance": {kind: _single(curves.significance(result, kind, axis, GENOME_BINS)) for kind in KINDS},
        "frequency": {
            kind: _single(shares)
            for kind, shares in curves.frequencies(result.cohort, tumours, axis, GENOME_BINS).items()
        },
        "arms": {
            kind: _columns(table, "arm frequency expected_frequency q_value")
            | {"q": list(map(scientific, table["log10_q"].tolist()))}
            for kind, table in arms.items()
        },
        "arm_count": arm_count,
        "quality": _columns(result.quality, QUALITY) | _instability(result),
        "sheet": [("Sex" if name == "sex" else name, values) for name, values in sheet.items() if any(values)],
        "drivers": _rows(result.drivers),
        "loh_loci": _rows(result.loh_loci),
        "set_aside": _rows(result.set_aside),
        "loci": [_locus(result, axis, index, row) for index, row in enumerate(result.loci.rows())],
    }


def _instability(result: Result) -> dict[str, Any]:
    """Columns in the order of the samples, with NaN for one that has no alleles."""
    if (table := result.instability) is None:
        return {}
    place = {name: row for row, name in enumerate(table["sample"].tolist())}
    rows = [place.get(name, -1) for name in result.cohort.segments.samples]
    return {name: np.append(table[name], np.nan)[rows] for name in ("ploidy", "doubled", "loh_fraction")}


def _rows(table: Table | None) -> list[dict[str, Any]]:
    """Missing numbers are left out, and a q-value is also given as text."""
    rows = [] if table is None else list(map(_without_missing, table.rows()))
    for row in rows:
        if "q_value" in row:
            row["q"] = _q_text(row)
    return rows


def _q_text(row: dict[str, Any]) -> str:
    if "log10_q" in row:
        return scientific(row["log10_q"])
    return scientific(math.log10(row["q_value"])) if row["q_value"] > 1e-15 else "< 10⁻¹⁵"  # 1 - probability ends there


def _without_missing(row: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in row.items() if not isinstance(value, float) or math.isfinite(value)}


def _locus(result: Result, axis: GenomeAxis, index: int, row: dict[str, Any]) -> dict[str, Any]:
    locus = result.findings.loci[index]
    steps = np.diff(locus.carriers, prepend=0)
    return _without_missing(row) | {
        "name": locus_name(result, index),
        "label": locus_label(result, index),
        "x": curves.peak_position(locus, axis) / axis.length,
        "p": scientific(locus.log10_p),
        "q": scientific(locus.log10_q),
        "genes": result.genome.genes.symbol[locus.genes].tolist(),
        "shares": _single(locus.gene_shares),
        "steps": steps.astype(np.min_scalar_type(steps.max(initial=0))),
        "amplitudes": np.rint(np.clip(locus.amplitudes, -300, 300) * 100).astype(np.int16),
    }


def _pictures(result: Result, axis: GenomeAxis, closeups: Closeups, detail: float) -> dict[str, Any]:
    segments, loci = result.cohort.segments, result.findings.loci[: int(detail * CLOSEUPS)]
    bins = int(np.clip(detail * PROFILE_CELLS / len(segments.samples), 24, GENOME_BINS))
    rows = int(np.clip(detail * STACKED_ROWS / max(len(loci), 1), 30, MOST_ROWS))
    with_alleles = has_alleles(segments)
    return {
        "profiles": {"bins": bins, "unit": LOG2_UNIT, "values": _levels(curves.binned_profiles(segments, axis, bins))},
        "views": [
            _closeup(result, closeups, locus, MOST_ROWS if index < detail * BEST else rows, with_alleles)
            for index, locus in enumerate(loci)
        ],
    }


def _closeup(result: Result, closeups: Closeups, locus: Locus, rows: int, with_alleles: bool) -> dict[str, Any]:
    view = closeups.around(locus, most_rows=rows, bins=CLOSEUP_BINS)
    genes, chosen, segments = result.genome.genes, view.genes[:MOST_GENES], result.cohort.segments

    def shares(positions: Positions) -> NDArray[np.uint16]:
        return np.rint(np.clip((positions - view.start) / (view.end - view.start), 0, 1) * 65535).astype(np.uint16)

    return {
        "start": int(view.start),
        "end": int(view.end),
        "score": _curve(view.score),
        "left_sum": _curve(view.left_sum),
        "right_sum": _curve(view.right_sum),
        "alleles": list(map(_curve, mean_alleles(segments, view, CLOSEUP_BINS))) if with_alleles else None,
        "samples": view.samples.astype(np.int32),
        "row": view.row.astype(np.uint16),
        "from": shares(view.segment_start),
        "to": shares(view.segment_end),
        "log2": _levels(view.log2),
        "genes": {
            "names": genes.symbol[chosen].tolist(),
            "from": shares(genes.start[chosen]),
            "to": shares(genes.end[chosen]),
        },
    }


def _columns(table: Table, names: str) -> dict[str, Any]:
    columns = {name: table[name] for name in names.split() if name in table}
    return {
        name: values.astype(float) if values.dtype.kind in "fi" else values.tolist() for name, values in columns.items()
    }


def _single(values: Floats) -> NDArray[np.float32]:
    return values.astype(np.float32)


def _curve(values: Floats) -> dict[str, Any]:
    """A byte a value, which is finer than a panel's pixels."""
    finite = values[np.isfinite(values)]
    unit = float(np.abs(finite).max(initial=0) or 1) / 127
    return {"unit": unit, "values": _levels(values, unit)}


def _levels(values: Floats, unit: float = LOG2_UNIT) -> NDArray[np.int8]:
    levels = (values * (1 / unit)).clip(-127, 127)
    return np.fmax(np.rint(levels, out=levels), UNMEASURED, out=levels).astype(np.int8)

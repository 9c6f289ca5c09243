"""A scan's output folder."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from cnvcore import store
from cnvcore.delimited.conventions import for_file
from cnvcore.delimited.writing import write_table
from cnvcore.events.carriers import locus_values
from cnvcore.plots.painter import Paint, paint_here
from cnvcore.prepare.alleles import has_alleles
from cnvcore.result import Result
from cnvcore.runtime import ALL_CORES, Runner
from cnvcore.runtime.staging import files_under, recorded_inputs, refuse_existing, sparing, staged_file, staged_folder
from cnvcore.settings import Outputs
from cnvcore.store.schema import FURTHER_TABLES
from cnvcore.writers import matrices
from cnvcore.writers.allele_tables import write_allele_tables
from cnvcore.writers.exports import write_exports

RECORD = "run.json"
GENE_TABLES_UP_TO = 2000
"""Samples. At this size the two tables take half a gigabyte."""
_PICTURES = ("report.html", "genome.png")
_TABLES = ("loci", "locus_genes", "locus_samples", "predictive_probes", "arms", "quality")
_DECIMALS = {"log10_p": 3, "log10_q": 3, "amplitude": 4}
_DECIMALS |= dict.fromkeys(("n_mutated", "n_truncating", "n_loh", "n_mutations"), 0)  # floats, as they may be unknown


def gene_format(result: Result, outputs: Outputs) -> str:
    if not len(result.genome.genes):
        return "none"
    if outputs.gene_tables == "auto":
        return "tsv" if len(result.cohort.segments.samples) <= GENE_TABLES_UP_TO else "none"
    return outputs.gene_tables


def write_run(result: Result, folder: Path, outputs: Outputs, force: bool, runner: Runner) -> None:
    inputs = list(recorded_inputs(result.record))
    with sparing(inputs), result_folder(folder, outputs, force, inputs) as scratch:
        write_result(result, scratch, outputs, runner)


@contextmanager
def result_folder(folder: Path, outputs: Outputs, force: bool = False, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """Yield a scratch folder for `write_result`. Its files then take the place of all that an earlier run left.

    What the new run reads from `inputs` is kept.
    """
    names = [*(f"{name}.tsv" for name in (*_TABLES, "set_aside", "drivers")), RECORD, store.FILE_NAME]
    if outputs.plots:
        names += _PICTURES
    refuse_existing((folder / name for name in names), force)
    read = {path.resolve() for path in inputs} if folder.exists() else set()
    earlier = [path for path in earlier_files(folder) if read.isdisjoint({path.resolve(), *path.resolve().parents})]
    with staged_folder(folder, force, superseded=earlier) as scratch:
        yield scratch


@contextmanager
def added_to_run(run: Path, force: bool = False) -> Iterator[Path]:
    """Stage files that are made later from the run in `run`. They join its record, so a rerun clears them away too."""
    with staged_folder(run, force) as scratch:
        yield scratch
        added = [path.as_posix() for path in files_under(scratch)]
    if earlier_files(run):  # a missing or damaged record is left as it is
        record = json.loads((run / RECORD).read_bytes())
        with staged_file(run / RECORD, force=True) as path:
            _write_record(record | {"files": sorted({*record["files"], *added})}, path)


def write_result(
    result: Result, folder: Path, outputs: Outputs, runner: Runner = ALL_CORES, paint: Paint = paint_here
) -> None:
    """Write every file of a run into an empty folder."""
    genes, at_loci = gene_format(result, outputs), locus_values(result.cohort.segments, result.findings.loci, runner)

    def write_matrices(calls: bool) -> None:
        if genes == "tsv":
            matrices.write_gene_matrix(result, folder, calls, outputs.gene_value)
        matrices.write_locus_matrix(result, at_loci, folder, calls)

    jobs: list[Callable[[], None]] = []
    if outputs.plots:
        jobs += [partial(paint, result, folder), partial(_write_report, result, folder)]
    jobs += [partial(result.store, folder), *(partial(write_matrices, calls) for calls in (False, True))]
    jobs.append(partial(_write_tables, result, folder))
    if genes == "tsv" and has_alleles(segments := result.cohort.segments):
        jobs.append(
            partial(write_allele_tables, segments, result.genome, result.sheet.sex if result.sheet else (), folder)
        )
    waiting = int(paint is not paint_here)  # a thread that only waits for the painter takes no core
    replace(runner, threads=runner.workers + waiting).run_all(jobs, "Writing")
    if genes == "parquet":
        matrices.write_gene_parquet(result, folder, outputs.gene_value, runner)
    write_exports(result, folder, outputs.exports)
    written = {"gene_value": outputs.gene_value, "files": [path.as_posix() for path in files_under(folder)]}
    _write_record({**result.record, **written}, folder / RECORD)


def _write_tables(result: Result, folder: Path) -> None:
    tables = (result.loci, result.genes, result.carriers, result.predictive_probes, result.arms, result.quality)
    named = dict(zip(_TABLES, tables, strict=True))
    named |= {"gene_mutations" if name == "mutations" else name: getattr(result, name) for name in FURTHER_TABLES}
    for name, table in named.items():
        if table is not None:
            write_table(for_file(table), folder / f"{name}.tsv", decimals=_DECIMALS)
    matrices.write_arm_matrix(result, folder)


def _write_report(result: Result, folder: Path) -> None:
    from cnvcore.report import write_report

    write_report(result, folder / "report.html")


def earlier_files(folder: Path) -> list[Path]:
    """The files that the record in `folder` says its run wrote. Anything else there is the user's."""
    try:
        listed = [folder / name for name in json.loads((folder / RECORD).read_bytes())["files"]]
        if folder / store.FILE_NAME not in listed:  # another program's run.json
            return []
        return [path for path in listed if folder.resolve() in path.resolve().parents]
    except (OSError, ValueError, KeyError, TypeError):
        return []


def _write_record(record: dict[str, Any], path: Path) -> None:
    # JSON has no NumPy types, no NaN and no infinity.
    plain = json.loads(json.dumps(record, default=lambda item: item.tolist()), parse_constant=lambda _: None)
    path.write_text(json.dumps(plain, indent=2) + "\n")

"""The gene, locus and arm by sample tables, written a block at a time."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cnvcore.annotation.gene_values import CELLS_AT_ONCE, gene_blocks
from cnvcore.delimited.writing import write_matrix
from cnvcore.model import Cutoffs, Matrix, Regions, Segments, Table, call_levels, region_values
from cnvcore.result import Result
from cnvcore.runtime import Runner

SAMPLES_PER_PART = 250


def write_arm_matrix(result: Result, folder: Path) -> None:
    labels = Table({"arm": result.genome.arms.name})
    write_matrix(labels, result.cohort.segments.samples, result.arm_values, folder / "arm_log2.tsv")


def write_locus_matrix(result: Result, values: Matrix, folder: Path, calls: bool) -> None:
    """`values` are the loci's log2 ratios."""
    step = max(1, CELLS_AT_ONCE // values.shape[1])
    blocks = (values[first : first + step] for first in range(0, len(values), step))
    labels = Table({name: result.loci[name] for name in ("locus", "type", "cytoband")})
    _write_blocks(result, labels, blocks, folder / "locus", calls)


def write_gene_matrix(result: Result, folder: Path, calls: bool, statistic: str) -> None:
    genes = result.genome.genes
    blocks = gene_blocks(result.cohort.segments, genes, statistic)
    _write_blocks(result, Table({"gene": genes.symbol}), blocks, folder / "gene", calls)


def _write_blocks(result: Result, labels: Table, blocks: Iterator[Matrix], stem: Path, calls: bool) -> None:
    samples = result.cohort.segments.samples
    if calls:
        blocks = (call_levels(block, result.cutoffs) for block in blocks)
    write_matrix(labels, samples, blocks, f"{stem}_{'calls' if calls else 'log2'}.tsv", decimals=0 if calls else 3)


def write_gene_parquet(result: Result, folder: Path, statistic: str, runner: Runner) -> None:
    """Both gene tables in parts of 250 samples. A sample's column is a few long runs, which Parquet packs tightly."""
    segments, genes, cutoffs = result.cohort.segments, result.genome.genes, result.cutoffs
    parts = segments.blocks(SAMPLES_PER_PART)
    blocks = [(block, cutoffs.of_samples(slice(first, first + SAMPLES_PER_PART))) for first, block in parts]
    regions = Regions(genes.chrom, genes.start, genes.end)
    encode = partial(_parquet_parts, regions, genes.symbol.tolist(), statistic)
    for number, files in enumerate(runner.map(encode, blocks, "Writing gene tables"), 1):
        for name, content in files.items():
            (folder / name).mkdir(exist_ok=True)
            (folder / name / f"part-{number:05}.parquet").write_bytes(content)


def _parquet_parts(
    genes: Regions, symbols: list[str], statistic: str, block: tuple[Segments, Cutoffs]
) -> dict[str, bytes]:
    """The files' contents, not the files: a cluster's workers may not see the output folder."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    segments, cutoffs = block
    values = region_values(segments, genes, statistic, by_sample=True)
    missing = np.isnan(values)
    np.copyto(values, 0, where=missing)
    label = "gene"
    while label in segments.samples:
        label += "_"

    def encoded(matrix: NDArray[Any]) -> bytes:
        columns = [pa.array(column, mask=gaps) for column, gaps in zip(matrix.T, missing.T, strict=True)]
        table, sink = pa.table([pa.array(symbols), *columns], [label, *segments.samples]), pa.BufferOutputStream()
        # zstd finds the runs by itself, in half the time that a dictionary takes.
        pq.write_table(table, sink, compression="zstd", use_dictionary=False, write_statistics=False)
        return sink.getvalue().to_pybytes()

    return {
        "gene_log2": encoded(values),
        "gene_calls": encoded(call_levels(values, cutoffs).astype(np.int8)),
    }

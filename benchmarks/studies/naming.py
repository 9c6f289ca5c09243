"""Whether a locus's first gene is its driver, and whether its boundary holds the driver.

CNVCORE_DATA=... python -m benchmarks.studies.naming

Judged at loci with q <= 0.01 within 1 Mb of a textbook driver. Any listed driver of the right role is a right answer.
"""

import numpy as np
import pandas as pd

import cnvcore
from benchmarks.measures.cohorts import name_of
from benchmarks.measures.reference import DATA, NEAR, genes
from cnvcore.model import Evidence
from cnvcore.readers.expression import read_expression
from cnvcore.readers.mutations import read_mutations
from cnvcore.runtime import Runner
from cnvcore.targets import name_genes

GENOME = cnvcore.load_genome("hg19")
LEFT_OUT = ("ov", "gbm", "stad", "lgg")


def judged(loci):
    table = genes()
    for kind in ("gain", "loss"):
        drivers = GENOME.gene_rows(table.symbol[table[f"driver_{kind}"]].tolist())
        clear, nearest = [locus for locus in loci if locus.kind == kind and locus.log10_q <= -2], set()
        for gene in table[table[f"core_{kind}"]].itertuples():
            gaps = [
                (max(locus.start - gene.end, gene.start - locus.end, 0), place)
                for place, locus in enumerate(clear)
                if locus.chrom == gene.chrom - 1
            ]
            if gaps and min(gaps)[0] < NEAR:
                nearest.add(min(gaps)[1])
        for place in nearest:
            is_driver = np.isin(clear[place].genes, drivers)
            yield kind, is_driver[:1].any(), is_driver.any(), GENOME.genes.coding[clear[place].genes].sum()


def rows_of(path, group):
    name = name_of(path)
    result = cnvcore.scan(path, GENOME)
    yield from ((group, *row) for row in judged(result.findings.loci))
    if group == "arrays":
        mutations = read_mutations(DATA / f"mutations/{name}.hg19.maf.gz", GENOME)
        levels = DATA / f"expression/{name}.tsv.gz"
        evidence = Evidence(mutations, read_expression(levels, GENOME) if levels.exists() else None)
        loci = name_genes(result.findings.loci, result.cohort, result.cutoffs, GENOME, evidence, Runner(1)).loci
        yield from (("arrays, with evidence", *row) for row in judged(loci))


if __name__ == "__main__":
    paths = {path: "arrays" for path in DATA.glob("cohorts/*.seg.gz") if "panel" not in path.name}
    for path in DATA.glob("ascat/*.tsv.gz"):
        paths[path] = "ASCAT, other tumours" if name_of(path) in LEFT_OUT else "ASCAT, same tumours"
    rows = [row for path, group in paths.items() for row in rows_of(path, group)]
    found = pd.DataFrame(rows, columns=["cohorts", "type", "first", "held", "genes"])
    summary = found.groupby("cohorts").agg(loci=("first", "size"), first=("first", "mean"), genes=("genes", "median"))
    print(summary.join(found.pivot_table("held", "cohorts", "type")).round(2).to_string())

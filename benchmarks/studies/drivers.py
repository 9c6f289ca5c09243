"""Error rates of the table of drivers, on ASCAT's cohorts with their mutations moved to other genes.

CNVCORE_DATA=... python -m benchmarks.studies.drivers
"""

from dataclasses import replace

import numpy as np
import pandas as pd

import cnvcore
from benchmarks.measures.cohorts import name_of
from benchmarks.measures.reference import DATA, genes
from cnvcore.model import Evidence
from cnvcore.readers.expression import read_expression
from cnvcore.readers.mutations import read_mutations
from cnvcore.runtime import Runner
from cnvcore.targets import name_genes

GENOME = cnvcore.load_genome("hg19")
GENES, CODING = GENOME.genes, np.flatnonzero(GENOME.genes.coding).astype(np.int32)
REPEATS = 3


def moved(mutations, genes, rng):
    return replace(mutations, gene=genes, position=rng.integers(GENES.start[genes], GENES.end[genes]))


def shuffled(mutations, rng, chosen=None):
    """The chosen mutations swap genes, so each gene keeps its number and loses all else."""
    rows = np.arange(len(mutations)) if chosen is None else np.flatnonzero(chosen)
    genes, positions = mutations.gene.copy(), mutations.position.copy()
    genes[rows] = rng.permutation(genes[rows])
    positions[rows] = moved(mutations, genes, rng).position[rows]
    return replace(mutations, gene=genes, position=positions)


def study(name, rng):
    sheet = pd.read_table(DATA / f"ascat/{name}.samples.tsv", index_col="name")
    segments = pd.read_table(DATA / f"ascat/{name}.hg19.tsv.gz", dtype={"chr": str})
    result = cnvcore.scan(segments.assign(sample=segments["sample"].map(sheet.ID)), GENOME, keep_related=True)
    mutations = read_mutations(DATA / f"mutations/{name}.hg19.maf.gz", GENOME)
    path = DATA / f"expression/{name}.tsv.gz"
    expression = read_expression(path, GENOME) if path.exists() else None
    known = genes().query("driver_loss or driver_gain").symbol.tolist()
    is_known = np.isin(np.arange(len(GENES)), GENOME.gene_rows(known))

    def named(evidence, loci=()):
        found = name_genes(loci, result.cohort, result.cutoffs, GENOME, evidence, Runner(1))
        table = found.tables["drivers"]
        firsts = [locus.genes[0] for locus in found.loci if len(locus.genes)]
        return GENOME.gene_rows(table["gene"][table["q_value"] <= 0.1].tolist()), is_known[firsts].sum()

    loci = result.findings.loci
    row = {"first, copy number": named(Evidence(), loci)[1], "first": named(Evidence(mutations, expression), loci)[1]}
    table = (
        name_genes(loci, result.cohort, result.cutoffs, GENOME, Evidence(mutations), Runner(1))
        .tables["drivers"]
        .to_pandas()
    )
    suppressors = table.query("role == 'suppressor' and q_value <= 0.1 and chrom not in ('X', 'Y')").gene
    row |= {
        "suppressors": len(suppressors),
        "known": suppressors.isin(genes().query("driver_loss").symbol).sum(),
    }
    rows = []
    for _ in range(REPEATS):
        nonsense = expression and replace(expression, values=rng.permutation(expression.values))
        with_loci, first = named(Evidence(shuffled(mutations, rng), nonsense), loci)
        is_decoy = np.isin(GENES.chrom, rng.permutation(24)[:12])
        half = is_decoy[named(Evidence(shuffled(mutations, rng, is_decoy[mutations.gene])))[0]]
        anywhere = moved(mutations, rng.choice(CODING, len(mutations)), rng)
        counts = {
            "first, shuffled": first,
            "named, shuffled": len(with_loci),
            "any, shuffled": len(named(Evidence(shuffled(mutations, rng)))[0]) > 0,
            "any, scattered": len(named(Evidence(anywhere))[0]) > 0,
            "decoys": half.sum(),
            "real": (~half).sum(),
        }
        rows.append(row | counts)
    return pd.DataFrame(rows).astype(float).mean()


if __name__ == "__main__":
    names = sorted(name_of(path) for path in DATA.glob("mutations/*.maf.gz"))
    table = pd.DataFrame({name: study(name, np.random.default_rng(seed)) for seed, name in enumerate(names)}).T
    print(table.round(2).to_string(), table.sum().round(2).to_string(), sep="\n\n")

"""Each feature of a study, through the command line and through Python, at sizes ten times apart.

python -m benchmarks.peers.features [TUMOURS ...]

The studies are simulated: a folder of ASCAT's files, a MAF, a clinical sheet and a table of expression. A command is a
fresh process that writes its files and figures. Python is a call in a running process.
"""

import shlex
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path

import numpy as np

import cnvcore
from benchmarks.peers.scan import run
from cnvcore import plots
from cnvcore.delimited.writing import write_matrix
from cnvcore.model import Table
from cnvcore.report import write_report
from cnvcore.simulation.study import simulate_study

HG38 = cnvcore.load_genome("hg38")
MOST_WITH_EXPRESSION = 2_000
EVIDENCE = {"mutations": "mutations.maf", "samples": "clinical.tsv"}
SCAN = "scan ascat --genome hg38 --gene-tables none"


def drawn(plot, *arguments, **options):
    def draw(result):
        with plots.saved_figure("figure.png", height=5) as figure:
            plot(result, *arguments, ax=figure.subplots(), **options)

    return draw


def exported(name):
    return f"export run {name} -o out", lambda result: result.export("out", name, force=True)


FEATURES = {
    "convert": ("convert ascat --genome hg38 -o all.seg", lambda _: cnvcore.read("ascat", genome=HG38)),
    "scan": (f"{SCAN} -o out", lambda _: cnvcore.scan("ascat", HG38)),
    "scan, ionita": (f"{SCAN} --method ionita -o out", lambda _: cnvcore.scan("ascat", HG38, method="ionita")),
    "scan, mutations": (
        f"{SCAN} --mutations mutations.maf --samples clinical.tsv -o run",
        lambda _: cnvcore.scan("ascat", HG38, **EVIDENCE),
    ),
    "scan, expression": (
        f"{SCAN} --expression expression.tsv -o out",
        lambda _: cnvcore.scan("ascat", HG38, expression="expression.tsv"),
    ),
    "gistic": ("gistic -seg all.seg --genome hg38 -b gistic", None),
    "compare": ("compare run --by site -o out", lambda result: cnvcore.compare(result, "site")),
    "survival": (
        "survival run --time months --event died --adjust age -o out",
        lambda result: cnvcore.survival(result, "months", "died", adjust="age"),
    ),
    "cooccur": ("cooccur run -o out", cnvcore.cooccur),
    "genotype": ("genotype run ascat -o out", lambda result: cnvcore.genotype(result, "ascat")),
    "oncoprint": ("plot run --figure oncoprint --group site -o out", drawn(plots.plot_oncoprint, group="site")),
    "clustered heat map": ("plot run --figure heatmap --cluster -o out", drawn(plots.plot_heatmap, cluster=True)),
    "region": ("plot run --region TP53 -o out", drawn(plots.plot_region, "TP53")),
    "report": ("plot run --report -o out", lambda result: write_report(result, "report.html")),
    **{f"export, {name}": exported(name) for name in ("igv", "parquet")},
}


def write_study(tumours):
    study = simulate_study(HG38, tumours, seed=11)
    study.write(Path())
    genes, rng = HG38.genes.symbol[HG38.genes.coding], np.random.default_rng(11)
    samples = study.clinical["sample"][:MOST_WITH_EXPRESSION].tolist()
    levels = rng.normal(8, 3, (len(genes), 1)) + rng.standard_normal((len(genes), len(samples)), np.float32)
    write_matrix(Table({"gene": genes}), samples, levels, "expression.tsv", decimals=2)


def times(tumours):
    """For each feature, the seconds of its command and of its call."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        write_study(tumours)
        result = cnvcore.scan("ascat", HG38, **EVIDENCE)
        for command, call in FEATURES.values():
            seconds = [run("-m", "cnvcore", *shlex.split(command), "--force").wall]
            if call:
                began = time.perf_counter()
                call(result)
                seconds.append(time.perf_counter() - began)
            yield " / ".join(f"{value:.2f}" for value in seconds)


if __name__ == "__main__":
    sizes = list(map(int, sys.argv[1:])) or [200, 2_000, 20_000]
    print(f"{'Command / Python, in seconds':30}" + "".join(f"{size:>16,}" for size in sizes))
    for name, *cells in zip(FEATURES, *[list(times(size)) for size in sizes], strict=True):
        print(f"{name:30}" + "".join(f"{cell:>16}" for cell in cells))

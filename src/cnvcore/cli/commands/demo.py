from pathlib import Path

import click

from cnvcore.cli.commands.scan import print_summary, start_painter
from cnvcore.cli.options import method_option, output_option, plots_option
from cnvcore.cli.running import computing, force_option
from cnvcore.runtime import Runner
from cnvcore.runtime.staging import refuse_existing
from cnvcore.settings import Outputs

COHORT, PLANTED = "demo.seg", "planted.tsv"
BESIDE = 1_000_000


@click.command("demo")
@output_option
@method_option
@click.option("--tumours", type=click.IntRange(2, 100_000), default=200, help="Size of the simulated cohort.")
@plots_option
@force_option
@computing
def command(output: Path, method: str, tumours: int, no_plots: bool, force: bool, runner: Runner, seed: int) -> None:
    """Simulate a cohort with known drivers, scan it, and say how many were recovered. Needs no download."""
    paint = start_painter(not no_plots, runner)
    from cnvcore import pipeline
    from cnvcore.delimited.conventions import for_file
    from cnvcore.delimited.writing import write_table
    from cnvcore.genome import load_genome
    from cnvcore.simulation.whole_genome import recovered, simulate_cohort
    from cnvcore.writers.run_folder import result_folder, write_result
    from cnvcore.writers.seg import write_seg

    refuse_existing([output / COHORT, output / PLANTED], force)
    genome, outputs = load_genome("hg38"), Outputs(plots=not no_plots)
    with result_folder(output, outputs, force) as scratch:
        segments, drivers = simulate_cohort(genome, tumours, seed=seed)
        result = pipeline.scan(segments, genome, method=method, seed=seed, runner=runner)
        planted = recovered(drivers, result.loci)
        # The cohort is no output of the scan: a forced scan of it into this folder must not remove it.
        write_result(result, scratch, outputs, runner, paint)
        write_seg(segments, scratch / COHORT)
        write_table(for_file(planted), scratch / PLANTED)
    print_summary(result, output, outputs)
    found, first = int((planted["locus"] > 0).sum()), int((planted["gene_rank"] == 1).sum())
    click.echo(f"Cohort (hg38): {output / COHORT}\nPlanted drivers: {output / PLANTED}\n")
    click.echo(f"Recovered {found} of {len(planted)} planted drivers, and ranked {first} first in their locus.")
    beside = set(recovered(drivers, result.loci, BESIDE)["locus"].tolist()) - set(planted["locus"].tolist()) - {0}
    if beside:
        click.echo(
            f"For {len(beside)} more, a locus lies within 1 Mb: one boundary in ten is expected to miss its target."
        )
    if others := set(result.loci["locus"].tolist()) - set(planted["locus"].tolist()) - beside:
        best = result.loci["q_value"][min(others) - 1]
        click.echo(f"Loci with no driver: {len(others)}, the best at q = {best:.2g}.")

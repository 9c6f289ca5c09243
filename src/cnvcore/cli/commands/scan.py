from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cnvcore.cli.inputs import Inputs, input_options
from cnvcore.cli.options import method_option, method_options, options_from, output_option, plots_option
from cnvcore.cli.probe_work import resumable
from cnvcore.cli.running import PATH, computing, force_option, print_notes
from cnvcore.plots.painter import Paint, painter
from cnvcore.runtime import InputError, Runner, options_of
from cnvcore.settings import EXPORTS, Outputs, Settings, method_parameters

if TYPE_CHECKING:
    from cnvcore.result import Result

_SIDE_FILES = ("mask", "markers", "normals", "mutations", "expression", "known_genes")


@click.command("scan")
@output_option
@method_option
@click.option("--mask", type=PATH, help="Regions to ignore: BED, or GISTIC2's germline CNV file.")
@click.option("--markers", type=PATH, help="Where the platform measures: name, chromosome and position.")
@click.option(
    "--normals",
    type=PATH,
    multiple=True,
    metavar="INPUT",
    help="Normal samples from the same platform. May be repeated.",
)
@click.option("--mutations", type=PATH, multiple=True, help="Somatic mutations: MAF, VCF or a folder. May be repeated.")
@click.option("--expression", type=PATH, help="Expression, as a table of genes by samples.")
@click.option(
    "--known-genes", type=PATH, metavar="FILE|none", help="Known drivers, to label results with.  [default: bundled]"
)
@options_from(Settings)
@method_options
@plots_option
@options_from(Outputs)
@click.option(
    "--export", type=click.Choice(EXPORTS, False), multiple=True, help="Also write this format; may be repeated."
)
@force_option
@input_options
@computing
def command(inputs: Inputs, output: Path, method: str, force: bool, runner: Runner, seed: int, **given: Any) -> None:
    """Find the loci that a cohort of tumours gains or loses again and again, and the genes in them.

    INPUT is segments or probes: files, folders or lists of files.
    """
    paint = start_painter(not given["no_plots"], runner)
    from cnvcore import pipeline
    from cnvcore.readers.side_files import SideFiles
    from cnvcore.writers.run_folder import result_folder, write_result

    of_outputs, of_scan = ({name: given.pop(name) for name in options_of(owner)} for owner in (Outputs(), Settings()))
    outputs = Outputs(not given.pop("no_plots"), given.pop("export"), **of_outputs)
    side_files = {name: given.pop(name) or None for name in _SIDE_FILES}
    of_method = {name: value for name, value in given.items() if value is not None}
    settings = Settings(method_parameters(method, of_method), seed, **of_scan)
    if inputs.genome is None:
        raise InputError("give --genome: hg18, hg19, hg38, hs1, mm10, mm39, or a file of chromosome sizes")
    read = [*inputs.paths, *(side_files["normals"] or ()), *(side_files["mutations"] or ())]
    with resumable(output) as checkpoint, result_folder(output, outputs, force, read) as scratch:
        result = pipeline.run(inputs.read(runner), inputs.genome, settings, runner, SideFiles(**side_files), checkpoint)
        result = _with_reading_options(result, inputs)
        write_result(result, scratch, outputs, runner, paint)
    print_summary(result, output, outputs)


def start_painter(plots: bool, runner: Runner) -> Paint:
    return click.get_current_context().with_resource(painter(aside=plots and runner.workers > 1))


def _with_reading_options(result: "Result", inputs: Inputs) -> "Result":
    """Add to the record what only the command line knows: how the input was read, and with which side files."""
    from cnvcore.annotation.record import describe_file

    given = inputs.options | {"cytobands": inputs.cytobands, "genes": inputs.genes}
    files = {name: describe_file(value) for name, value in given.items() if isinstance(value, Path)}
    plain = {name: value for name, value in inputs.options.items() if name not in files and value is not False}
    facts = {"side_files": result.record["side_files"] | files, "reading_options": plain}
    return replace(result, record={**result.record, **facts})


def print_summary(result: "Result", output: Path, outputs: Outputs) -> None:
    from cnvcore.writers.run_folder import gene_format

    reading = result.cohort.segments.reading
    print_notes(*result.record["notes"][len(reading.notes) if reading else 0 :])  # the reader's were printed at once
    click.echo(f"{result!r}\n")
    if gene_format(result, outputs) == "none" and outputs.gene_tables != "none":
        remedy = "give --gene-tables parquet" if len(result.genome.genes) else "give --genes"
        click.echo(f"No gene by sample tables were written; for them, {remedy}.")
    click.echo(f"Loci: {output / 'loci.tsv'}" + (f"\nReport: {output / 'report.html'}" if outputs.plots else ""))

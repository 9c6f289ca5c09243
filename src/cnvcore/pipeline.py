"""The scan from end to end. This is the only module that knows the order of the stages."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, fields, replace
from importlib import import_module
from itertools import compress
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from cnvcore import readers
from cnvcore.annotation.arms import arm_table
from cnvcore.annotation.instability import instability_table
from cnvcore.annotation.known import with_known_genes
from cnvcore.annotation.loci import locus_table
from cnvcore.annotation.loh import loh_tables
from cnvcore.annotation.panels import predictive_probes
from cnvcore.annotation.quality import quality_table
from cnvcore.annotation.record import describe_file, describe_run
from cnvcore.annotation.set_aside import set_aside_table
from cnvcore.artefacts.explain import explain
from cnvcore.artefacts.places import Place, uncovered_places
from cnvcore.events.carriers import CarrierRule
from cnvcore.genome import Genome, load_genome
from cnvcore.model import (
    KINDS,
    LOSS,
    Alteration,
    Cohort,
    DataSource,
    Evidence,
    Findings,
    Floats,
    Probes,
    Regions,
    Segments,
    SheetSource,
    Table,
    Track,
)
from cnvcore.prepare.alleles import has_alleles, loh_cohort
from cnvcore.prepare.cohort import prepare_cohort
from cnvcore.prepare.joining import join_cohort
from cnvcore.prepare.markers import MarkerCollector
from cnvcore.prepare.slight import is_slight
from cnvcore.prepare.tumours import batches, choose_tumours
from cnvcore.readers.side_files import SideFiles
from cnvcore.result import Result
from cnvcore.runtime import File, InputError, Runner
from cnvcore.runtime.memory import release_memory
from cnvcore.settings import MethodOptions, Settings, method_parameters
from cnvcore.targets import name_genes

_USUAL, _NO_SIDE_FILES = Settings(), SideFiles()


@dataclass(frozen=True, slots=True)
class _SeenInReading:
    """What was learnt from the inputs before there were segments."""

    notes: list[str]
    places: list[Place] = field(default_factory=list)
    columns: dict[str, Floats] = field(default_factory=dict)


def scan(
    data: DataSource,
    genome: File | Genome,
    *,
    method: str = _USUAL.parameters.method,
    max_q: float = _USUAL.max_q,
    samples: SheetSource | None = None,
    mask: File | Regions | None = None,
    markers: File | Regions | None = None,
    normals: DataSource | None = None,
    mutations: File | Iterable[File] | None = None,
    expression: File | None = None,
    known_genes: File | None = None,
    centre: str = _USUAL.centre,
    min_threshold: float = _USUAL.min_threshold,
    mixture: bool = _USUAL.mixture,
    keep_related: bool = _USUAL.keep_related,
    checkpoint: File | None = None,
    seed: int = _USUAL.seed,
    threads: int | None = None,
    executor: Executor | None = None,
    runner: Runner | None = None,
    **method_options: Unpack[MethodOptions],
) -> Result:
    """Find the loci that a cohort gains or loses more often than passenger events would explain.

    Parameters
    ----------
    data
        What `cnvcore.read` gives, or anything that it takes. Probes are segmented first.
    genome
        A bundled genome's name, a file of chromosome sizes, or what `load_genome` gives.
    samples, mask, markers
        A sample sheet; a BED file of regions to ignore; a file of the platform's positions.
    normals
        Normal samples from the same platform, as anything that `data` may be.
    mutations, expression
        MAF or VCF files, and a gene by sample table, which help to name each locus's gene.
    known_genes
        A list of known drivers to label results with, in place of the bundled one; or `"none"`.
    method, max_q, centre, min_threshold, mixture, keep_related, **method_options
        The options of `cnvcore scan` that have these names.
    checkpoint
        A folder that keeps the samples whose probes have been segmented, so that a stopped run can resume.
    seed, threads, executor, runner
        The seed of every random draw, and where tasks run. A `runner` takes the place of the other two.

    Returns
    -------
    Result
        The loci, their genes and carriers, the arms, and each sample's quality.

    Examples
    --------
    >>> cnvcore.scan("cohort.seg", "hg38").loci.to_pandas()
    """
    settings = Settings(
        method_parameters(method, method_options),
        seed,
        max_q=max_q,
        centre=centre,
        min_threshold=min_threshold,
        mixture=mixture,
        keep_related=keep_related,
    )
    side = SideFiles(samples, mask, markers, normals, mutations, expression, known_genes)
    return run(data, load_genome(genome), settings, runner or Runner(threads, executor), side, checkpoint)


def run(
    data: DataSource,
    genome: Genome,
    settings: Settings,
    runner: Runner,
    side: SideFiles = _NO_SIDE_FILES,
    checkpoint: File | None = None,
) -> Result:
    side_files = {entry.name: describe_file(getattr(side, entry.name)) for entry in fields(side)}
    given: dict[str, Any] = {"mask": side.read_mask(genome), "markers": side.read_markers(genome)}
    evidence, normals = side.read_evidence(genome), side.read_normals(genome, runner)
    data = readers.read(data, genome=genome, samples=side.samples, runner=runner)
    facts = {"side_files": side_files, "from_probes": isinstance(data, Probes)}
    fewest = settings.fewest_markers(isinstance(data, Probes))
    settings = replace(settings, parameters=replace(settings.parameters, min_markers=fewest))  # for the record
    if settings.mixture and isinstance(data, Segments):
        raise InputError("the mixture needs probe data, and this input is already segmented")
    seen = _SeenInReading(
        notes=[f"Normals: {note}" for note in normals.reading.notes] if normals is not None and normals.reading else []
    )
    if isinstance(data, Probes):
        from cnvcore.calling import find_artefacts

        found = find_artefacts(data, normals=normals if isinstance(normals, Probes) else None, runner=runner)
        places = uncovered_places(found.uncovered, genome, len(data))
        seen = _SeenInReading(seen.notes + found.notes(), places, {"wave_sd": found.wave_sds(data, runner)})
        given["probe_artefacts"] = found.arrays()
    data = replace(data)  # the caller's own object must keep its rows
    cohort = prepare(data, genome, settings, runner, checkpoint=checkpoint, use_up=True, **given)
    del data  # probes need not stay beside their segments
    release_memory(len(cohort.segments))
    if normals is not None:
        normals = prepare(normals, genome, replace(settings, mixture=False), runner, **given).segments
    if facts["from_probes"]:
        runner = runner.here  # the search is little work beside the probes', and would be most of a cluster's traffic
    result = _analyse(cohort, normals, evidence, seen, genome, settings, runner)
    release_memory(len(cohort.segments))
    return replace(result, record={**result.record, **facts})


def prepare(
    data: Segments | Probes,
    genome: Genome,
    settings: Settings,
    runner: Runner,
    *,
    mask: Regions | None = None,
    markers: Regions | None = None,
    sex_levels: Mapping[str, float] | None = None,
    probe_artefacts: Mapping[str, NDArray[Any]] | None = None,
    checkpoint: File | None = None,
    use_up: bool = False,
) -> Cohort:
    """Every stage before the search. New samples for an earlier scan go through the same ones.

    With `use_up`, segments give up their rows, so that those as read need not stay beside the prepared ones.
    """
    sheet = data.reading.sheet if data.reading else None
    fewest = settings.fewest_markers(isinstance(data, Probes))
    if isinstance(data, Probes):
        collector = MarkerCollector(data, genome, runner)
        data = _segmented(collector.probes, settings, probe_artefacts or {}, checkpoint, runner)
        markers = collector.markers() if markers is None else markers
    cohort = prepare_cohort(
        data.with_columns(**data.give_up_rows()) if use_up else data,
        genome,
        centre=settings.centre,
        min_threshold=settings.min_threshold,
        sheet=sheet,
        mask=mask,
        markers=markers,
        sex_levels=sex_levels,
        runner=runner,
    )
    if flags := settings.gistic:
        gain, loss = (np.full(len(data.samples), threshold) for threshold in flags.log2_thresholds())
        cohort = join_cohort(cohort, flags.join_below, flags.marker_spacing)
        cohort = replace(cohort, gain_threshold=gain, loss_threshold=loss)
    slight = is_slight(cohort.segments, fewest, is_panel=cohort.is_panel, runner=runner)
    return replace(cohort, segments=cohort.segments.with_columns(slight=slight), probe_artefacts=probe_artefacts or {})


def _segmented(
    probes: Probes, settings: Settings, artefacts: Mapping[str, NDArray[Any]], checkpoint: File | None, runner: Runner
) -> Segments:
    from cnvcore import calling

    given: dict[str, Any] = {"artefacts": calling.Artefacts.from_arrays(artefacts), "checkpoint": checkpoint}
    if not settings.mixture:
        return calling.segment(probes, runner=runner, **given)
    segments, certainty = calling.called_segments(probes, seed=settings.seed, runner=runner, **given)
    return segments.with_columns(certainty=certainty)


def _analyse(
    cohort: Cohort,
    normals: Segments | None,
    evidence: Evidence,
    seen: _SeenInReading,
    genome: Genome,
    settings: Settings,
    runner: Runner,
) -> Result:
    segments, coding_first = cohort.segments, settings.parameters.coding_first
    sheet = segments.reading.sheet if segments.reading else None
    tumours = choose_tumours(segments, genome, sheet, settings.keep_related, runner)
    is_searched = tumours.is_searched
    sex = list(compress(sheet.sex, is_searched)) if sheet else []
    all_normals = [] if normals is None else [normals]
    if tumours.is_normal.sum() > 1:  # one alone may be a dilute sample of its tumour, with that tumour's drivers
        all_normals.append(segments.of_samples(tumours.is_normal))
    batch = batches(sheet, len(is_searched))[is_searched]
    rule = CarrierRule.fit(cohort, genome, runner)
    cutoffs, with_alleles = rule.cutoffs.of_samples(is_searched), has_alleles(segments)

    with cohort.lending(is_searched) as searched:
        explained = explain(searched, genome, settings.artefacts, runner, normals=all_normals, batch=batch)
        findings = _search(explained.cohort, genome, settings, runner)
        loh = loh_cohort(explained.cohort, genome, sex) if with_alleles else None
        explained = replace(explained, cohort=searched)  # a large cohort's values need not be held twice any longer
        named = name_genes(
            findings.loci, searched, cutoffs, genome, evidence, runner, sex=sex, coding_first=coding_first
        )
        arms = arm_table(searched, genome, rule.arm_values.compress(is_searched, axis=1))
    loci, tables = rule.with_carriers(named.loci, is_searched, runner), dict(named.tables)
    if loh is not None:
        tables["instability"] = instability_table(segments, genome)
        tables |= _loh_tables(loh, evidence, genome, settings, runner)

    weights = 1.0 if findings.sample_weights is None else findings.sample_weights
    judged = {name: np.full(len(is_searched), np.nan) for name in ("variant_share", "wave_share")}
    judged["variant_share"][is_searched] = explained.variant_share
    judged["wave_share"][is_searched] = explained.wave_share
    judged["weight"] = np.zeros(len(is_searched))
    judged["weight"][is_searched] = weights
    quality = quality_table(cohort, genome, rule.cutoffs, tumours, judged | seen.columns, sheet, runner)
    set_aside = set_aside_table(explained.places + seen.places, segments, genome)
    record = describe_run(cohort, genome, quality, is_searched, sheet, settings, findings.fitted)
    record["notes"] += seen.notes + named.notes
    record["artefacts"] = explained.facts() | {
        "places": len(set_aside),
        "normals": sum(len(part.samples) for part in all_normals),
    }
    return Result(
        genome,
        cohort,
        replace(findings, loci=loci),
        loci=with_known_genes(
            locus_table(loci, segments, genome, int(is_searched.sum())), loci, genome.genes, evidence.known
        ),
        arms=arms,
        quality=quality,
        record=record | {"evidence": named.facts},
        sheet=sheet,
        arm_values=rule.arm_values,
        cutoffs=rule.cutoffs,
        predictive_probes=predictive_probes(loci, cohort, settings.seed, runner),
        set_aside=set_aside,
        **tables,
    )


def _loh_tables(
    loh: Cohort, evidence: Evidence, genome: Genome, settings: Settings, runner: Runner
) -> dict[str, Table]:
    if not len(loh.segments):  # a man's X, for one, was never heterozygous
        return {}
    loh = explain(loh, genome, settings.artefacts, runner).cohort
    found = _search(loh, genome, settings, runner, [LOSS]).loci
    return loh_tables(found, loh, genome, evidence.known, settings.parameters.coding_first, runner)


def _search(
    cohort: Cohort, genome: Genome, settings: Settings, runner: Runner, kinds: Sequence[Alteration] = KINDS
) -> Findings:
    if len(cohort.segments.samples) < 2:
        return Findings((), dict.fromkeys(KINDS, Track.empty()), {})
    method = import_module(f"cnvcore.methods.{settings.parameters.method}.loci")
    return method.find_loci(cohort, genome, settings.parameters, settings.max_q, settings.seed, runner, kinds)

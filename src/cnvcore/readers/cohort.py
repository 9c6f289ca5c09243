"""Reads a cohort from any number of inputs."""

from concurrent.futures import Executor
from dataclasses import replace
from operator import call
from typing import Any, TypeVar

from cnvcore.genome import Genome, load_genome
from cnvcore.model import DataSource, Probes, Segments
from cnvcore.model.checks import checked_segments
from cnvcore.readers.ledger import Ledger, Numbering, Origin, some, together
from cnvcore.readers.options import ReadOptions
from cnvcore.readers.panels import PanelStore, Store, Tile
from cnvcore.readers.placement import furthest_ends
from cnvcore.readers.probes import ProfileFetcher, finish_probes, revise_probes
from cnvcore.readers.reporting import NO_ROWS, Selection
from cnvcore.readers.rows import enter
from cnvcore.readers.segments import SegmentCollector, revise_segments
from cnvcore.readers.sources import Sources
from cnvcore.readers.text import dialect_by_name, sample_from_path
from cnvcore.runtime import File, InputError, Runner

Data = TypeVar("Data", Segments, Probes)

# One thread reads and decompresses, and can keep about this many busy. More would only hold more blocks.
_MOST_THREADS = 6
_AFTER_READING = ("samples", "array_list", "exclude", "exclude_chromosomes", "max_segments", "events_only", "strict")


def read(
    source: DataSource,
    *,
    genome: File | Genome | None = None,
    threads: int | None = None,
    executor: Executor | None = None,
    runner: Runner | None = None,
    **options: Any,
) -> Segments | Probes:
    """Read segments or probes, as log2 ratios on 0-based, half-open coordinates.

    Parameters
    ----------
    source
        A file, a folder, a file that lists files, a pandas, polars or Arrow table, a dict of arrays, or a list of
        these.
    genome
        Without one, positions are checked when the data is placed on a genome.
    threads, executor, runner
        As for `scan`. A cluster's workers read files of one sample's probes, which then stay in those files.
    **options
        The fields of `cnvcore.readers.ReadOptions`, such as `samples`, `dialect` and `scale`.

    Returns
    -------
    Segments or Probes
        Its `reading` says what was found, changed and left out.
    """
    runner = runner or Runner(threads, executor)
    runner = replace(runner, threads=min(runner.workers, _MOST_THREADS))
    reference = None if genome is None else load_genome(genome)
    chosen = ReadOptions(**options)
    if isinstance(source, Segments | Probes):
        return _revise(source, reference, chosen, runner)
    selection = Selection.of(chosen)
    ledger, store = _read_rows(source, chosen, runner)
    if ledger.faults:
        raise together(sorted(ledger.faults.values(), key=lambda error: str(error.path)))
    _enter_inputs_without_rows(ledger, may_be_quiet=isinstance(store, SegmentCollector))
    _rename(ledger, chosen.sample_name)
    if isinstance(store, SegmentCollector):
        return store.finish(ledger, reference, selection, runner.here)
    if chosen.chains:
        raise InputError("only segments can be lifted; run `cnvcore segment` on the probes' own build first")
    return finish_probes(store, ledger, reference, selection, runner)


def _read_rows(source: DataSource, options: ReadOptions, runner: Runner) -> tuple[Ledger, Store | SegmentCollector]:
    if runner.executor is None:
        return _read_here(source, options, runner)
    from cnvcore.readers.on_workers import read_on_workers

    outcome = read_on_workers(source, options, runner)
    if not isinstance(outcome, str):
        return outcome
    ledger, store = _read_here(source, options, runner.here)
    if isinstance(store, PanelStore) and not ledger.faults:
        import logging

        # This is no note of the reading, since results must not show where they were computed.
        logging.getLogger("cnvcore").warning("cnvcore: note: The client reads and sends the probes, as %s.", outcome)
    return ledger, store


def _read_here(
    source: DataSource, options: ReadOptions, runner: Runner
) -> tuple[Ledger, PanelStore | SegmentCollector]:
    ledger = Ledger()
    segments, panels, kinds = SegmentCollector(), PanelStore(), dict[str | None, Origin]()
    for batch in runner.map(call, Sources(options, ledger).tasks(source), "Reading"):
        if isinstance(batch, list):
            for fault in batch:
                ledger.add_fault(fault)
        elif ledger.faults:
            if not isinstance(batch, Tile):
                enter(batch, ledger)  # only to find more names that are used twice
        elif isinstance(batch, Tile):
            panels.add_tile(batch)
        elif len(batch.rows):
            kinds.setdefault(kind := batch.plan.dialect.kind, batch.claims[0][1])
            _refuse_mixture(kinds)
            (segments if kind == "segments" else panels).add(batch, enter(batch, ledger))
    return ledger, panels if "probes" in kinds else segments


def place(data: Data, genome: File | Genome) -> Data:
    """The data on a genome's chromosomes. Data that does not fit is refused, with its file and line."""
    return _revise(data, load_genome(genome), ReadOptions(), Runner())  # type: ignore[return-value]


def _revise(data: Segments | Probes, genome: Genome | None, options: ReadOptions, runner: Runner) -> Segments | Probes:
    plain, data = ReadOptions(), checked_segments(data) if isinstance(data, Segments) else data
    if replace(options, **{name: getattr(plain, name) for name in _AFTER_READING}) != plain:
        raise InputError("the data has been read already; give the options on dialect, columns and scale to `read`")
    is_plain = options.samples is None and options.array_list is None and options == plain
    if is_plain and (genome is None or _is_placed(data, genome)):
        return data
    if isinstance(data, Segments):
        return revise_segments(data, genome, Selection.of(options), runner.here)
    return revise_probes(data, genome, Selection.of(options), runner)


def _is_placed(data: Segments | Probes, genome: Genome) -> bool:
    if data.chromosomes != genome.chromosomes:
        return False
    if isinstance(data, Probes):
        own = data.profile.placement.genome if isinstance(data.profile, ProfileFetcher) else None
        return own is not None and bool((own.lengths == genome.lengths).all())
    trail = data.reading.trail if data.reading else None
    has_headers = trail is not None and any(origin.contigs for origin in trail.inputs)
    return not has_headers and bool((furthest_ends(data, len(genome.lengths)) <= genome.lengths).all())


def _refuse_mixture(kinds: dict[str | None, Origin]) -> None:
    if len(kinds) > 1:
        cause = f"holds probes, but {kinds['segments'].path or 'a table'} holds segments; give one kind at a time"
        raise kinds["probes"].error(cause)


def _enter_inputs_without_rows(ledger: Ledger, may_be_quiet: bool) -> None:
    """A list of events with no row is a quiet tumour's. Any other is a sample that its caller failed on."""
    if not ledger.inputs and not ledger.empty:
        raise InputError("no input was given")
    for path in ledger.empty:
        dialect = dialect_by_name(path)
        scale = dialect.value.scale if dialect.value else "log2"
        origin = Origin(path, dialect, "", scale, dialect.name == "freec", sample=sample_from_path(path, dialect))
        ledger.inputs.append(origin)
    with_rows, failed = set(ledger.origins), dict[Origin, str]()
    for origin in ledger.inputs:
        if origin in with_rows:
            continue
        name = origin.sample or sample_from_path(origin.path or "a table", origin.dialect)
        if origin.events_only and may_be_quiet and name not in ledger.samples.numbers:
            ledger.samples.of([name])
            ledger.origins.append(origin)
        else:
            failed[origin] = name
    if not ledger.origins:
        no_row = "there is a header but no data row"
        raise together([ledger.empty.get(origin.path or "") or origin.error(no_row) for origin in failed])
    for origin, name in failed.items():
        is_taken = name in ledger.samples.numbers
        ledger.excluded[(origin.path or f"{name} (empty)") if is_taken else name] = NO_ROWS


def _rename(ledger: Ledger, name: str | None) -> None:
    if name is None:
        return
    if len(ledger.samples) > 1:
        raise ledger.inputs[0].error(f"--sample-name names one sample, but there are {some(ledger.samples.names)}")
    ledger.samples = Numbering([name])

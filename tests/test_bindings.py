"""Every binding is handed its real arguments with one of them spoilt. It may refuse; it may not crash or hang.

The calls are recorded from small runs of the product, so a new binding or argument is covered without a change here.
"""

import faulthandler
import inspect
import sys
from copy import deepcopy
from dataclasses import fields, is_dataclass
from functools import partial
from itertools import chain
from types import SimpleNamespace

import numpy as np
import pytest
from reference.phasing import mosaics, vcf_text

import cnvcore
from cnvcore import _core
from cnvcore.genetics import _kernels, linkage
from cnvcore.genetics.phasing import phase_file
from cnvcore.methods.default.arm import ArmModel
from cnvcore.model.regions import Regions
from cnvcore.report import write_report

pytestmark = pytest.mark.kernel
BINDINGS = {
    f"{home}.{name}": (module, name)
    for extension in (_core, _kernels)
    for home, module in inspect.getmembers(extension, inspect.ismodule)
    for name, _ in inspect.getmembers(module, callable)
    if not name.startswith("_")
}
REFUSALS = (TypeError, ValueError, IndexError, MemoryError, RuntimeError, OverflowError)
AMOUNTS = {
    "recurrence.rotated_peaks": lambda arguments: arguments[3],
    "profiles.binned_means": lambda arguments: max(arguments[8:10]),
    "profiles.binned_counts": lambda arguments: arguments[10],
    "simd.random_bits": lambda arguments: arguments[2],
    "intervals.interval_scores": lambda arguments: arguments[6][1],
}
"""The arguments that say how large a result is wanted. A huge one is a long job, not a fault."""
SECONDS_TO_HANG = 120


def use_everything(folder):
    (sizes := folder / "sizes").write_text("1\t2000000\n")
    rng = np.random.default_rng(0)
    rows = [
        f"T{sample}\t1\t{place * 20_000 + 1}\t{rng.normal(-float(abs(place - 50) < 2 + sample % 5), 0.1):.3f}\n"
        for sample in range(12)
        for place in range(100)
    ]
    (folder / "probes.tsv").write_text("sample\tchrom\tposition\tlog2\n" + "".join(rows))
    probes = cnvcore.read(folder / "probes.tsv", genome=sizes, threads=1)
    segments = cnvcore.segment(probes, threads=1)
    mask = Regions(np.zeros(1, np.int32), np.array([100_000]), np.array([150_000]))
    for method in ("default", "ionita"):
        result = cnvcore.scan(segments, sizes, method=method, mask=mask, threads=1)
        result.write(folder / method, plots=False, threads=1)
    write_report(result, folder / "report.html")
    one = cnvcore.read(folder / "probes.tsv", exclude=probes.samples[1:], threads=1)
    cnvcore.call(one, threads=1)
    cnvcore.call(one, model="icar", sweeps=100, threads=1)
    (folder / "overlaps.seg").write_text(
        "ID\tchrom\tloc.start\tloc.end\tseg.mean\nT\t1\t1\t900\t0\nT\t1\t890\t2000\t-1\n"
    )
    cnvcore.read(folder / "overlaps.seg", threads=1)

    linkage.simulate_families(model="null", families=9, chromosomes=1, markers=12).write(folder)
    files = {name: folder / f"families.{name}" for name in ("ped", "dat", "map")}
    linkage.analyse(linkage.read_families(**files), replicates=1, alpha=0.5, subsets=50, subset_size=3, threads=1)
    (folder / "in.vcf").write_text(vcf_text(np.sort(mosaics(3, 30, 8)), np.repeat("1", 30)))
    phase_file(folder / "in.vcf", folder / "out.vcf", confidence=True, threads=1)

    _core.simd.exp_and_log(np.ones(20, np.float32))
    _core.simd.random_bits(1, 2, 3)
    _core.memory.release()
    _core.simd.active_target()
    _core.simd.available_targets()


def plain(value, copy=np.copy):
    """A copy that can be changed, with only what a binding can read."""
    if isinstance(value, SimpleNamespace):
        return SimpleNamespace(**{name: plain(part, copy) for name, part in vars(value).items()})
    if is_dataclass(value):
        parts = {
            field.name: getattr(value, field.name)
            for field in fields(value)
            if field.name not in ("reading", "further")
        }
        if isinstance(value, ArmModel):
            read = ("least_neg_log_p", "separation", "companion_reach", "companion_discount")
            parts["parameters"] = SimpleNamespace(**{name: getattr(value.parameters, name) for name in read})
            parts["length"] = value.length
        return SimpleNamespace(**{name: plain(part) for name, part in parts.items() if not isinstance(part, tuple)})
    if isinstance(value, tuple | list):
        return (tuple if isinstance(value, tuple) else list)(plain(part, copy) for part in value)
    return copy(value) if isinstance(value, np.ndarray) else value


def refine(*steps):
    refiner = _kernels.phasing.Refiner(*steps[0].arguments)
    return [getattr(refiner, step.method.__name__)(*step.arguments) for step in steps[1:]]


@pytest.fixture(scope="module")
def calls(tmp_path_factory):
    """For each binding, a function and the arguments of its first real call."""
    found, formats, steps = {}, {}, {}
    real = {label: getattr(module, name) for label, (module, name) in BINDINGS.items()}

    def record(label, *arguments, **named):
        before = plain((*arguments, *named.values()))
        result = real[label](*arguments, **named)
        if label == "reading.Format":
            formats[result] = before
        if label == "reading.scan":
            found.setdefault(label, (scan_text, (formats[arguments[0]], before[1])))
        if label == "phasing.Refiner" and not steps:
            steps["new"] = SimpleNamespace(arguments=before)
        found.setdefault(label, (real[label], before))
        return result

    def recording(method):
        def call(refiner, *arguments, **named):
            step = SimpleNamespace(method=method, arguments=plain((*arguments, *named.values())))
            steps.setdefault(method.__name__, step)
            return method(refiner, *arguments, **named)

        return call

    def scan_text(layout, parts):
        return _core.reading.scan(_core.reading.Format(*layout), parts)

    with pytest.MonkeyPatch.context() as patch:
        methods = [name for name in vars(_kernels.phasing.Refiner) if not name.startswith("_")]
        for name in methods:
            patch.setattr(_kernels.phasing.Refiner, name, recording(getattr(_kernels.phasing.Refiner, name)))
        for label, (module, name) in BINDINGS.items():
            patch.setattr(module, name, partial(record, label))
        use_everything(tmp_path_factory.mktemp("calls"))
    assert set(methods) <= set(steps)
    found["intervals.interval_scores"] = real["intervals.interval_scores"], found["intervals.boundary_sums"][1]
    found["phasing.Refiner"] = refine, tuple(steps.values())
    return found


def disguises(array):
    """The same values, laid out in other ways."""
    yield "strided", np.repeat(array, 2, axis=-1)[..., ::2]
    yield "backward", array[::-1].copy()[::-1]
    yield "by columns", np.asfortranarray(array)
    yield "byte-swapped", array.astype(array.dtype.newbyteorder())
    yield "read-only", np.frombuffer(array.tobytes(), array.dtype).reshape(array.shape)
    yield "misaligned", np.frombuffer(bytearray(b"\0" + array.tobytes()), array.dtype, offset=1).reshape(array.shape)
    yield "complex", array.astype(complex)
    yield "objects", array.astype(object)


def spoilt_arrays(array):
    yield "no dimension", np.zeros((), array.dtype)
    yield "another dimension", array[None].copy()
    yield "reversed", array[::-1].copy()
    for axis, size in enumerate(array.shape):
        for length in {0, 1, max(size - 1, 0), size + 1} if size else ():
            yield f"{length} on axis {axis}", array.take(np.arange(length), axis, mode="clip")
    if array.dtype.kind == "f":
        limits = np.finfo(array.dtype)
        values = [np.nan, np.inf, -np.inf, limits.max, limits.min, limits.smallest_subnormal, 0, -1]
    elif array.dtype.kind in "iu" and array.size:
        limits = np.iinfo(array.dtype)
        values = {limits.min, limits.max, 0, max(limits.min, -1), min(limits.max, int(array.max()) + 1)}
    else:
        values = [False, True]
    for value in values if array.size else ():
        for where in (slice(None), 0, array.size // 2, -1):
            (changed := array.copy()).flat[where] = value
            yield f"{value} at {where}", changed


def spoilt(value):
    """Variants that differ in one place: a description, the variant, and whether it means the same."""
    if isinstance(value, np.ndarray):
        yield from ((how, array, True) for how, array in disguises(value))
        yield from ((how, array, False) for how, array in spoilt_arrays(value))
    elif isinstance(value, SimpleNamespace):
        for name, part in vars(value).items():
            for how, other, same in spoilt(part):
                yield f".{name} {how}", SimpleNamespace(**vars(value) | {name: other}), same
    elif isinstance(value, tuple | list):
        for at, part in enumerate(value):
            for how, other, same in spoilt(part):
                yield f"[{at}] {how}", type(value)([*value[:at], other, *value[at + 1 :]]), same
    elif isinstance(value, bytes | str):
        for other in (value[:0], value[:1], value[:-1], value[: len(value) // 2], value[::-1], value * 2):
            yield f"{len(other)} letters", other, False
    elif isinstance(value, float | np.floating):
        yield from ((other, other, False) for other in (np.nan, np.inf, -np.inf, 1e308, 1e-320, 0.0, -1.0))
    elif isinstance(value, int | np.integer):
        extremes = (2**31 - 1, 2**32 - 1, 2**63 - 1, 2**64 - 1, -(2**31), -(2**63))
        yield from ((other, other, False) for other in (-1, 0, 1, int(value) + 1, *extremes))


def shrunk(arguments):
    """Variants in which all axes of one length are cut alike, which gets past the checks that sizes agree."""
    sizes = set()
    plain(arguments, lambda array: sizes.update(array.shape))

    def cut(size, length, array):
        return array[tuple(slice(length if axis == size else None) for axis in array.shape)].copy()

    for size in sizes:
        for length in (0, 1, 2):
            yield f"{size} cut to {length}", plain(arguments, partial(cut, size, length)), False
    yield "all empty", plain(arguments, lambda array: array[:0].copy()), False


@pytest.mark.parametrize("label", BINDINGS)
def test_spoilt_arguments_are_refused_or_harmless(calls, label):
    function, arguments = calls[label]
    fresh = deepcopy if label == "icar.icar_sweeps" else tuple  # it changes its arguments
    expected = function(*fresh(arguments))
    for how, changed, same in chain(spoilt(arguments), shrunk(arguments)):
        if label in AMOUNTS and AMOUNTS[label](changed) > 10**6:
            continue
        faulthandler.dump_traceback_later(SECONDS_TO_HANG, exit=True, file=sys.__stderr__)
        try:
            result = function(*fresh(changed))
        except REFUSALS:
            continue
        finally:
            faulthandler.cancel_dump_traceback_later()
        if same:
            np.testing.assert_equal(result, expected, err_msg=how)

"""The whole `cnvcore scan` command beside a Python process that only reads the same file with pandas.

python -m benchmarks.peers.scan lung                     needs CNVCORE_DATA
python -m benchmarks.peers.scan scale SMALL.seg LARGE.seg    cohorts from `benchmarks.scoreboard enlarge`
python -m benchmarks.peers.scan tasks COHORT.seg         what a cluster would be sent, and what it would send back
"""

import argparse
import os
import pickle
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import Executor, Future
from pathlib import Path
from statistics import median
from typing import NamedTuple

PAUSE = 15
MOST_FOR_PANDAS = 4e9
"""Bytes. pandas takes over three times a file's size in memory."""


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def run(*arguments):
    began = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    messages = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(messages.decode())
    kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    return Cost(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, kilobytes / 1024)


def pandas_read(path):
    return run("-c", f"import pandas; pandas.read_csv({str(path)!r}, sep='\\t')")


def scan(path, *options):
    with tempfile.TemporaryDirectory() as folder:
        return run("-m", "cnvcore", "scan", path, "--genome", "hg19", "-o", folder, *options)


def least(repeats, function, *arguments):
    return Cost(*map(min, zip(*(function(*arguments) for _ in range(repeats)), strict=True)))


def rested(function, *arguments):
    """A virtual machine hands idle memory back, and is slow to fetch it again. So every run starts after a pause."""
    time.sleep(PAUSE)
    return function(*arguments)


def show(name, ours, peer=None):
    ratios = f"   {ours.wall / peer.wall:5.2f} x pandas ({ours.cpu / peer.cpu:.2f} x in CPU)" if peer else ""
    print(f"{name:42}{ours.wall:7.2f} s {ours.cpu:7.2f} s CPU {ours.megabytes:6.0f} MB{ratios}", flush=True)


def lung(_):
    path = Path(os.environ["CNVCORE_DATA"], "cohorts/luad.hg19.seg.gz")
    show("pandas", peer := least(5, pandas_read, path))
    for options in (["--method", "ionita", "--no-plots"], ["--no-plots"], []):
        show(" ".join(["scan", *options]), least(5, scan, path, *options), peer)


def scale(paths):
    costs = []
    for path in paths:
        peer = None
        if path.stat().st_size < MOST_FOR_PANDAS:
            show(f"pandas {path.name}", peer := rested(pandas_read, path))
            show("the same again at once", pandas_read(path))
        costs.append(rested(scan, path, "--keep-related"))  # `enlarge` repeats profiles, which would be left out
        show(f"scan {path.name}", costs[-1], peer)
    print(f"time grows {costs[-1].wall / costs[0].wall:.1f}-fold ({costs[-1].cpu / costs[0].cpu:.1f}-fold in CPU)")


class Weighing(Executor):
    """Runs each task here, and notes its size as a pickle, its result's size and its CPU time."""

    def __init__(self):
        self.stage, self.tasks = "", defaultdict(list)

    def follow(self, label, done, total):
        self.stage = label if done != total else ""

    def submit(self, function, task):
        sent, began = len(pickle.dumps((function, task), 5)), time.process_time()
        (future := Future()).set_result(function(task))
        seconds = time.process_time() - began
        self.tasks[self.stage or "unnamed"].append((sent / 1e6, len(pickle.dumps(future.result(), 5)) / 1e6, seconds))
        return future

    def report(self):
        """Prints the median, largest and total for each stage, and gives the CPU time of all tasks."""
        for stage, rows in self.tasks.items():
            columns = [f"{median(part):.2f} / {max(part):.2f} / {sum(part):.1f}" for part in zip(*rows, strict=True)]
            print(f"  {stage}: {len(rows)} tasks; MB sent {columns[0]}; MB back {columns[1]}; CPU s {columns[2]}")
        return sum(row[2] for rows in self.tasks.values() for row in rows)


def tasks(paths):
    import cnvcore
    from cnvcore.runtime.execution import Runner
    from cnvcore.writers.run_folder import Outputs, write_result

    scales = Weighing()
    runner, began = Runner(1, scales, scales.follow), time.process_time()
    with tempfile.TemporaryDirectory() as folder:
        result = cnvcore.scan(paths, "hg19", runner=runner)
        write_result(result, Path(folder), Outputs(gene_tables="parquet"), runner)
    here = time.process_time() - began
    print(f"{result.record['samples']:,} samples")
    print(f"CPU left to the client: {here - scales.report():.1f} s")
    probe_tasks()


def probe_tasks(samples=2, probes=1_000_000):
    import cnvcore
    from benchmarks.peers.cluster import write_cohort
    from cnvcore import calling
    from cnvcore.runtime.execution import Runner

    scales = Weighing()
    runner = Runner(1, scales, scales.follow)
    with tempfile.TemporaryDirectory() as folder:
        write_cohort(inputs := Path(folder, "inputs"), samples, probes)
        data = cnvcore.read(inputs, genome="hg38", runner=runner)
        for work in (calling.segment, calling.called_segments):
            work(data, artefacts=calling.Artefacts(), runner=runner)
    print(f"{samples} samples of {probes:,} probes")
    scales.report()


if __name__ == "__main__":
    modes = {mode.__name__: mode for mode in (lung, scale, tasks)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("mode", choices=modes)
    parser.add_argument("paths", nargs="*", type=Path)
    given = parser.parse_args()
    if given.mode != "lung" and not given.paths:
        parser.error(f"{given.mode} needs a cohort")
    modes[given.mode](given.paths)

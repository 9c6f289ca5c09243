"""Runs independent tasks on threads, or on the caller's executor."""

import os
import pickle
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from numbers import Integral
from operator import call
from typing import Any, TypeVar

from cnvcore.runtime.errors import CutShort, InputError

_CLUSTER_LOST = "the Dask cluster stopped before the work was done; start it, and run the command again"
_BATCHES_A_THREAD = 4
_LONG_ARRAY = 3000

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")
Progress = Callable[[str, int, int | None], None]
"""Told a stage's label, the tasks done, and their total if known. A stage ends when the two are equal."""


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Batch:
    """Tasks that travel together. Dask would search a list or a dataclass for futures, item by item."""

    def __init__(self, tasks: Sequence[Any]) -> None:
        self.tasks = tasks


def _run_batch(function: Callable[[Any], Outcome], batch: _Batch) -> list[Outcome]:
    return list(map(function, batch.tasks))


@dataclass(frozen=True, slots=True)
class Runner:
    """Where tasks run. Functions and tasks must pickle, since the executor may be a cluster's."""

    threads: int | None = None
    executor: Executor | None = None
    progress: Progress | None = None

    def __post_init__(self) -> None:
        if self.threads is not None and not (isinstance(self.threads, Integral) and self.threads >= 1):
            raise InputError(f"threads must be at least 1, and a whole number, not {self.threads}")
        if get_executor := getattr(self.executor, "get_executor", None):  # a Dask client stands for its executor
            object.__setattr__(self, "executor", get_executor(pure=False))

    @property
    def workers(self) -> int:
        """Threads on this machine."""
        return self.threads or usable_cores()

    @property
    def here(self) -> "Runner":
        """This machine's threads alone, for tasks that cost less than sending their data would."""
        return replace(self, executor=None)

    def for_arrays(self, length: int) -> "Runner":
        """For NumPy tasks on arrays of about this length. On short ones, threads would only pass the GIL to and fro."""
        return self.here if length >= _LONG_ARRAY else replace(self.here, threads=1)

    def map(
        self,
        function: Callable[[Task], Outcome],
        tasks: Iterable[Task],
        label: str = "",
        *,
        once: bool = False,
        batch: int = 1,
    ) -> Iterator[Outcome]:
        """Results in the order of the tasks. Only a few tasks are under way at once, so memory stays bounded.

        With `once`, a Dask cluster is sent the function once, and not with each task. That suits one that holds data.
        Up to `batch` tasks then travel together, as long as every thread of the cluster still gets several batches.
        """
        total, done = len(tasks) if isinstance(tasks, Sized) else None, 0
        alone = self.executor is None and (self.workers == 1 or total == 1)
        self._report(label, done, total)
        for done, result in enumerate(
            map(function, tasks) if alone else self._results(function, tasks, once, batch), 1
        ):
            self._report(label, done, total)
            yield result
        if total is None:
            self._report(label, done, done)

    def run_all(self, jobs: Iterable[Callable[[], None]], label: str = "") -> None:
        """Run jobs that give nothing back side by side, on this machine."""
        for _ in self.here.map(lambda job: job(), jobs, label):
            pass

    @contextmanager
    def stage(self, label: str) -> Iterator[None]:
        """Report work that has no tasks to count."""
        self._report(label, 0, None)
        try:
            yield
        finally:
            self._report(label, 1, 1)

    def _report(self, label: str, done: int, total: int | None) -> None:
        if self.progress and label:
            self.progress(label, done, total)

    def _slots(self) -> int:
        """How many tasks can run at once. A cluster's size is asked each time, since its workers come and go."""
        threads_of_workers = getattr(getattr(self.executor, "_client", None), "nthreads", dict)
        remote = sum(threads_of_workers().values())
        return max(self.workers, remote, getattr(self.executor, "_max_workers", 0))

    def _cluster_is_lost(self) -> bool:
        client = getattr(self.executor, "_client", None)
        return client is not None and (client.status != "running" or client.scheduler_comm.closed())

    def _outcome(self, future: Future[Outcome]) -> Outcome:
        """A task that was sent as its cluster stopped would be waited for without end."""
        while hasattr(self.executor, "_client") and not wait([future], timeout=1).done:
            if self._cluster_is_lost():
                raise CutShort(_CLUSTER_LOST)
        return future.result()

    def _results(
        self, function: Callable[[Task], Outcome], tasks: Iterable[Task], once: bool, batch: int
    ) -> Iterator[Outcome]:
        if not (once and hasattr(self.executor, "_client")):
            yield from self._spread(function, tasks, False)
            return
        if batch > 1 and isinstance(tasks, Sequence):
            with self._naming_a_lost_cluster():
                size = max(1, min(batch, len(tasks) // (_BATCHES_A_THREAD * self._slots())))
            batches = (_Batch(tasks[first : first + size]) for first in range(0, len(tasks), size))
        else:
            batches = (_Batch([task]) for task in tasks)
        for outcomes in self._spread(partial(_run_batch, function), batches, True):
            yield from outcomes

    @contextmanager
    def _naming_a_lost_cluster(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if self._cluster_is_lost():  # Dask then fails in many ways, none of which says so
                raise CutShort(_CLUSTER_LOST) from error
            raise

    def _on_cluster(self, function: Callable[[Task], Outcome]) -> Any:
        """A Dask future of the function. It is a task's result, since scattered data is lost with its worker."""
        from distributed.protocol.pickle import dumps

        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self.executor._client.submit(pickle.loads, dumps(function), pure=False)  # type: ignore[union-attr]

    def _spread(self, function: Callable[[Task], Outcome], tasks: Iterable[Task], once: bool) -> Iterator[Outcome]:
        executor = self.executor or ThreadPoolExecutor(self.workers)
        pending: deque[Future[Outcome]] = deque()
        window = 0
        try:
            with self._naming_a_lost_cluster():
                job: tuple[Any, ...] = (call, self._on_cluster(function)) if once else (function,)
                for number, task in enumerate(tasks):
                    if number % max(window, 16) == 0:
                        window = 2 * self._slots()
                    pending.append(executor.submit(job[0], *job[1:], task))
                    while len(pending) > window:
                        yield self._outcome(pending.popleft())
                while pending:
                    yield self._outcome(pending.popleft())
        finally:
            for future in pending:
                future.cancel()
            if executor is not self.executor:
                executor.shutdown(wait=False)


ALL_CORES, ONE_THREAD = Runner(), Runner(1)

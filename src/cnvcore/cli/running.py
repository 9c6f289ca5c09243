"""Options that every computing command shares, and the runner that they describe."""

import logging
import math
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from types import FrameType
from typing import Any

import click

from cnvcore.cli.progress import terminal_progress
from cnvcore.runtime import InputError, Runner
from cnvcore.runtime.staging import sparing
from cnvcore.version import __version__

PATH = click.Path(path_type=Path)
CONNECT_SECONDS = 10
_OUTPUTS = ("output", "report", "blocks")


class Number(click.FloatRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        if math.isnan(number := super().convert(value, param, ctx)):
            self.fail("nan is not a number", param, ctx)
        return number


def print_notes(*notes: str) -> None:
    for note in notes:
        click.echo(f"cnvcore: note: {note}", err=True)


def force_option(command: Callable[..., None]) -> Callable[..., None]:
    """Add `--force` to a command that writes. It then spares its own inputs, and clears up if it is stopped."""

    @click.option("--force", is_flag=True, help="Replace outputs that exist.")
    @wraps(command)
    def guarded(**options: Any) -> None:
        context = click.get_current_context()
        context.with_resource(sparing(_named_inputs(context.params)))
        with _prompt_exit():
            command(**options)

    return guarded


def _named_inputs(options: dict[str, Any]) -> Iterator[Path]:
    for name, given in options.items():
        for value in given if isinstance(given, tuple) else [given]:
            if name not in _OUTPUTS and (isinstance(value, Path) or (name == "genome" and value)):
                yield Path(value)


def computing(command: Callable[..., None]) -> Callable[..., None]:
    """Add `--threads`, `--scheduler` and `--seed`. The command receives `runner` and `seed`."""

    @click.option("--threads", type=click.IntRange(1), help="Threads to use.  [default: all cores]")
    @click.option("--scheduler", metavar="ADDRESS", help="Run the tasks on the Dask cluster with this scheduler.")
    @click.option("--seed", type=int, default=0, help="Seed of every random draw.")
    @wraps(command)
    def with_runner(threads: int | None, scheduler: str | None, **options: Any) -> None:
        with _cluster(scheduler) as executor, terminal_progress() as progress:
            command(runner=Runner(threads, executor, progress), **options)

    return with_runner


@contextmanager
def _cluster(address: str | None) -> Iterator[Executor | None]:
    if address is None:
        yield None
        return
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise InputError("--scheduler needs Dask: pip install 'cnvcore[dask]'") from error
    # What matters reaches the user as an error.
    for name in ("distributed.batched", "distributed.client", "tornado.application"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from error
    with client:
        _require_same_version(client)
        try:
            yield client.get_executor(pure=False)
        except KilledWorker as error:
            raise InputError("a task died on several workers in turn; they may need more memory", address) from error


def _require_same_version(client: Any) -> None:
    def installed() -> str:  # a nested function travels by value, so it also runs where cnvcore is missing
        try:
            from cnvcore import __version__ as theirs
        except ImportError:
            return "none"
        return theirs

    for worker, version in client.run(installed).items():
        if version != __version__:
            raise InputError(f"the workers need cnvcore {__version__}, and {worker} has {version}")


class _Stopped(KeyboardInterrupt):
    """A signal to stop, with its number."""


@contextmanager
def _prompt_exit() -> Iterator[None]:
    """On Ctrl-C or a job scheduler's SIGTERM, clear away partial outputs and exit without waiting for the kernels."""

    def stop(number: int, frame: FrameType | None) -> None:
        raise _Stopped(number)

    in_main_thread = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP) if in_main_thread else ()
    # A signal that is ignored, as under nohup, stays so.
    before = {number: signal.signal(number, stop) for number in numbers if signal.getsignal(number) != signal.SIG_IGN}
    try:
        yield
    except _Stopped as stopped:
        print("cnvcore: interrupted", file=sys.stderr, flush=True)
        signal.signal(stopped.args[0], signal.SIG_DFL)
        os.kill(os.getpid(), stopped.args[0])  # dying of the signal tells a calling script to stop as well
        os._exit(128 + stopped.args[0])
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)

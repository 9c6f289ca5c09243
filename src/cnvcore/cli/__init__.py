"""The `cnvcore` command. Each subcommand is the `command` of the module of its name in `cli/commands`."""

import atexit
import gc
import os
import sys

import click

from cnvcore.cli.lazy import LazyGroup
from cnvcore.runtime import InputError
from cnvcore.version import __version__


class Commands(LazyGroup):
    """Turns the user's errors into one message and status 2."""

    package = "cnvcore.cli.commands"

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except InputError as error:
            message = str(error)
        except BrokenPipeError:
            raise  # as in `cnvcore scan ... | head`; click ends quietly
        except OSError as error:
            message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        except MemoryError:
            message = "there is not enough memory; fewer --threads need less"
        click.echo(f"cnvcore: error: {message}", err=True)
        sys.exit(2)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(__version__, prog_name="cnvcore")
def cli() -> None:
    """Find the genes behind recurrent copy-number gains and losses in tumours."""


def main() -> None:
    # No command does large linear algebra, and BLAS's idle threads would spin on the kernels' cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and no garbage. Searching them again and again, and at exit, took an eighth of a scan.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    cli(prog_name="cnvcore")

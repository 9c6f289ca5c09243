"""Draws a scan's figure in a second process, which imports matplotlib while the scan runs.

That import and the drawing would take a third of a usual scan, and a thread cannot share them, as they hold the GIL.
"""

import gc
import os
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cnvcore.result import Result

Paint = Callable[["Result", Path], None]


def paint_here(result: "Result", folder: Path) -> None:
    from cnvcore.plots.files import write_figures

    write_figures(result, folder)


@contextmanager
def painter(aside: bool) -> Iterator[Paint]:
    """Yield what writes a result's figure into a folder, once."""
    if not aside or "matplotlib" in sys.modules:
        yield paint_here
        return
    command, environment = (
        [sys.executable, "-P", "-m", __name__],
        os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
    )
    with Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=environment) as process:

        def paint(result: "Result", folder: Path) -> None:
            from cnvcore.plots.genome_view import genome_view

            image, _ = process.communicate(pickle.dumps(genome_view(result)))
            if process.returncode:  # the fault, if it recurs, then shows with its own message
                paint_here(result, folder)
            else:
                (folder / "genome.png").write_bytes(image)

        try:
            yield paint
        finally:
            process.kill()


if __name__ == "__main__":
    gc.disable()
    from cnvcore.plots.files import genome_picture

    sys.stdout.buffer.write(genome_picture(pickle.load(sys.stdin.buffer)).png())
    sys.stdout.flush()
    os._exit(0)

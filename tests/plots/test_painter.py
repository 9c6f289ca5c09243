import subprocess
import sys

from scenes import awkward_result

from cnvcore.plots import write_figures

SCRIPT = """
import sys
from pathlib import Path

import cnvcore
from cnvcore.plots.painter import painter

with painter(aside=True) as paint:
    paint(cnvcore.load_result(sys.argv[1]), Path(sys.argv[2]))
print("matplotlib" in sys.modules)
"""


def painted(result, folder, script=SCRIPT):
    """Whether the scan's own process had to draw, once the picture is seen to be the usual one."""
    result.write(folder / "run", plots=False, gene_tables="none")
    write_figures(result, folder / "run")
    done = subprocess.run([sys.executable, "-c", script, folder / "run", folder], capture_output=True, check=True)
    assert (folder / "genome.png").read_bytes() == (folder / "run/genome.png").read_bytes()
    return done.stdout.strip() == b"True"


def test_the_second_process_draws_the_same_picture(tmp_path):
    assert not painted(awkward_result(), tmp_path)


def test_a_painter_that_dies_loses_no_picture(tmp_path):
    assert painted(awkward_result(), tmp_path, "import sys; sys.executable = 'false'" + SCRIPT)

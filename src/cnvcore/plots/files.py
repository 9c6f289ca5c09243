"""A figure as a file."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cnvcore.plots import genome
from cnvcore.plots.genome_view import GenomeView, genome_view
from cnvcore.plots.style import image_of, saved_figure
from cnvcore.result import Result
from cnvcore.runtime import File

PREVIEW_DPI = 150
Size = tuple[float | None, float | None]


@dataclass(frozen=True, slots=True)
class Picture:
    name: str
    draw: Callable[[Axes], object]
    size: tuple[float, float]
    margins: tuple[float, float, float, float] | None = None
    """Left, right, bottom and top, in inches. Where they are known, searching for a layout would double the time."""
    caption: str = ""
    """For the report, which shows the pictures that have one. `cnvcore plot` takes any title from before a colon."""

    def paths(self, folder: Path, formats: Iterable[str]) -> list[Path]:
        return [folder / f"{self.name}.{suffix}" for suffix in formats]

    def save(self, folder: Path, formats: Iterable[str], size: Size = (None, None)) -> bytes:
        """Gives a small PNG for the report, if the picture has a caption."""
        preview = BytesIO()
        with self._drawn(self.paths(folder, formats), size) as figure:
            if self.caption:
                figure.savefig(preview, format="png", dpi=PREVIEW_DPI)
                figure.set_layout_engine(None)  # the files keep this layout, which took longer than the drawing
        return preview.getvalue()

    def png(self) -> bytes:
        with self._drawn([], self.size) as figure:
            return image_of(figure, ".png")

    @contextmanager
    def _drawn(self, paths: Sequence[Path], size: Size) -> Iterator[Figure]:
        width, height = size[0] or self.size[0], size[1] or self.size[1]
        with saved_figure(*paths, width=width, height=height, layout=None if self.margins else "constrained") as figure:
            if self.margins:
                left, right, bottom, top = self.margins
                figure.subplots_adjust(left / width, bottom / height, 1 - right / width, 1 - top / height)
            self.draw(figure.subplots())
            yield figure


def write_figures(result: Result, folder: File, formats: Sequence[str] = ("png",)) -> None:
    """The figure that every scan writes: `genome.png`. The report holds the others, and `cnvcore plot` saves them."""
    genome_picture(genome_view(result)).save(Path(folder), formats)


def genome_picture(view: GenomeView) -> Picture:
    return Picture("genome", partial(genome.draw_genome, view), genome.GENOME_SIZE, genome.MARGINS)

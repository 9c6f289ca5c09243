"""The look that every figure shares, and the one way to save one."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any, Literal

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Patch
from numpy.typing import ArrayLike

from cnvcore.plots import colours
from cnvcore.runtime import File, InputError

COLUMN, PAGE = 3.5, 7.2
"""A journal's widths of one and two columns, in inches."""

DASHED: dict[str, Any] = {"color": colours.INK, "linewidth": 0.5, "linestyle": (0, (4, 3))}
STYLE: dict[Any, Any] = {
    "font.family": ["sans-serif", "DejaVu Sans"],  # the second supplies glyphs that the first lacks
    "font.sans-serif": ["Arial", "Liberation Sans", "Helvetica", "DejaVu Sans"],
    "font.size": 7.5,
    "text.usetex": False,
    "text.parse_math": True,
    "text.hinting": "no_hinting",
    "text.color": colours.INK,
    "axes.prop_cycle": f"cycler(color={list(colours.SERIES)})",
    "axes.edgecolor": colours.INK,
    "axes.labelcolor": colours.INK,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 8.5,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "lines.linewidth": 1.1,
    "lines.markersize": 3.5,
    "patch.linewidth": 0.6,
    "legend.frameon": False,
    "legend.fontsize": 7,
    **{f"{axis}tick.{name}": value for axis in "xy" for name, value in (("labelsize", 7), ("color", colours.INK))},
    **{f"{axis}tick.major.{name}": value for axis in "xy" for name, value in (("width", 0.6), ("size", 2.5))},
    **{f"{axis}tick.major.pad": 2 for axis in "xy"},
    "savefig.dpi": 300,
    "savefig.facecolor": "white",
    # Text stays text, so that a figure can be edited, and journals refuse Type 3 fonts.
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "cnvcore",
}
# No dates, so that a rerun gives the same bytes.
_SAVING: dict[str, dict[str, Any]] = {
    ".png": {"pil_kwargs": {"compress_level": 2}},
    ".svg": {"metadata": {"Date": None}},
    ".pdf": {"metadata": {"CreationDate": None}},
}


@contextmanager
def saved_figure(
    *paths: File,
    width: float = PAGE,
    height: float = 3.0,
    layout: Literal["constrained"] | None = "constrained",
) -> Iterator[Figure]:
    """Yield a figure in the house style, then save it to each path, in the format that its suffix names."""
    with mpl.rc_context(STYLE), warnings.catch_warnings():
        # A name in a script that no installed font has is drawn as boxes in PNG and PDF, and kept in SVG.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure = Figure(figsize=(width, height), layout=layout)
        yield figure
        for path in map(Path, paths):
            # Drawn in memory, since the PDF backend hides a full disk behind an error of its own.
            path.write_bytes(image_of(figure, path.suffix.lower()))


def image_of(figure: Figure, suffix: str) -> bytes:
    figure.savefig(image := BytesIO(), format=suffix[1:] or None, **_SAVING.get(suffix, {}))
    return image.getvalue()


def axes_or_new(ax: Axes | None, width: float, height: float) -> Axes:
    """The caller's Axes, or that of a new pyplot figure, which a notebook shows."""
    if isinstance(ax, Axes):
        return ax
    if ax is not None:
        raise InputError(f"ax must be a matplotlib Axes, not {ax!r}; options are given by their names")
    from matplotlib import pyplot

    enlarged = pyplot.rcParams["font.size"] / STYLE["font.size"]
    return pyplot.figure(figsize=(width * enlarged, height * enlarged), layout="constrained").subplots()


def panels(ax: Axes, *heights: float, gap: float = 0.025) -> list[Axes]:
    """Divide an Axes into panels from the top down, in proportion to `heights`, sharing their x axis."""
    ax.set_axis_off()
    unit, top, made = (1 - gap * (len(heights) - 1)) / sum(heights), 1.0, list[Axes]()
    for height in heights:
        made.append(ax.inset_axes((0, top - height * unit, 1, height * unit), sharex=made[0] if made else None))
        top -= height * unit + gap
    for panel in made:
        panel.spines[["top", "right"]].set_visible(False)
        panel.tick_params(which="both", bottom=panel is made[-1], labelbottom=panel is made[-1])
    return made


def legend_above(ax: Axes, handles: Sequence[Artist]) -> None:
    """One row of keys over the top right corner, where it can hide no data."""
    spacing: dict[str, Any] = {"borderpad": 0, "borderaxespad": 0.3, "columnspacing": 1.2, "handletextpad": 0.5}
    ax.legend(
        handles=handles, loc="lower right", bbox_to_anchor=(1, 1), ncols=len(handles), frameon=False,
        fontsize="small", handlelength=1.3, **spacing,
    )  # fmt: skip


def kind_legend(ax: Axes) -> None:
    legend_above(ax, [Patch(color=colour, label=kind.title()) for kind, colour in colours.KIND.items()])


def say_empty(ax: Axes, why: str) -> Axes:
    ax.set_axis_off()
    ax.text(0.5, 0.5, why, transform=ax.transAxes, ha="center", va="center", color=colours.GREY)
    return ax


def boxes(
    left: ArrayLike, right: ArrayLike, bottom: ArrayLike, top: ArrayLike, colour: Any, *, seamless: bool = True
) -> PolyCollection:
    """With `seamless`, a hairline of the same colour hides the seams that viewers draw between touching boxes."""
    corners = np.stack(np.broadcast_arrays(left, bottom, right, bottom, right, top, left, top), axis=-1)
    edges, width = ("face", 0.15) if seamless else ("none", 0)
    return PolyCollection(list(corners.reshape(-1, 4, 2)), facecolors=colour, edgecolors=edges, linewidths=width)


def set_title(ax: Axes, text: str) -> None:
    """High enough to clear `legend_above`."""
    size = FontProperties(size="medium").get_size_in_points()
    ax.set_title(text, loc="left", y=1, pad=2 * size, fontsize=size, fontweight="bold")


def literal(text: object, longest: int = 60) -> str:
    """A user's text as a one-line label that matplotlib will not read as mathematics."""
    line = "".join(character if character.isprintable() else " " for character in str(text))
    return (line if len(line) <= longest else line[: longest - 1] + "…").replace("$", r"\$")

"""Redraws the manual's pictures from two cohorts: CNVCORE_DATA=... python docs/images/draw.py"""

import os
import tempfile
from pathlib import Path

from PIL import Image

import cnvcore
from cnvcore.plots import files
from cnvcore.plots import pictures as drawings
from cnvcore.plots.genome_view import genome_view

lung, bladder = (Path(os.environ["CNVCORE_DATA"], "cohorts", f"{name}.hg19.seg.gz") for name in ("luad", "blca"))
result = cnvcore.scan(lung, "hg19")
pictures = {
    "genome": files.genome_picture(genome_view(result)),
    "locus": drawings.locus_picture(result, "CDKN2A"),
    "bladder": drawings.comparison_pictures(cnvcore.compare(cnvcore.scan([lung, bladder], "hg19"), "file"))[0],
}
with tempfile.TemporaryDirectory() as scratch:
    for name, picture in pictures.items():
        picture.save(Path(scratch), ["png"])
        with Image.open(Path(scratch, f"{picture.name}.png")) as image:
            # A palette makes the file a third of the size.
            small = image.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
            small.save(Path(__file__).with_name(f"lung-{name}.png"), optimize=True)

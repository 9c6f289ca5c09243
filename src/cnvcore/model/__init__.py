"""The values that stages pass to one another. Coordinates are 0-based and half-open."""

from cnvcore.model.alteration import GAIN, KINDS, LOSS, Alteration
from cnvcore.model.arrays import Bools, Floats, Indices, Matrix, Positions, Singles
from cnvcore.model.cohort import Cohort, Cutoffs
from cnvcore.model.evidence import Effect, Evidence, Expression, KnownGenes, Mutations
from cnvcore.model.findings import Findings, Locus, NearbyGenes, Neighbourhood, Track
from cnvcore.model.probes import Probes, Profile
from cnvcore.model.reading import Reading, Source
from cnvcore.model.regions import Regions
from cnvcore.model.samples import SampleTable, Trait
from cnvcore.model.segments import Segments
from cnvcore.model.sources import DataSource, SheetSource
from cnvcore.model.table import Coded, Table
from cnvcore.model.values import (
    call_levels,
    coordinates,
    overlapping_rows,
    profile_arrays,
    region_values,
    rows_within,
    with_rows,
)

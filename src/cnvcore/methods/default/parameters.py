"""Every number that the default method rests on. Lengths are in base pairs, and heights in log2 ratio."""

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar

from cnvcore.methods.default.target_parameters import TargetParameters
from cnvcore.runtime import check_options, option

if TYPE_CHECKING:
    from cnvcore.model import Alteration


@dataclass(frozen=True, slots=True)
class ByKind:
    """For alterations that raise their signal, and for those that lower it."""

    gain: float
    loss: float

    def __getitem__(self, kind: "Alteration") -> float:
        return self.gain if kind.sign > 0 else self.loss


@dataclass(frozen=True, slots=True)
class Parameters:
    method: ClassVar[str] = "default"
    coding_first: ClassVar[bool] = False

    confidence: float = option(0.9, "Chance that a locus's boundary holds its target.", within=(0.01, 0.999))
    min_markers: int | None = option(
        None, "Ignore short segments with fewer markers; auto is 5, or 3 from probes.", within=(0, 10**9)
    )
    cap: float = option(3.0, "Limit on the size of a log2 ratio.", within=(0.01, math.inf))
    broad_fraction: float = option(0.7, "Share of an arm from which an event is arm-level.", within=(0.01, 2))
    min_gain: float = option(0.1, "Smallest rise in log2 ratio that is an event.", within=(0, 10))
    min_loss: float = option(0.1, "Smallest fall in log2 ratio that is an event.", within=(0, 10))
    min_fold: float = option(2.0, "Least score of a locus, as a multiple of what passengers give.", within=(0, 1000))
    replicates: int | None = option(None, "Null cohorts to draw; fewer for a larger cohort.", within=(1, 100_000))

    # An event's odds of being a driver: see `weigh_slabs`
    height_power: ByKind = ByKind(1.9, 1.5)
    usual_length: ByKind = ByKind(1.2e6, 0.8e6)  # the median of drivers' log-normal lengths
    length_spread: float = 2.6  # the standard deviation of their logarithm
    odds_length: float = 9e7
    target_size: float = 4.5e5
    anchored_odds: float = 13.0
    anchored_depth: float = 5e6  # an event from an arm's end is scored only if it stops within this distance
    burden_power: float = 0.8
    sample_step_power: float = 0.5  # heights are scaled by the sample's one-copy step against the cohort's,
    cohort_step_power: float = 0.5  # and by the cohort's against
    usual_step: float = 0.33  # this one
    crowding_power: float = 0.65
    whole_event: float = 0.3  # a thinner slab counts as part of an event in a sample's burden

    # Candidates and their priors
    grid: int = 100_000
    gene_log_odds: float = 3.0  # of a target at a coding gene, against one at a grid point
    broad_log_odds: float = 2.0  # of a target on the side of the arm that broad events hold more often
    broad_share: float = 0.025  # the excess share of samples at which that prior takes effect

    # The passenger null. Spreads are coefficients of variation of the rate at a place.
    own_share: float = 0.6  # of an arm's rate; the rest is the genome's
    rate_spread: float = 0.15
    rate_spread_per_mb: float = 0.9  # added for losses in long genes, some of which break often with no selection
    long_gene: float = 1e6  # the length at which that addition stops growing
    rate_spread_panel: float = 0.6  # added on a panel, where each target has artefacts of its own
    rate_spread_anchored: float = 0.25
    density_reach: int = 1_000_000  # gene density is the number of coding genes within this distance
    density_edges: tuple[int, ...] = (8, 16, 28, 45)
    density_trim: float = 0.97  # scores are capped at this quantile, so that loci do not count as background
    density_prior_events: int = 1000  # a cohort with this many events is believed halfway

    # Peeling and q-values
    least_neg_log_p: float = 4.0  # weaker peaks are not sought
    separation: float = 2e6  # a peak this near to a higher one is its shoulder
    companion_reach: float = 1e7  # an amplicon often comes in pieces, so a carrier's events this near to a peak
    companion_discount: float = 0.25  # lose this share of their weight
    clear_q: float = 0.1  # the events of loci this significant are taken out of the null
    counted_peaks: int = 30  # above this many shuffled peaks from the top, their number is extrapolated

    target: TargetParameters = field(default_factory=TargetParameters)

    # Stability and flags
    resamples: int = 200
    short_event: int = 1_000_000
    fragile_gene: int = 600_000
    fragile_margin: int = 100_000

    def __post_init__(self) -> None:
        check_options(self)

    @property
    def least_height(self) -> ByKind:
        return ByKind(self.min_gain, self.min_loss)

"""Cohorts whose drivers are known: real profiles turned at random, with broad passengers and planted targets added."""

from itertools import cycle

import numpy as np
import pandas as pd

from benchmarks.measures.circle import Change, Circle
from benchmarks.measures.reference import autosomes, genes

SIGNS = {"gain": 1, "loss": -1}
CARRIER_SHARES = (0.03, 0.06, 0.12)
TARGET_LENGTHS = (10_000, 500_000)
MEDIAN_FLANK, FLANK_LOG_SD = 600_000, 1.3
DRIVER_HEIGHTS, PASSENGER_HEIGHTS = (0.3, 1.2), (0.2, 0.5)
ARM_TENDENCIES = (-0.4, -0.15, 0, 0, 0, 0.15, 0.4)
"""Each arm draws one: the share of tumours that gain it or, if negative, lose it."""


def chosen_targets(circle, number, rng):
    """Genes of middling length that no list names, on different arms, with the `type` and `share` to plant."""
    coding = genes()
    middling = (coding.end - coding.start).between(*TARGET_LENGTHS, inclusive="neither")
    eligible = coding[middling & ~(coding.driver_gain | coding.driver_loss)]
    arms = circle.arms.iloc[rng.choice(len(circle.arms), size=number, replace=False)]
    plans = {}
    for arm, kind, share in zip(arms.itertuples(), cycle(SIGNS), cycle(CARRIER_SHARES)):
        on_arm = eligible.query(f"chrom == {arm.chrom} and start > {arm.start} and end < {arm.end}")
        plans[rng.choice(on_arm.index)] = kind, share
    return pd.DataFrame(plans.values(), index=list(plans), columns=["type", "share"]).join(coding)


def passenger(circle, arm, sign, rng):
    """As often as not the whole arm; otherwise from its telomere to a random place."""
    ends = circle.joints[[arm, arm + 1]]
    if rng.random() < 0.5:
        centromeric = 1 if circle.arms.side[arm] == "p" else 0
        ends[centromeric] = rng.integers(ends[0] + 1, ends[1])
    return Change(*ends, sign * rng.uniform(*PASSENGER_HEIGHTS))


def driver(circle, target, rng):
    """An oncogene is gained whole, while a suppressor need only be broken. The change stays within the arm."""
    needed = circle.place_of(target.chrom, np.array([target.start, target.end]))
    arm = circle.arm_at(needed[0])
    if target.type == "loss":
        needed[:] = rng.integers(*needed)
    flanks = 1 + rng.lognormal(np.log(MEDIAN_FLANK), FLANK_LOG_SD, size=2).astype(int)
    ends = np.clip(needed + flanks * [-1, 1], circle.joints[arm], circle.joints[arm + 1])
    return Change(*ends, SIGNS[target.type] * rng.uniform(*DRIVER_HEIGHTS))


def planted_cohort(paths, n_targets, rng, samples=None):
    """The new segments, and the targets with their numbers of `carriers`.

    Each real tumour is used once, or else so many `samples` are drawn from them with replacement.
    """
    real = pd.concat(map(autosomes, paths)).dropna().sort_values(["chrom", "loc.start"])
    tumours = originals = [profile for _, profile in real.groupby("ID")]
    if samples:
        picks = rng.choice(len(originals), samples)
        tumours = (originals[pick].assign(ID=f"S{number}") for number, pick in enumerate(picks))
    circle = Circle(real)
    targets = chosen_targets(circle, n_targets, rng)
    tendencies = rng.choice(ARM_TENDENCIES, size=len(circle.arms))
    profiles, carried = [], []
    for profile in tumours:
        carries = rng.random(n_targets) < targets.share.to_numpy()
        (altered_arms,) = np.nonzero(rng.random(len(tendencies)) < abs(tendencies))
        changes = [passenger(circle, arm, np.sign(tendencies[arm]), rng) for arm in altered_arms]
        changes += [driver(circle, target, rng) for target in targets[carries].itertuples()]
        profiles.append(circle.turned(profile, rng, changes))
        carried.append(carries)
    return pd.concat(profiles), targets.assign(carriers=np.sum(carried, axis=0))

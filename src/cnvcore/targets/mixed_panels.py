"""Finds the tumours that were sequenced on a gene panel, in a cohort that has exomes too."""

import numpy as np

from cnvcore.model import Bools, Floats, Mutations
from cnvcore.targets.background import fills_panel, is_panel

LEAST_MUTATIONS = 100
"""Fewer on a panel could be the drivers of some very quiet exomes. Fewer off it could be in its rarely hit genes."""
ELSEWHERE = 0.2
"""The share of a panel tumour's mutations that may lie in genes where the other panel tumours have none."""
OFF_PANEL = 0.8
"""The other tumours are exomes if this share of their mutations lies in genes where the panel tumours have none."""
ROUNDS = 8


def on_panels(mutations: Mutations, length: Floats) -> Bools:
    """For each sample, whether its mutations follow those of the other panel samples better than genes' lengths.

    The search starts from the samples with the fewest mutations. A cohort of panels alone has none marked.
    """
    sample, gene, samples = mutations.sample, mutations.gene, len(mutations.samples)
    burden, none = np.bincount(sample, minlength=samples), np.zeros(samples, bool)
    if fills_panel(np.bincount(gene, minlength=len(length)), length):
        return none
    _, cell, in_cell = np.unique(sample * np.int64(len(length)) + gene, return_inverse=True, return_counts=True)
    by_length = (length / length.sum())[gene]
    rising = np.sort(burden[burden > 0])
    for share in (0.5, 0.1):
        chosen = (burden > 0) & (burden <= rising[int(share * len(rising))])
        for _ in range(ROUNDS):
            own = chosen[sample]
            others = np.bincount(gene[own], minlength=len(length))[gene] - own * in_cell[cell]
            by_panel = others / np.maximum(own.sum() - own * burden[sample], 1)
            chosen = np.bincount(sample, np.log(ELSEWHERE + (1 - ELSEWHERE) * by_panel / by_length), samples) > 0
        count = np.bincount(gene[chosen[sample]], minlength=len(length))
        elsewhere = np.count_nonzero(count[gene] == 0)
        has_exomes = elsewhere >= max(LEAST_MUTATIONS, OFF_PANEL * (len(gene) - count.sum()))
        if has_exomes and count.sum() >= LEAST_MUTATIONS and is_panel(count, length):
            return chosen
    return none

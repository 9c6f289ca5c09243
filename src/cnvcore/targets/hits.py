"""Which tumours have each kind of hit to a gene, and which have no working copy of it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cnvcore.genome import Genome
from cnvcore.model import Bools, Cutoffs, Effect, Mutations, Positions, Segments, region_values
from cnvcore.prepare.alleles import allele_counts, has_alleles, has_two_x, is_x, loh_profiles, with_values
from cnvcore.runtime import Runner

_COUNTS = ("n_mutated", "n_truncating", "n_loh", "n_deep", "n_both_copies")


def hit_columns(
    rows: Positions,
    is_suppressor: Bools,
    segments: Segments,
    cutoffs: Cutoffs,
    genome: Genome,
    mutations: Mutations | None,
    sex: Sequence[str],
    runner: Runner,
) -> dict[str, Any]:
    """The counts of tumours in the table of drivers, for these rows of the genome's genes. NaN is unknown.

    Both copies are lost where a part of the gene has none, or it has a mutation in LOH or on a lone X. Without alleles,
    a deep loss stands for no copies, and a truncating mutation with any loss for two hits.
    """
    order = np.lexsort((rows, ~is_suppressor))  # profiles are read quickest along the genome
    genes, count, with_alleles = genome.genes.take(rows[order]), int(is_suppressor.sum()), has_alleles(segments)
    suppressors, oncogenes = genes.take(slice(count)), genes.take(slice(count, None))
    sex, hits = list(sex) or [""] * len(segments.samples), _mutations_in(rows[order], mutations, len(genome.genes))

    def count_hits(block: Segments, samples: slice) -> tuple[Positions, Positions]:
        """The counts, and each suppressor and sample that has no working copy."""
        mutated, truncated = _marks(hits, len(genes), samples)
        lowest, has_one_x = region_values(block, suppressors, "min"), np.array(sex[samples]) == "male"
        deep_loss, in_loh = lowest < cutoffs.low[samples], np.zeros((len(genes), 0), bool)
        deep = np.vstack([deep_loss, region_values(block, oncogenes, "median") > cutoffs.high[samples]])
        both = deep_loss | (truncated[:count] & (lowest < cutoffs.loss[samples]))
        if with_alleles:
            majors = with_values(block, allele_counts(block)[0])
            in_loh = region_values(loh_profiles(block, genome, sex[samples]), genes, "min") < 0
            major = region_values(majors, suppressors, "min")
            both = np.where(np.isnan(major), both, (major == 0) | (mutated & in_loh)[:count])
            is_measured = np.bincount(majors.sample[is_x(genome)[majors.chrom]], minlength=len(has_one_x)) > 0
            has_one_x |= is_measured & ~has_two_x(block, genome, sex[samples])
        both |= mutated[:count] & is_x(genome)[suppressors.chrom, None] & has_one_x
        gene, sample = np.divmod(np.flatnonzero(both), len(block.samples))
        counts = [_row_counts(marks) for marks in (mutated, truncated, in_loh, deep)]
        return np.array([*counts, np.bincount(gene, minlength=len(genes))]), np.array([gene, sample + samples.start])

    counts, pairs = zip(*segments.each_block(count_hits, runner), strict=True)
    columns = dict(zip(_COUNTS, np.sum(counts, axis=0), strict=True))
    for name in _COUNTS[:3]:
        is_known = with_alleles if name == "n_loh" else mutations is not None
        columns[name] = np.where(is_known, columns[name], np.nan)
    gene, sample = np.hstack(pairs)
    names = np.array(segments.samples, object)[sample[np.argsort(gene, kind="stable")]]
    lists = np.split(names, np.cumsum(columns["n_both_copies"]))[:-1]
    columns["both_copies_lost"] = np.array(list(map(",".join, lists)), object)
    return {name: values[np.argsort(order)] for name, values in columns.items()}


def _mutations_in(rows: Positions, mutations: Mutations | None, genes: int) -> Positions:
    """Three rows, in order of sample: the sample, the gene's place in `rows`, and the effect."""
    if mutations is None:
        return np.zeros((3, 0), np.int64)
    place = np.full(genes, -1)
    place[rows] = np.arange(len(rows))
    own = np.flatnonzero(place[mutations.gene] >= 0)
    own = own[np.argsort(mutations.sample[own])]
    return np.array([mutations.sample[own], place[mutations.gene[own]], mutations.effect[own]])


def _marks(hits: Positions, genes: int, samples: slice) -> Bools:
    """By gene and sample: whether a mutation changes the protein, and whether one truncates it."""
    sample, gene, effect = hits[:, slice(*np.searchsorted(hits[0], [samples.start, samples.stop]))]
    marks = np.zeros((2, genes, samples.stop - samples.start), bool)
    for own, least in zip(marks, (Effect.MISSENSE, Effect.NONSENSE), strict=True):
        own[gene[effect >= least], sample[effect >= least] - samples.start] = True
    return marks


def _row_counts(marks: Bools) -> Positions:
    """Quicker than a sum where few are marked."""
    return np.bincount(np.flatnonzero(marks) // max(marks.shape[1], 1), minlength=len(marks))

"""The tables of drivers, of mutations, and of the samples that have each kind of evidence."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from cnvcore.genome import Genes, Genome
from cnvcore.model import (
    GAIN,
    KINDS,
    LOSS,
    Alteration,
    Bools,
    Coded,
    Effect,
    Floats,
    Locus,
    Mutations,
    Positions,
    Segments,
    Table,
)
from cnvcore.model.spelling import spelled
from cnvcore.targets.mutation_evidence import MutationEvidence
from cnvcore.targets.posterior import RoleEvidence, Targeted, q_values
from cnvcore.targets.states import States

ROLES = {GAIN: "oncogene", LOSS: "suppressor"}
LEAST_DOUBT = 1e-6
"""The model is not exact enough to be surer than this."""
_EFFECT_NAMES = ("silent", "missense", "inframe", "truncating")


class Listed(NamedTuple):
    """The genes in the table of drivers, most probable first."""

    gene: Positions
    is_suppressor: Bools
    probability: Floats

    def of_role(self, values: Mapping[Alteration, Any]) -> Any:
        """Each one's value for its own role, from values for all the genome's genes."""
        return np.where(self.is_suppressor, values[LOSS][self.gene], values[GAIN][self.gene])


def list_drivers(
    roles: Mapping[Alteration, RoleEvidence], targets: Mapping[Alteration, Targeted], genes: Genes, least: float
) -> Listed:
    """A gene is a driver if it is a locus's target or is selected for mutations. It takes its likelier role."""
    chances = {kind: 1 - (1 - roles[kind].selected * genes.coding) * (1 - targets[kind].probability) for kind in KINDS}
    probability = np.minimum(np.maximum(chances[LOSS], chances[GAIN]), 1 - LEAST_DOUBT)
    strength = np.maximum(roles[LOSS].by_mutations, roles[GAIN].by_mutations)
    rows = np.flatnonzero(probability >= least)
    rows = rows[np.lexsort((-strength[rows], -probability[rows]))]
    return Listed(rows, chances[LOSS][rows] > chances[GAIN][rows], probability[rows])


def evidence_columns(
    listed: Listed,
    loci: Sequence[Locus],
    targets: Mapping[Alteration, Targeted],
    by_mutations: Mapping[Alteration, MutationEvidence] | None,
    by_expression: Floats | None,
    segments: Segments,
    genes: Genes,
) -> dict[str, Any]:
    rows, absent = listed.gene, np.full(len(listed.gene), np.nan)
    locus = listed.of_role({kind: targets[kind].locus for kind in KINDS})
    columns = {
        "gene": genes.symbol[rows],
        "chrom": np.asarray(spelled(segments, genes.chrom[rows])),
        "start": genes.start[rows],
        "end": genes.end[rows],
        "role": np.where(listed.is_suppressor, ROLES[LOSS], ROLES[GAIN]),
        "q_value": q_values(listed.probability),
        "probability": listed.probability,
        "locus": locus + 1,
        "locus_q": np.array([*(10**at.log10_q for at in loci), np.nan])[locus],
        "share": listed.of_role({kind: targets[kind].share for kind in KINDS}),
    }
    for column, line in (("mutation", "excess"), ("hotspot", "hotspot"), ("allele", "alleles")):
        logs = listed.of_role({kind: getattr(by_mutations[kind], line) for kind in KINDS}) if by_mutations else absent
        columns[f"{column}_evidence"] = logs / np.log(10)
    return columns | {"expression_evidence": absent if by_expression is None else by_expression[rows] / np.log(10)}


def mutation_table(mutations: Mutations, losses: States, with_alleles: bool, genome: Genome) -> Table:
    """A row for each mutation that changes a protein. `with_alleles`, the losses are those of heterozygosity."""
    own, segments = mutations.take(mutations.effect != Effect.SILENT), losses.segments
    chrom = genome.genes.chrom[own.gene]
    mutated, gene = np.unique(own.gene, return_inverse=True)
    return Table(
        {
            "sample": Coded(own.sample, own.samples),
            "gene": Coded(gene.astype(np.int32), genome.genes.symbol[mutated].tolist()),
            "chrom": spelled(segments, chrom),
            "position": own.position,
            "effect": Coded(np.minimum(own.effect, Effect.NONSENSE).astype(np.int32), _EFFECT_NAMES),
            "loh": losses.at(own.sample, chrom, own.position) if with_alleles else np.full(len(own), np.nan),
        }
    )


def sample_table(samples: Sequence[str], mutations: Mutations | None, sequenced: Bools, expression: Bools) -> Table:
    counts = np.bincount([] if mutations is None else mutations.sample, minlength=len(samples))
    return Table(
        {
            "sample": np.array(samples, str),
            "sequenced": sequenced,
            "n_mutations": np.where(sequenced, counts, np.nan),
            "has_expression": expression,
        }
    )

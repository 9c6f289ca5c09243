"""From a cohort's loci and its other evidence to ranked loci and the table of drivers."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from cnvcore.genome import Genome
from cnvcore.genome.properties import gene_properties
from cnvcore.model import KINDS, LOSS, Cohort, Cutoffs, Evidence, Locus, Table
from cnvcore.prepare.alleles import has_alleles
from cnvcore.runtime import Runner
from cnvcore.targets import tables
from cnvcore.targets.expression_evidence import weigh_expression
from cnvcore.targets.hits import hit_columns
from cnvcore.targets.matching import match_samples, renumbered
from cnvcore.targets.mutation_evidence import weigh_mutations
from cnvcore.targets.parameters import EvidenceParameters
from cnvcore.targets.posterior import reweighed, role_evidence, targeted
from cnvcore.targets.ranking import rank_genes
from cnvcore.targets.states import States

_USUAL = EvidenceParameters()
MIXED = (
    "The mutations of {panel_samples:,} tumours are taken for a panel's, and speak for its {panel_genes:,} genes alone."
)


@dataclass(frozen=True, slots=True)
class NamedGenes:
    loci: list[Locus]
    """In the order given, each with its genes ranked."""
    tables: dict[str, Table]
    """`drivers`; with mutations `mutations`; and with either kind of evidence `evidence_samples`."""
    notes: list[str]
    """What the user should be told, a sentence each."""
    facts: dict[str, Any]
    """JSON values for the record of the run."""


def name_genes(
    loci: Sequence[Locus],
    cohort: Cohort,
    cutoffs: Cutoffs,
    genome: Genome,
    evidence: Evidence,
    runner: Runner,
    *,
    sex: Sequence[str] = (),
    coding_first: bool = False,
    parameters: EvidenceParameters = _USUAL,
) -> NamedGenes:
    """Rank each locus's genes by all the evidence, and list the genes that may be drivers.

    Parameters
    ----------
    loci
        As a method found them in `cohort`, which has one sample for each tumour.
    cutoffs
        Those of the same samples.
    evidence
        Mutations, expression and known genes, any of which may be absent.
    sex
        `female`, `male` or empty for each of the cohort's samples, if a sheet says.
    coding_first
        Whether the method's shares hold no prior, so that coding genes should be put first.
    """
    genes, samples = genome.genes, cohort.segments.samples
    properties, notes = gene_properties(genes), list(evidence.known.notes)
    facts: dict[str, Any] = {"parameters": asdict(parameters)}
    sequenced, has_expression = np.zeros((2, len(samples)), bool)
    expressed, dosage = np.zeros((2, len(genes)))
    mutations, by_mutations, made = None, None, {}
    if evidence.expression is not None:
        places, unmatched = match_samples(evidence.expression.samples, samples, "expression levels")
        notes += [*evidence.expression.notes, *unmatched]
        has_expression[places[places >= 0]] = True
        expressed, dosage = weigh_expression(evidence.expression, places, cohort.segments, genes, parameters)
    if evidence.mutations is not None:
        places, unmatched = match_samples(evidence.mutations.samples, samples, "mutations")
        notes += [*evidence.mutations.notes, *unmatched]
        sequenced[places[places >= 0]] = True
        mutations = renumbered(evidence.mutations, places, samples)
        states = {kind: States.of(cohort, genome, kind, sex) for kind in KINDS}
        by_mutations, fitted = weigh_mutations(
            mutations, sequenced, states, genes, properties.coding_length, parameters
        )
        facts |= fitted
        if "panel_samples" in fitted:
            notes.append(MIXED.format(**fitted))
        made["mutations"] = tables.mutation_table(mutations, states[LOSS], has_alleles(cohort.segments), genome)
    if sequenced.any() or has_expression.any():
        made["evidence_samples"] = tables.sample_table(samples, mutations, sequenced, has_expression)

    totals = None if by_mutations is None else {kind: lines.total for kind, lines in by_mutations.items()}
    roles = role_evidence(totals, expressed, dosage, properties.constraint, parameters)
    targets = {kind: targeted(loci, kind, roles[kind], genes, parameters) for kind in KINDS}
    listed = tables.list_drivers(roles, targets, genes, parameters.least_probability)
    by_expression = None if evidence.expression is None else expressed + dosage
    drivers = tables.evidence_columns(listed, loci, targets, by_mutations, by_expression, cohort.segments, genes)
    drivers |= hit_columns(listed.gene, listed.is_suppressor, cohort.segments, cutoffs, genome, mutations, sex, runner)
    drivers["known_role"] = np.array([evidence.known.roles.get(row, "") for row in listed.gene.tolist()], str)
    if "evidence_samples" in made:
        loci = [reweighed(locus, roles[locus.kind], genes) for locus in loci]
    ranked = [rank_genes(locus, genes, coding_first) for locus in loci]
    return NamedGenes(ranked, {"drivers": Table(drivers)} | made, notes, facts)

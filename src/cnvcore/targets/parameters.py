"""Every number that the weighing of genes rests on. docs/genes.md explains them."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class RoleParameters:
    """What a driver of one role looks like. Each tuple lists alternatives that are averaged over."""

    truncating_shares: tuple[float, ...]  # of its driver mutations
    allele_odds: tuple[float, ...]  # how much likelier those are in a tumour that lost (or gained) the gene
    hotspot_share: float  # of such drivers, those with a site that recurs
    mutated_share: float  # of the targets of loci, those that are also selected for mutations
    place_power: float  # of the share of tumours that lost (or gained) a gene, in its odds of being a driver
    prior: float  # that an average gene is selected for mutations


@dataclass(frozen=True, slots=True)
class EvidenceParameters:
    suppressor: RoleParameters = RoleParameters((0.85, 0.35), (2.0, 15.0), 0.03, 0.7, 2.0, 0.006)
    oncogene: RoleParameters = RoleParameters((0.01,), (1.0, 3.0), 0.9, 0.25, 0.5, 0.002)
    constraint_slope: float = 1.0  # of a gene's log prior
    any_driver: float = 0.97  # the prior that a cohort has a gene that is selected for mutations
    prior_scales: tuple[float, ...] = (0.02, 0.15, 1.0)  # a cohort with drivers may have fewer than the priors say

    # Mutations
    frequencies: tuple[float, ...] = (0.005, 0.012, 0.03, 0.08, 0.2)  # shares of tumours with a driver mutation
    frequency_power: float = -1.0  # the prior of each
    neighbours: int = 20  # genes on each side that give the local passenger rate
    odd_genes: float = 0.05  # the share whose passenger rate is far from the predicted one
    missense_rich: float = 0.03  # the share that have an excess of missense mutations with no selection
    most_from_place: float = 10.0  # or a quiet cohort's one lost arm would be full of suppressors
    fraction_slope: float = 0.7  # how much more often driver mutations have a high share of reads than a low one
    hotspot_power: float = 0.7  # the tail of a true hotspot's number of tumours
    chance_power: float = 6.0  # that of a site that recurs by chance
    artefact_power: float = 2.5  # and that of an artefact of sequencing
    sites_for_artefact: float = 2e5  # one site in this many is taken for an artefact, until silent sites say otherwise
    hotspot_sites: tuple[float, ...] = (0.1, 0.4, 0.9)  # the share of a driver's missense sites that are hotspots

    # Expression
    silent_factor: float = 0.15  # the Bayes factor of a gene that the tumours do not express
    dosage_slope: float = 0.7  # how much more often a target moves far with its copy number than little
    level_slope: float = 0.7  # and reaches a high level than a low one

    # Loci
    selected_share: float = 0.95  # of clear loci, those that are due to selection
    long_gene: float = 6e5  # events within longer genes are more often due to breakage
    least_probability: float = 0.05  # genes that are less likely to be drivers are not listed

"""What a cohort's mutations say of each gene, for each role."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass, replace

import numpy as np

from cnvcore.genome import Genes
from cnvcore.model import GAIN, LOSS, Alteration, Bools, Floats, Mutations
from cnvcore.targets.background import coding_lengths, fit_background
from cnvcore.targets.mixed_panels import on_panels
from cnvcore.targets.parameters import EvidenceParameters
from cnvcore.targets.selection import find_sites, fraction_factors, log_hotspots, log_selection
from cnvcore.targets.states import States


@dataclass(frozen=True, slots=True)
class MutationEvidence:
    """ln Bayes factors for each gene, which add up. A gene that was not sequenced has 0."""

    excess: Floats
    hotspot: Floats
    alleles: Floats

    @property
    def total(self) -> Floats:
        return self.excess + self.hotspot + self.alleles


def weigh_mutations(
    mutations: Mutations,
    sequenced: Bools,
    states: Mapping[Alteration, States],
    genes: Genes,
    coding_length: Floats,
    parameters: EvidenceParameters,
) -> tuple[dict[Alteration, MutationEvidence], dict[str, float | int]]:
    """The evidence for a suppressor under `LOSS` and for an oncogene under `GAIN`, and what was fitted."""
    length = coding_lengths(genes, coding_length)
    on_panel = on_panels(mutations.take(find_sites(mutations).first), length)
    if not on_panel.any():
        return _weigh(mutations, sequenced, states, genes, length, parameters)

    # A panel's genes were read in more tumours than the others, so their counts must not be held against those.
    in_panel = np.bincount(mutations.gene[on_panel[mutations.sample]], minlength=len(genes)) > 0
    exomes, targets = mutations.take(~on_panel[mutations.sample]), mutations.take(in_panel[mutations.gene])
    by_exomes, facts = _weigh(exomes, sequenced & ~on_panel, states, genes, length, parameters)
    by_all, _ = _weigh(targets, sequenced, states, genes, length * in_panel, parameters)
    evidence = {}
    for kind, lines in by_exomes.items():
        is_stronger = in_panel & (by_all[kind].total > lines.total)
        excess, hotspot, alleles = np.where(is_stronger, astuple(by_all[kind]), astuple(lines))
        evidence[kind] = MutationEvidence(excess - np.log(2) * in_panel, hotspot, alleles)  # for having two tries
    return evidence, facts | {"panel_samples": int(on_panel.sum()), "panel_genes": int(in_panel.sum())}


def _weigh(
    mutations: Mutations,
    sequenced: Bools,
    states: Mapping[Alteration, States],
    genes: Genes,
    length: Floats,
    parameters: EvidenceParameters,
) -> tuple[dict[Alteration, MutationEvidence], dict[str, float | int]]:
    sites, tumours = find_sites(mutations), int(sequenced.sum())
    distinct = mutations.take(sites.first)
    background = fit_background(distinct, length, parameters)
    evidence = {}
    for kind, role in ((LOSS, parameters.suppressor), (GAIN, parameters.oncogene)):
        state = states[kind].at(mutations.sample, genes.chrom[mutations.gene], mutations.position)
        by_fraction = fraction_factors(mutations, state, parameters.fraction_slope)
        shares = states[kind].shares(genes, sequenced)
        alleles = state[sites.first], shares[distinct.gene], by_fraction[sites.first]
        excess, both = (
            log_selection(distinct, background, tumours, given, role, parameters) for given in (None, alleles)
        )
        # Drivers lie where the cohort's copies change more often than elsewhere.
        by_place = (shares + 0.05) ** role.place_power
        by_place = np.minimum(by_place / by_place[genes.coding].mean(), parameters.most_from_place)
        both += np.log(by_place) * (background.length > 0)
        hotspots = log_hotspots(mutations, sites, by_fraction, background.length, parameters)
        hotspots = np.logaddexp(np.log1p(-role.hotspot_share), np.log(role.hotspot_share) + hotspots)
        evidence[kind] = MutationEvidence(excess, hotspots, both - excess)
    # Rates are not exact, so some passenger genes have the excess of missense mutations that an oncogene has. That
    # takes away from either role. It leaves an oncogene to be known by its hotspots, and a suppressor by truncations.
    explained = np.logaddexp(
        np.log1p(-parameters.missense_rich), np.log(parameters.missense_rich) + evidence[GAIN].excess
    )
    return {kind: replace(lines, excess=lines.excess - explained) for kind, lines in evidence.items()}, background.facts

"""The default cohort method, whole and kernel by kernel."""

import numpy as np

import cnvcore
from cnvcore._core import recurrence
from cnvcore.events.slabs import cut_slabs, slabs_by_arm
from cnvcore.methods.default.loci import find_loci
from cnvcore.methods.default.parameters import Parameters
from cnvcore.model import GAIN
from cnvcore.pipeline import prepare
from cnvcore.runtime.execution import Runner
from cnvcore.settings import Settings
from cnvcore.simulation.whole_genome import simulate_cohort


class DefaultMethod:
    params = ([500, 5_000], [1, 2])
    param_names = ("samples", "threads")

    def setup(self, samples, threads):
        self.genome, self.runner = cnvcore.load_genome("hg19"), Runner(threads)
        self.cohort = prepare(simulate_cohort(self.genome, samples)[0], self.genome, Settings(), self.runner)

    def time_slabs(self, samples, threads):
        slabs_by_arm(
            self.cohort.segments, lambda block: cut_slabs(block, self.genome.arms, GAIN, 2.5, 0.1), self.runner
        )

    def time_find_loci(self, samples, threads):
        find_loci(self.cohort, self.genome, Parameters(), 0.25, 0, self.runner)

    def time_many_replicates(self, samples, threads):
        find_loci(self.cohort, self.genome, Parameters(replicates=500), 0.25, 0, self.runner)

    peakmem_slabs, peakmem_find_loci = time_slabs, time_find_loci


class TargetLikelihoods:
    params = (300, 30_000)
    param_names = ("events",)

    def setup(self, events):
        rng = np.random.default_rng(0)
        start, targets = rng.uniform(0, 4e6, events).astype(np.float32), np.arange(0, 5e6, 2e4, np.float32)
        sample, odds = np.arange(events, dtype=np.int32) // 2, rng.exponential(5, events).astype(np.float32)
        self.arguments = sample, start, start + 1e6, odds, targets, targets + 2e4, True, 0.1, 1e5

    def time_likelihoods(self, events):
        recurrence.target_likelihoods(*self.arguments)

    peakmem_likelihoods = time_likelihoods

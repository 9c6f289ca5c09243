// Reads a cohort's segmented profiles at given regions. Coordinates are 0-based and half-open.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cnvcore/status.hpp"

namespace cnvcore {

struct RegionList {
    std::span<const std::int32_t> chrom;
    std::span<const std::int64_t> start, end;

    std::size_t size() const noexcept { return chrom.size(); }
    bool consistent() const noexcept { return start.size() == size() && end.size() == size(); }
};

// Sample s owns rows [offsets[s], offsets[s + 1]), which are disjoint and sorted by chromosome and start.
struct SampleProfiles {
    std::span<const std::int64_t> offsets;
    RegionList segments;
    std::span<const double> log2;
    // Segments too slight to believe, which speak for a region only if no other overlaps it. Empty if there is none.
    std::span<const bool> is_slight = {};

    bool slight(std::int64_t row) const noexcept { return !is_slight.empty() && is_slight[row]; }
    std::size_t samples() const noexcept { return offsets.size() - 1; }
};

enum class RegionStatistic : int { extreme, mean, median, min, max };

// values[region, sample] (or its transpose, if by_sample) sums up the segments that overlap the region, weighted by
// the overlap; NaN if none does. Regions may come in any order, and genome order is quickest.
[[nodiscard]] Status region_values(const SampleProfiles& profiles, const RegionList& regions, RegionStatistic statistic,
                                   bool by_sample, std::span<float> values) noexcept;

// The rows of sample samples[i] that overlap region i are [first[i], stop[i]).
[[nodiscard]] Status overlapping_rows(const SampleProfiles& profiles, std::span<const std::int32_t> samples,
                                      const RegionList& regions, std::span<std::int64_t> first,
                                      std::span<std::int64_t> stop) noexcept;

// calls[region, sample] (or its transpose) is -2 .. 2: the number of the sample's cutoffs that the value lies beyond.
// cutoffs is [4, samples], rising down each column. NaN stays NaN.
[[nodiscard]] Status call_levels(std::span<const float> values, std::span<const float> cutoffs, bool by_sample,
                                 std::span<float> calls) noexcept;

// Chromosomes laid end to end and cut into even bins. Chromosome c runs from edges[c] to edges[c + 1].
// Sample s is pooled with the others of group groups[s]. means[group, bin] is their mean log2 ratio, or NaN.
[[nodiscard]] Status binned_means(const SampleProfiles& profiles, std::span<const double> edges,
                                  std::span<const std::int64_t> groups, std::size_t bins,
                                  std::span<double> means) noexcept;

// On the same bins, counts[3, bins] has the `counted` samples that are measured at each bin's middle, those that are
// above their `gain` threshold there, and those that are below their `loss` threshold.
[[nodiscard]] Status binned_counts(const SampleProfiles& profiles, std::span<const double> edges,
                                   std::span<const bool> counted, std::span<const double> gain,
                                   std::span<const double> loss, std::span<std::int64_t> counts) noexcept;

// What a mask leaves of each region. The mask's regions are disjoint and in genome order.
// A mask region is cut out of a region if it covers an end or at least `cut_share` of its length; a smaller one inside
// is bridged, so that the number of pieces does not grow with the mask. Each piece has its row and its unmasked bases.
struct UnmaskedPiece {
    std::int64_t row, start, end, bases;
};
[[nodiscard]] Status unmasked_pieces(const RegionList& regions, const RegionList& mask, double cut_share,
                                     std::vector<UnmaskedPiece>& pieces) noexcept;

inline constexpr std::size_t candidate_probes = 64, most_folds = 8;

struct ProbePanel {
    std::vector<std::int64_t> probes;  // indices of the candidates, in the order chosen
    // Counts over samples, each judged by the panel chosen without its fold.
    std::int64_t true_positives = 0, positives = 0, true_negatives = 0, negatives = 0;
};

// For each region, a greedy set cover of the samples altered in it by probes at positions[region, candidate_probes],
// which do not fall along a row. A segment is altered if it lies beyond its sample's threshold, on the threshold's side
// of zero. A sample is altered if any segment that speaks for the region is, and is left out if it has none there.
// A probe is positive where its segment is altered, and a panel where any probe is. folds gives each sample's fold.
[[nodiscard]] Status choose_probes(const SampleProfiles& profiles, const RegionList& regions,
                                   std::span<const std::int64_t> positions, std::span<const double> thresholds,
                                   std::span<const std::int8_t> folds, std::size_t most_probes,
                                   std::vector<ProbePanel>& panels) noexcept;

}  // namespace cnvcore

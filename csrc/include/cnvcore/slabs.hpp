// Cuts segmented profiles into slabs: the level sets that stand for focal events.
//
// On each arm a sample's baseline is its median there, or zero if that is higher. A slab is a maximal run of segments
// at or above some level, with the range of levels (floor, top] over which the run stays the same.
// A slab that reaches a centromere counts only above the level on the far side: below, it is the other arm's event.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cnvcore/profiles.hpp"
#include "cnvcore/status.hpp"

namespace cnvcore {

// Which end of its arm a slab reaches, so that it shows only one breakpoint.
enum class Anchor : std::int8_t { none, start, end };

// Ordered by arm and sample. Slabs nest, and each comes after those that it stands on.
struct Slabs {
    std::vector<std::int32_t> sample, arm;
    std::vector<std::int64_t> start, end;
    std::vector<std::int64_t> before, after;  // the end of the segment before it and the start of that after it
    std::vector<float> floor, top;            // heights above the baseline
    std::vector<float> certainty;             // that of the segments under it, averaged by length
    std::vector<std::int32_t> back;           // how many rows earlier the slab below it is; 0 on the baseline
    std::vector<std::int8_t> anchor;
};

struct SlabRule {
    double sign;        // 1 for gains, -1 for losses
    double cap;         // log2 ratios are limited to this size
    double min_height;  // a slab is kept if the highest segment over it stands more than this above its floor
};

// `arms` are disjoint and sorted. A segment of certainty 0 is ignored, and slabs bridge it as they bridge gaps.
[[nodiscard]] Status cut_slabs(const SampleProfiles& profiles, std::span<const float> certainty, const RegionList& arms,
                               const SlabRule& rule, Slabs& slabs) noexcept;

// sums[i] = the total of `values` over the slabs that slab i stands on, itself excluded.
[[nodiscard]] Status sum_below(std::span<const std::int32_t> back, std::span<const double> values,
                               std::span<double> sums) noexcept;

}  // namespace cnvcore

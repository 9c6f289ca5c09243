// The total weight of the runs that contain an interval.
//
// A gain supports an interval that it contains. A loss supports an interval that it touches, which is to say
// one that none of that sample's gaps between losses contains. So both directions reduce to this one count.
#pragma once

#include <cstdint>
#include <span>

#include "cnvcore/status.hpp"

namespace cnvcore {

// totals[i] = the sum of weights[r] over the runs with run_starts[r] <= starts[i] and ends[i] <= run_ends[r].
// Runs and intervals are half-open, in any one unit and any order. Empty `weights` weigh every run 1.
// Takes O((runs + intervals) log intervals) time. No weight is ever subtracted, so an uncontained interval gets exactly
// 0.
[[nodiscard]] Status containing_weight(std::span<const std::int64_t> run_starts, std::span<const std::int64_t> run_ends,
                                       std::span<const double> weights, std::span<const std::int64_t> starts,
                                       std::span<const std::int64_t> ends, std::span<double> totals) noexcept;

}  // namespace cnvcore

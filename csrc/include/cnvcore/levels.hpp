// Each sample's typical level and noise. Sample s owns rows [offsets[s], offsets[s + 1]) of values and weights.
// Both must be finite, and weights not negative. A sample with no weight gets NaN.
#pragma once

#include <cstdint>
#include <span>

#include "cnvcore/status.hpp"

namespace cnvcore {

struct WeightedValue {
    double value, weight;
};

// The value that halves the weight, or the mean of two that tie. `values` must not be empty, and is overwritten.
double weighted_median(std::span<WeightedValue> values) noexcept;

[[nodiscard]] Status check_offsets(std::span<const std::int64_t> offsets, std::size_t rows) noexcept;

[[nodiscard]] Status weighted_medians(std::span<const std::int64_t> offsets, std::span<const double> values,
                                      std::span<const double> weights, std::span<double> medians) noexcept;

// Efron's central matching: the normal whose log density matches, in slope and curvature, that of the values
// at their central peak. The density is seen through a Gaussian window of this standard deviation, or if
// that is 0, of about the peak's own. The fitted deviation is at most twice the window. The search starts
// at the weighted median, which is given too.
[[nodiscard]] Status empirical_nulls(std::span<const std::int64_t> offsets, std::span<const double> values,
                                     std::span<const double> weights, double window, std::span<double> medians,
                                     std::span<double> means, std::span<double> deviations) noexcept;

}  // namespace cnvcore

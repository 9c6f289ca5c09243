// How often passengers bring a sample to each score.
#pragma once

#include <cstddef>
#include <span>

#include "cnvcore/status.hpp"

namespace cnvcore {

// An event raises its sample's score from low to high, so its rate is added at high and taken away at low. Each is
// shared between the two nearest of the scores 0, step, 2 step and so on; a higher one counts as just under the last.
[[nodiscard]] Status tally_scores(std::span<const float> low, std::span<const float> high,
                                  std::span<const double> rates, double step, std::span<double> totals) noexcept;

}  // namespace cnvcore

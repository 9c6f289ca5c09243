#include "cnvcore/target.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#define CNVCORE_SIMD_BODY "kernels/methods/target_simd.hpp"
#include "simd/each_target.hpp"

namespace cnvcore {

Status target_likelihoods(const NearbyEvents& events, std::span<const float> starts, std::span<const float> ends,
                          const TargetRule& rule, std::span<double> likelihoods) noexcept {
    const std::size_t count = events.sample.size();
    if (events.start.size() != count || events.end.size() != count || events.odds.size() != count ||
        ends.size() != starts.size() || likelihoods.size() != starts.size())
        return Status::size_mismatch;
    for (const auto values : {events.start, events.end, events.odds, starts, ends})
        if (!std::all_of(values.begin(), values.end(), [](float value) { return std::isfinite(value); }))
            return Status::not_finite;
    if (std::any_of(events.odds.begin(), events.odds.end(), [](float odds) { return odds < 0; }) ||
        !(rule.near_miss >= 0 && rule.near_miss_bp > 0))
        return Status::out_of_range;
    CNVCORE_DISPATCH(target_likelihoods)(events, starts, ends, rule, likelihoods);
    return Status::ok;
}

}  // namespace cnvcore

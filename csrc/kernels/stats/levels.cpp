#include "cnvcore/levels.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace cnvcore {
namespace {

constexpr double missing = std::numeric_limits<double>::quiet_NaN();

// Calls visit(sample, its values that have weight) for each sample.
template <class Visit>
Status each_sample(std::span<const std::int64_t> offsets, std::span<const double> values,
                   std::span<const double> weights, Visit visit) noexcept {
    if (values.size() != weights.size()) return Status::size_mismatch;
    if (const Status status = check_offsets(offsets, values.size()); status != Status::ok) return status;
    return allocating([&] {
        std::vector<WeightedValue> kept;
        for (std::size_t sample = 0; sample + 1 < offsets.size(); ++sample) {
            kept.clear();
            for (auto row = offsets[sample]; row < offsets[sample + 1]; ++row) {
                if (!std::isfinite(values[row]) || !std::isfinite(weights[row])) return Status::not_finite;
                if (weights[row] < 0) return Status::out_of_range;
                if (weights[row] > 0) kept.push_back({values[row], weights[row]});
            }
            visit(sample, std::span(kept));
        }
        return Status::ok;
    });
}

// Keeps the values that pass the test, with no branch to mispredict.
template <class Test>
std::span<WeightedValue> compact(std::span<WeightedValue> values, Test test) {
    std::size_t kept = 0;
    for (const WeightedValue entry : values) values[kept] = entry, kept += test(entry.value);
    return values.first(kept);
}

// The distance from `centre` within which a quarter of the weight lies.
double quarter_radius(std::span<const WeightedValue> values, double centre) {
    std::vector<WeightedValue> distances;
    double wanted = 0;
    for (const auto& entry : values)
        distances.push_back({std::abs(entry.value - centre), entry.weight}), wanted += entry.weight / 4;
    std::ranges::sort(distances, {}, &WeightedValue::value);
    for (const auto& entry : distances)
        if ((wanted -= entry.weight) <= 0) return entry.value;
    return distances.back().value;
}

struct Normal {
    double mean, deviation;
};

// A normal seen through a Gaussian window is a narrower normal, whose moments give back the first.
Normal match_in_window(std::span<const WeightedValue> values, double centre, double window) {
    double mass = 0, first = 0, second = 0;
    for (const auto& entry : values) {
        const double z = (entry.value - centre) / window;
        if (std::abs(z) > 5) continue;
        const double weight = entry.weight * std::exp(-0.5 * z * z);
        mass += weight, first += weight * z, second += weight * z * z;
    }
    if (!(mass > 0)) return {centre, window};
    const double mean = first / mass;
    // A flat or hollow density has no matching normal; take the widest that the window can tell.
    const double variance = std::clamp(second / mass - mean * mean, 0.0, 0.8);
    return {centre + window * std::clamp(mean / (1 - variance), -1.0, 1.0),
            window * std::sqrt(variance / (1 - variance))};
}

Normal central_normal(std::span<WeightedValue> values, double median, double fixed_window) {
    constexpr double normal_quarter_radius = 0.318639;
    Normal fit{median, 0};
    double window = fixed_window > 0 ? fixed_window : quarter_radius(values, median) / normal_quarter_radius;
    if (!(window > 0) || !std::isfinite(window)) return fit;
    const double narrowest = fixed_window > 0 ? window : window / 4;
    const double lowest = median - window, highest = median + window;
    values = compact(values, [=](double value) { return std::abs(value - median) <= 6 * window; });
    for (int round = 0; round < 12; ++round) {
        const Normal last = fit;
        fit = match_in_window(values, fit.mean, window);
        fit.mean = std::clamp(fit.mean, lowest, highest);  // a taller peak further off is another copy number
        if (std::abs(fit.mean - last.mean) + std::abs(fit.deviation - last.deviation) < 1e-3 * window) break;
        // The window only narrows, so that it cannot grow to take in the gained and lost levels.
        window = std::clamp(1.2 * fit.deviation, narrowest, window);
    }
    return fit;
}

}  // namespace

// Hoare's selection. The heaviest value is tried first, as the longest segment most often stands at the median.
double weighted_median(std::span<WeightedValue> values) noexcept {
    double total = 0, heaviest = 0;
    for (const auto& entry : values) total += entry.weight, heaviest = std::max(heaviest, entry.weight);
    double pivot = std::ranges::find(values, heaviest, &WeightedValue::weight)->value;
    if (2 * heaviest > total) return pivot;
    double wanted = total / 2;
    for (int round = 0;; ++round) {
        double lower = 0, equal = 0;
        for (const auto& entry : values)
            lower += entry.weight * (entry.value < pivot), equal += entry.weight * (entry.value == pivot);
        if (lower < wanted && wanted < lower + equal) return pivot;
        const bool downwards = wanted <= lower;
        values = compact(values, [=](double value) { return (downwards ? value < pivot : value > pivot); });
        if (values.empty()) return pivot;
        if (wanted == lower) return std::ranges::max(values, {}, &WeightedValue::value).value / 2 + pivot / 2;
        if (!downwards) wanted -= lower + equal;
        if (wanted == 0) return pivot / 2 + std::ranges::min(values, {}, &WeightedValue::value).value / 2;
        const auto middle = values.begin() + std::ssize(values) / 2;
        if (round >= 16) std::ranges::nth_element(values, middle, {}, &WeightedValue::value);  // bounds the worst case
        pivot = middle->value;
    }
}

Status check_offsets(std::span<const std::int64_t> offsets, std::size_t rows) noexcept {
    if (offsets.empty()) return Status::size_mismatch;
    if (!std::ranges::is_sorted(offsets)) return Status::unsorted;
    return offsets.front() < 0 || offsets.back() > static_cast<std::int64_t>(rows) ? Status::out_of_range : Status::ok;
}

Status weighted_medians(std::span<const std::int64_t> offsets, std::span<const double> values,
                        std::span<const double> weights, std::span<double> medians) noexcept {
    if (medians.size() + 1 != offsets.size()) return Status::size_mismatch;
    return each_sample(offsets, values, weights, [&](std::size_t sample, std::span<WeightedValue> own) {
        medians[sample] = own.empty() ? missing : weighted_median(own);
    });
}

Status empirical_nulls(std::span<const std::int64_t> offsets, std::span<const double> values,
                       std::span<const double> weights, double window, std::span<double> medians,
                       std::span<double> means, std::span<double> deviations) noexcept {
    if (medians.size() != means.size()) return Status::size_mismatch;
    if (means.size() + 1 != offsets.size() || deviations.size() != means.size()) return Status::size_mismatch;
    if (!(window >= 0) || !std::isfinite(window)) return Status::out_of_range;
    std::vector<WeightedValue> copy;
    return each_sample(offsets, values, weights, [&](std::size_t sample, std::span<WeightedValue> own) {
        copy.assign(own.begin(), own.end());
        medians[sample] = own.empty() ? missing : weighted_median(copy);
        const Normal fit = own.empty() ? Normal{missing, missing} : central_normal(own, medians[sample], window);
        means[sample] = fit.mean, deviations[sample] = fit.deviation;
    });
}

}  // namespace cnvcore

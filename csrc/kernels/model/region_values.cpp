#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/model/profile_search.hpp"

namespace cnvcore {
namespace {

// A tile's rows of the result stay in cache while every sample writes its column.
constexpr std::size_t regions_per_tile = 256;

double summarise(std::span<WeightedValue> parts, RegionStatistic statistic) {
    if (parts.empty()) return std::numeric_limits<double>::quiet_NaN();
    if (parts.size() == 1) return parts[0].value;
    if (statistic == RegionStatistic::median) return weighted_median(parts);
    double low = parts[0].value, high = low, sum = 0, weight = 0;
    for (const auto& part : parts) {
        low = std::min(low, part.value), high = std::max(high, part.value);
        sum += part.value * part.weight, weight += part.weight;
    }
    switch (statistic) {
        case RegionStatistic::mean: return sum / weight;
        case RegionStatistic::min: return low;
        case RegionStatistic::max: return high;
        default: return -low > high ? low : high;
    }
}

// Writes one sample's values for regions [region, last_region) at out[region * stride].
Status fill_sample(const SampleProfiles& profiles, std::size_t sample, const RegionList& regions, std::size_t region,
                   std::size_t last_region, RegionStatistic statistic, std::vector<WeightedValue>& parts, float* out,
                   std::size_t stride) {
    const RegionList& rows = profiles.segments;
    RowCursor cursor(profiles, sample);
    while (region < last_region) {
        const std::int32_t chrom = regions.chrom[region];
        const std::int64_t start = regions.start[region], end = regions.end[region];
        std::int64_t row = cursor.reach(chrom, start);
        if (cursor.holds(row, chrom, start, end)) {  // as most do, and often their neighbours too
            if (!std::isfinite(profiles.log2[row])) return Status::not_finite;
            const auto level = static_cast<float>(profiles.log2[row]);
            const std::int64_t low = rows.start[row], high = rows.end[row];
            do out[region++ * stride] = level;
            while (region < last_region && regions.chrom[region] == chrom && low <= regions.start[region] &&
                   regions.start[region] < regions.end[region] && regions.end[region] <= high);
            continue;
        }
        parts.clear();
        for (bool solid = false; cursor.starts_before(row, chrom, end); ++row) {
            if (!std::isfinite(profiles.log2[row])) return Status::not_finite;
            const double bases = static_cast<double>(std::min(end, rows.end[row])) -
                                 static_cast<double>(std::max(start, rows.start[row]));
            if (bases <= 0 || (solid && profiles.slight(row))) continue;
            if (!solid && !profiles.slight(row)) parts.clear(), solid = true;
            parts.push_back({profiles.log2[row], bases});
        }
        out[region++ * stride] = static_cast<float>(summarise(parts, statistic));
    }
    return Status::ok;
}

float level_of(float value, float low, float loss, float gain, float high) {
    const int level = (value > gain) + (value > high) - (value < loss) - (value < low);
    return static_cast<float>(level) + (value == value ? 0.0f : value);  // NaN stays, with no branch
}

}  // namespace

Status region_values(const SampleProfiles& profiles, const RegionList& regions, RegionStatistic statistic,
                     bool by_sample, std::span<float> values) noexcept {
    if (const Status status = check_profiles(profiles); status != Status::ok) return status;
    const std::size_t samples = profiles.samples(), count = regions.size();
    if (!regions.consistent() || values.size() != count * samples) return Status::size_mismatch;
    if (statistic < RegionStatistic::extreme || statistic > RegionStatistic::max) return Status::out_of_range;
    return allocating([&] {
        std::vector<WeightedValue> parts;
        const std::size_t tile = by_sample ? count : regions_per_tile;
        for (std::size_t region = 0; region < count; region += tile)
            for (std::size_t sample = 0; sample < samples; ++sample) {
                const Status status =
                    fill_sample(profiles, sample, regions, region, std::min(region + tile, count), statistic, parts,
                                values.data() + (by_sample ? sample * count : sample), by_sample ? 1 : samples);
                if (status != Status::ok) return status;
            }
        return Status::ok;
    });
}

Status overlapping_rows(const SampleProfiles& profiles, std::span<const std::int32_t> samples,
                        const RegionList& regions, std::span<std::int64_t> first,
                        std::span<std::int64_t> stop) noexcept {
    if (const Status status = check_profiles(profiles); status != Status::ok) return status;
    const std::size_t count = samples.size();
    if (!regions.consistent() || regions.size() != count || first.size() != count || stop.size() != count)
        return Status::size_mismatch;
    for (std::size_t region = 0; region < count; ++region) {
        if (static_cast<std::size_t>(samples[region]) >= profiles.samples()) return Status::out_of_range;
        RowCursor cursor(profiles, static_cast<std::size_t>(samples[region]));
        std::int64_t row = first[region] = cursor.reach(regions.chrom[region], regions.start[region]);
        while (cursor.starts_before(row, regions.chrom[region], regions.end[region])) ++row;
        stop[region] = row;
    }
    return Status::ok;
}

Status call_levels(std::span<const float> values, std::span<const float> cutoffs, bool by_sample,
                   std::span<float> calls) noexcept {
    const std::size_t samples = cutoffs.size() / 4;
    if (cutoffs.size() % 4 || calls.size() != values.size()) return Status::size_mismatch;
    if (values.empty()) return Status::ok;
    if (samples == 0 || values.size() % samples) return Status::size_mismatch;
    const std::size_t regions = values.size() / samples;
    const float *low = cutoffs.data(), *loss = low + samples, *gain = loss + samples, *high = gain + samples;
    if (by_sample)
        for (std::size_t s = 0; s < samples; ++s)
            for (std::size_t cell = s * regions; cell < (s + 1) * regions; ++cell)
                calls[cell] = level_of(values[cell], low[s], loss[s], gain[s], high[s]);
    else
        for (std::size_t row = 0; row < values.size(); row += samples)
            for (std::size_t s = 0; s < samples; ++s)
                calls[row + s] = level_of(values[row + s], low[s], loss[s], gain[s], high[s]);
    return Status::ok;
}

}  // namespace cnvcore

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/model/profile_search.hpp"

namespace cnvcore {
namespace {

Status check(const SampleProfiles& profiles, std::span<const double> edges) {
    if (const Status status = check_profiles(profiles); status != Status::ok) return status;
    if (edges.size() < 2) return Status::size_mismatch;
    if (!std::ranges::all_of(edges, [](double edge) { return std::isfinite(edge); })) return Status::not_finite;
    if (!std::ranges::is_sorted(edges)) return Status::unsorted;
    return edges.front() >= 0 && edges.back() >= 1 ? Status::ok : Status::out_of_range;
}

// Calls visit(log2, start, end) for each of a sample's segments, with positions from 0 to `bins`.
template <class Visit>
Status each_segment(const SampleProfiles& profiles, std::size_t sample, std::span<const double> edges, std::size_t bins,
                    Visit visit) {
    const RegionList& rows = profiles.segments;
    const double width = static_cast<double>(bins), scale = width / edges.back();
    for (std::int64_t row = profiles.offsets[sample]; row < profiles.offsets[sample + 1]; ++row) {
        const auto chrom = static_cast<std::size_t>(rows.chrom[row]);
        if (chrom >= edges.size() - 1 || rows.start[row] < 0 || rows.end[row] < 0) return Status::out_of_range;
        const auto place = [&](std::int64_t position) {
            return std::min(std::min(edges[chrom] + static_cast<double>(position), edges[chrom + 1]) * scale, width);
        };
        visit(profiles.log2[row], place(rows.start[row]), place(rows.end[row]));
    }
    return Status::ok;
}

}  // namespace

Status binned_means(const SampleProfiles& profiles, std::span<const double> edges, std::span<const std::int64_t> groups,
                    std::size_t bins, std::span<double> means) noexcept {
    if (const Status status = check(profiles, edges); status != Status::ok) return status;
    if (groups.size() != profiles.samples() || bins == 0 || means.size() % bins) return Status::size_mismatch;
    return allocating([&] {
        std::vector<double> covered(means.size());
        std::ranges::fill(means, 0);
        for (std::size_t sample = 0; sample < groups.size(); ++sample) {
            const auto group = static_cast<std::size_t>(groups[sample]);
            if (group >= means.size() / bins) return Status::out_of_range;
            double *const total = &means[group * bins], *const measured = &covered[group * bins];
            const Status status =
                each_segment(profiles, sample, edges, bins, [&](double log2, double start, double end) {
                    for (auto bin = static_cast<std::int64_t>(start); static_cast<double>(bin) < end; ++bin) {
                        const auto left = static_cast<double>(bin);
                        const double share = std::min(end, left + 1) - std::max(start, left);
                        measured[bin] += share, total[bin] += share * log2;
                    }
                });
            if (status != Status::ok) return status;
        }
        for (std::size_t cell = 0; cell < means.size(); ++cell)
            means[cell] = covered[cell] < 1e-6 ? std::numeric_limits<double>::quiet_NaN() : means[cell] / covered[cell];
        return Status::ok;
    });
}

Status binned_counts(const SampleProfiles& profiles, std::span<const double> edges, std::span<const bool> counted,
                     std::span<const double> gain, std::span<const double> loss,
                     std::span<std::int64_t> counts) noexcept {
    if (const Status status = check(profiles, edges); status != Status::ok) return status;
    const std::size_t samples = profiles.samples(), bins = counts.size() / 3;
    if (counted.size() != samples || gain.size() != samples || loss.size() != samples || counts.size() % 3)
        return Status::size_mismatch;
    return allocating([&] {
        struct Step {
            std::int64_t measured, gained, lost;
        };
        std::vector<Step> steps(bins + 1);
        for (std::size_t sample = 0; sample < samples; ++sample) {
            if (!counted[sample]) continue;
            const Status status =
                each_segment(profiles, sample, edges, bins, [&](double log2, double start, double end) {
                    const bool gained = log2 > gain[sample], lost = log2 < loss[sample];
                    Step &first = steps[static_cast<std::int64_t>(start + 0.5)],
                         &stop = steps[static_cast<std::int64_t>(end + 0.5)];
                    first.measured += 1, first.gained += gained, first.lost += lost;
                    stop.measured -= 1, stop.gained -= gained, stop.lost -= lost;
                });
            if (status != Status::ok) return status;
        }
        Step sum{};
        for (std::size_t bin = 0; bin < bins; ++bin) {
            counts[bin] = sum.measured += steps[bin].measured;
            counts[bins + bin] = sum.gained += steps[bin].gained;
            counts[2 * bins + bin] = sum.lost += steps[bin].lost;
        }
        return Status::ok;
    });
}

}  // namespace cnvcore

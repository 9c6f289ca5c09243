#include <algorithm>
#include <array>
#include <bit>
#include <map>

#include "kernels/model/profile_search.hpp"

namespace cnvcore {
namespace {

constexpr int fold_count = most_folds, no_fold = -1;

// Samples with one pattern of positive probes: how many of each fold are unaltered, and how many altered.
using Tally = std::array<std::array<std::int64_t, 2>, fold_count>;
using Patterns = std::map<std::uint64_t, Tally>;

// Counts the samples of one region by their pattern.
class Census {
public:
    void add(std::uint64_t pattern, int fold, bool altered) {
        ++(pattern == 0 || pattern == all ? uniform_[pattern & 1] : mixed_[pattern])[fold][altered];
    }
    // For a sample with one segment under the region and all its probes.
    void add_uniform(int fold, bool altered) { ++uniform_[altered][fold][altered]; }
    const Patterns& finish() {
        mixed_[0] = uniform_[0], mixed_[all] = uniform_[1];
        return mixed_;
    }
    static constexpr std::uint64_t all = ~std::uint64_t{0};

private:
    std::array<Tally, 2> uniform_{};
    Patterns mixed_;
};

std::uint64_t probes_within(std::span<const std::int64_t> positions, std::int64_t start, std::int64_t end) {
    if (start <= positions.front() && positions.back() < end) return Census::all;
    const auto before = [&](std::int64_t position) {
        const auto count = std::ranges::lower_bound(positions, position) - positions.begin();
        return count ? Census::all >> (64 - count) : 0;
    };
    return before(end) & ~before(start);
}

// Each region together with its probes.
struct Extent {
    std::int64_t start, end;
};

void count_sample(const SampleProfiles& profiles, std::size_t sample, const RegionList& regions,
                  std::span<const Extent> extents, std::span<const std::int64_t> positions, double threshold, int fold,
                  std::span<Census> counts) {
    const RegionList& rows = profiles.segments;
    RowCursor cursor(profiles, sample);
    const auto is_altered = [&](std::int64_t row) {
        return threshold > 0 ? profiles.log2[row] > threshold : profiles.log2[row] < threshold;
    };
    for (std::size_t region = 0; region < regions.size();) {
        const std::int32_t chrom = regions.chrom[region];
        const std::int64_t start = regions.start[region], end = regions.end[region];
        std::int64_t row = cursor.reach(chrom, extents[region].start);
        const auto is_held = [&] {
            return regions.start[region] < regions.end[region] &&
                   cursor.holds(row, regions.chrom[region], extents[region].start, extents[region].end);
        };
        if (is_held()) {  // as most are, and often their neighbours too
            const bool altered = is_altered(row);
            do counts[region++].add_uniform(fold, altered);
            while (region < regions.size() && is_held());
            continue;
        }
        const auto probes = positions.subspan(region * candidate_probes, candidate_probes);
        std::array<bool, 2> measured{}, altered{};  // by solid segments, and by slight ones
        std::uint64_t pattern = 0;
        for (; cursor.starts_before(row, chrom, extents[region].end); ++row) {
            const bool inside = rows.start[row] < end && rows.end[row] > start;
            measured[profiles.slight(row)] |= inside;
            if (is_altered(row)) {
                altered[profiles.slight(row)] |= inside;
                pattern |= probes_within(probes, rows.start[row], rows.end[row]);
            }
        }
        if (measured[0] || measured[1]) counts[region].add(pattern, fold, altered[!measured[0]]);
        ++region;
    }
}

// Adds the probe that wins the most altered samples over unaltered ones, until none wins any.
std::vector<std::int64_t> cover(const Patterns& patterns, int held_out, std::size_t most_probes) {
    std::vector<std::int64_t> probes;
    for (std::uint64_t panel = 0; probes.size() < most_probes;) {
        std::array<std::int64_t, candidate_probes> wins{};
        for (const auto& [pattern, tally] : patterns) {
            if (pattern & panel) continue;
            std::int64_t net = 0;
            for (int fold = 0; fold < fold_count; ++fold) net += fold == held_out ? 0 : tally[fold][1] - tally[fold][0];
            for (auto bits = pattern; bits; bits &= bits - 1) wins[std::countr_zero(bits)] += net;
        }
        const auto best = std::ranges::max_element(wins);
        if (*best <= 0) break;
        // Of neighbours that tie, the middle one is the furthest from any breakpoint.
        const auto ties = std::find_if(best, wins.end(), [&](auto won) { return won != *best; }) - best;
        probes.push_back(best - wins.begin() + ties / 2);
        panel |= std::uint64_t{1} << probes.back();
    }
    return probes;
}

void judge(const Patterns& patterns, int fold, std::size_t most_probes, ProbePanel& panel) {
    if (std::ranges::all_of(patterns, [&](const auto& entry) { return entry.second[fold] == Tally::value_type{}; }))
        return;
    std::uint64_t chosen = 0;
    for (const auto probe : cover(patterns, fold, most_probes)) chosen |= std::uint64_t{1} << probe;
    for (const auto& [pattern, tally] : patterns) {
        const auto [unaltered, altered] = tally[fold];
        panel.positives += altered, panel.negatives += unaltered;
        if (pattern & chosen)
            panel.true_positives += altered;
        else
            panel.true_negatives += unaltered;
    }
}

}  // namespace

Status choose_probes(const SampleProfiles& profiles, const RegionList& regions, std::span<const std::int64_t> positions,
                     std::span<const double> thresholds, std::span<const std::int8_t> folds, std::size_t most_probes,
                     std::vector<ProbePanel>& panels) noexcept {
    if (const Status status = check_profiles(profiles); status != Status::ok) return status;
    const std::size_t samples = profiles.samples();
    if (thresholds.size() != samples || folds.size() != samples) return Status::size_mismatch;
    if (!regions.consistent() || positions.size() != regions.size() * candidate_probes) return Status::size_mismatch;
    if (std::ranges::any_of(folds, [](int fold) { return fold < 0 || fold >= fold_count; }))
        return Status::out_of_range;
    for (std::size_t first = 0; first < positions.size(); first += candidate_probes)
        if (!std::ranges::is_sorted(positions.subspan(first, candidate_probes))) return Status::unsorted;
    return allocating([&] {
        std::vector<Census> counts(regions.size());
        std::vector<Extent> extents;
        for (std::size_t region = 0; region < regions.size(); ++region) {
            const auto probes = positions.subspan(region * candidate_probes, candidate_probes);
            const std::int64_t past_probes = std::min<std::int64_t>(probes.back(), INT64_MAX - 1) + 1;
            extents.push_back(
                {std::min(regions.start[region], probes.front()), std::max(regions.end[region], past_probes)});
        }
        for (std::size_t sample = 0; sample < samples; ++sample)
            count_sample(profiles, sample, regions, extents, positions, thresholds[sample], folds[sample], counts);
        for (Census& census : counts) {
            const Patterns& patterns = census.finish();
            panels.push_back({cover(patterns, no_fold, most_probes)});
            for (int fold = 0; fold < fold_count; ++fold) judge(patterns, fold, most_probes, panels.back());
        }
        return Status::ok;
    });
}

}  // namespace cnvcore

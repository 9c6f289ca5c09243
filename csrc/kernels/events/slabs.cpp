#include "cnvcore/slabs.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "kernels/model/profile_search.hpp"

namespace cnvcore {
namespace {

// A segment clipped to its arm. `certain_bases` and `bases` are running totals up to and including it.
struct Piece {
    std::int64_t start, end;
    double level, certain_bases, bases;
};

struct LevelSet {
    std::size_t first, last;  // pieces, both included
    double floor, top, peak;
};

// One row of `Slabs`.
struct Slab {
    std::int32_t sample, arm;
    std::int64_t start, end, before, after;
    float floor, top, certainty;
    std::int32_t back;
    Anchor anchor;
};

class ArmCutter {
public:
    ArmCutter(const SlabRule& rule, std::vector<Slab>& slabs) : rule_(rule), slabs_(slabs) {}

    void add(std::int64_t start, std::int64_t end, double log2, double certainty) {
        const Piece before = pieces_.empty() ? Piece{} : pieces_.back();
        const double length = static_cast<double>(end) - static_cast<double>(start);
        pieces_.push_back(
            {start, end, level_of(log2), before.certain_bases + certainty * length, before.bases + length});
        levels_.push_back({pieces_.back().level, length});
        highest_ = std::max(highest_, pieces_.back().level);
    }

    double level_of(double log2) const { return std::clamp(rule_.sign * log2, -rule_.cap, rule_.cap); }

    // `beyond` holds the levels past the arm's start and end; 0 at a telomere.
    void finish(std::int32_t sample, std::int32_t arm, const std::array<double, 2>& beyond) {
        if (pieces_.size() > 1 && highest_ > rule_.min_height) {
            const double baseline = std::max(0.0, weighted_median(levels_));
            find_level_sets(baseline);
            append(sample, arm, baseline, beyond);
        }
        highest_ = 0;
        pieces_.clear();
        levels_.clear();
    }

private:
    // One pass with a stack of the runs that are still open, lowest first. A run closes before the one below it.
    void find_level_sets(double baseline) {
        closed_.clear();
        for (std::size_t piece = 0; piece <= pieces_.size(); ++piece) {
            const double level = piece < pieces_.size() ? std::max(pieces_[piece].level, baseline) : baseline;
            std::size_t first = piece;
            double peak = level;
            while (!open_.empty() && open_.back().top > level) {
                LevelSet set = open_.back();
                open_.pop_back();
                first = set.first;
                set.peak = peak = std::max(peak, set.peak);
                set.last = piece - 1;
                set.floor = open_.empty() ? level : std::max(level, open_.back().top);
                if (set.peak - set.floor > rule_.min_height) closed_.push_back(set);
            }
            if (!open_.empty() && open_.back().top == level)
                open_.back().peak = std::max(open_.back().peak, peak);
            else if (level > baseline)
                open_.push_back({first, piece, baseline, level, peak});
        }
    }

    void append(std::int32_t sample, std::int32_t arm, double baseline, const std::array<double, 2>& beyond) {
        below_.clear();
        for (std::size_t index = closed_.size(); index-- > 0;) {
            const LevelSet& set = closed_[index];
            while (!below_.empty() && closed_[below_.back()].first > set.first) below_.pop_back();
            const Piece before = set.first ? pieces_[set.first - 1] : Piece{}, last = pieces_[set.last];
            const Anchor anchor = set.first == 0                   ? Anchor::start
                                  : set.last + 1 == pieces_.size() ? Anchor::end
                                                                   : Anchor::none;
            const double least = anchor == Anchor::none ? baseline : beyond[anchor == Anchor::end];
            const double certainty = (last.certain_bases - before.certain_bases) / (last.bases - before.bases);
            slabs_.push_back({
                .sample = sample,
                .arm = arm,
                .start = pieces_[set.first].start,
                .end = last.end,
                .before = anchor == Anchor::start ? pieces_.front().start : before.end,
                .after = anchor == Anchor::end ? last.end : pieces_[set.last + 1].start,
                .floor = static_cast<float>(std::max(set.floor, least) - baseline),
                .top = static_cast<float>(std::max(set.top, least) - baseline),
                .certainty = static_cast<float>(certainty),
                .back = below_.empty() ? 0 : static_cast<std::int32_t>(below_.back() - index),
                .anchor = anchor,
            });
            below_.push_back(index);
        }
    }

    const SlabRule& rule_;
    std::vector<Slab>& slabs_;
    double highest_ = 0;
    std::vector<Piece> pieces_;
    std::vector<WeightedValue> levels_;
    std::vector<LevelSet> open_, closed_;
    std::vector<std::size_t> below_;
};

void cut_sample(const SampleProfiles& profiles, std::span<const float> certainty,
                std::span<const std::int64_t> believed, const RegionList& arms, std::int32_t sample,
                ArmCutter& cutter) {
    const RegionList& rows = profiles.segments;
    const auto arm_count = static_cast<std::int64_t>(arms.size());
    std::size_t first = 0;
    for (std::int64_t arm = 0; first < believed.size(); ++arm) {
        const std::int64_t next = believed[first];
        if (arm < arm_count && arms.chrom[arm] < rows.chrom[next])  // the sample has nothing on this chromosome
            arm = first_reaching(arms, arm, arm_count, rows.chrom[next], rows.start[next]);
        if (arm == arm_count) return;
        const std::int32_t chrom = arms.chrom[arm];
        const auto on_chrom = [&](std::size_t at) { return at < believed.size() && rows.chrom[believed[at]] == chrom; };
        const auto level_at = [&](std::size_t at) {
            return on_chrom(at) ? cutter.level_of(profiles.log2[believed[at]]) : 0;
        };
        while (first < believed.size() && (rows.chrom[believed[first]] < chrom ||
                                           (on_chrom(first) && rows.end[believed[first]] <= arms.start[arm])))
            ++first;
        std::size_t last = first;
        for (; on_chrom(last) && rows.start[believed[last]] < arms.end[arm]; ++last) {
            const std::int64_t row = believed[last];
            const std::int64_t start = std::max(rows.start[row], arms.start[arm]),
                               end = std::min(rows.end[row], arms.end[arm]);
            if (start < end) cutter.add(start, end, profiles.log2[row], certainty[row]);
        }
        if (last == first) continue;
        // A segment that runs on into the chromosome's other arm is itself what lies beyond.
        const bool from_other =
            arm > 0 && arms.chrom[arm - 1] == chrom && rows.start[believed[first]] < arms.end[arm - 1];
        const bool into_other =
            arm + 1 < arm_count && arms.chrom[arm + 1] == chrom && rows.end[believed[last - 1]] > arms.start[arm + 1];
        cutter.finish(sample, static_cast<std::int32_t>(arm),
                      {level_at(first - !from_other), level_at(last - into_other)});
        first = last - 1;
    }
}

Slabs in_order_of_arms(const std::vector<Slab>& found, std::size_t arms) {
    std::vector<std::size_t> next(arms + 1), order(found.size());
    for (const Slab& slab : found) ++next[slab.arm + 1];
    std::partial_sum(next.begin(), next.end(), next.begin());
    for (std::size_t row = 0; row < found.size(); ++row) order[next[found[row].arm]++] = row;
    Slabs slabs;
    const auto fill = [&]<class T>(std::vector<T>& column, auto member) {
        column.resize(order.size());
        std::ranges::transform(order, column.begin(), [&](auto row) { return static_cast<T>(found[row].*member); });
    };
    fill(slabs.sample, &Slab::sample), fill(slabs.arm, &Slab::arm);
    fill(slabs.start, &Slab::start), fill(slabs.end, &Slab::end);
    fill(slabs.before, &Slab::before), fill(slabs.after, &Slab::after);
    fill(slabs.floor, &Slab::floor), fill(slabs.top, &Slab::top), fill(slabs.certainty, &Slab::certainty);
    fill(slabs.back, &Slab::back), fill(slabs.anchor, &Slab::anchor);
    return slabs;
}

}  // namespace

Status cut_slabs(const SampleProfiles& profiles, std::span<const float> certainty, const RegionList& arms,
                 const SlabRule& rule, Slabs& slabs) noexcept {
    if (const Status status = check_profiles(profiles); status != Status::ok) return status;
    if (certainty.size() != profiles.log2.size() || !arms.consistent()) return Status::size_mismatch;
    if (std::abs(rule.sign) != 1 || !(rule.cap > 0) || !(rule.min_height >= 0)) return Status::out_of_range;
    return allocating([&] {
        std::vector<Slab> found;
        ArmCutter cutter(rule, found);
        std::vector<std::int64_t> believed;
        for (std::size_t sample = 0; sample < profiles.samples(); ++sample) {
            believed.clear();
            for (std::int64_t row = profiles.offsets[sample]; row < profiles.offsets[sample + 1]; ++row) {
                if (!std::isfinite(profiles.log2[row])) return Status::not_finite;
                if (certainty[row] > 0) believed.push_back(row);
            }
            cut_sample(profiles, certainty, believed, arms, static_cast<std::int32_t>(sample), cutter);
        }
        slabs = in_order_of_arms(found, arms.size());
        return Status::ok;
    });
}

Status sum_below(std::span<const std::int32_t> back, std::span<const double> values, std::span<double> sums) noexcept {
    if (values.size() != back.size() || sums.size() != back.size()) return Status::size_mismatch;
    for (std::size_t slab = 0; slab < back.size(); ++slab) {
        if (back[slab] < 0 || static_cast<std::size_t>(back[slab]) > slab) return Status::out_of_range;
        const std::size_t below = slab - static_cast<std::size_t>(back[slab]);
        sums[slab] = back[slab] ? sums[below] + values[below] : 0.0;
    }
    return Status::ok;
}

}  // namespace cnvcore

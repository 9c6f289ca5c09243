#include "cnvcore/containment.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

namespace cnvcore {
namespace {

// The distinct values of a list, rising, among which others can be ranked.
class Distinct {
public:
    explicit Distinct(std::span<const std::int64_t> values) : values_(values.begin(), values.end()) {
        if (!std::ranges::is_sorted(values_)) std::ranges::sort(values_);
        values_.erase(std::unique(values_.begin(), values_.end()), values_.end());
    }
    std::size_t size() const { return values_.size(); }
    std::size_t below(std::int64_t value) const { return count(value, std::less{}); }
    std::size_t above(std::int64_t value) const { return size() - count(value, std::less_equal{}); }

private:
    // A bisection with no branch to mispredict. There is at least one value.
    template <class Before>
    std::size_t count(std::int64_t value, Before before) const {
        std::size_t first = 0;
        for (std::size_t left = size(); left > 1; left -= left / 2)
            first += before(values_[first + left / 2 - 1], value) * (left / 2);
        return first + before(values_[first], value);
    }
    std::vector<std::int64_t> values_;
};

// Items that are put in order by the rank of their starts: those of rank r are order[first[r] .. first[r + 1]).
struct ByStart {
    ByStart(std::span<const std::int64_t> starts, const Distinct& ranked)
        : first(ranked.size() + 3), order(starts.size()) {
        std::vector<std::size_t> ranks(starts.size());
        for (std::size_t item = 0; item < starts.size(); ++item)
            ++first[(ranks[item] = ranked.below(starts[item])) + 2];
        std::partial_sum(first.begin(), first.end(), first.begin());
        for (std::size_t item = 0; item < starts.size(); ++item) order[first[ranks[item] + 1]++] = item;
    }
    std::span<const std::size_t> of_rank(std::size_t rank) const {
        return std::span(order).subspan(first[rank], first[rank + 1] - first[rank]);
    }
    std::vector<std::size_t> first, order;
};

// Prefix sums of the runs' weights over the intervals' ends, farthest end first, in a Fenwick tree.
class WeightByEnd {
public:
    explicit WeightByEnd(std::span<const std::int64_t> ends) : ends_(ends), tree_(ends_.size() + 1) {}
    void add(std::int64_t end, double weight) {
        for (auto node = ends_.above(end) + 1; node < tree_.size(); node += node & -node) tree_[node] += weight;
    }
    double reaching(std::int64_t end) const {
        double total = 0;
        for (auto node = ends_.above(end) + 1; node > 0; node &= node - 1) total += tree_[node];
        return total;
    }

private:
    Distinct ends_;
    std::vector<double> tree_;
};

}  // namespace

Status containing_weight(std::span<const std::int64_t> run_starts, std::span<const std::int64_t> run_ends,
                         std::span<const double> weights, std::span<const std::int64_t> starts,
                         std::span<const std::int64_t> ends, std::span<double> totals) noexcept {
    if (run_starts.size() != run_ends.size() || (!weights.empty() && weights.size() != run_ends.size()) ||
        starts.size() != ends.size() || totals.size() != ends.size())
        return Status::size_mismatch;
    if (!std::all_of(weights.begin(), weights.end(), [](double weight) { return std::isfinite(weight); }))
        return Status::not_finite;
    if (starts.empty()) return Status::ok;
    return allocating([&] {
        const Distinct places(starts);
        const ByStart runs(run_starts, places), intervals(starts, places);
        WeightByEnd begun(ends);
        for (std::size_t rank = 0; rank < places.size(); ++rank) {
            for (const auto run : runs.of_rank(rank)) begun.add(run_ends[run], weights.empty() ? 1.0 : weights[run]);
            for (const auto interval : intervals.of_rank(rank)) totals[interval] = begun.reaching(ends[interval]);
        }
        return Status::ok;
    });
}

}  // namespace cnvcore

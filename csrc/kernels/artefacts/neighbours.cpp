#include "cnvcore/neighbours.hpp"

#include <algorithm>
#include <vector>

namespace cnvcore {
namespace {

constexpr std::int64_t farthest = std::int64_t{1} << 52;  // so that no difference overflows

Status check(const PlacedEvents& events, std::size_t cells) {
    const std::size_t size = events.sample.size();
    if (events.start.size() != size || events.end.size() != size || events.sign.size() != size ||
        events.count.size() != size || events.longness.size() != size || cells != size * neighbour_columns)
        return Status::size_mismatch;
    for (std::size_t event = 0; event < size; ++event)
        if (events.sample[event] < 0 || events.sample[event] >= 1 << 24 || events.start[event] < 0 ||
            events.end[event] <= events.start[event] || events.end[event] > farthest)
            return Status::out_of_range;
    return std::ranges::is_sorted(events.start) ? Status::ok : Status::unsorted;
}

// The four columns that depend on the sign make one vector, which every processor has.
typedef float Signed __attribute__((vector_size(16)));

struct Row {
    Signed by_sign{};
    float same_ends = 0;
};

// Positions this small are exact as doubles.
struct Event {
    double start, end;
    float count, longness;
    std::int32_t sample, sign;
    std::size_t row;
};

// What `other` counts for `event`, which it overlaps. It has no branch, since none could be predicted.
Row resemblance(const Event& event, const Event& other, const NeighbourRule& rule) {
    static constexpr float when[2] = {0, 1};
    static constexpr Signed as_short_of[2] = {{0, 1, 0, 0}, {1, 0, 0, 0}}, as_long_of[2] = {{0, 0, 0, 1}, {0, 0, 1, 0}};
    const double overlap = std::min(event.end, other.end) - std::max(event.start, other.start);
    const double both = std::max(event.end, other.end) - std::min(event.start, other.start);
    const bool same_sign = event.sign == other.sign;
    const float as_long = when[overlap < rule.alike * both] * other.count * other.longness;
    const float as_short = when[overlap >= rule.covers * (event.end - event.start)] * (other.count - as_long);
    return {as_short * as_short_of[same_sign] + as_long * as_long_of[same_sign],
            when[overlap >= rule.same_ends * both] * other.count};
}

// Adds to `total` whatever `value` has over its sample's `most`.
template <class Value>
void raise(Value value, Value& most, Value& total) {
    const Value rise = (value > most ? value : most) - most;
    total += rise, most += rise;
}

}  // namespace

Status count_neighbours(const PlacedEvents& events, const NeighbourRule& rule, std::span<float> counts) noexcept {
    if (const Status status = check(events, counts.size()); status != Status::ok) return status;
    std::ranges::fill(counts, 0.0f);
    if (counts.empty()) return Status::ok;
    return allocating([&] {
        std::vector<Event> counted, open;  // `open` has the earlier events that reach the present start
        for (std::size_t row = 0; row < events.sample.size(); ++row)
            if (events.end[row] - events.start[row] <= rule.longest)
                counted.push_back({static_cast<double>(events.start[row]), static_cast<double>(events.end[row]),
                                   events.count[row], events.longness[row], events.sample[row], events.sign[row], row});
        std::vector<Row> most(static_cast<std::size_t>(std::ranges::max(events.sample)) + 1);  // for each sample
        for (auto next = counted.begin(); next != counted.end();) {
            const Event event = *next++;
            std::erase_if(open, [&](const Event& other) { return other.end <= event.start; });
            const auto stop = std::partition_point(next, counted.end(), [&](auto& at) { return at.start < event.end; });
            const std::span<const Event> overlapping[] = {open, {next, stop}};
            Row total;
            for (const auto others : overlapping)
                for (const Event& other : others) {
                    if (other.sample == event.sample) continue;
                    const Row row = resemblance(event, other, rule);
                    raise(row.by_sign, most[other.sample].by_sign, total.by_sign);
                    raise(row.same_ends, most[other.sample].same_ends, total.same_ends);
                }
            for (const auto others : overlapping)
                for (const Event& other : others) most[other.sample] = {};
            open.push_back(event);
            const auto out = counts.subspan(event.row * neighbour_columns, neighbour_columns);
            out[with_same_ends] = total.same_ends;
            for (int lane = 0; lane < 4; ++lane) out[short_same_sign + lane] = total.by_sign[lane];
        }
        return Status::ok;
    });
}

}  // namespace cnvcore

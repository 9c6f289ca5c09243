// Scores an arm's candidates and peels their peaks, for one placing of the events at a time.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "kernels/methods/candidate_null.hpp"

namespace cnvcore::recurrence {

// Counts the sorted positions that come before a value, in constant time for positions that are not bunched.
class Ranks {
public:
    Ranks(std::span<const double> positions, double length)
        : positions_(positions.begin(), positions.end()),
          scale_(static_cast<double>(4 * positions.size()) / length),
          first_(4 * positions.size() + 2) {
        for (const double position : positions) ++first_[bucket(position) + 1];
        for (std::size_t index = 1; index < first_.size(); ++index) first_[index] += first_[index - 1];
        positions_.push_back(std::nan(""));  // comes before nothing, and so ends every search
    }

    std::int32_t below(double value) const {
        return skip(value, [=](double position) { return position < value; });
    }
    std::int32_t up_to(double value) const {
        return skip(value, [=](double position) { return position <= value; });
    }

private:
    std::size_t bucket(double value) const {
        const double last = static_cast<double>(std::ssize(first_) - 2);
        return static_cast<std::size_t>(static_cast<std::int64_t>(std::min(last, std::max(0.0, value * scale_))));
    }

    template <class Before>
    std::int32_t skip(double value, Before before) const {
        std::size_t rank = first_[bucket(value)];
        rank += before(positions_[rank]);  // few buckets hold two, so the loop is seldom entered
        while (before(positions_[rank])) ++rank;
        return static_cast<std::int32_t>(rank);
    }

    std::vector<double> positions_;
    double scale_;
    std::vector<std::uint32_t> first_;
};

// Holds events as ranges of candidates, and their weights as differences whose prefix sums are the scores.
class Peeler {
public:
    explicit Peeler(const ArmModel& arm)
        : arm_(arm),
          size_(arm.candidates.start.size()),
          starts_(arm.candidates.start, arm.length),
          ends_(arm.candidates.end, arm.length),
          needed_(size_),
          scores_(size_),
          neg_log_ps_(size_) {
        find_needed_scores();
    }

    void clear() {
        runs_.clear();
        peaks_.clear();
        steps_.assign(size_ + 1, {});
        std::fill(scores_.begin(), scores_.end(), Score{});
        std::fill(neg_log_ps_.begin(), neg_log_ps_.end(), 0.0);
    }

    void add(std::size_t event, double start, double end) {
        const Run run{ends_.up_to(start), starts_.below(end), static_cast<std::int32_t>(event),
                      arm_.events.weight[event]};
        if (run.first >= run.last) return;
        runs_.push_back(run);
        apply(run, 1);
    }

    void rescore() {
        Score score{};
        double highest = 0;
        top_ = 0;
        for (std::size_t candidate = 0; candidate < size_; ++candidate) {
            score.interior += steps_[candidate].interior;
            score.anchored += steps_[candidate].anchored;
            const Score before = std::exchange(scores_[candidate], score);
            double& value = neg_log_ps_[candidate];
            if (score.total() < needed_[candidate]) {
                value = 0;
                continue;
            }
            if (std::abs(score.total() - before.total()) > negligible)
                value = candidate_neg_log_p(arm_, candidate, score.interior, score.anchored);
            if (value > highest) highest = value, top_ = static_cast<std::int32_t>(candidate);
        }
    }

    // Follows `rescore`. Calls found(candidate) for each listed peak, and then taken(event) for each of its events.
    template <class Found, class Taken>
    void peel(Found found, Taken taken) {
        while (size_) {
            const std::int32_t top = top_;
            if (!(neg_log_ps_[top] >= arm_.least_neg_log_p)) return;
            const bool listed = std::none_of(peaks_.begin(), peaks_.end(), [&](auto peak) { return near(peak, top); });
            if (listed) found(top);
            peaks_.push_back(top);
            remove_events_at(top, [&](std::int32_t event) {
                if (listed) taken(event);
            });
            neg_log_ps_[top] = 0;
            rescore();
        }
    }

    double score(std::size_t candidate) const {
        return scores_[candidate].total() > negligible ? scores_[candidate].total() : 0;
    }
    double neg_log_p_at(std::size_t candidate) const { return neg_log_ps_[candidate]; }

private:
    struct Run {
        std::int32_t first, last, event;
        double weight;
    };
    struct Score {
        double interior, anchored;
        double total() const { return interior + anchored; }
    };

    // Most candidates are far from significant. A bound on the score that each needs spares them the saddlepoint.
    void find_needed_scores() {
        const CandidateSites& candidates = arm_.candidates;
        if (!size_) return;
        const double variance = *std::min_element(candidates.rate_variance.begin(), candidates.rate_variance.end());
        std::map<std::array<double, 3>, double> known;
        for (std::size_t candidate = 0; candidate < size_; ++candidate) {
            const double length = candidates.end[candidate] - candidates.start[candidate];
            const double shorter = length > arm_.length / 1024 ? std::exp2(std::floor(std::log2(length))) : 0;
            const double rate = candidates.rate[candidate],
                         wanted = arm_.least_neg_log_p + candidates.neg_log_prior[candidate];
            const auto [entry, fresh] = known.try_emplace({shorter, rate, wanted});
            if (fresh) entry->second = score_under(wanted, interior_passengers(arm_.null, shorter, rate, variance));
            needed_[candidate] = entry->second;
        }
    }

    double score_under(double wanted, const Passengers& passengers) const {
        double low = 1e-6, high = 1e12;
        for (int step = 0; step < 12; ++step) {
            const double middle = std::sqrt(low * high);
            (neg_log_p(middle, arm_.null.tilts, {&passengers, 1}) < wanted ? low : high) = middle;
        }
        return low;
    }

    bool near(std::int32_t a, std::int32_t b) const {
        return arm_.candidates.start[std::max(a, b)] - arm_.candidates.end[std::min(a, b)] < arm_.separation;
    }

    void apply(const Run& run, double share) {
        const double weight = share * run.weight;
        const auto part = arm_.events.anchored[run.event] ? &Score::anchored : &Score::interior;
        steps_[run.first].*part += weight;
        steps_[run.last].*part -= weight;
    }

    template <class Taken>
    void remove_events_at(std::int32_t candidate, Taken taken) {
        // One unsigned comparison tests both ends, and is seldom mispredicted.
        const auto holds = [=](const Run& run) {
            return static_cast<std::uint32_t>(candidate - run.first) < static_cast<std::uint32_t>(run.last - run.first);
        };
        const std::int32_t first = ends_.up_to(arm_.candidates.start[candidate] - arm_.companion_reach);
        const std::int32_t last = starts_.below(arm_.candidates.end[candidate] + arm_.companion_reach);
        for (auto hit = runs_.begin(); (hit = std::find_if(hit, runs_.end(), holds)) != runs_.end();) {
            const auto other = [&, sample = arm_.events.sample[hit->event]](const Run& run) {
                return arm_.events.sample[run.event] != sample;
            };
            const std::span<Run> own(std::find_if(std::make_reverse_iterator(hit), runs_.rend(), other).base(),
                                     std::find_if(hit, runs_.end(), other));
            double score = 0;
            for (Run& run : own) {
                if (!holds(run)) continue;
                taken(run.event);
                score += run.weight;
                apply(run, -1);
                run.last = run.first;
            }
            const double discount = arm_.companion_discount * std::min(score, 1.0);
            for (Run& run : own) {
                if (run.first == run.last || run.last <= first || run.first >= last) continue;
                apply(run, -discount);
                run.weight *= 1 - discount;
            }
        }
    }

    const ArmModel& arm_;
    std::size_t size_;
    Ranks starts_, ends_;
    std::vector<double> needed_;
    std::vector<Score> scores_, steps_;
    std::vector<double> neg_log_ps_;
    std::vector<Run> runs_;
    std::vector<std::int32_t> peaks_;
    std::int32_t top_ = 0;  // the first candidate with the highest -ln p
};

}  // namespace cnvcore::recurrence

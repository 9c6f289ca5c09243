#include "cnvcore/score_rates.hpp"

#include <algorithm>
#include <cstdint>

namespace cnvcore {

Status tally_scores(std::span<const float> low, std::span<const float> high, std::span<const double> rates, double step,
                    std::span<double> totals) noexcept {
    if (low.size() != rates.size() || high.size() != rates.size() || totals.size() < 2) return Status::size_mismatch;
    if (!(step > 0)) return Status::out_of_range;
    std::ranges::fill(totals, 0);
    const double last = static_cast<double>(totals.size()) - 1.001, per_step = 1 / step;
    const auto add = [&](double score, double rate) {
        const double place = std::min(last, score * per_step);
        const auto lower = static_cast<std::int64_t>(place);
        const double above = rate * (place - static_cast<double>(lower));
        totals[lower] += rate - above;
        totals[lower + 1] += above;
    };
    for (std::size_t event = 0; event < rates.size(); ++event) {
        if (!(low[event] >= 0 && high[event] >= 0)) return Status::out_of_range;
        add(high[event], rates[event]);
        add(low[event], -rates[event]);
    }
    return Status::ok;
}

}  // namespace cnvcore

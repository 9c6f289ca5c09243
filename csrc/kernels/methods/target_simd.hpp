// A product of factors of at least 1, kept as a mantissa and a power of two so that it cannot overflow.
struct Product {
    F32 mantissa;
    U32 power;

    CNVCORE_INLINE void multiply(F32 factor) {
        const U32 bits = (U32)(mantissa * factor);
        power += (bits >> 23) - 127;
        mantissa = (F32)((bits & 0x007FFFFF) | 0x3F800000);
    }
};

// A target in each lane. The samples' terms are multiplied together, so that one logarithm serves them all.
template <bool must_cover>
Product likelihoods_of(const NearbyEvents& events, F32 start, F32 end, const TargetRule& rule) {
    const F32 zero{}, one = splat<F32>(1.0f), per_base = one / lane_max(end - start, one);
    const float decay = 1 / rule.near_miss_bp;
    const std::size_t count = events.sample.size();
    Product product{one, U32{}};
    F32 odds{};
    for (std::size_t event = 0; event < count; ++event) {
        const float from = events.start[event], to = events.end[event];
        const F32 overlap = lane_min(end, splat<F32>(to)) - lane_max(start, splat<F32>(from));
        const F32 scale = must_cover ? per_base : lane_max(per_base, splat<F32>(1 / std::max(to - from, 1.0f)));
        const F32 share = lane_max(overlap, zero) * scale;
        const F32 held = must_cover ? share * share : lane_sqrt(share);
        // Far events are floored at e^-30, which keeps the products clear of slow subnormal numbers.
        const F32 missed = rule.near_miss * lane_exp(lane_max(lane_min(overlap, zero) * decay, splat<F32>(-30.0f)));
        odds += events.odds[event] * lane_max(held, missed);
        const bool ends_sample = event + 1 == count || events.sample[event + 1] != events.sample[event];
        const I32 ended = splat<I32>(-static_cast<std::int32_t>(ends_sample));
        product.multiply(one + (F32)((I32)odds & ended));
        odds = (F32)((I32)odds & ~ended);
    }
    return product;
}

void target_likelihoods(const NearbyEvents& events, std::span<const float> starts, std::span<const float> ends,
                        const TargetRule& rule, std::span<double> likelihoods) {
    for (std::size_t first = 0; first < starts.size(); first += lanes) {
        const std::size_t filled = std::min<std::size_t>(lanes, starts.size() - first);
        F32 start{}, end{};
        std::memcpy(&start, &starts[first], filled * sizeof(float));
        std::memcpy(&end, &ends[first], filled * sizeof(float));
        const Product product = rule.must_cover ? likelihoods_of<true>(events, start, end, rule)
                                                : likelihoods_of<false>(events, start, end, rule);
        const F32 rest = lane_log(product.mantissa);
        for (std::size_t lane = 0; lane < filled; ++lane)
            likelihoods[first + lane] = product.power[lane] * std::numbers::ln2 + rest[lane];
    }
}

// Shared by the kernels of profiles.hpp.
#pragma once

#include "cnvcore/levels.hpp"
#include "cnvcore/profiles.hpp"

namespace cnvcore {

inline Status check_profiles(const SampleProfiles& profiles) noexcept {
    if (!profiles.segments.consistent() || profiles.log2.size() != profiles.segments.size() ||
        (!profiles.is_slight.empty() && profiles.is_slight.size() != profiles.log2.size()))
        return Status::size_mismatch;
    return check_offsets(profiles.offsets, profiles.log2.size());
}

// The first of the disjoint, sorted rows [first, last) that ends after the position.
inline std::int64_t first_reaching(const RegionList& rows, std::int64_t first, std::int64_t last, std::int32_t chrom,
                                   std::int64_t position) noexcept {
    while (first < last) {
        const std::int64_t middle = first + (last - first) / 2;
        if (rows.chrom[middle] < chrom || (rows.chrom[middle] == chrom && rows.end[middle] <= position))
            first = middle + 1;
        else
            last = middle;
    }
    return first;
}

// Finds the same row for one position after another, quickly if they come in genome order.
class RowCursor {
public:
    RowCursor(const SampleProfiles& profiles, std::size_t sample) noexcept
        : rows_(profiles.segments),
          first_(profiles.offsets[sample]),
          last_(profiles.offsets[sample + 1]),
          row_(first_) {}

    std::int64_t reach(std::int32_t chrom, std::int64_t position) noexcept {
        const auto before = [&](std::int64_t row) {
            return rows_.chrom[row] < chrom || (rows_.chrom[row] == chrom && rows_.end[row] <= position);
        };
        if (row_ > first_ && !before(row_ - 1)) return row_ = first_reaching(rows_, first_, row_, chrom, position);
        if (row_ + near < last_ && before(row_ + near))
            return row_ = first_reaching(rows_, row_, last_, chrom, position);
        while (row_ < last_ && before(row_)) ++row_;
        return row_;
    }
    // Whether a row from `reach` onwards is the sample's, and starts before `end` on the chromosome.
    bool starts_before(std::int64_t row, std::int32_t chrom, std::int64_t end) const noexcept {
        return row < last_ && rows_.chrom[row] == chrom && rows_.start[row] < end;
    }
    // Whether the row that `reach` gave for the stretch's start holds all of it.
    bool holds(std::int64_t row, std::int32_t chrom, std::int64_t start, std::int64_t end) const noexcept {
        return starts_before(row, chrom, end) && rows_.start[row] <= start && start < end && end <= rows_.end[row];
    }

private:
    static constexpr std::int64_t near = 16;  // rows that are quicker to walk than to bisect
    const RegionList rows_;
    std::int64_t first_, last_, row_;
};

}  // namespace cnvcore

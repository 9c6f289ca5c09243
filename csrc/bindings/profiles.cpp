// The kernels that prepare and read a cohort's profiles.
#include "cnvcore/profiles.hpp"

#include "bindings/binding.hpp"
#include "cnvcore/levels.hpp"

namespace cnvcore::bindings {
namespace {

using Int64s = Array<std::int64_t>;
using Int32s = Array<std::int32_t>;
using Doubles = Array<double>;

py::ssize_t sample_count(const Int64s& offsets) { return offsets.size() ? offsets.size() - 1 : 0; }

RegionList region_list(const Int32s& chrom, const Int64s& start, const Int64s& end) {
    return {view(chrom, "chrom"), view(start, "start"), view(end, "end")};
}

SampleProfiles profiles_of(const Int64s& offsets, const Int32s& chrom, const Int64s& start, const Int64s& end,
                           const Doubles& log2, const Array<bool>& slight) {
    return {view(offsets, "offsets"), region_list(chrom, start, end), view(log2, "log2"), view(slight, "slight")};
}

Doubles bind_weighted_medians(const Int64s& offsets, const Doubles& values, const Doubles& weights) {
    const auto first = view(offsets, "offsets");
    const auto x = view(values, "values"), w = view(weights, "weights");
    Doubles medians(sample_count(offsets));
    const auto out = writable(medians);
    run([&] { return weighted_medians(first, x, w, out); });
    return medians;
}

py::tuple bind_empirical_nulls(const Int64s& offsets, const Doubles& values, const Doubles& weights, double window) {
    const auto first = view(offsets, "offsets");
    const auto x = view(values, "values"), w = view(weights, "weights");
    Doubles medians(sample_count(offsets)), means(sample_count(offsets)), deviations(sample_count(offsets));
    const auto median = writable(medians), mean = writable(means), deviation = writable(deviations);
    run([&] { return empirical_nulls(first, x, w, window, median, mean, deviation); });
    return py::make_tuple(medians, means, deviations);
}

Array<float> bind_region_values(const Int64s& offsets, const Int32s& chrom, const Int64s& start, const Int64s& end,
                                const Doubles& log2, const Array<bool>& slight, const Int32s& region_chrom,
                                const Int64s& region_start, const Int64s& region_end, int statistic, bool by_sample) {
    const SampleProfiles profiles = profiles_of(offsets, chrom, start, end, log2, slight);
    const RegionList regions = region_list(region_chrom, region_start, region_end);
    const py::ssize_t count = region_chrom.size(), samples = sample_count(offsets);
    Array<float> values({by_sample ? samples : count, by_sample ? count : samples});
    const auto out = writable(values, "values", 2);
    run([&] { return region_values(profiles, regions, static_cast<RegionStatistic>(statistic), by_sample, out); });
    return values;
}

py::tuple bind_overlapping_rows(const Int64s& offsets, const Int32s& chrom, const Int64s& start, const Int64s& end,
                                const Doubles& log2, const Array<bool>& slight, const Int32s& samples,
                                const Int32s& region_chrom, const Int64s& region_start, const Int64s& region_end) {
    const SampleProfiles profiles = profiles_of(offsets, chrom, start, end, log2, slight);
    const RegionList regions = region_list(region_chrom, region_start, region_end);
    const auto owners = view(samples, "samples");
    Int64s first(samples.size()), stop(samples.size());
    const auto firsts = writable(first), stops = writable(stop);
    run([&] { return overlapping_rows(profiles, owners, regions, firsts, stops); });
    return py::make_tuple(first, stop);
}

Doubles bind_binned_means(const Int64s& offsets, const Int32s& chrom, const Int64s& start, const Int64s& end,
                          const Doubles& log2, const Array<bool>& slight, const Doubles& edges, const Int64s& groups,
                          std::size_t group_count, std::size_t bins) {
    const SampleProfiles profiles = profiles_of(offsets, chrom, start, end, log2, slight);
    const auto axis = view(edges, "edges");
    const auto group = view(groups, "groups");
    Doubles means({group_count, bins});
    const auto out = writable(means, "means", 2);
    run([&] { return binned_means(profiles, axis, group, bins, out); });
    return means;
}

Int64s bind_binned_counts(const Int64s& offsets, const Int32s& chrom, const Int64s& start, const Int64s& end,
                          const Doubles& log2, const Array<bool>& slight, const Doubles& edges,
                          const Array<bool>& counted, const Doubles& gain, const Doubles& loss, std::size_t bins) {
    const SampleProfiles profiles = profiles_of(offsets, chrom, start, end, log2, slight);
    const auto axis = view(edges, "edges"), gains = view(gain, "gain"), losses = view(loss, "loss");
    const auto chosen = view(counted, "counted");
    Int64s counts({std::size_t{3}, bins});
    const auto out = writable(counts, "counts", 2);
    run([&] { return binned_counts(profiles, axis, chosen, gains, losses, out); });
    return counts;
}

Array<float> bind_call_levels(const Array<float>& values, const Array<float>& cutoffs, bool by_sample) {
    const auto in = view(values, "values", 2), cuts = view(cutoffs, "cutoffs", 2);
    if (cutoffs.shape(0) != 4 || cutoffs.shape(1) != values.shape(by_sample ? 0 : 1))
        throw py::value_error("each sample needs four cutoffs");
    Array<float> calls({values.shape(0), values.shape(1)});
    const auto out = writable(calls, "calls", 2);
    run([&] { return call_levels(in, cuts, by_sample, out); });
    return calls;
}

Int64s bind_unmasked_pieces(const Int32s& chrom, const Int64s& start, const Int64s& end, const Int32s& mask_chrom,
                            const Int64s& mask_start, const Int64s& mask_end, double cut_share) {
    const RegionList regions = region_list(chrom, start, end), mask = region_list(mask_chrom, mask_start, mask_end);
    std::vector<UnmaskedPiece> pieces;
    run([&] { return unmasked_pieces(regions, mask, cut_share, pieces); });
    const std::size_t count = pieces.size();
    Int64s columns({std::size_t{4}, count});
    const auto out = writable(columns, "pieces", 2);
    for (std::size_t i = 0; i < count; ++i) {
        out[i] = pieces[i].row, out[count + i] = pieces[i].start;
        out[2 * count + i] = pieces[i].end, out[3 * count + i] = pieces[i].bases;
    }
    return columns;
}

py::list bind_choose_probes(const Int64s& offsets, const Int32s& chrom, const Int64s& start, const Int64s& end,
                            const Doubles& log2, const Array<bool>& slight, const Int32s& region_chrom,
                            const Int64s& region_start, const Int64s& region_end, const Int64s& positions,
                            const Doubles& thresholds, const Array<std::int8_t>& folds, std::size_t most_probes) {
    const SampleProfiles profiles = profiles_of(offsets, chrom, start, end, log2, slight);
    const RegionList regions = region_list(region_chrom, region_start, region_end);
    const auto places = view(positions, "positions", 2);
    const auto limits = view(thresholds, "thresholds");
    const auto fold = view(folds, "folds");
    std::vector<ProbePanel> panels;
    run([&] { return choose_probes(profiles, regions, places, limits, fold, most_probes, panels); });
    py::list results;
    for (const ProbePanel& panel : panels)
        results.append(py::make_tuple(to_array(panel.probes), panel.true_positives, panel.positives,
                                      panel.true_negatives, panel.negatives));
    return results;
}

const Submodule submodule("profiles", [](py::module_& module) {
    const auto offsets = array_arg("offsets"), values = array_arg("values"), weights = array_arg("weights");
    const auto chrom = array_arg("chrom"), start = array_arg("start"), end = array_arg("end"), log2 = array_arg("log2");
    module.def("weighted_medians", bind_weighted_medians, offsets, values, weights);
    module.def("empirical_nulls", bind_empirical_nulls, offsets, values, weights, py::arg("window"));
    module.def("region_values", bind_region_values, offsets, chrom, start, end, log2, array_arg("slight"),
               array_arg("region_chrom"), array_arg("region_start"), array_arg("region_end"), py::arg("statistic"),
               py::arg("by_sample"));
    module.def("overlapping_rows", bind_overlapping_rows, offsets, chrom, start, end, log2, array_arg("slight"),
               array_arg("samples"), array_arg("region_chrom"), array_arg("region_start"), array_arg("region_end"));
    module.def("binned_means", bind_binned_means, offsets, chrom, start, end, log2, array_arg("slight"),
               array_arg("edges"), array_arg("groups"), py::arg("group_count"), py::arg("bins"));
    module.def("binned_counts", bind_binned_counts, offsets, chrom, start, end, log2, array_arg("slight"),
               array_arg("edges"), array_arg("counted"), array_arg("gain"), array_arg("loss"), py::arg("bins"));
    module.def("call_levels", bind_call_levels, values, array_arg("cutoffs"), py::arg("by_sample"));
    module.def("unmasked_pieces", bind_unmasked_pieces, chrom, start, end, array_arg("mask_chrom"),
               array_arg("mask_start"), array_arg("mask_end"), py::arg("cut_share"));
    module.def("choose_probes", bind_choose_probes, offsets, chrom, start, end, log2, array_arg("slight"),
               array_arg("region_chrom"), array_arg("region_start"), array_arg("region_end"), array_arg("positions"),
               array_arg("thresholds"), array_arg("folds"), py::arg("most_probes"));
});

}  // namespace
}  // namespace cnvcore::bindings

// The kernels of the default cohort method.
#include "bindings/binding.hpp"
#include "cnvcore/peaks.hpp"
#include "cnvcore/score_rates.hpp"
#include "cnvcore/slabs.hpp"
#include "cnvcore/target.hpp"

namespace cnvcore::bindings {
namespace {

// A view of an array that `owner` keeps alive as an attribute.
template <class T>
std::span<const T> field(py::handle owner, const char* name, int dimensions = 1) {
    const py::object value = owner.attr(name);
    if (!Array<T>::check_(value) || Py_REFCNT(value.ptr()) < 2)
        throw py::type_error(std::string(name) + " must be a stored, contiguous array of " +
                             std::string(py::str(py::dtype::of<T>())));
    return view(py::reinterpret_borrow<Array<T>>(value), name, dimensions);
}

RegionList regions(py::handle owner) {
    return {field<std::int32_t>(owner, "chrom"), field<std::int64_t>(owner, "start"),
            field<std::int64_t>(owner, "end")};
}

ArmModel arm_of(py::handle arm) {
    const py::object events = arm.attr("events"), candidates = arm.attr("candidates"), null = arm.attr("null");
    const auto parameter = [&](const char* name) { return arm.attr("parameters").attr(name).cast<double>(); };
    return {arm.attr("length").cast<double>(),
            {field<std::int32_t>(events, "sample"), field<double>(events, "start"), field<double>(events, "end"),
             field<double>(events, "weight"), field<bool>(events, "anchored")},
            {field<double>(candidates, "start"), field<double>(candidates, "end"), field<double>(candidates, "rate"),
             field<double>(candidates, "rate_variance"), field<double>(candidates, "neg_log_prior")},
            {field<double>(null, "tilts"), field<double>(null, "at_point", 2), field<double>(null, "per_length", 2),
             field<double>(null, "depths"), field<double>(null, "anchored", 4),
             null.attr("anchored_rate_variance").cast<double>()},
            parameter("least_neg_log_p"),
            parameter("separation"),
            parameter("companion_reach"),
            parameter("companion_discount")};
}

py::tuple bind_cut_slabs(const Array<std::int64_t>& offsets, py::handle segments, const Array<float>& certainty,
                         py::handle arms, double sign, double cap, double min_height) {
    const SampleProfiles profiles{view(offsets, "offsets"), regions(segments), field<double>(segments, "log2")};
    const auto certain = view(certainty, "certainty");
    const RegionList arm_list = regions(arms);
    Slabs slabs;
    run([&] { return cut_slabs(profiles, certain, arm_list, {sign, cap, min_height}, slabs); });
    return py::make_tuple(to_array(slabs.sample), to_array(slabs.arm), to_array(slabs.start), to_array(slabs.end),
                          to_array(slabs.before), to_array(slabs.after), to_array(slabs.floor), to_array(slabs.top),
                          to_array(slabs.certainty), to_array(slabs.back), to_array(slabs.anchor));
}

Array<double> bind_sum_below(const Array<std::int32_t>& back, const Array<double>& values) {
    const auto rows = view(back, "back");
    const auto in = view(values, "values");
    Array<double> sums(back.size());
    const auto out = writable(sums);
    run([&] { return sum_below(rows, in, out); });
    return sums;
}

Array<double> bind_tally_scores(const Array<float>& low, const Array<float>& high, const Array<double>& rates,
                                double step, std::uint16_t scores) {
    const auto lows = view(low, "low"), highs = view(high, "high");
    const auto in = view(rates, "rates");
    Array<double> totals(static_cast<py::ssize_t>(scores));
    const auto out = writable(totals);
    run([&] { return tally_scores(lows, highs, in, step, out); });
    return totals;
}

py::tuple bind_peel_peaks(py::handle source) {
    const ArmModel arm = arm_of(source);
    Peaks peaks;
    run([&] { return peel_peaks(arm, peaks); });
    return py::make_tuple(to_array(peaks.candidate), to_array(peaks.score), to_array(peaks.neg_log_p),
                          to_array(peaks.owner), to_array(peaks.all_scores), to_array(peaks.all_neg_log_ps));
}

Array<double> bind_rotated_peaks(py::handle source, std::uint64_t key, std::uint32_t first, std::uint32_t count) {
    const ArmModel arm = arm_of(source);
    std::vector<double> neg_log_ps;
    run([&] { return rotated_peaks(arm, key, first, count, neg_log_ps); });
    return to_array(neg_log_ps);
}

Array<double> bind_candidate_neg_log_ps(py::handle source, std::size_t candidate, const Array<double>& interior,
                                        const Array<double>& anchored) {
    const ArmModel arm = arm_of(source);
    const auto inner = view(interior, "interior"), outer = view(anchored, "anchored");
    Array<double> neg_log_ps(interior.size());
    const auto out = writable(neg_log_ps);
    run([&] { return candidate_neg_log_ps(arm, candidate, inner, outer, out); });
    return neg_log_ps;
}

Array<double> bind_target_likelihoods(const Array<std::int32_t>& sample, const Array<float>& event_start,
                                      const Array<float>& event_end, const Array<float>& odds,
                                      const Array<float>& start, const Array<float>& end, bool must_cover,
                                      float near_miss, float near_miss_bp) {
    const NearbyEvents events{view(sample, "sample"), view(event_start, "event_start"), view(event_end, "event_end"),
                              view(odds, "odds")};
    const auto starts = view(start, "start"), ends = view(end, "end");
    Array<double> likelihoods(start.size());
    const auto out = writable(likelihoods);
    run([&] { return target_likelihoods(events, starts, ends, {must_cover, near_miss, near_miss_bp}, out); });
    return likelihoods;
}

const Submodule submodule("recurrence", [](py::module_& module) {
    module.def("cut_slabs", bind_cut_slabs, array_arg("offsets"), py::arg("segments"), array_arg("certainty"),
               py::arg("arms"), py::arg("sign"), py::arg("cap"), py::arg("min_height"));
    module.def("sum_below", bind_sum_below, array_arg("back"), array_arg("values"));
    module.def("tally_scores", bind_tally_scores, array_arg("low"), array_arg("high"), array_arg("rates"),
               py::arg("step"), py::arg("scores"));
    module.def("peel_peaks", bind_peel_peaks, py::arg("arm"));
    module.def("rotated_peaks", bind_rotated_peaks, py::arg("arm"), py::arg("key"), py::arg("first"), py::arg("count"));
    module.def("candidate_neg_log_ps", bind_candidate_neg_log_ps, py::arg("arm"), py::arg("candidate"),
               array_arg("interior"), array_arg("anchored"));
    module.def("target_likelihoods", bind_target_likelihoods, array_arg("sample"), array_arg("event_start"),
               array_arg("event_end"), array_arg("odds"), array_arg("start"), array_arg("end"), py::arg("must_cover"),
               py::arg("near_miss"), py::arg("near_miss_bp"));
});

}  // namespace
}  // namespace cnvcore::bindings

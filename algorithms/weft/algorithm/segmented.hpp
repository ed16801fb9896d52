// Algorithms over segments: n + 1 offsets give n of them, as for views::segments. Work is balanced over both
// elements and segments, so any lengths are quick. A segment's elements keep their order. An offset that
// decreases or lies outside the values is reported as std::invalid_argument, with its position.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/algorithm/run_length.hpp>
#include <weft/views/each.hpp>
#include <weft/views/segments.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// Gives count i, checked, or 0 past the last, so that an exclusive scan ends with the total.
struct count_at : checks_input {
  template <class Check, class Table>
  WEFT_ANYWHERE std::size_t operator()(Check check, std::size_t i, const Table& table) const {
    return i < live_extent(table) ? detail::valid_size(check, table.at(check.site, i), i) : 0;
  }
};

template <class Offset>
struct checked_offset : checks_input {
  template <class Check, class Numbered>
  WEFT_ANYWHERE Offset operator()(Check check, const Numbered& x) const {
    constexpr std::size_t most = detail::max_count<Offset>();
    if (weft::get<1>(x) <= most) return static_cast<Offset>(weft::get<1>(x));
    check.report(fault::offset_too_large, static_cast<std::size_t>(weft::get<0>(x)));
    return 0;
  }
};

template <class V, class Offset>
class offsets_plan : public view_interface<offsets_plan<V, Offset>> {
 public:
  using value_type = Offset;
  using reference = Offset;
  using columns = type_list<>;
  static constexpr view_traits traits = planned_traits<V>(V::traits.dense);

  WEFT_ANYWHERE explicit offsets_plan(V counts) : counts_(std::move(counts)) {}

  [[nodiscard]] WEFT_ANYWHERE std::size_t extent() const {
    return min(most_elements(counts_) + 1, unknown_extent);
  }
  template <class Map>
  WEFT_ANYWHERE auto rebuild(Map& map) const {
    const auto counts = map.indexable(counts_);
    const auto padded =
        detail::as_long_as(detail::tabulated(counts.extent() + 1, count_at{}, counts), counts, 1);
    const auto sums = detail::scan_in<std::size_t, scan_kind::exclusive>(padded, add_sizes{}, 0U);
    return map(detail::look_up(make_enumerate{}(sums), checked_offset<Offset>{}));
  }

  template <class F>
  void touch(const element_access& /*at*/, F& f) const {
    if constexpr (V::traits.indexable) counts_.touch({counts_.extent()}, f);
  }

 private:
  V counts_;
};

/// A segmented scan as one kernel, which finds the segments' ends as it goes. It is for a GPU only.
template <class V, class Offsets, class A, class Op>
class segment_scan_plan : public view_interface<segment_scan_plan<V, Offsets, A, Op>> {
 public:
  using value_type = A;
  using reference = A;
  using columns = type_list<>;
  using function_type = Op;
  static constexpr view_traits traits = planned_traits<V, Offsets>(false);
  static constexpr bool counts_itself = true;

  WEFT_ANYWHERE segment_scan_plan(V values, Offsets offsets, Op op)
      : values_(std::move(values)), offsets_(std::move(offsets)), sum_(std::move(op)) {}

  [[nodiscard]] std::size_t extent() const { return segment_count(offsets_) == 0 ? 0 : values_.extent(); }

  template <class Map>
  auto rebuild(Map& map) const {
    return segment_scan_plan<decltype(map.indexed(values_)), decltype(map.indexed(offsets_)), A, Op>(
        map.indexed(values_), map.indexed(offsets_), sum_.function());
  }

  template <class F>
  void touch(const element_access& /*at*/, F& f) const {
    detail::touch_anywhere(values_, f);
    detail::touch_anywhere(offsets_, f);
  }

  template <class Out, class Cell>
  void launch(workspace& work, const Out& out, const Cell& length) const {
    segment_pass<true, V, Offsets, Out, A, Op, Cell>::launch(work, values_, offsets_, out, length, sum_);
  }

 private:
  V values_;
  Offsets offsets_;
  accumulator<A, Op> sum_;
};

template <class Policy, class Values, class Offsets, class A, class Op>
concept scans_in_one_kernel =
    own_policy<Policy>::where == processor::gpu && !joining<Policy> &&
    !(own_policy<Policy>::is_deterministic && accumulator<A, Op>::grouping_matters) && sliceable<Values> &&
    sliceable<Offsets> && sizeof(A) <= 64 && tile_shape<Values, segment_layout<A, Op>>::in_shared_memory;

/// Returns `write(the running totals within the segments)`, for an output that may start where the values do.
template <class A, class Policy, class Values, class Offsets, class Out, class Op, class Write>
WEFT_ANYWHERE auto write_scans(const Values& values, const Offsets& offsets, [[maybe_unused]] const Out& out,
                               const Op& op, const Write& write) {
  auto groups = views::segments(values, offsets);
  if constexpr (!config::device_pass) {
    const element_access written = detail::room_used(groups.headed(), out);
    groups.in_place = detail::overlap_of(values, out, written) == overlap::in_step;
  }
  // In place, all the offsets are checked before any value is overwritten, which takes a pass of its own.
  if constexpr (scans_in_one_kernel<Policy, Values, Offsets, A, Op>) {
    if (!groups.in_place && segment_count(offsets) != 0)
      return write(segment_scan_plan<Values, Offsets, A, Op>(values, offsets, op));
  }
  return write(detail::scans_in_groups<A>(groups, op));
}

template <class Out>
using offset_t = std::conditional_t<integer<typename Out::value_type>, typename Out::value_type, std::size_t>;

}  // namespace detail

/// Writes each segment's total, which starts from `init`.
template <execution_policy Policy, source Values, detail::integer_source Offsets, source Out,
          class Init = detail::value_t<Values>, class Op = std::plus<>>
  requires detail::accumulates<Op, Init, detail::value_t<Values>>
WEFT_ANYWHERE auto segmented_reduce(const Policy& policy, Values&& values, Offsets&& offsets, Out&& out,
                                    Init init = Init(), Op op = {}) {
  using A = detail::total_t<Out, Op, Values, Init>;
  return detail::write_range<Out>("segmented_reduce", policy,
                                  views::segments(values, offsets).template totals<A>(op, init), out);
}

template <execution_policy Policy, iterator Values, iterator Offsets, iterator Out,
          class Init = detail::iterator_value_t<Values>, class Op = std::plus<>>
WEFT_ANYWHERE auto segmented_reduce(const Policy& policy, Values first, Values last, Offsets first_offset,
                                    Offsets last_offset, Out out, Init init = Init(), Op op = {}) {
  const auto groups = views::segments(detail::view_between("segmented_reduce", first, last),
                                      detail::view_between("segmented_reduce", first_offset, last_offset));
  return detail::write_iterator("segmented_reduce", policy, groups.template totals<Init>(op, init), out);
}

/// Writes, for each element that is in a segment, the total of that segment up to and including it.
template <execution_policy Policy, source Values, detail::integer_source Offsets, source Out,
          class Op = std::plus<>>
  requires detail::accumulates<Op, detail::value_t<Values>, detail::value_t<Values>>
WEFT_ANYWHERE auto segmented_scan(const Policy& policy, Values&& values, Offsets&& offsets, Out&& out,
                                  Op op = {}) {
  using A = detail::total_t<Out, Op, Values>;
  return detail::write_scans<A, Policy>(
      views::all(values), views::all(offsets), views::all(out), op,
      [&](const auto& totals) { return detail::write_range<Out>("segmented_scan", policy, totals, out); });
}

template <execution_policy Policy, iterator Values, iterator Offsets, iterator Out, class Op = std::plus<>>
WEFT_ANYWHERE auto segmented_scan(const Policy& policy, Values first, Values last, Offsets first_offset,
                                  Offsets last_offset, Out out, Op op = {}) {
  constexpr const char* call = "segmented_scan";
  return detail::write_scans<detail::iterator_value_t<Values>, Policy>(
      detail::view_between(call, first, last), detail::view_between(call, first_offset, last_offset),
      detail::view_at(out, detail::unknown_extent), op,
      [&](const auto& totals) { return detail::write_iterator(call, policy, totals, out); });
}

/// Writes 0 and then the running totals of `counts`: one more element than it has. `offsets` may start where
/// `counts` does. Throws std::invalid_argument if a count is negative, or a total too large for an offset.
template <execution_policy Policy, detail::integer_source Counts, output_of<std::size_t> Offsets>
WEFT_ANYWHERE auto counts_to_offsets(const Policy& policy, Counts&& counts, Offsets&& offsets) {
  using plan = detail::offsets_plan<detail::view_t<Counts>, detail::offset_t<detail::view_t<Offsets>>>;
  return detail::write_range<Offsets>("counts_to_offsets", policy, plan(views::all(counts)), offsets);
}

template <execution_policy Policy, iterator Counts, iterator Offsets>
WEFT_ANYWHERE auto counts_to_offsets(const Policy& policy, Counts first, Counts last, Offsets offsets) {
  using plan = detail::offsets_plan<detail::iterator_view_t<Counts>,
                                    detail::offset_t<detail::iterator_view_t<Offsets>>>;
  return detail::write_iterator("counts_to_offsets", policy,
                                plan(detail::view_between("counts_to_offsets", first, last)), offsets);
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>

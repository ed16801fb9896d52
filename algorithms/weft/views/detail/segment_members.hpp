// The elements that lie in segments, with a mark on the first of each.
#pragma once

#include <weft/views/detail/group_stage.hpp>
#include <weft/views/detail/offsets.hpp>
#include <weft/views/discard.hpp>
#include <weft/views/zip.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Checks segment s and marks its first element. `whole` receives the range that all the segments cover.
struct mark_segment : checks_input {
  std::size_t size;
  bool in_place;

  template <class Check, class Offsets, class Marks, class Whole>
  WEFT_ANYWHERE bool operator()(Check check, std::size_t s, const Offsets& offsets, const Marks& marks,
                                const Whole& whole) const {
    const bounds own = detail::segment_at(check, offsets, s, size);
    if (own.size() != 0) marks.at(check.site, own.first) = std::uint8_t{1};
    if (s == 0 && in_place && own.first != 0) check.report(fault::shifts_in_place, own.first);
    if (s == 0) whole.at(check.site, 0).first = own.first;
    if (s + 1 == segment_count(offsets)) whole.at(check.site, 0).last = own.last;
    return true;
  }
};

struct from_first {
  const bounds* whole;

  template <class Site, class Table>
  WEFT_ANYWHERE typename Table::reference operator()(Site site, std::size_t i, const Table& table) const {
    return table.at(site, whole->first + i);
  }
  WEFT_ANYWHERE std::size_t operator()() const { return whole->size(); }
};

/// The part of `view` that the segments cover. Sets `marks` at the position of each one's first element.
template <class Engine, class V, class Offsets, class Marks>
auto covered_part(Engine& engine, const V& view, const Offsets& offsets, const Marks& marks,
                  bool in_place = false) {
  const auto whole = engine.template cell<bounds>();
  engine.visit(detail::tabulated(segment_count(offsets), mark_segment{{}, view.extent(), in_place}, offsets,
                                 marks, whole),
               ignore{});
  if constexpr (Engine::waits) {
    const bounds part = engine.value_in(whole);
    return view.slice(part.first, part.size());
  } else {
    const from_first part{whole.data()};
    return detail::limited(detail::tabulated(view.extent(), part, view), part);
  }
}

/// The running totals within each segment.
template <class A, class Engine, class V, class Offsets, class Op>
auto segment_scans(Engine& engine, const V& values, const Offsets& offsets, const Op& op,
                   bool in_place = false) {
  const auto marks = engine.template zeroed<std::uint8_t>(values.extent());
  return detail::per_group_in<A, group_yield::inclusive>(
      detail::covered_part(engine, views::zip(marks, values), offsets, marks, in_place), op);
}

/// Yields the running totals within each segment if there is an Op, and otherwise the segments' elements.
template <class V, class Offsets, class A, class... Op>
class members_plan : public view_interface<members_plan<V, Offsets, A, Op...>> {
 public:
  using value_type = A;
  using reference = std::conditional_t<sizeof...(Op) == 0, typename V::reference, A>;
  using columns = type_list<>;
  static constexpr view_traits traits = planned_traits<V, Offsets>(false);

  WEFT_ANYWHERE members_plan(V values, Offsets offsets, Op... op)
      : values_(std::move(values)), offsets_(std::move(offsets)), op_(tuple<Op...>(std::move(op)...)) {}

  [[nodiscard]] WEFT_ANYWHERE std::size_t extent() const {
    return segment_count(offsets_) == 0 ? 0 : unknown_extent;
  }

  /// Declares that the output starts where the values do. Each total then overwrites its own value only if
  /// the first offset is 0, which the call will check.
  void expect_in_place() { in_place_ = true; }

  template <class Map>
  auto rebuild(Map& map) const {
    const auto values = map.indexed(values_);
    const auto offsets = map.indexed(offsets_);
    if constexpr (sizeof...(Op) == 0) {
      return detail::covered_part(map.engine(), values, offsets, discard_view(values.extent()));
    } else {
      return map(detail::segment_scans<A>(map.engine(), values, offsets, weft::get<0>(*op_), in_place_));
    }
  }

  template <class F>
  void touch(const element_access& /*at*/, F& f) const {
    detail::touch_anywhere(offsets_, f);
    if (!in_place_) detail::touch_anywhere(values_, f);
  }

 private:
  V values_;
  Offsets offsets_;
  box<tuple<Op...>> op_;
  bool in_place_ = false;
};

}  // namespace weft::inline WEFT_ABI::detail

// The elements that lie in segments, with a mark on the first of each.
#pragma once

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
    if (own.size() != 0) marks.at(check.site, own.first) = true;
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

/// (head flag, element) for the elements that lie in segments.
template <class Engine, class V, class Offsets>
auto headed_members(Engine& engine, const V& values, const Offsets& offsets, bool in_place = false) {
  const auto marks = engine.template zeroed<bool>(values.extent());
  return detail::covered_part(engine, views::zip(marks, values), offsets, marks, in_place);
}

/// Yields the segments' elements, each with a head flag if Headed.
template <class V, class Offsets, bool Headed>
class members_plan : public view_interface<members_plan<V, Offsets, Headed>> {
 public:
  using value_type = std::conditional_t<Headed, tuple<bool, typename V::value_type>, typename V::value_type>;
  using reference = std::conditional_t<Headed, value_type, typename V::reference>;
  using columns = type_list<>;
  static constexpr view_traits traits = planned_traits<V, Offsets>(false);

  /// `in_place`: the output starts where the values do. Each result then overwrites its own value only if the
  /// first offset is 0, which the call will check.
  WEFT_ANYWHERE members_plan(V values, Offsets offsets, bool in_place = false)
      : values_(std::move(values)), offsets_(std::move(offsets)), in_place_(in_place) {}

  [[nodiscard]] WEFT_ANYWHERE std::size_t extent() const {
    return segment_count(offsets_) == 0 ? 0 : unknown_extent;
  }

  template <class Map>
  auto rebuild(Map& map) const {
    const auto values = map.indexed(values_);
    const auto offsets = map.indexed(offsets_);
    if constexpr (Headed) {
      return map(detail::headed_members(map.engine(), values, offsets, in_place_));
    } else {
      return detail::covered_part(map.engine(), values, offsets, discard_view(values.extent()));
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
  bool in_place_;
};

}  // namespace weft::inline WEFT_ABI::detail

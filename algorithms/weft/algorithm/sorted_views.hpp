// views::sort and views::top_k: the elements in the order of a stable sort, of a range or of each group.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/algorithm/top_k.hpp>
#include <weft/sorting/select/row_best.hpp>
#include <weft/views/detail/grid_groups.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// Gives (whether a group starts or the last one ends at i, i).
struct group_edge {
  template <class Site, class Members>
  WEFT_ANYWHERE tuple<bool, std::size_t> operator()(Site site, std::size_t i, const Members& members) const {
    return {i == 0 || i >= live_extent(members) ||
                weft::get<0>(members.at(site, i - 1)) != weft::get<0>(members.at(site, i)),
            i};
  }
};

/// Sorts each group of (number, element), by a segmented sort of a copy.
template <class Numbered, class Order>
class sorted_groups_plan : public view_interface<sorted_groups_plan<Numbered, Order>> {
 public:
  using value_type = typename Numbered::value_type;
  using reference = value_type;
  using columns = type_list<>;
  static constexpr view_traits traits = carrying_plan_traits<Numbered>(Numbered::traits.dense);

  sorted_groups_plan(Numbered members, std::size_t most, Order order)
      : members_(std::move(members)), most_(most), order_(std::move(order)) {}

  [[nodiscard]] std::size_t extent() const { return most_elements(members_); }

  template <class Map>
  auto rebuild(Map& map) const {
    const auto& engine = map.engine();
    const auto members = engine.stored(detail::storable(engine, members_, most_));
    const auto elements = detail::sortable_copy(engine, detail::second_members(members));
    const auto edges =
        detail::as_long_as(detail::tabulated(members.extent() + 1, group_edge{}, members), members, 1);
    const auto offsets = engine.stored(detail::second_members(views::filter(edges, mark_is<true>{})));
    detail::sort_resolved<true>(engine, elements, order_, offsets);
    return map(views::zip(views::keys(members), elements));
  }

 private:
  Numbered members_;
  std::size_t most_;
  Order order_;
};

struct row_offset {
  static constexpr bool is_trivial = true;
  std::size_t width, size;

  WEFT_ANYWHERE std::size_t operator()(std::size_t row) const { return min(row * width, size); }
};

/// The start of a stable sort: `kept` elements if Limited, and otherwise all.
template <class V, class Comp, class Proj, bool Limited>
class sorted_view : public view_interface<sorted_view<V, Comp, Proj, Limited>> {
 public:
  using source_type = V;
  using value_type = typename V::value_type;
  using reference = value_type;
  using columns = type_list<>;
  using function_type = ordering<Comp, Proj>;
  static constexpr view_traits traits = whole_step_traits<V>();
  static constexpr bool needs_whole = true;

  sorted_view(V base, std::size_t kept, function_type order)
      : base_(std::move(base)), kept_(kept), order_(std::move(order)) {}

  [[nodiscard]] const V& inner() const { return base_; }
  [[nodiscard]] std::size_t kept() const { return kept_; }
  [[nodiscard]] std::size_t extent() const { return min(most_elements(base_), kept_); }

  template <class Map>
  auto rebuild(Map& map) const {
    if constexpr (Limited) {
      return first_sorted_plan<V, Comp, Proj>(base_, kept_, order_).rebuild(map);
    } else {
      const auto all = detail::sortable_copy(map.engine(), base_);
      detail::sort_resolved<true>(map.engine(), all, order_);
      return all;
    }
  }

  template <class Numbered>
  auto in_groups(const Numbered& members, std::size_t most) const {
    const sorted_groups_plan<Numbered, function_type> sorted(members, most, order_);
    if constexpr (Limited) {
      return detail::regrouped(views::take(group_members<value_type>(unknown_extent), kept_), sorted);
    } else {
      return sorted;
    }
  }

  template <class Row>
  sorted_view<Row, Comp, Proj, Limited> in_row(const Row& row) const {
    return {row, kept_, order_};
  }

  /// On a GPU, where V is the pipeline of a row of `source`. Returns false if write_row_pass() does.
  template <class Engine, class Leaf, class Out>
  bool write_rows(const Engine& engine, const Leaf& source, const row_grid& grid, const Out& out) const {
    workspace& work = engine.work();

    if constexpr (V::traits.depth == 0) {
      if constexpr (Limited) {
        if (kept_ == 1 && detail::select_best(work, source, base_, order_, grid, out)) return true;
      }
      if (detail::select_rows(work, source, base_, order_, grid, kept_, out)) return true;
    }
    const row_grid stored = grid.first_of_each(unknown_extent);
    constexpr bool in_output = !Limited && std::same_as<Out, device_span<value_type>>;
    const auto all = [&] {
      if constexpr (in_output) {
        return out;
      } else {
        return device_span<value_type>(work.scratch<value_type>(stored.size()), stored.size());
      }
    }();
    if (!detail::write_row_pass(work, source, grid, base_, row_elements{}, all)) return false;
    if constexpr (Limited && V::traits.depth != 0) {
      const group_members<value_type, value_type, true> members(grid.width);
      if (detail::select_rows(work, all, members, order_, stored, kept_, out)) return true;
    }
    const auto offsets =
        views::transform(iota_view<std::size_t>(0, grid.count + 1), row_offset{grid.width, all.extent()});
    detail::sort_resolved<true>(engine, all, order_, offsets);
    if constexpr (!in_output) {
      row_grid firsts = grid.first_of_each(kept_);
      firsts.pitch = grid.width;
      engine.write(detail::tabulated(firsts.size(), at_grid{firsts}, all), out);
    }
    return true;
  }

 private:
  V base_;
  std::size_t kept_;
  function_type order_;
};

template <bool Limited, class V, class Comp, class Proj>
auto sorted_by(const V& view, std::size_t kept, Comp comp, Proj proj) {
  static_assert(
      requires { requires orders<Comp, result_t<Proj, typename V::value_type&>>; },
      "weft: the comparator of views::sort or views::top_k must take two elements, or two results of "
      "the projection, and give a bool");
  return sorted_view<V, Comp, function_object_t<Proj>, Limited>(view, kept, detail::order_by(comp, proj));
}

/// A step's type, so that `views::sort` can be written without parentheses. Its arguments are not deduced
/// from `{}`, which is why it is no flexible_adaptor.
template <class Comp = std::less<>, class Proj = std::identity>
struct make_sorted {
  Comp comp;
  Proj proj;

  template <class V>
  auto operator()(const V& view) const {
    return detail::sorted_by<false>(view, unknown_extent, comp, proj);
  }
};

struct sort_adaptor : adaptor<make_sorted<>> {
  WEFT_ANYWHERE sort_adaptor() : adaptor({}) {}

  template <source R, class Comp = std::less<>, class Proj = std::identity>
  auto operator()(R&& range, Comp comp = {}, Proj proj = {}) const {
    return detail::sorted_by<false>(views::all(std::forward<R>(range)), unknown_extent, comp, proj);
  }
  template <class Comp = std::less<>, class Proj = std::identity>
    requires(!source<Comp>)
  auto operator()(Comp comp = {}, Proj proj = {}) const {
    return detail::adaptor<make_sorted<Comp, Proj>>({std::move(comp), std::move(proj)});
  }
};

}  // namespace detail

namespace views {

/// `sort([comp[, proj]])`: the elements in the order of a stable sort. It sorts a copy.
WEFT_CONSTANT detail::sort_adaptor sort{};

/// The `k` greatest elements, the best first, and of equal ones the earlier; all, if there are fewer. Throws
/// std::invalid_argument if `k` is negative.
template <source R, class Comp = std::less<>, class Proj = std::identity>
auto top_k(R&& range, detail::length k, Comp comp = {}, Proj proj = {}) {
  return detail::sorted_by<true>(views::all(std::forward<R>(range)), k.checked("views::top_k"),
                                 detail::flipped<Comp>{{}, std::move(comp)}, std::move(proj));
}

template <std::integral N, class Comp = std::less<>, class Proj = std::identity>
auto top_k(N k, Comp comp = {}, Proj proj = {}) {
  return detail::adaptor([kept = detail::length(k).checked("views::top_k"), comp, proj](const auto& view) {
    return views::top_k(view, kept, comp, proj);
  });
}

}  // namespace views
}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>

// The views that follow a grouping view: each, reduce_each, scan_each, size_each and join.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/views/detail/each_step.hpp>
#include <weft/views/expand.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

struct after_grouping : per_group {
  template <class First>
  static constexpr bool is_input = grouping<First>;
};

template <class G>
constexpr void require_groups() {
  static_assert(
      grouping<G>,
      "weft: each, reduce_each and scan_each follow a grouping view, such as chunk, split or segments");
}

struct make_reduce_each : after_grouping {
  template <class G, class Init, class Op>
  WEFT_ANYWHERE auto operator()(const G& groups, Init init, Op op) const {
    require_groups<G>();
    static_assert(accumulates<Op, Init, typename G::element>,
                  "weft: reduce_each cannot call op(init, element)");
    return groups.template totals<accumulator_t<Op, Init, typename G::element>>(std::move(op),
                                                                                std::move(init));
  }

  template <class G, class Only = std::plus<>>
  WEFT_ANYWHERE auto operator()(const G& groups, Only only = {}) const {
    require_groups<G>();
    using element = typename G::element;
    if constexpr (!callable<Only, element, element>) {
      return (*this)(groups, std::move(only), std::plus<>{});
    } else if constexpr (G::may_be_empty) {
      static_assert(never<G>,
                    "weft: a group of split or segments may be empty, as may one whose steps drop elements. "
                    "Write reduce_each(init, op)");
    } else {
      return groups.template totals<reduce_total_t<Only, element>>(std::move(only));
    }
  }
};

struct make_each_group : after_grouping, needs_argument {
  using after_grouping::is_input;

  template <class G, class Steps>
  WEFT_ANYWHERE auto operator()(const G& groups, const Steps& steps) const {
    require_groups<G>();
    return detail::with_steps(groups, steps);
  }
};

template <class A, class Op>
struct scan_step {
  Op op;

  template <class V>
  WEFT_ANYWHERE auto operator()(const V& view) const {
    return detail::scan_in<A, scan_kind::inclusive>(view, op);
  }
};

/// `groups | each(scan(op)) | join`, with totals of the type A.
template <class A, class G, class Op>
WEFT_ANYWHERE auto scans_in_groups(const G& groups, Op op) {
  return detail::with_steps(groups, adaptor(scan_step<A, Op>{std::move(op)})).joined();
}

struct make_scan_each : after_grouping {
  template <class G, class Op = std::plus<>>
  WEFT_ANYWHERE auto operator()(const G& groups, Op op = {}) const {
    require_groups<G>();
    static_assert(accumulates<Op, typename G::element, typename G::element>,
                  "weft: the operator of scan_each must take two elements, and give a total");
    return detail::scans_in_groups<scan_total_t<Op, typename G::element>>(groups, std::move(op));
  }
};

struct size_of_range {
  static constexpr bool is_trivial = true;

  template <std::ranges::sized_range R>
  WEFT_ANYWHERE std::size_t operator()(const R& range) const {
    return detail::size_of(range);
  }
};

struct at_rank {
  static constexpr bool is_trivial = true;

  template <class R, class Rank>
  WEFT_ANYWHERE std::ranges::range_value_t<R> operator()(const tuple<R, Rank>& x) const {
    return *detail::advanced(detail::begin_of(weft::get<0>(x)), weft::get<1>(x));
  }
};

template <class V>
concept of_ranges = std::ranges::sized_range<const typename V::value_type> &&
                    std::ranges::random_access_range<const typename V::value_type>;

struct make_size_each : per_group {
  template <grouping G>
  WEFT_ANYWHERE auto operator()(const G& groups) const {
    return groups.sizes();
  }
  template <of_ranges V>
  WEFT_ANYWHERE auto operator()(const V& view) const {
    return views::transform(view, size_of_range{});
  }
};

struct make_join : per_group {
  template <grouping G>
  WEFT_ANYWHERE auto operator()(const G& groups) const {
    return groups.joined();
  }
  template <of_ranges V>
  WEFT_ANYWHERE auto operator()(const V& view) const {
    return views::transform(views::expand(view, size_of_range{}), at_rank{});
  }
};

}  // namespace detail

namespace views {

/// `each(steps)`: the groups, with `steps` applied to each as if it were a whole range. A per-group view
/// follows, or another each.
WEFT_CONSTANT detail::flexible_adaptor<detail::make_each_group> each{};

/// `reduce_each([init,] op)`: each group's elements combined in order, after `init`, which an empty group
/// yields. `op` is plus by default.
WEFT_CONSTANT detail::flexible_adaptor<detail::make_reduce_each> reduce_each{};

/// `scan_each([op])` is `each(scan(op)) | join`: the running totals of each group.
WEFT_CONSTANT detail::flexible_adaptor<detail::make_scan_each> scan_each{};

/// The size of each group, or of each element that is a random-access range, as a std::size_t.
WEFT_CONSTANT detail::adaptor<detail::make_size_each> size_each{{}};

/// The elements of all the groups, or of all such ranges.
WEFT_CONSTANT detail::adaptor<detail::make_join> join{{}};

}  // namespace views
}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>

// lower_bounds, upper_bounds and binary_searches: for each needle, its position in a sorted haystack, or
// whether it is there. The output may start where the needles do. A position that is too large for the
// type of the output is reported as std::invalid_argument.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/sorting/merge_plan.hpp>
#include <weft/views/detail/counts.hpp>
#include <weft/views/stride.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

enum class bisection { lower, upper, present };

/// Searches for one needle: first in the sampled index, which holds the last element of every `stride` of the
/// haystack, and then within one stride. With an empty index and a huge stride, it is a plain binary search.
template <bisection Kind, class Order>
struct needle_search {
  using result = std::conditional_t<Kind == bisection::present, bool, std::size_t>;

  Order order;
  std::size_t stride;

  template <class Site, class Needle, class Haystack, class SampledIndex>
  WEFT_ANYWHERE result operator()(Site site, Needle&& needle, const Haystack& haystack,
                                  const SampledIndex& sampled_index) const {
    return answer(site, needle, haystack, position(site, needle, haystack, sampled_index));
  }

  /// The same for (i, needle), where `marks` has the positions of every needles_per_mark-th needle. If the
  /// needles are in order, even roughly, a needle's position lies between two marks that are close together.
  template <class Site, class Numbered, class Haystack, class SampledIndex, class Marks>
  WEFT_ANYWHERE result operator()(Site site, Numbered&& x, const Haystack& haystack,
                                  const SampledIndex& sampled_index, const Marks& marks) const {
    auto&& needle = weft::get<1>(x);
    if (const std::size_t mark = weft::get<0>(x) / tuning::needles_per_mark; mark + 1 < marks.extent()) {
      const std::size_t size = live_extent(haystack);
      const std::size_t first = max(marks.at(site, mark), 1) - 1;
      const std::size_t last = min(marks.at(site, mark + 1) + 1, size);
      if (last - first <= min(size / 64, UINT32_MAX)) {
        const std::size_t found = passed(site, needle, haystack, first, static_cast<unsigned>(last - first));
        if ((found > first || first == 0) && (found < last || last == size))
          return answer(site, needle, haystack, found);
      }
    }
    return (*this)(site, needle, haystack, sampled_index);
  }

 private:
  template <class Site, class Needle, class Table, class Count>
  WEFT_ANYWHERE std::size_t passed(Site site, Needle& needle, const Table& table, std::size_t first,
                                   Count count) const {
    return first + detail::bisect(Count{0}, count, [&](std::size_t i) {
             auto&& x = table.at(site, first + i);
             if constexpr (Kind == bisection::upper) {
               return !order.after(site, x, needle);
             } else {
               return order(site, x, needle);
             }
           });
  }

  template <class Site, class Needle, class Haystack, class SampledIndex>
  WEFT_ANYWHERE std::size_t position(Site site, Needle& needle, const Haystack& haystack,
                                     const SampledIndex& sampled_index) const {
    const std::size_t first =
        passed(site, needle, sampled_index, 0, static_cast<unsigned>(sampled_index.extent())) * stride;
    const std::size_t left = min(live_extent(haystack) - first, stride - 1);
    return left >> 32U == 0 ? passed(site, needle, haystack, first, static_cast<unsigned>(left))
                            : passed(site, needle, haystack, first, left);
  }

  template <class Site, class Needle, class Haystack>
  WEFT_ANYWHERE result answer([[maybe_unused]] Site site, [[maybe_unused]] Needle& needle,
                              [[maybe_unused]] const Haystack& haystack, std::size_t found) const {
    if constexpr (Kind == bisection::present) {
      return found < live_extent(haystack) && !order.after(site, haystack.at(site, found), needle);
    } else {
      return found;
    }
  }
};

struct last_of_stride {
  std::size_t stride;

  template <class Site, class Table>
  WEFT_ANYWHERE typename Table::value_type operator()(Site site, std::size_t i, const Table& table) const {
    return table.at(site, (i + 1) * stride - 1);
  }
};

template <bisection Kind, class Haystack, class Needles, class Order>
class search_plan : public view_interface<search_plan<Kind, Haystack, Needles, Order>> {
  using search = needle_search<Kind, Order>;

 public:
  using value_type = typename search::result;
  using reference = value_type;
  using columns = type_list<>;
  using function_type = Order;
  static constexpr view_traits traits = planned_traits<Haystack, Needles>(Needles::traits.dense);

  WEFT_ANYWHERE search_plan(Haystack haystack, Needles needles, Order order)
      : haystack_(std::move(haystack)), needles_(std::move(needles)), order_(std::move(order)) {}

  [[nodiscard]] WEFT_ANYWHERE std::size_t extent() const { return most_elements(needles_); }
  [[nodiscard]] WEFT_ANYWHERE std::size_t last_position() const { return most_elements(haystack_); }

  template <class Map>
  WEFT_ANYWHERE auto rebuild(Map& map) const {
    const auto haystack = map.indexable(haystack_);
    if constexpr (std::remove_reference_t<decltype(map.engine())>::on_gpu) {
      // A search's early steps read one element per cache line. Packed into a sampled index, those fit L2.
      const std::size_t bytes = haystack.extent() * sizeof(typename Haystack::value_type);
      const std::size_t stride = std::bit_ceil(max(bytes / tuning::sampled_index_bytes, 16));
      const bool sampled =
          !decltype(haystack)::traits.device_sized &&
          (bytes > map.engine().work().properties().l2_bytes / 8 ||
           extent() >= tuning::marked_needles_least) &&
          haystack.extent() >= 16 * stride &&
          extent() >= max(haystack.extent() / stride / 4, tuning::sampled_index_least_needles);
      const auto sampled_index = map.engine().stored(
          detail::tabulated(sampled ? haystack.extent() / stride : 0, last_of_stride{stride}, haystack));
      const search whole{order_, sampled ? stride : unknown_extent};
      const auto needles = map(needles_);
      if constexpr (is_span<std::remove_const_t<decltype(needles)>>) {
        const needle_search<Kind == bisection::upper ? Kind : bisection::lower, Order> for_marks{
            order_, whole.stride};
        const auto marked = needles.slice(0, extent() >= tuning::marked_needles_least ? extent() : 0);
        const auto marks = map.engine().stored(detail::look_up(
            views::stride(marked, tuning::needles_per_mark), for_marks, haystack, sampled_index));
        return detail::look_up(views::zip(iota_view<std::size_t>(0, extent()), needles), whole, haystack,
                               sampled_index, marks);
      } else {
        return detail::look_up(needles, whole, haystack, sampled_index);
      }
    } else {
      return detail::look_up(map(needles_), search{order_, unknown_extent}, haystack, haystack.slice(0, 0));
    }
  }

  template <class F>
  void touch(const element_access& /*at*/, F& f) const {
    detail::touch_anywhere(haystack_, f);
    needles_.touch({needles_.extent()}, f);
  }

 private:
  Haystack haystack_;
  Needles needles_;
  Order order_;
};

template <bisection Kind, class Haystack, class Needles, class Comp, class ProjH = std::identity,
          class ProjN = std::identity>
WEFT_ANYWHERE auto bisected(const Haystack& haystack, const Needles& needles, Comp comp,
                            ProjH proj_haystack = {}, ProjN proj_needles = {}) {
  using order = ordering<Comp, function_object_t<ProjH>, function_object_t<ProjN>>;
  return search_plan<Kind, Haystack, Needles, order>(
      haystack, needles,
      order(std::move(comp), detail::as_function_object(std::move(proj_haystack)),
            detail::as_function_object(std::move(proj_needles))));
}

}  // namespace detail

template <execution_policy Policy, source Haystack, source Needles, output_of<std::size_t> Out,
          class Comp = std::less<>, class ProjH = std::identity, class ProjN = std::identity>
  requires detail::orders_ranges<Comp, Haystack, Needles, ProjH, ProjN>
WEFT_ANYWHERE auto lower_bounds(const Policy& policy, Haystack&& haystack, Needles&& needles, Out&& out,
                                Comp comp = {}, ProjH proj_haystack = {}, ProjN proj_needles = {}) {
  const auto found = detail::bisected<detail::bisection::lower>(views::all(haystack), views::all(needles),
                                                                comp, proj_haystack, proj_needles);
  return detail::write_fitted<detail::value_t<Out>>(found, found.last_position(), [&](const auto& positions) {
    return detail::write_range<Out>("lower_bounds", policy, positions, out);
  });
}

template <execution_policy Policy, iterator Haystack, iterator Needles, iterator Out,
          detail::orders_iterators<Haystack, Needles> Comp = std::less<>>
WEFT_ANYWHERE auto lower_bounds(const Policy& policy, Haystack first, Haystack last, Needles first_needle,
                                Needles last_needle, Out out, Comp comp = {}) {
  const auto found = detail::bisected<detail::bisection::lower>(
      detail::view_between("lower_bounds", first, last),
      detail::view_between("lower_bounds", first_needle, last_needle), comp);
  return detail::write_fitted<detail::iterator_value_t<Out>>(
      found, found.last_position(),
      [&](const auto& positions) { return detail::write_iterator("lower_bounds", policy, positions, out); });
}

template <execution_policy Policy, source Haystack, source Needles, output_of<std::size_t> Out,
          class Comp = std::less<>, class ProjH = std::identity, class ProjN = std::identity>
  requires detail::orders_ranges<Comp, Haystack, Needles, ProjH, ProjN>
WEFT_ANYWHERE auto upper_bounds(const Policy& policy, Haystack&& haystack, Needles&& needles, Out&& out,
                                Comp comp = {}, ProjH proj_haystack = {}, ProjN proj_needles = {}) {
  const auto found = detail::bisected<detail::bisection::upper>(views::all(haystack), views::all(needles),
                                                                comp, proj_haystack, proj_needles);
  return detail::write_fitted<detail::value_t<Out>>(found, found.last_position(), [&](const auto& positions) {
    return detail::write_range<Out>("upper_bounds", policy, positions, out);
  });
}

template <execution_policy Policy, iterator Haystack, iterator Needles, iterator Out,
          detail::orders_iterators<Haystack, Needles> Comp = std::less<>>
WEFT_ANYWHERE auto upper_bounds(const Policy& policy, Haystack first, Haystack last, Needles first_needle,
                                Needles last_needle, Out out, Comp comp = {}) {
  const auto found = detail::bisected<detail::bisection::upper>(
      detail::view_between("upper_bounds", first, last),
      detail::view_between("upper_bounds", first_needle, last_needle), comp);
  return detail::write_fitted<detail::iterator_value_t<Out>>(
      found, found.last_position(),
      [&](const auto& positions) { return detail::write_iterator("upper_bounds", policy, positions, out); });
}

template <execution_policy Policy, source Haystack, source Needles, output_of<bool> Out,
          class Comp = std::less<>, class ProjH = std::identity, class ProjN = std::identity>
  requires detail::orders_ranges<Comp, Haystack, Needles, ProjH, ProjN>
WEFT_ANYWHERE auto binary_searches(const Policy& policy, Haystack&& haystack, Needles&& needles, Out&& out,
                                   Comp comp = {}, ProjH proj_haystack = {}, ProjN proj_needles = {}) {
  const auto found = detail::bisected<detail::bisection::present>(views::all(haystack), views::all(needles),
                                                                  comp, proj_haystack, proj_needles);
  return detail::write_range<Out>("binary_searches", policy, found, out);
}

template <execution_policy Policy, iterator Haystack, iterator Needles, iterator Out,
          detail::orders_iterators<Haystack, Needles> Comp = std::less<>>
WEFT_ANYWHERE auto binary_searches(const Policy& policy, Haystack first, Haystack last, Needles first_needle,
                                   Needles last_needle, Out out, Comp comp = {}) {
  const auto found = detail::bisected<detail::bisection::present>(
      detail::view_between("binary_searches", first, last),
      detail::view_between("binary_searches", first_needle, last_needle), comp);
  return detail::write_iterator("binary_searches", policy, found, out);
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>

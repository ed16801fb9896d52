// move and swap_ranges: one pass each.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/engine/moving.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

template <class Policy, class A, class B>
WEFT_ANYWHERE auto swap_shorter(const Policy& policy, const A& a, const B& b) {
  const std::size_t count = min(a.extent(), b.extent());
  detail::require_distinct("swap_ranges", a, b, count, overlap::in_step);
  return detail::run_change("swap_ranges", policy, count == 0, count, [&](auto& engine) {
    detail::swap_views(engine, engine.resolve(a.slice(0, count), intent::update),
                       engine.resolve(b.slice(0, count), intent::update));
  });
}

}  // namespace detail

/// As copy, but elements that lie in memory are moved from.
template <execution_policy Policy, source In, output_for<In> Out>
WEFT_ANYWHERE auto move(const Policy& policy, In&& in, Out&& out) {
  return detail::write_range<Out>("move", policy, detail::moving_from(views::all(in)), out);
}

template <execution_policy Policy, iterator In, iterator Out>
WEFT_ANYWHERE auto move(const Policy& policy, In first, In last, Out out) {
  return detail::write_iterator("move", policy,
                                detail::moving_from(detail::view_between("move", first, last)), out);
}

/// Swaps as many elements as the shorter range has, and returns the pair of those parts.
template <execution_policy Policy, source A, output_for<A> B>
  requires output_for<A, B>
WEFT_ANYWHERE auto swap_ranges(const Policy& policy, A&& a, B&& b) {
  const auto count = detail::swap_shorter(policy, views::all(a), views::all(b));
  return std::make_pair(detail::part_from<detail::view_t<A>>(detail::start_of<A>(a), count),
                        detail::part_from<detail::view_t<B>>(detail::start_of<B>(b), count));
}

template <execution_policy Policy, detail::rearrangeable_at It1, detail::rearrangeable_at It2>
WEFT_ANYWHERE auto swap_ranges(const Policy& policy, It1 first1, It1 last1, It2 first2) {
  const auto a = detail::view_between("swap_ranges", first1, last1);
  return detail::end_from<decltype(a)>(first2,
                                       detail::swap_shorter(policy, a, detail::view_at(first2, a.extent())));
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>

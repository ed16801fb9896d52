// for_each and for_each_n. The function runs once on each element, and under `seq` in order. It may change an
// element that lies in memory; staged host data is then copied back.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/engine/write.hpp>
#include <weft/pipeline/callables.hpp>

namespace weft::inline WEFT_ABI {

template <execution_policy Policy, source In, class F, callable<detail::reference_t<In>> Proj = std::identity>
  requires callable<F, detail::result_t<Proj, detail::reference_t<In>>>
WEFT_ANYWHERE auto for_each(const Policy& policy, In&& in, F f, Proj proj = {}) {
  return detail::run_sink("for_each", policy, views::all(in),
                          detail::for_each_sink(detail::projected(f, proj), true));
}

template <execution_policy Policy, iterator It, callable<detail::iterator_reference_t<It>> F>
WEFT_ANYWHERE auto for_each(const Policy& policy, It first, It last, F f) {
  return detail::run_sink("for_each", policy, detail::view_between("for_each", first, last),
                          detail::for_each_sink(f, true));
}

template <execution_policy Policy, iterator It, std::integral N, callable<detail::iterator_reference_t<It>> F>
WEFT_ANYWHERE auto for_each_n(const Policy& policy, It first, N n, F f) {
  const std::size_t count = detail::count_or_none(n);
  if constexpr (detail::own_policy<Policy>::is_async) {
    return detail::run_sink("for_each_n", policy, detail::view_at(first, count),
                            detail::for_each_sink(f, true));
  } else {
    detail::run_sink("for_each_n", policy, detail::view_at(first, count), detail::for_each_sink(f, true));
    return detail::advanced(first, count);
  }
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>

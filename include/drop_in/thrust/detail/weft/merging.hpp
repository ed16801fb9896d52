// What the merges and the set operations share, which is all but their names.
#pragma once

#include <thrust/detail/weft/overlap.hpp>
#include <thrust/detail/weft/replace.hpp>

namespace weft::inline WEFT_ABI::drop_in {

/// Writes the result of `merge(policy, a, b, out, comp)` for two sorted ranges. KeepsAll means that every
/// element is written, so the call need not wait for a count.
template <bool KeepsAll, class Exec, class Merge, readable A, readable_as<A> B, writable<value_t<A>> Out,
          class Comp = thrust::less<value_t<A>>>
Out merge_with(context<Exec>& on, Merge merge, A first_a, A last_a, B first_b, B last_b, Out out,
               Comp comp = {}) {
  const auto a = drop_in::input<Exec>(first_a, last_a);
  const auto b = drop_in::input<Exec>(first_b, last_b);
  const auto order = drop_in::as_comparison<value_t<A>>(comp);
  const auto job = [&](const auto& to) {
    if constexpr (KeepsAll) {
      return merge(on.enqueuing(), a, b, to, order), a.size() + b.size();
    } else {
      return merge(on.waiting(), a, b, to, order).size();
    }
  };
  return drop_in::after(out,
                        drop_in::write(on, a.size() + b.size(), job, drop_in::output<Exec, value_t<A>>(out)));
}

/// The same for `merge(policy, keys of a, keys of b, values of a, values of b, keys out, values out, comp)`.
template <bool KeepsAll, class Exec, class Merge, readable A, readable_as<A> B, readable ValuesA,
          readable_as<ValuesA> ValuesB, writable<value_t<A>> KeysOut, writable<value_t<ValuesA>> ValuesOut,
          class Comp = thrust::less<value_t<A>>>
thrust::pair<KeysOut, ValuesOut> merge_with(context<Exec>& on, Merge merge, A first_a, A last_a, B first_b,
                                            B last_b, ValuesA values_a, ValuesB values_b, KeysOut keys_out,
                                            ValuesOut values_out, Comp comp = {}) {
  const auto a = drop_in::input<Exec>(first_a, last_a);
  const auto b = drop_in::input<Exec>(first_b, last_b);
  const auto of_a = drop_in::input<Exec>(values_a, a.size());
  const auto of_b = drop_in::input<Exec>(values_b, b.size());
  const auto order = drop_in::as_comparison<value_t<A>>(comp);
  const auto job = [&](const auto&... to) {
    if constexpr (KeepsAll) {
      return merge(on.enqueuing(), a, b, of_a, of_b, to..., order), a.size() + b.size();
    } else {
      return merge(on.waiting(), a, b, of_a, of_b, to..., order).first.size();
    }
  };
  const std::size_t count =
      drop_in::write(on, a.size() + b.size(), job, drop_in::output<Exec, value_t<A>>(keys_out),
                     drop_in::output<Exec, value_t<ValuesA>>(values_out));
  return {drop_in::after(keys_out, count), drop_in::after(values_out, count)};
}

}  // namespace weft::inline WEFT_ABI::drop_in

/// Replaces the algorithm of that name by weft's, which takes the same ranges.
#define WEFT_THRUST_REPLACE_MERGE(name, keeps_all)                                \
  namespace weft::inline WEFT_ABI::drop_in {                                      \
  struct name##_of_weft {                                                         \
    template <class... A>                                                         \
    auto operator()(const A&... all) const {                                      \
      return weft::name(all...);                                                  \
    }                                                                             \
  };                                                                              \
  template <class Exec, class... A>                                               \
  auto name(context<Exec>& on, A... all)                                          \
      -> decltype(drop_in::merge_with<keeps_all>(on, name##_of_weft{}, all...)) { \
    return drop_in::merge_with<keeps_all>(on, name##_of_weft{}, all...);          \
  }                                                                               \
  }                                                                               \
  WEFT_THRUST_REPLACE(name)

// The algorithms that keep some elements, in order: copy_if, remove and unique.
#pragma once

#include <thrust/detail/weft/algorithm/transform.hpp>

#include <weft/algorithm/questions.hpp>
#include <weft/algorithm/unique.hpp>

namespace thrust {
namespace detail {

/// Copies the elements for which the predicate, of each or of its stencil if there is one, answers Wanted.
template <bool Wanted, class D, class In, class Out, class Pred, class... Stencil>
WEFT_FN Out select(const char* call, execution_policy<D>& exec, In first, In last, Out out, const Pred& pred,
                   Stencil... stencil) {
  const std::size_t count = detail::size_between(first, last);
  const std::size_t kept = detail::run(exec, [&]<class Policy>(const Policy& policy) {
    namespace views = ::weft::views;
    const auto in = detail::input<Policy>(first, count);
    const auto keeps = wd::answering<Wanted>(detail::giving<bool>(pred));
    if constexpr (sizeof...(Stencil) == 0) {
      return detail::write(call, policy, views::filter(in, keeps), out);
    } else {
      const auto pairs = views::zip(detail::input<Policy>(stencil, count)..., in);
      return detail::write(call, policy,
                           wd::seconds(views::filter(pairs, wd::projected(keeps, wd::member<0>{}))), out);
    }
  });
  return detail::after(out, kept);
}

namespace generic {

template <class D, class In, class Out, class Pred>
WEFT_FN Out copy_if(execution_policy<D>& exec, In first, In last, Out out, Pred pred) {
  return detail::select<true>("copy_if", exec, first, last, out, pred);
}
template <class D, class In, class Stencil, class Out, class Pred>
WEFT_FN Out copy_if(execution_policy<D>& exec, In first, In last, Stencil stencil, Out out, Pred pred) {
  return detail::select<true>("copy_if", exec, first, last, out, pred, stencil);
}

template <class D, class In, class Out, class Pred>
WEFT_FN Out remove_copy_if(execution_policy<D>& exec, In first, In last, Out out, Pred pred) {
  return detail::select<false>("remove_copy_if", exec, first, last, out, pred);
}
template <class D, class In, class Stencil, class Out, class Pred>
WEFT_FN Out remove_copy_if(execution_policy<D>& exec, In first, In last, Stencil stencil, Out out,
                           Pred pred) {
  return detail::select<false>("remove_copy_if", exec, first, last, out, pred, stencil);
}
template <class D, class In, class Out, class T>
WEFT_FN Out remove_copy(execution_policy<D>& exec, In first, In last, Out out, const T& value) {
  return detail::select<false>("remove_copy", exec, first, last, out, wd::equals<T>{value});
}

template <class D, class It, class Pred>
WEFT_FN It remove_if(execution_policy<D>& exec, It first, It last, Pred pred) {
  return detail::select<false>("remove_if", exec, first, last, first, pred);
}
template <class D, class It, class Stencil, class Pred>
WEFT_FN It remove_if(execution_policy<D>& exec, It first, It last, Stencil stencil, Pred pred) {
  return detail::select<false>("remove_if", exec, first, last, first, pred, stencil);
}
template <class D, class It, class T>
WEFT_FN It remove(execution_policy<D>& exec, It first, It last, const T& value) {
  return detail::select<false>("remove", exec, first, last, first, wd::equals<T>{value});
}

template <class D, class In, class Out, class Same = equal_to<it_value_t<In>>>
WEFT_FN Out unique_copy(execution_policy<D>& exec, In first, In last, Out out, Same same = {}) {
  const std::size_t count = detail::size_between(first, last);
  const std::size_t kept = detail::run(exec, [&]<class Policy>(const Policy& policy) {
    const auto heads = wd::run_heads(detail::input<Policy>(first, count),
                                     detail::comparison_for<it_value_t<In>>(same), wd::itself{});
    return detail::write("unique", policy, heads, out);
  });
  return detail::after(out, kept);
}
template <class D, class It, class Same = equal_to<it_value_t<It>>>
WEFT_FN It unique(execution_policy<D>& exec, It first, It last, Same same = {}) {
  return generic::unique_copy(exec, first, last, first, same);
}

template <class D, class Keys, class Values, class KeysOut, class ValuesOut,
          class Same = equal_to<it_value_t<Keys>>>
WEFT_FN pair<KeysOut, ValuesOut> unique_by_key_copy(execution_policy<D>& exec, Keys first, Keys last,
                                                    Values values, KeysOut keys_out, ValuesOut values_out,
                                                    Same same = {}) {
  const std::size_t count = detail::size_between(first, last);
  const std::size_t kept = detail::run(exec, [&]<class Policy>(const Policy& policy) {
    const auto pairs =
        ::weft::views::zip(detail::input<Policy>(first, count), detail::input<Policy>(values, count));
    const auto heads = wd::run_heads(pairs, detail::comparison_for<it_value_t<Keys>>(same), wd::member<0>{});
    return detail::write("unique_by_key", policy, heads, keys_out, values_out);
  });
  return {detail::after(keys_out, kept), detail::after(values_out, kept)};
}
template <class D, class Keys, class Values, class Same = equal_to<it_value_t<Keys>>>
WEFT_FN pair<Keys, Values> unique_by_key(execution_policy<D>& exec, Keys first, Keys last, Values values,
                                         Same same = {}) {
  return generic::unique_by_key_copy(exec, first, last, values, first, values, same);
}

}  // namespace generic
}  // namespace detail

WEFT_THRUST_ALGORITHM(copy_if, 4)
WEFT_THRUST_ALGORITHM(remove, 2)
WEFT_THRUST_ALGORITHM(remove_if, 3)
WEFT_THRUST_ALGORITHM(remove_copy, 3)
WEFT_THRUST_ALGORITHM(remove_copy_if, 4)
WEFT_THRUST_ALGORITHM(unique, 2)
WEFT_THRUST_ALGORITHM(unique_copy, 3)
WEFT_THRUST_ALGORITHM(unique_by_key, 3)
WEFT_THRUST_ALGORITHM(unique_by_key_copy, 5)

}  // namespace thrust

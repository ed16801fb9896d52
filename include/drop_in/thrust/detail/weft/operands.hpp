// A call's iterators and operators as the engine takes them.
#pragma once

#include <thrust/detail/weft/run.hpp>
#include <thrust/detail/weft/views.hpp>

#include <weft/algorithm/sort/codes.hpp>

#if WEFT_THRUST_BESIDE_CUB
// So that these are sorted by radix too.
template <class... T>
inline constexpr int weft::detail::code_bits<thrust::tuple<T...>> = code_bits<weft::tuple<T...>>;
template <class A, class B>
inline constexpr int weft::detail::code_bits<thrust::pair<A, B>> = code_bits<weft::tuple<A, B>>;
#endif

namespace thrust::detail {

/// How a T moves through the engine under Policy.
template <class Policy, class T>
using carried_t = std::conditional_t<on_gpu<Policy> && !::weft::device_element<T>, bytes_of<T>, T>;

template <class It>
struct bytes_at {
  It first;

  WEFT_ANYWHERE bytes_of<it_value_t<It>> operator()(std::size_t i) const {
    return bytes_of<it_value_t<It>>::from(detail::element(detail::after(first, i)));
  }
};

/// The view of `count` elements for the engine to read, or if they are contiguous or plain, to rearrange.
template <class Policy, class It>
WEFT_FN auto input(const It& it, std::size_t count) {
  static_assert(multipass<It>,
                "weft: this algorithm needs forward iterators. Copy the input to a vector first");
  static_assert(jumps<It> || !on_gpu<Policy>, "weft: an iterator that a GPU uses needs random access");
  using carried = carried_t<Policy, it_value_t<It>>;
  if constexpr (std::same_as<carried, it_value_t<It>>) {
    return detail::view_of<(on_gpu<Policy> ? wd::space::device : wd::space::host)>(it, count);
  } else if constexpr (is_contiguous_iterator_v<It>) {
    const void* data = thrust::unwrap_contiguous_iterator(it);
    return wd::device_span<carried>(static_cast<carried*>(const_cast<void*>(data)), count);
  } else {
    return ::weft::views::transform(wd::iota_view<std::size_t>(0, count), bytes_at<It>{it});
  }
}

/// The same, with each element converted to A.
template <class Policy, class A, class It>
WEFT_FN auto input_as(const It& it, std::size_t count) {
  if constexpr (std::same_as<A, it_value_t<It>>) {
    return detail::input<Policy>(it, count);
  } else {
    return ::weft::views::transform(detail::input<Policy>(it, count),
                                    detail::giving<carried_t<Policy, A>>(identity<>{}));
  }
}

/// Stands for the element of an output, which gets what a user's function would.
template <class It>
struct assigner {
  It it;

  template <class X>
  WEFT_ANYWHERE const assigner& operator=(const X& x) const {  // NOLINT(misc-unconventional-assign-operator)
    using target = std::remove_reference_t<element_t<It>>;
    if constexpr (std::is_arithmetic_v<target> && std::is_arithmetic_v<X>) {
      detail::element(It(it)) = static_cast<target>(x);
    } else {
      detail::element(It(it)) = detail::opened(x);
    }
    return *this;
  }
};

/// An output as an iterator of assigners, whose value_type suits any kernel.
template <class It>
struct assigning_iterator
    : iterator_adaptor<assigning_iterator<It>, It, wd::discarded, use_default, use_default, assigner<It>> {
  WEFT_ANYWHERE explicit assigning_iterator(const It& it) : assigning_iterator::iterator_adaptor(it) {}
  WEFT_ANYWHERE assigner<It> dereference() const { return {this->base()}; }
};

/// The view that the engine writes its elements of type Value to.
template <class Policy, class Value, class It>
WEFT_FN auto output(const It& it) {
  static_assert(jumps<It> || !on_gpu<Policy>, "weft: an iterator that a GPU uses needs random access");
  if constexpr (!jumps<It> || wd::instance_of<It, discard_iterator> ||
                (is_contiguous_iterator_v<It> &&
                 (!on_gpu<Policy> || (plain<It> && !wd::instance_of<Value, bytes_of>)))) {
    return detail::view_of<(on_gpu<Policy> ? wd::space::device : wd::space::host)>(it, wd::unknown_extent);
  } else {
    return iterator_view<assigning_iterator<It>>(assigning_iterator<It>(it), wd::unknown_extent);
  }
}

/// Writes a view to one output, or a view of pairs to two, and returns the number written.
template <class Policy, class View, class Out>
WEFT_FN auto write(const char* call, const Policy& policy, const View& view, const Out& out) {
  return wd::run_copy(call, policy, view, detail::output<Policy, typename View::value_type>(out));
}

template <class Policy, class View, class Keys, class Values>
WEFT_FN auto write(const char* call, const Policy& policy, const View& view, const Keys& keys,
                   const Values& values) {
  using pairs = typename View::value_type;
  return wd::run_copy(call, policy, view,
                      ::weft::views::zip(detail::output<Policy, std::tuple_element_t<0, pairs>>(keys),
                                         detail::output<Policy, std::tuple_element_t<1, pairs>>(values)));
}

template <class Op, class T, template <class> class Theirs, template <class> class Ours>
concept either_operator = wd::operator_of<Op, Theirs, T> || wd::operator_of<Op, Ours, T>;

/// An operator on accumulators of type A. The engine has quicker ways for those that it knows.
template <class Policy, class A, class Op>
WEFT_FN auto operator_for(const Op& op) {
  if constexpr (wd::builtin_operator<Op, A>) {
    return op;
  } else if constexpr (std::is_arithmetic_v<A> && wd::operator_of<Op, plus, A>) {
    return std::plus<>{};
  } else if constexpr (std::is_arithmetic_v<A> && wd::operator_of<Op, minimum, A>) {
    return ::weft::minimum<>{};
  } else if constexpr (std::is_arithmetic_v<A> && wd::operator_of<Op, maximum, A>) {
    return ::weft::maximum<>{};
  } else {
    return detail::giving<carried_t<Policy, A>>(op);
  }
}

/// Likewise for a comparison of keys.
template <class Key, class Comp>
WEFT_FN auto comparison_for(const Comp& comp) {
  constexpr bool coded = wd::code_bits<Key> != 0;
  if constexpr (coded && either_operator<Comp, Key, less, std::less>) {
    return std::less<Key>{};
  } else if constexpr (coded && either_operator<Comp, Key, greater, std::greater>) {
    return std::greater<Key>{};
  } else if constexpr (coded && either_operator<Comp, Key, equal_to, std::equal_to>) {
    return std::equal_to<Key>{};
  } else {
    return detail::giving<bool>(comp);
  }
}

/// What `f(A...)` gives, or Otherwise where the host cannot know.
template <class Otherwise, class F, class... A>
WEFT_ANYWHERE auto result_or() {
  if constexpr (wd::hides_result_type<F>) {
    return std::type_identity<Otherwise>{};
  } else {
    return std::type_identity<wd::owned_t<call_result_t<F, A...>>>{};
  }
}
template <class Otherwise, class F, class... A>
using result_or_t = typename decltype(result_or<Otherwise, F, A...>())::type;

}  // namespace thrust::detail

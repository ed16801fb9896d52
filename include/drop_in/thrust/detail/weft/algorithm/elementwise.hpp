// The algorithms that move or replace single elements: gather, scatter, replace, reverse and swap_ranges.
#pragma once

#include <thrust/detail/weft/algorithm/transform.hpp>

namespace thrust {
namespace detail {

/// Reads only when it is called, since an index that the stencil rejects may be anything.
template <class It>
struct element_of {
  It first;

  template <class Index>
  WEFT_ANYWHERE it_value_t<It> operator()(const Index& i) const {
    return detail::element(first + static_cast<it_difference_t<It>>(i));
  }
};

template <class Pred, class T>
struct replacing : wd::composite {
  Pred pred;
  typename T::type replacement;

  template <class Site, class X, class Stencil, class Target>
  WEFT_ANYWHERE void operator()(Site /*site*/, X&& x, Stencil&& stencil, Target&& target) {
    if (Site::call(pred, static_cast<Stencil&&>(stencil))) {
      static_cast<Target&&>(target) = replacement;
    } else {
      static_cast<Target&&>(target) = static_cast<X&&>(x);
    }
  }
};

struct swapping {
  template <class Site, class A, class B>
  WEFT_FN void operator()(Site /*site*/, A&& a, B&& b) const {
    using thrust::swap;
    if constexpr (requires { swap(a, b); }) {
      swap(a, b);
    } else {
      wd::owned_t<A> held = a;
      a = b;
      b = held;
    }
  }
};

namespace generic {

template <class D, class Map, class In, class Out>
WEFT_FN Out gather(execution_policy<D>& exec, Map first, Map last, In in, Out out) {
  return thrust::copy(exec, thrust::make_permutation_iterator(in, first),
                      thrust::make_permutation_iterator(in, last), out);
}

template <class D, class Map, class Stencil, class In, class Out, class Pred = identity<>>
WEFT_FN Out gather_if(execution_policy<D>& exec, Map first, Map last, Stencil stencil, In in, Out out,
                      Pred pred = {}) {
  return generic::transform_if(exec, first, last, stencil, out, element_of<In>{in}, pred);
}

template <class D, class In, class Map, class Out>
WEFT_FN void scatter(execution_policy<D>& exec, In first, In last, Map map, Out out) {
  thrust::copy(exec, first, last, thrust::make_permutation_iterator(out, map));
}

template <class D, class In, class Map, class Stencil, class Out, class Pred = identity<>>
WEFT_FN void scatter_if(execution_policy<D>& exec, In first, In last, Map map, Stencil stencil, Out out,
                        Pred pred = {}) {
  auto targets = thrust::make_permutation_iterator(out, map);
  detail::for_all(exec, detail::only_where(pred, assigning{}), first, last, stencil, targets);
}

template <class D, class It, class Stencil, class Pred, class T>
WEFT_FN void replace_if(execution_policy<D>& exec, It first, It last, Stencil stencil, Pred pred,
                        const T& value) {
  detail::for_all(exec, detail::only_where(pred, putting<assigning, T>{value}), first, last, stencil);
}
template <class D, class It, class Pred, class T>
WEFT_FN void replace_if(execution_policy<D>& exec, It first, It last, Pred pred, const T& value) {
  generic::replace_if(exec, first, last, first, pred, value);
}
template <class D, class It, class T>
WEFT_FN void replace(execution_policy<D>& exec, It first, It last, const T& old, const T& value) {
  generic::replace_if(exec, first, last, wd::equals<T>{old}, value);
}

template <class D, class In, class Stencil, class Out, class Pred, class T>
WEFT_FN Out replace_copy_if(execution_policy<D>& exec, In first, In last, Stencil stencil, Out out, Pred pred,
                            const T& value) {
  detail::for_all(exec, replacing<Pred, std::type_identity<T>>{{}, pred, value}, first, last, stencil, out);
  return out;
}
template <class D, class In, class Out, class Pred, class T>
WEFT_FN Out replace_copy_if(execution_policy<D>& exec, In first, In last, Out out, Pred pred,
                            const T& value) {
  return detail::without_stencil(exec, replacing<Pred, std::type_identity<T>>{{}, pred, value}, first, last,
                                 out);
}
template <class D, class In, class Out, class T>
WEFT_FN Out replace_copy(execution_policy<D>& exec, In first, In last, Out out, const T& old,
                         const T& value) {
  return generic::replace_copy_if(exec, first, last, out, wd::equals<T>{old}, value);
}

template <class D, class It, class Other>
WEFT_FN Other swap_ranges(execution_policy<D>& exec, It first, It last, Other other) {
  detail::for_all(exec, swapping{}, first, last, other);
  return other;
}

template <class D, class It>
WEFT_FN void reverse(execution_policy<D>& exec, It first, It last) {
  generic::swap_ranges(exec, first, detail::after(first, detail::size_between(first, last) / 2),
                       thrust::make_reverse_iterator(last));
}
template <class D, class In, class Out>
WEFT_FN Out reverse_copy(execution_policy<D>& exec, In first, In last, Out out) {
  return thrust::copy(exec, thrust::make_reverse_iterator(last), thrust::make_reverse_iterator(first), out);
}

}  // namespace generic
}  // namespace detail

WEFT_THRUST_ALGORITHM(gather, 4)
WEFT_THRUST_ALGORITHM(gather_if, 5)
WEFT_THRUST_ALGORITHM(scatter, 4)
WEFT_THRUST_ALGORITHM(scatter_if, 5)
WEFT_THRUST_ALGORITHM(replace, 2)
WEFT_THRUST_ALGORITHM(replace_if, 3)
WEFT_THRUST_ALGORITHM(replace_copy, 3)
WEFT_THRUST_ALGORITHM(replace_copy_if, 4)
WEFT_THRUST_ALGORITHM(swap_ranges, 3)
WEFT_THRUST_ALGORITHM(reverse, 2)
WEFT_THRUST_ALGORITHM(reverse_copy, 3)

}  // namespace thrust

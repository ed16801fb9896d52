// transform, transform_if and the algorithms that write a function of the position or of nothing.
#pragma once

#include <thrust/detail/weft/algorithm/copy.hpp>

namespace thrust {
namespace detail {

/// `target = f(x...)`
template <class F>
struct assigning_result : wd::composite {
  F f;

  template <class Site, class Target, class... X>
  WEFT_ANYWHERE void operator()(Site /*site*/, Target&& target, X&&... x) {
    static_cast<Target&&>(target) = Site::call(f, static_cast<X&&>(x)...);
  }
};

/// The same, where the loop's first iterator is not the output.
template <class Step>
struct target_second : wd::composite {
  Step step;

  template <class Site, class X, class Target, class... Rest>
  WEFT_ANYWHERE void operator()(Site site, X&& x, Target&& target, Rest&&... rest) {
    step(site, static_cast<Target&&>(target), static_cast<X&&>(x), static_cast<Rest&&>(rest)...);
  }
};

/// Takes the step if the loop's second element, the stencil, satisfies the predicate.
template <class Step, class Pred>
struct where_stencil : wd::composite {
  Step step;
  Pred pred;

  template <class Site, class X, class Stencil, class... Rest>
  WEFT_ANYWHERE void operator()(Site site, X&& x, Stencil&& stencil, Rest&&... rest) {
    if (Site::call(pred, static_cast<Stencil&&>(stencil)))
      step(site, static_cast<X&&>(x), static_cast<Rest&&>(rest)...);
  }
};

template <class Step>
struct own_stencil : wd::composite {
  Step step;

  template <class Site, class X, class Target>
  WEFT_ANYWHERE void operator()(Site site, X&& x, Target&& target) {
    step(site, x, x, static_cast<Target&&>(target));
  }
};

/// For a step of (element, stencil, target) whose input is its own stencil, and may be read only once.
template <class D, class Step, class In, class Out>
WEFT_FN Out without_stencil(execution_policy<D>& exec, const Step& step, In first, In last, Out out) {
  if constexpr (multipass<In>) {
    In stencil = first;
    detail::for_all(exec, step, first, last, stencil, out);
  } else {
    detail::for_all(exec, own_stencil<Step>{{}, step}, first, last, out);
  }
  return out;
}

template <class F>
WEFT_ANYWHERE target_second<assigning_result<F>> transforming(const F& f) {
  return {{}, {{}, f}};
}
template <class Step, class Pred>
WEFT_ANYWHERE where_stencil<Step, Pred> only_where(const Pred& pred, const Step& step) {
  return {{}, step, pred};
}

/// `f(*it...)` at a position. It gets the elements themselves, since Thrust lets it take their addresses.
template <class Result, class F, class Iterators>
struct result_at : wd::composite {
  F f;
  Iterators its;

  template <class Site>
  WEFT_ANYWHERE typename Result::type operator()(Site /*site*/, std::size_t i) {
    return wd::with_indices<tuple_size<Iterators>::value>([&](auto... k) {
      return static_cast<typename Result::type>(
          Site::call(f, detail::element(detail::after(thrust::get<k.value>(its), i))...));
    });
  }
};

template <class D, class F, class Out, class In, class... Other>
WEFT_FN Out transform_all(execution_policy<D>& exec, const F& f, Out out, In first, In last,
                          Other... others) {
  // The result of a __device__ lambda is taken to be a number, and can then only go to one.
  if constexpr (requires {
                  requires gpu_system<D> && all_jump<In, Other...>;
                  requires stores_plainly<Out, result_or_t<int, F, element_t<In>, element_t<Other>...>>;
                }) {
    if (const std::size_t count = detail::size_between(first, last);
        count >= wd::tuning::transform_tiled_least) {
      detail::enqueue(exec, [&](const auto& policy) {
        const result_at<std::type_identity<it_value_t<Out>>, F, tuple<In, Other...>> result{
            {}, f, {first, others...}};
        detail::write("transform", policy,
                      ::weft::views::transform(wd::iota_view<std::size_t>(0, count), result), out);
      });
      return detail::after(out, count);
    }
  }
  detail::for_all(exec, detail::transforming(f), first, last, out, others...);
  return out;
}

template <class T>
struct sequence_value {
  T first, step;

  WEFT_ANYWHERE T operator()(std::ptrdiff_t i) const {
    if constexpr (std::is_arithmetic_v<T>) {
      return static_cast<T>(first + step * static_cast<T>(i));
    } else {
      return first + step * static_cast<std::size_t>(i);
    }
  }
};

namespace generic {

template <class D, class In, class Out, class F>
WEFT_FN Out transform(execution_policy<D>& exec, In first, In last, Out out, F f) {
  return detail::transform_all(exec, f, out, first, last);
}
template <class D, class In, class Other, class Out, class F>
WEFT_FN Out transform(execution_policy<D>& exec, In first, In last, Other other, Out out, F f) {
  return detail::transform_all(exec, f, out, first, last, other);
}

template <class D, class In, class Other, class Stencil, class Out, class F, class Pred>
WEFT_FN Out transform_if(execution_policy<D>& exec, In first, In last, Other other, Stencil stencil, Out out,
                         F f, Pred pred) {
  detail::for_all(exec, detail::only_where(pred, detail::transforming(f)), first, last, stencil, out, other);
  return out;
}
template <class D, class In, class Stencil, class Out, class F, class Pred>
WEFT_FN Out transform_if(execution_policy<D>& exec, In first, In last, Stencil stencil, Out out, F f,
                         Pred pred) {
  detail::for_all(exec, detail::only_where(pred, detail::transforming(f)), first, last, stencil, out);
  return out;
}
template <class D, class In, class Out, class F, class Pred>
WEFT_FN Out transform_if(execution_policy<D>& exec, In first, In last, Out out, F f, Pred pred) {
  return detail::without_stencil(exec, detail::only_where(pred, detail::transforming(f)), first, last, out);
}

template <class D, class It, class Size, class F>
WEFT_FN It generate_n(execution_policy<D>& exec, It first, Size n, F f) {
  detail::for_n(exec, assigning_result<F>{{}, f}, n, first);
  return first;
}
template <class D, class It, class F>
WEFT_FN void generate(execution_policy<D>& exec, It first, It last, F f) {
  generic::generate_n(exec, first, thrust::distance(first, last), f);
}

template <class D, class It, class F>
WEFT_FN void tabulate(execution_policy<D>& exec, It first, It last, F f) {
  counting_iterator<it_difference_t<It>> position(0);
  detail::for_all(exec, assigning_result<F>{{}, f}, first, last, position);
}

template <class D, class It, class T = it_value_t<It>>
WEFT_FN void sequence(execution_policy<D>& exec, It first, It last, T init = T(0), T step = T(1)) {
  generic::tabulate(exec, first, last, sequence_value<T>{init, step});
}

}  // namespace generic
}  // namespace detail

WEFT_THRUST_ALGORITHM(transform, 4)
WEFT_THRUST_ALGORITHM(transform_if, 5)
WEFT_THRUST_ALGORITHM(generate, 2)
WEFT_THRUST_ALGORITHM(generate_n, 1)
WEFT_THRUST_ALGORITHM(tabulate, 2)
WEFT_THRUST_ALGORITHM(sequence, 2)

}  // namespace thrust

// for_each, and the loop over several iterators that the algorithms on single elements are made of. It works
// on the elements where they lie, so their type may be any.
#pragma once

#include <thrust/detail/weft/operands.hpp>

namespace thrust {
namespace detail {

template <class... It>
inline constexpr bool all_jump = (jumps<It> && ...);

/// Calls `step(site, *it...)` for the iterators at a position.
template <class Step, class Iterators>
struct step_at : wd::composite {
  Step step;
  Iterators its;

  template <class Site>
  WEFT_ANYWHERE void operator()(Site site, std::size_t i) {
    wd::with_indices<tuple_size<Iterators>::value>(
        [&](auto... k) { step(site, detail::element(detail::after(thrust::get<k.value>(its), i))...); });
  }
};

/// Calls `step(site, *first, *others...)` at each position, and leaves all the iterators after the last.
template <class D, class Step, class It, class... Other>
WEFT_FN void visit(execution_policy<D>& exec, Step step, It& first, const It& last, Other&... others) {
  detail::enqueue(exec, [&]<class Policy>(const Policy& policy) {
    if constexpr (in_order<Policy> || !all_jump<It, Other...>) {
      static_assert(!on_gpu<Policy>, "weft: an iterator that a GPU uses needs random access");
      for (; first != last; static_cast<void>(++first), (static_cast<void>(++others), ...))
        step(wd::on_host{}, detail::element(first), detail::element(others)...);
    } else {
      const std::size_t count = detail::size_between(first, last);
      wd::run_for_each("for_each", policy, wd::iota_view<std::size_t>(0, count),
                       step_at<Step, tuple<It, Other...>>{{}, step, {first, others...}});
      thrust::advance(first, count);
      (thrust::advance(others, count), ...);
    }
  });
}

template <class F>
struct calling : wd::composite {
  F f;

  template <class Site, class... X>
  WEFT_ANYWHERE void operator()(Site /*site*/, X&&... x) {
    static_cast<void>(Site::call(f, static_cast<X&&>(x)...));
  }
};

/// For a loop that a count ends: the step does not see the counter.
template <class Step>
struct uncounted : wd::composite {
  Step step;

  template <class Site, class... X>
  WEFT_ANYWHERE void operator()(Site site, std::size_t /*i*/, X&&... x) {
    step(site, static_cast<X&&>(x)...);
  }
};

template <class Size>
WEFT_ANYWHERE std::size_t count_of(Size n) {
  return n > Size(0) ? static_cast<std::size_t>(n) : 0;
}

namespace generic {

template <class D, class It, class F>
WEFT_FN It for_each(execution_policy<D>& exec, It first, It last, F f) {
  detail::visit(exec, calling<F>{{}, std::move(f)}, first, last);
  return first;
}

template <class D, class It, class Size, class F>
WEFT_FN It for_each_n(execution_policy<D>& exec, It first, Size n, F f) {
  if constexpr (jumps<It>) {
    return generic::for_each(exec, first, detail::after(first, detail::count_of(n)), std::move(f));
  } else {
    counting_iterator<std::size_t> i(0);
    detail::visit(exec, uncounted<calling<F>>{{}, {{}, std::move(f)}}, i, i + detail::count_of(n), first);
    return first;
  }
}

}  // namespace generic
}  // namespace detail

WEFT_THRUST_ALGORITHM(for_each, 2)
WEFT_THRUST_ALGORITHM(for_each_n, 1)

namespace detail {

template <class StepAt>
struct step_on_host {
  mutable StepAt step;

  WEFT_FN void operator()(std::size_t i) const { step(wd::on_host{}, i); }
};

/// As visit. On the CPU, as in Thrust, it goes through the for_each of a user's policy.
template <class D, class Step, class It, class... Other>
WEFT_FN void for_all(execution_policy<D>& exec, const Step& step, It& first, const It& last,
                     Other&... others) {
  if constexpr (built_in<D> || gpu_system<D> || !all_jump<It, Other...>) {
    detail::visit(exec, step, first, last, others...);
  } else {
    const std::size_t count = detail::size_between(first, last);
    thrust::for_each(exec, counting_iterator<std::size_t>(0), counting_iterator<std::size_t>(count),
                     step_on_host<step_at<Step, tuple<It, Other...>>>{{{}, step, {first, others...}}});
    thrust::advance(first, count);
    (thrust::advance(others, count), ...);
  }
}

/// The same for `n` positions.
template <class D, class Step, class Size, class... It>
WEFT_FN void for_n(execution_policy<D>& exec, const Step& step, Size n, It&... its) {
  counting_iterator<std::size_t> i(0);
  detail::for_all(exec, uncounted<Step>{{}, step}, i, counting_iterator<std::size_t>(detail::count_of(n)),
                  its...);
}

}  // namespace detail
}  // namespace thrust

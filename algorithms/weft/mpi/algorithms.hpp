// The overloads of the algorithms that run across MPI ranks. Every rank must make the same call.
#pragma once

#include <weft/algorithm/by_key.hpp>
#include <weft/algorithm/copy.hpp>
#include <weft/algorithm/count.hpp>
#include <weft/algorithm/for_each.hpp>
#include <weft/algorithm/histogram.hpp>
#include <weft/algorithm/reduce.hpp>
#include <weft/algorithm/run.hpp>
#include <weft/algorithm/run_length.hpp>
#include <weft/algorithm/scan.hpp>
#include <weft/algorithm/sort.hpp>
#include <weft/algorithm/unique.hpp>
#include <weft/mpi/policy.hpp>

namespace weft::inline WEFT_ABI {

// The whole call runs inside on_all_ranks, so that its checks of arguments fail on all ranks too.
#define WEFT_ACROSS(name)                                                                                 \
  template <class Local, class... Argument>                                                               \
    requires requires(const detail::joining_policy<Local>& p, Argument&&... a) {                          \
      weft::name(p, std::forward<Argument>(a)...);                                                        \
    }                                                                                                     \
  auto name(const across_policy<Local>& policy, Argument&&... a) {                                        \
    return on_all_ranks(                                                                                  \
        #name, policy, [&](const auto& p) { return weft::name(p, std::forward<Argument>(a)...); }, a...); \
  }

// A comparator written as `{}` before a projection has no type to deduce, so it needs overloads of its own.
#define WEFT_ACROSS_ORDERED(name)                                                                         \
  WEFT_ACROSS(name)                                                                                       \
  template <class Local, source A, std::copy_constructible Proj>                                          \
  auto name(const across_policy<Local>& policy, A&& a, std::less<> comp, Proj proj) {                     \
    return on_all_ranks(                                                                                  \
        #name, policy, [&](const auto& p) { return weft::name(p, std::forward<A>(a), comp, proj); }, a);  \
  }                                                                                                       \
  template <class Local, source A, source B, std::copy_constructible Proj>                                \
  auto name(const across_policy<Local>& policy, A&& a, B&& b, std::less<> comp, Proj proj) {              \
    return on_all_ranks(                                                                                  \
        #name, policy,                                                                                    \
        [&](const auto& p) { return weft::name(p, std::forward<A>(a), std::forward<B>(b), comp, proj); }, \
        a);                                                                                               \
  }

// Every rank gets the whole result.
WEFT_ACROSS(reduce)
WEFT_ACROSS(fold)
WEFT_ACROSS(transform_reduce)
WEFT_ACROSS(count)
WEFT_ACROSS(count_if)
WEFT_ACROSS(histogram)
WEFT_ACROSS_ORDERED(top_k)
WEFT_ACROSS_ORDERED(partial_sort_copy)

// Every rank gets the output for its own elements. A run's total goes to the rank that has its last element.
WEFT_ACROSS(copy)
WEFT_ACROSS(copy_if)
WEFT_ACROSS(transform)
WEFT_ACROSS(for_each)
WEFT_ACROSS(scan)
WEFT_ACROSS(inclusive_scan)
WEFT_ACROSS(exclusive_scan)
WEFT_ACROSS(transform_inclusive_scan)
WEFT_ACROSS(transform_exclusive_scan)
WEFT_ACROSS(scan_by_key)
WEFT_ACROSS(inclusive_scan_by_key)
WEFT_ACROSS(exclusive_scan_by_key)
WEFT_ACROSS(reduce_by_key)
WEFT_ACROSS(run_length_encode)
WEFT_ACROSS(unique)
WEFT_ACROSS(unique_copy)
WEFT_ACROSS(unique_by_key)
WEFT_ACROSS(unique_by_key_copy)

// Every rank ends with as many elements as it began with.
WEFT_ACROSS_ORDERED(sort)
WEFT_ACROSS_ORDERED(stable_sort)
WEFT_ACROSS_ORDERED(sort_by_key)
WEFT_ACROSS_ORDERED(stable_sort_by_key)

#undef WEFT_ACROSS_ORDERED
#undef WEFT_ACROSS

template <class Local, source In, class... Container>
  requires(sizeof...(Container) <= 1)
decltype(auto) store(const across_policy<Local>& policy, In&& in, Container&... out) {
  return on_all_ranks(
      "store", policy,
      [&](const auto& p) -> decltype(auto) {
        return weft::store(p.local(), p.agreed(views::all(in)), out...);
      },
      in);
}

namespace detail {

template <class Policy, class V, class Request>
auto run_alone(const Policy& policy, const V& view, const Request& request) {
  if constexpr (instance_of<Request, fold_request>) {
    return std::apply([&](const auto&... a) { return detail::fold_range("run", policy, view, a...); },
                      request.arguments);
  } else if constexpr (instance_of<Request, copy_request>) {
    return request.finished(detail::run_copy("run", policy, view, request.out));
  } else if constexpr (instance_of<Request, histogram_request>) {
    if constexpr (std::tuple_size_v<decltype(request.bounds)> == 2)
      policy.call().ranks.own[term::values].add(
          tuple(std::get<0>(request.bounds), std::get<1>(request.bounds)));
    return request.finished(
        detail::run_histogram(policy, view, request.out, request.template binning<V>("run")));
  } else {
    static_assert(Request::visits, "weft: reduce_by_index does not run across ranks");
    return std::monostate{};  // a for_each comes after the other sinks, since it may change the elements
  }
}

}  // namespace detail

/// Each sink is a call of its own, since the ranks exchange something for each.
template <class Local, source In, class First, class... Rest>
auto run(const across_policy<Local>& policy, In&& in, const First& first, const Rest&... rest) {
  const auto job = [&](const auto& own) {
    const auto view = views::all(in);
    const detail::joining_policy untargeted(own.call().local, own.call());
    detail::require_own_outputs<false>(view, first.request, rest.request...);
    std::tuple found{detail::run_alone(own, views::all(first.steps(view)), first.request),
                     detail::run_alone(untargeted, views::all(rest.steps(view)), rest.request)...};
    const auto visit = [&](const auto& sink) {
      if constexpr (decltype(sink.request)::visits)
        untargeted.run(views::all(sink.steps(view)), detail::for_each_sink(sink.request.f, true));
    };
    visit(first);
    (visit(rest), ...);
    return found;
  };
  return on_all_ranks("run", policy, job, in);
}

}  // namespace weft::inline WEFT_ABI

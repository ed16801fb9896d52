// run() across ranks. Each sink is a call of its own, since the ranks exchange something for each.
#pragma once

#include <weft/algorithm/run.hpp>
#include <weft/mpi/policy.hpp>

namespace weft::inline WEFT_ABI {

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

// The call behind run(). It attaches a branch and a sink to a fork for each request, and makes one pass.
#pragma once

#include <weft/engine/cpu/several.hpp>
#include <weft/engine/gpu/several.hpp>
#include <weft/engine/write.hpp>
#include <weft/views/transform.hpp>

namespace weft::inline WEFT_ABI::detail {

/// A request is a sink as the user gives it, which has yet to learn the type of its elements. It has
/// `attach(engine, name, view)`, which returns what attached() does. If it writes a range, that is `out`.
struct request_base {
  static constexpr bool visits = false;   // it may change the elements
  static constexpr bool in_step = false;  // its output may lie on the input element for element

  /// The result as the user gets it.
  template <class Result>
  static Result finished(Result result) {
    return result;
  }
};

/// A branch and its sink. After the pass, `complete(the sink's result)` gives the request's.
template <class View, class Sink, class Complete>
struct attachment {
  View view;
  Sink sink;
  Complete complete;
};

template <class View, class Sink, class Complete = std::identity>
attachment<View, Sink, Complete> attached(View view, Sink sink, Complete complete = {}) {
  static_assert(
      !View::traits.stores,
      "weft: only steps that are one pass may stand before a sink. Put this one before all of them, "
      "in the range that run reads");
  return {std::move(view), std::move(sink), std::move(complete)};
}

/// A request with the steps that stand before it.
template <class Request, class Steps>
struct sink_adaptor {
  Request request;
  Steps steps;

  template <class Apply>
  friend auto operator|(const adaptor<Apply>& first, const sink_adaptor& sink) {
    return sink_adaptor<Request, both_steps<adaptor<Apply>, Steps>>{sink.request, {{}, first, sink.steps}};
  }
};

template <class Request>
auto sink_for(Request request) {
  auto no_steps = views::transform(std::identity{});
  return sink_adaptor<Request, decltype(no_steps)>{std::move(request), no_steps};
}

/// How errors name sink I.
template <std::size_t I>
inline constexpr char sink_name[] = {'r',
                                     'u',
                                     'n',
                                     ':',
                                     ' ',
                                     's',
                                     'i',
                                     'n',
                                     'k',
                                     ' ',
                                     static_cast<char>('0' + (I < 10 ? I : I / 10)),
                                     static_cast<char>(I < 10 ? 0 : '0' + I % 10),
                                     '\0'};

/// Throws if a request's output overlaps another's, or the input. If InStep, a copy may still lie on the
/// input.
template <bool InStep, class View, class Request, class... Other>
void require_own_outputs(const View& view, const Request& request, const Other&... other) {
  if constexpr (requires { request.out; }) {
    if (InStep && Request::in_step) {
      detail::require_apart("run", view, request.out);
    } else {
      detail::require_disjoint("run", view, request.out, unknown_extent);
      detail::require_distinct_branches("run", request.out, request.out.extent());
    }
    [[maybe_unused]] const auto overlaps = [](const auto& a, const auto& b) {
      if constexpr (requires { a.edges(), b.out; })
        detail::require_disjoint("run", a.edges(), b.out, unknown_extent);
      if constexpr (requires { a.out, b.out; }) {
        return detail::overlap_of(a.out, b.out, {b.out.extent(), true}, false) == overlap::conflict;
      } else {
        return false;
      }
    };
    if ((... || (overlaps(request, other) || overlaps(other, request))))
      throw_invalid<overlap_error>("run", "the outputs of two sinks overlap");
  }
  if constexpr (sizeof...(Other) > 0) detail::require_own_outputs<InStep>(view, other...);
}

template <class Policy, class View, std::size_t... I, class... Request, class... Steps>
auto run_several(const Policy& policy, const View& view, std::index_sequence<I...> /*all*/,
                 const sink_adaptor<Request, Steps>&... sink) {
  constexpr std::uint32_t visitors = ((std::uint32_t{Request::visits} << I) | ...);
  // The other sinks get a copy of each element, unless it is costly, or one of them needs the original.
  detail::require_own_outputs<visitors == 0 && device_element<typename View::value_type>>(view,
                                                                                          sink.request...);
  auto values = detail::run_call("run", policy, [&](const auto& engine, auto* into) {
    auto source = engine.bounded(view, visitors != 0 ? intent::update : intent::read);
    const tap_view<typename View::value_type, typename View::reference> tap(most_elements(source));
    const std::tuple parts{sink.request.attach(engine, sink_name<I>, views::all(sink.steps(tap)))...};
    using fork = fork_view<decltype(source), visitors, decltype(std::get<I>(parts).view)...>;
    using several = several_sink<decltype(std::get<I>(parts).sink)...>;
    auto found =
        engine.run(fork(source, std::get<I>(parts).view...), several{{}, {std::get<I>(parts).sink...}}, into);
    return detail::results_of(std::get<I>(parts).complete(std::move(std::get<I>(found.parts)))...);
  });
  // NOLINTBEGIN(performance-move-const-arg): only some requests take their value by const reference
  return std::tuple<decltype(sink.request.finished(std::move(std::get<I>(values))))...>(
      sink.request.finished(std::move(std::get<I>(values)))...);
  // NOLINTEND(performance-move-const-arg)
}

}  // namespace weft::inline WEFT_ABI::detail

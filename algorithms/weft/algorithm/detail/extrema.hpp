// What min_element, max_element and minmax_element share: their pass, and the form of their result.
#pragma once

#include <weft/algorithm/detail/searching.hpp>
#include <weft/sinks/arg_min.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Compares two elements as `comp(proj(a), proj(b))`.
template <class Comp, class Proj>
struct compare_through : composite {
  Comp comp;
  Proj proj;

  template <class Site, class X>
  WEFT_ANYWHERE bool operator()(Site site, const X& a, const X& b) {
    return detail::invoke_r<bool>(site, comp, detail::invoke(site, proj, a), detail::invoke(site, proj, b));
  }
};

template <class... Kind, class Policy, class It, class View, class Comp>
WEFT_ANYWHERE auto extrema_from(const char* call, const Policy& policy, It first, const View& keys,
                                const Comp& comp) {
  using key = typename View::value_type;
  if constexpr (own_policy<Policy>::where != processor::gpu &&
                std::is_lvalue_reference_v<typename View::reference> && !device_element<key>) {
    // Keys that may be costly or impossible to copy are compared through pointers to them.
    const auto address = [](const key& x) { return std::addressof(x); };
    const auto target = [](const key* x) -> const key& { return *x; };
    return detail::extrema_from<Kind...>(call, policy, first, views::transform(keys, address),
                                         compare_through<Comp, decltype(target)>{{}, comp, target});
  } else {
    const arg_min_sink<true, key, Comp, Kind...> sink{{}, box<Comp>(comp)};
    return detail::finished_by(detail::run_sink(call, policy, keys, sink), to_iterator<It>{first});
  }
}

struct to_extreme_elements {
  template <class Maybe>
  WEFT_ANYWHERE auto operator()(const Maybe& found) const {
    const auto key_of = [](const auto& kept) { return kept.key; };
    using result = std::optional<decltype(detail::map_extrema(*found, key_of))>;
    return found ? result(detail::map_extrema(*found, key_of)) : std::nullopt;
  }
};

template <class R, class... Kind, class Policy, class Comp, class Proj>
WEFT_ANYWHERE auto extrema_in(const char* call, const Policy& policy, R& range, const Comp& comp,
                              const Proj& proj) {
  if constexpr (has_positions<R>) {
    return detail::extrema_from<Kind...>(call, policy, detail::start_of<R>(range),
                                         views::transform(range, proj), comp);
  } else {
    using compare = compare_through<Comp, function_object_t<Proj>>;
    const arg_min_sink<false, value_t<R>, compare, Kind...> sink{
        {}, box<compare>({{}, comp, detail::as_function_object(proj)})};
    return detail::finished_by(detail::run_sink(call, policy, views::all(range), sink),
                               to_extreme_elements{});
  }
}

}  // namespace weft::inline WEFT_ABI::detail

// mismatch, equal and lexicographical_compare: two ranges side by side, up to their first difference.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/algorithm/detail/searching.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

template <class Engine, class A, class B, class Same>
WEFT_ANYWHERE found_slot first_difference(Engine& engine, const A& a, const B& b, const Same& same) {
  using T = typename A::value_type;
  if constexpr (on_threads<Engine> && copies_bytes<A, B> && std::integral<T> &&
                operator_of<Same, std::equal_to, T>) {
    const std::size_t size = min(a.extent(), b.extent());
    if (size != 0 && size <= tuning::cpu_builtin_serial_limit &&
        std::memcmp(engine.resolve(a).data(), engine.resolve(b).data(), size * sizeof(T)) == 0)
      return {};
  }
  return detail::first_slot(engine, detail::combined(a, b, detail::predicate_is<false>(same)));
}

template <class It1, class It2>
struct to_iterators {
  It1 first1;
  It2 first2;

  WEFT_ANYWHERE std::pair<It1, It2> operator()(std::size_t position) const {
    return {detail::advanced(first1, position), detail::advanced(first2, position)};
  }
};

template <class Policy, class It1, class It2, class A, class B, class Same>
WEFT_ANYWHERE auto mismatch_from(const Policy& policy, It1 first1, It2 first2, const A& a, const B& b,
                                 const Same& same) {
  const std::size_t shorter = min(a.extent(), b.extent());
  const auto position =
      detail::run_query("mismatch", policy, shorter == 0, std::size_t{0}, [&](auto& engine) {
        return position_up_to<found_slot>{detail::first_difference(engine, a, b, same), shorter};
      });
  return detail::finished_by(position, to_iterators<It1, It2>{first1, first2});
}

template <class A, class B>
struct elements_that_differ {
  found_slot slot;
  A a;
  B b;

  template <class Site>
  WEFT_ANYWHERE auto operator()(Site site) const {
    const std::size_t i = min(slot(site), min(live_extent(a), live_extent(b)));
    return tuple(detail::element_if_any(site, a, i), detail::element_if_any(site, b, i));
  }
};

struct to_optionals {
  template <class Both>
  WEFT_ANYWHERE auto operator()(const Both& both) const {
    return std::make_pair(to_optional{}(weft::get<0>(both)), to_optional{}(weft::get<1>(both)));
  }
};

template <class A, class B>
struct equal_throughout {
  found_slot slot;
  A a;
  B b;

  template <class Site>
  WEFT_ANYWHERE bool operator()(Site site) const {
    return slot(site) == found_slot::none && live_extent(a) == live_extent(b);
  }
};

template <class Comp>
struct neither_less : composite {
  Comp comp;

  template <class Site, class A, class B>
  WEFT_ANYWHERE bool operator()(Site site, A&& a, B&& b) {
    return !detail::invoke_r<bool>(site, comp, a, b) && !detail::invoke_r<bool>(site, comp, b, a);
  }
};

template <class A, class B, class Comp>
struct less_where_different {
  found_slot slot;
  A a;
  B b;
  Comp comp;

  template <class Site>
  WEFT_ANYWHERE bool operator()(Site site) {
    if (slot(site) == found_slot::none) return live_extent(a) < live_extent(b);
    auto&& x = a.at(site, slot(site));
    auto&& y = b.at(site, slot(site));
    return detail::invoke_r<bool>(site, comp, x, y);
  }
};

}  // namespace detail

/// A pair of iterators to the first difference, or to where the shorter range ends. If either range has no
/// positions, a pair of std::optional of the elements there.
template <execution_policy Policy, source In1, source In2, class Same = std::equal_to<>,
          class Proj1 = std::identity, class Proj2 = std::identity>
  requires detail::relates<Same, In1, Proj1, In2, Proj2>
[[nodiscard]] WEFT_ANYWHERE auto mismatch(const Policy& policy, In1&& in1, In2&& in2, Same same = {},
                                          Proj1 proj1 = {}, Proj2 proj2 = {}) {
  if constexpr (detail::has_positions<In1> && detail::has_positions<In2>) {
    return detail::mismatch_from(policy, detail::start_of<In1>(in1), detail::start_of<In2>(in2),
                                 views::transform(in1, proj1), views::transform(in2, proj2), same);
  } else {
    const auto query = [&](auto& engine) {
      const auto search = [&](const auto& part1, const auto& part2) {
        auto a = engine.indexable(part1);
        auto b = engine.indexable(part2);
        const auto slot =
            detail::first_difference(engine, views::transform(a, proj1), views::transform(b, proj2), same);
        return detail::outcome_of(detail::elements_that_differ<decltype(a), decltype(b)>{slot, a, b}, slot, a,
                                  b);
      };
      return detail::search_prefixes<true>(engine, search, views::all(in1), views::all(in2));
    };
    using both = tuple<detail::maybe<detail::value_t<In1>>, detail::maybe<detail::value_t<In2>>>;
    const bool empty = detail::is_surely_empty(views::all(in1)) && detail::is_surely_empty(views::all(in2));
    return detail::finished_by(detail::run_query("mismatch", policy, empty, both{}, query),
                               detail::to_optionals{});
  }
}

template <execution_policy Policy, iterator It1, iterator It2,
          detail::relates_at<It1, It2> Same = std::equal_to<>>
[[nodiscard]] WEFT_ANYWHERE auto mismatch(const Policy& policy, It1 first1, It1 last1, It2 first2, It2 last2,
                                          Same same = {}) {
  return detail::mismatch_from(policy, first1, first2, detail::view_between("mismatch", first1, last1),
                               detail::view_between("mismatch", first2, last2), same);
}

template <execution_policy Policy, iterator It1, iterator It2,
          detail::relates_at<It1, It2> Same = std::equal_to<>>
[[nodiscard]] WEFT_ANYWHERE auto mismatch(const Policy& policy, It1 first1, It1 last1, It2 first2,
                                          Same same = {}) {
  const auto a = detail::view_between("mismatch", first1, last1);
  return detail::mismatch_from(policy, first1, first2, a, detail::view_at(first2, a.extent()), same);
}

/// Ranges whose sizes are known to differ are not read.
template <execution_policy Policy, source In1, source In2, class Same = std::equal_to<>,
          class Proj1 = std::identity, class Proj2 = std::identity>
  requires detail::relates<Same, In1, Proj1, In2, Proj2>
[[nodiscard]] WEFT_ANYWHERE auto equal(const Policy& policy, In1&& in1, In2&& in2, Same same = {},
                                       Proj1 proj1 = {}, Proj2 proj2 = {}) {
  const auto keys1 = views::transform(in1, proj1);
  const auto keys2 = views::transform(in2, proj2);
  const bool empty = detail::is_surely_empty(keys1) && detail::is_surely_empty(keys2);
  const bool uneven =
      detail::has_positions<In1> && detail::has_positions<In2> && keys1.extent() != keys2.extent();
  return detail::run_query("equal", policy, empty || uneven, empty, [&](auto& engine) {
    const auto search = [&](const auto& part1, const auto& part2) {
      auto a = engine.dense(part1);
      auto b = engine.dense(part2);
      const auto slot = uneven ? detail::found_slot{0} : detail::first_difference(engine, a, b, same);
      return detail::outcome_of(detail::equal_throughout<decltype(a), decltype(b)>{slot, a, b}, slot, a, b);
    };
    constexpr bool dense = detail::view_t<In1>::traits.dense && detail::view_t<In2>::traits.dense;
    return detail::search_prefixes<!dense>(engine, search, keys1, keys2);
  });
}

template <execution_policy Policy, iterator It1, iterator It2,
          detail::relates_at<It1, It2> Same = std::equal_to<>>
[[nodiscard]] WEFT_ANYWHERE auto equal(const Policy& policy, It1 first1, It1 last1, It2 first2, It2 last2,
                                       Same same = {}) {
  return weft::equal(policy, detail::view_between("equal", first1, last1),
                     detail::view_between("equal", first2, last2), same);
}

template <execution_policy Policy, iterator It1, iterator It2,
          detail::relates_at<It1, It2> Same = std::equal_to<>>
[[nodiscard]] WEFT_ANYWHERE auto equal(const Policy& policy, It1 first1, It1 last1, It2 first2,
                                       Same same = {}) {
  const auto a = detail::view_between("equal", first1, last1);
  return weft::equal(policy, a, detail::view_at(first2, a.extent()), same);
}

template <execution_policy Policy, source In1, source In2, class Comp = std::less<>,
          class Proj1 = std::identity, class Proj2 = std::identity>
  requires detail::relates<Comp, In1, Proj1, In2, Proj2>
[[nodiscard]] WEFT_ANYWHERE auto lexicographical_compare(const Policy& policy, In1&& in1, In2&& in2,
                                                         Comp comp = {}, Proj1 proj1 = {}, Proj2 proj2 = {}) {
  const auto keys1 = views::transform(in1, proj1);
  const auto keys2 = views::transform(in2, proj2);
  const bool obvious =
      detail::is_surely_empty(keys2) || (detail::is_surely_empty(keys1) && detail::has_positions<In2>);
  return detail::run_query(
      "lexicographical_compare", policy, obvious && !decltype(keys1)::traits.deferred, keys2.extent() != 0,
      [&](auto& engine) {
        const auto search = [&](const auto& part1, const auto& part2) {
          auto a = engine.indexable(part1);
          auto b = engine.indexable(part2);
          const auto slot = detail::first_difference(engine, a, b, detail::neither_less<Comp>{{}, comp});
          return detail::outcome_of(
              detail::less_where_different<decltype(a), decltype(b), Comp>{slot, a, b, comp}, slot, a, b);
        };
        return detail::search_prefixes < !detail::has_positions<In1> ||
               !detail::has_positions < In2 >> (engine, search, keys1, keys2);
      });
}

template <execution_policy Policy, iterator It1, iterator It2,
          detail::relates_at<It1, It2> Comp = std::less<>>
[[nodiscard]] WEFT_ANYWHERE auto lexicographical_compare(const Policy& policy, It1 first1, It1 last1,
                                                         It2 first2, It2 last2, Comp comp = {}) {
  constexpr const char* call = "lexicographical_compare";
  return weft::lexicographical_compare(policy, detail::view_between(call, first1, last1),
                                       detail::view_between(call, first2, last2), comp);
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>

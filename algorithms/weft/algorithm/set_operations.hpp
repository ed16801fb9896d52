// The set operations and includes, on sorted ranges with repeats: the k-th of equal elements in one range is
// matched with the k-th in the other, and of such a pair the first range's is written. A by-key form compares
// keys, and writes each with its value. An output overlaps no input.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/algorithm/detail/merging.hpp>
#include <weft/sinks/first_hit.hpp>
#include <weft/views/discard.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

inline constexpr set_rule union_rule{true, true, true};
inline constexpr set_rule intersection_rule{false, false, true};
inline constexpr set_rule difference_rule{true, false, false};
inline constexpr set_rule symmetric_rule{true, true, false};

struct is_zero {
  found_slot count;

  template <class Site>
  WEFT_ANYWHERE bool operator()(Site site) const {
    return count(site) == 0;
  }
};

/// Whether a set difference yields nothing.
template <class Policy, class Plan>
WEFT_ANYWHERE auto yields_nothing(const char* call, const Policy& policy, const Plan& plan) {
  return detail::run_query(call, policy, is_surely_empty(plan), true, [&]<class Engine>(Engine& engine) {
    if constexpr (Engine::on_gpu) {
      auto* count = engine.room_for(1, std::size_t{0}).data();
      engine.write(plan, discard_view(0), {{count, nullptr, true}});
      return is_zero{{.word = count}};
    } else {
      return is_zero{{engine.resolve(plan).all_matched(engine) ? 0U : 1U}};
    }
  });
}

}  // namespace detail

/// Whether every element of `b` has a match in `a`.
template <execution_policy Policy, source A, source B, class Comp = std::less<>, class ProjA = std::identity,
          class ProjB = std::identity>
  requires detail::orders_ranges<Comp, A, B, ProjA, ProjB>
[[nodiscard]] WEFT_ANYWHERE auto includes(const Policy& policy, A&& a, B&& b, Comp comp = {},
                                          ProjA proj_a = {}, ProjB proj_b = {}) {
  return detail::yields_nothing(
      "includes", policy,
      detail::merged<detail::difference_rule>(views::all(b), views::all(a), comp, proj_b, proj_a));
}

template <execution_policy Policy, iterator A, iterator B, detail::orders_iterators<A, B> Comp = std::less<>>
[[nodiscard]] WEFT_ANYWHERE auto includes(const Policy& policy, A first_a, A last_a, B first_b, B last_b,
                                          Comp comp = {}) {
  return weft::includes(policy, detail::view_between("includes", first_a, last_a),
                        detail::view_between("includes", first_b, last_b), comp);
}

WEFT_DEFINE_MERGE(set_union, union_rule)
WEFT_DEFINE_MERGE(set_intersection, intersection_rule)
WEFT_DEFINE_MERGE(set_difference, difference_rule)
WEFT_DEFINE_MERGE(set_symmetric_difference, symmetric_rule)

WEFT_DEFINE_MERGE_BY_KEY(set_union_by_key, union_rule)
WEFT_DEFINE_MERGE_BY_KEY(set_difference_by_key, difference_rule)
WEFT_DEFINE_MERGE_BY_KEY(set_symmetric_difference_by_key, symmetric_rule)

/// An intersection writes nothing of the second range, so it takes no values for it.
template <execution_policy Policy, source KeysA, source KeysB, source ValuesA, output_for<KeysA> KeysOut,
          output_for<ValuesA> ValuesOut, detail::orders_ranges<KeysA, KeysB> Comp = std::less<>>
WEFT_ANYWHERE auto set_intersection_by_key(const Policy& policy, KeysA&& keys_a, KeysB&& keys_b,
                                           ValuesA&& values_a, KeysOut&& keys_out, ValuesOut&& values_out,
                                           Comp comp = {}) {
  constexpr const char* call = "set_intersection_by_key";
  const auto pairs = detail::merged_pairs<detail::intersection_rule>(detail::keyed_by(call, keys_a, values_a),
                                                                     views::zip(keys_b), comp);
  return detail::write_ranges<KeysOut, ValuesOut>(call, policy, pairs, keys_out, values_out);
}

template <execution_policy Policy, iterator KeysA, iterator KeysB, iterator ValuesA, iterator KeysOut,
          iterator ValuesOut, detail::orders_iterators<KeysA, KeysB> Comp = std::less<>>
WEFT_ANYWHERE auto set_intersection_by_key(const Policy& policy, KeysA first_a, KeysA last_a, KeysB first_b,
                                           KeysB last_b, ValuesA values_a, KeysOut keys_out,
                                           ValuesOut values_out, Comp comp = {}) {
  constexpr const char* call = "set_intersection_by_key";
  const auto pairs = detail::merged_pairs<detail::intersection_rule>(
      detail::pairs_between(call, first_a, last_a, values_a),
      views::zip(detail::view_between(call, first_b, last_b)), comp);
  return detail::write_iterators(call, policy, pairs, keys_out, values_out);
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>

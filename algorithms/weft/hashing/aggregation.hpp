// What an aggregate means, for all processors: its records, how two of one key combine, and how a list of
// them is merged by sorting.
#pragma once

#include <weft/hashing/position_table.hpp>
#include <weft/views/by_key.hpp>
#include <weft/views/unique.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The type of the total in `distinct`, whose records are only keys.
struct no_total {};

template <class Keys, class A, class Op>
struct aggregation {
  using keys_type = Keys;
  using stored = typename Keys::stored;
  using total_type = A;
  using function_type = Op;
  static constexpr bool has_totals = !std::same_as<A, no_total>;
  using record = std::conditional_t<has_totals, tuple<stored, A>, stored>;

  Keys keys;
  box<Op> op;

  template <class Record>
  static WEFT_ANYWHERE auto& key_of(Record& r) {
    if constexpr (has_totals) {
      return weft::get<0>(r);
    } else {
      return r;
    }
  }

  template <class Site>
  WEFT_ANYWHERE void add(Site site, A& total, const A& more) const {
    detail::overwrite(total, detail::invoke_r<A>(site, *op, std::as_const(total), more));
  }
  template <class Site>
  WEFT_ANYWHERE void merge([[maybe_unused]] Site site, [[maybe_unused]] record& to,
                           [[maybe_unused]] const record& from) const {
    if constexpr (has_totals) add(site, weft::get<1>(to), weft::get<1>(from));
  }
};

/// The sink that gives a list with one record for each key. Its loops are in cpu_aggregate.hpp and
/// gpu_aggregate.hpp.
template <class Rule>
struct aggregate_sink;

template <class Keys>
struct same_key : composite {
  Keys keys;

  template <class Site, class Key>
  WEFT_ANYWHERE bool operator()(Site site, const Key& a, const Key& b) const {
    return keys.equal(site, a, b);
  }
};

/// One record for each run of records that have the same key.
template <class Rule, class Records, class Same>
auto merged_runs(const Rule& rule, const Records& records, const Same& same) {
  if constexpr (Rule::has_totals) {
    return detail::keyed_totals<typename Rule::total_type, group_yield::totals>(records, same, *rule.op);
  } else {
    return detail::run_heads(records, same, itself{});
  }
}

template <class Rule, class Engine, class List>
void sort_by_packed_key(const Engine& engine, const List& list) {
  if constexpr (Rule::has_totals) {
    detail::sort_resolved<false>(engine, list, detail::order_by_key(std::less<>{}));
  } else {
    detail::sort_resolved<false>(engine, list, detail::order_by(std::less<>{}));
  }
}

/// Sorts a list of records with packed keys, and returns the view that merges it.
template <class Engine, class Rule, class List>
auto sorted_and_merged(const Engine& engine, const Rule& rule, const List& list) {
  detail::sort_by_packed_key<Rule>(engine, list);
  return detail::merged_runs(rule, list, std::equal_to<>{});
}

struct record_at_position {
  template <class Site, class List>
  WEFT_ANYWHERE typename List::value_type operator()(Site site, const position_pair& x,
                                                     const List& list) const {
    return list.at(site, weft::get<1>(x));
  }
};

/// A GPU's scratch lasts as long as its engine, so passes that may be repeated get an engine of their own.
template <class Engine>
auto with_own_scratch(const Engine& engine) {
  if constexpr (Engine::on_gpu) {
    return engine.nested();
  } else {
    return engine;
  }
}

/// Merges the records of each key, in place, and returns those that are left. A deterministic engine puts
/// them in the order of their packed keys, or else of their keys' first positions.
template <class Engine, class Rule, class List>
List merge_list(const Engine& outer, const Rule& rule, const List& list) {
  using Keys = typename Rule::keys_type;
  if (list.extent() < 2) return list;
  const auto engine = detail::with_own_scratch(outer);
  const auto replaced_by = [&](const auto& merged) {
    return list.slice(0, engine.collect(engine.copy(merged, list), no_target).count);
  };
  if constexpr (Keys::packed) {
    return replaced_by(detail::sorted_and_merged(engine, rule, list));
  } else {
    const auto column = [&] {
      if constexpr (Rule::has_totals) {
        return make_elements<0>{}(list);
      } else {
        return list;
      }
    }();
    const std::size_t size = position_table<Keys>::size_for(list.extent());
    const auto slots = engine.room_for(size + 1, position_slot<Keys>{});
    const position_table<Keys> table{rule.keys, &slots[0], size};
    if (!detail::fill_table(engine, table, column)) return list;
    const auto grouped =
        detail::look_up(detail::positions_by_key(engine, table, column), record_at_position{}, list);
    List merged =
        replaced_by(engine.stored(detail::merged_runs(rule, grouped, same_key<Keys>{{}, rule.keys})));
    engine.wait();
    return merged;
  }
}

}  // namespace weft::inline WEFT_ABI::detail

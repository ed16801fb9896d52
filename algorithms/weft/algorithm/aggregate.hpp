// views::aggregate and views::distinct: one element for each key, of keys that come in any order.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/hashing/gpu_aggregate.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// Maps an element to Rule's record.
template <class Rule>
struct to_record : composite {
  template <class Site, class X>
  WEFT_ANYWHERE typename Rule::record operator()([[maybe_unused]] Site site, const X& x) const {
    using keys = typename Rule::keys_type;
    using A = typename Rule::total_type;
    if constexpr (Rule::has_totals) {
      detail::require_at<construction<A>, decltype(get<1>(x))>(site);
      return {keys::store(get<0>(x)), detail::convert<A>(get<1>(x))};
    } else {
      return keys::store(x);
    }
  }
};

/// Maps a record to the element that the view yields.
template <class Rule>
struct from_record : composite {
  template <class Site>
  WEFT_ANYWHERE auto operator()(Site /*site*/, const typename Rule::record& r) const {
    using keys = typename Rule::keys_type;
    if constexpr (Rule::has_totals) {
      return tuple<typename keys::key, typename Rule::total_type>(keys::restore(weft::get<0>(r)),
                                                                  weft::get<1>(r));
    } else {
      return keys::restore(r);
    }
  }
};

template <class V, class Rule>
class aggregate_plan : public view_interface<aggregate_plan<V, Rule>> {
  using record = typename Rule::record;
  using keys = typename Rule::keys_type;

 public:
  using value_type = result_t<from_record<Rule>, const record&>;
  using reference = value_type;
  using columns = type_list<>;
  using function_type = typename Rule::function_type;
  /// Like a carry, an element depends on the others, so no rank of an MPI call can find it alone.
  static constexpr view_traits traits = planned_traits<V>(false).reading(view_traits{.carries = true});

  WEFT_ANYWHERE aggregate_plan(V base, Rule rule) : base_(std::move(base)), rule_(std::move(rule)) {}

  [[nodiscard]] WEFT_ANYWHERE std::size_t extent() const { return most_elements(base_); }
  [[nodiscard]] const V& input() const { return base_; }
  [[nodiscard]] const Rule& rule() const { return rule_; }

  template <class Map>
  auto rebuild(Map& map) const {
    return views::transform(merged(map.engine(), views::transform(base_, to_record<Rule>{})),
                            from_record<Rule>{});
  }

 private:
  template <class Engine, class Records>
  auto merged(const Engine& engine, const Records& records) const {
    keys::template require_runnable<Engine>();
    // The tables combine in no fixed order, and keep whichever of equal keys comes first.
    constexpr bool any_order = keys::packed && (!Rule::has_totals || exact<typename Rule::total_type>);
    if constexpr (!Engine::waits) {
      static_assert(
          keys::packed,
          "weft: an aggregate or distinct with your own hash waits for the GPU. Leave out .async()");
      return detail::sorted_and_merged(engine, rule_, engine.stored(records));
    } else if constexpr ((Engine::deterministic && !any_order) ||
                         (Engine::on_gpu && sizeof(record) > tuning::aggregate_record_bytes)) {
      return detail::merge_list(engine, rule_, detail::sortable_copy(engine, records));
    } else if constexpr (!Engine::on_gpu) {
      auto list = engine.run(records, aggregate_sink<Rule>{{}, rule_});
      if constexpr (Engine::deterministic) detail::sort_by_packed_key<Rule>(engine, list);
      return list;
    } else if constexpr (decltype(engine.resolve(records))::traits.depth > 0) {
      return engine.run(engine.stored(records), aggregate_sink<Rule>{{}, rule_});
    } else {
      return engine.run(records, aggregate_sink<Rule>{{}, rule_});
    }
  }

  V base_;
  Rule rule_;
};

template <class A, class V, class Keys, class Op>
WEFT_ANYWHERE auto aggregated(const V& view, const Keys& keys, const Op& op) {
  if constexpr (instance_of<Op, commuting>) {  // it would hide a standard operator from the atomics
    return detail::aggregated<A>(view, keys, op.op);
  } else {
    return aggregate_plan<V, aggregation<Keys, A, Op>>(view, {keys, box<Op>(op)});
  }
}

struct make_aggregate : over_sources {
  template <class V, class Op = std::plus<>, class... HashAndEqual>
    requires(sizeof...(HashAndEqual) == 0 || sizeof...(HashAndEqual) == 2)
  WEFT_ANYWHERE auto operator()(const V& pairs, Op op = {}, HashAndEqual... own) const {
    static_assert(keyed<V>,
                  "weft: views::aggregate takes (key, value) pairs, as views::zip(keys, values) yields");
    require_visible_result<Op>();
    static_assert(accumulates<Op, mapped_t<V>, mapped_t<V>>,
                  "weft: the operator of views::aggregate must take two values, and give a total");
    using A = reduce_total_t<Op, mapped_t<V>>;
    require_total<A, mapped_t<V>>();
    using key = owned_t<std::tuple_element_t<0, typename V::value_type>>;
    return detail::aggregated<A>(pairs, detail::keys_of<key>(std::move(own)...), op);
  }
};

struct make_distinct : over_sources {
  template <class V, class... HashAndEqual>
    requires(sizeof...(HashAndEqual) == 0 || sizeof...(HashAndEqual) == 2)
  WEFT_ANYWHERE auto operator()(const V& view, HashAndEqual... own) const {
    return detail::aggregated<no_total>(view, detail::keys_of<typename V::value_type>(std::move(own)...),
                                        std::identity{});
  }
};

}  // namespace detail

namespace views {

/// `aggregate([op[, hash, equal]])`: over (key, value), yields (key, total) once for each distinct key, in no
/// particular order. `op`, plus by default, must be associative and commutative. The total has the type that
/// weft::reduce would use without an init. Keys other than numbers, enumerations and tuples of them need
/// `hash` and `equal`.
WEFT_CONSTANT detail::flexible_adaptor<detail::make_aggregate> aggregate{};

/// `distinct([hash, equal])`: each distinct element once, in no particular order.
WEFT_CONSTANT detail::flexible_adaptor<detail::make_distinct> distinct{};

}  // namespace views
}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>

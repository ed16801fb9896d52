// The total of each segment between offsets: a segmented reduce.
#pragma once

#include <weft/views/detail/group_stage.hpp>
#include <weft/views/detail/segment_members.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class A, class Op>
struct total_by_loop : checks_input {
  accumulator<A, Op> sum;
  A init;

  template <class Check, class Offsets, class Values>
  WEFT_ANYWHERE A operator()(Check check, std::size_t s, const Offsets& offsets, const Values& values) const {
    const bounds own = detail::segment_at(check, offsets, s, values.extent());
    auto total = sum.holding(init);
    for (std::size_t i = own.first; i < own.last; ++i)
      sum.absorb(check.site, total, values.at(check.site, i));
    return std::move(*total);
  }
};

template <class A, class Op>
struct total_from_scans : checks_input {
  accumulator<A, Op> sum;
  A init;
  std::size_t size;

  template <class Check, class Offsets, class Scans>
  WEFT_ANYWHERE A operator()(Check check, std::size_t s, const Offsets& offsets, const Scans& scans) const {
    const bounds own = detail::segment_at(check, offsets, s, size);
    const std::size_t last = own.last - 1 - detail::as_size(offsets.at(check.site, 0));
    if (own.size() == 0 || last >= live_extent(scans)) return init;  // only bad offsets overshoot
    return sum.after(check.site, init, sum.holding(scans.at(check.site, last)));
  }
};

/// The values and offsets must be indexable. Under weft::copy its passes write straight to the output.
template <class V, class Offsets, class A, class Op>
class totals_plan : public view_interface<totals_plan<V, Offsets, A, Op>> {
 public:
  using value_type = A;
  using reference = A;
  using columns = type_list<>;
  using function_type = Op;
  static constexpr view_traits traits = planned_traits<V, Offsets>(true);
  static constexpr bool writes_itself = true;

  WEFT_ANYWHERE totals_plan(V values, Offsets offsets, A init, Op op)
      : values_(std::move(values)),
        offsets_(std::move(offsets)),
        init_(std::move(init)),
        op_(std::move(op)) {}

  [[nodiscard]] WEFT_ANYWHERE std::size_t extent() const { return segment_count(offsets_); }

  template <class Map>
  auto rebuild(Map& map) const {
    return detail::written_to_scratch(map.engine(), *this, *init_);
  }

  template <class F>
  void touch(const element_access& /*at*/, F& f) const {
    detail::touch_anywhere(values_, f);
    detail::touch_anywhere(offsets_, f);
  }

  template <class Engine, class Out>
  WEFT_ANYWHERE void write_to(Engine& engine, const Out& out) const {
    auto values = engine.resolve(values_);
    const auto offsets = engine.resolve(offsets_);
    const accumulator<A, Op> sum(*op_);
    if constexpr (Engine::deterministic && sum.grouping_matters) {
      by_scans(engine, values, offsets, out);
    } else if constexpr (Engine::on_gpu) {
      if constexpr (Engine::template reduces_segments<decltype(values), A, Op>) {
        engine.reduce_segments(values, offsets, out, *init_, sum);
      } else {
        by_scans(engine, values, offsets, out);
      }
    } else {
      if constexpr (Engine::parallel) {
        const auto sizes = detail::tabulated(extent(), segment_size{}, offsets, values);
        if (!engine.shares_evenly(sizes, values.extent())) return by_scans(engine, values, offsets, out);
      }
      engine.write(detail::tabulated(extent(), total_by_loop<A, Op>{{}, sum, *init_}, offsets, values), out);
    }
  }

 private:
  template <class Engine, class Values, class Ends, class Out>
  void by_scans(Engine& engine, const Values& values, const Ends& offsets, const Out& out) const {
    const auto scans = engine.stored(detail::per_group_in<A, group_yield::inclusive>(
        detail::headed_members(engine, values, offsets), *op_));
    const total_from_scans<A, Op> total{{}, accumulator<A, Op>(*op_), *init_, values.extent()};
    engine.write(detail::tabulated(extent(), total, offsets, scans), out);
  }

  V values_;
  Offsets offsets_;
  box<A> init_;
  box<Op> op_;
};

template <class A, class Op>
struct make_totals {
  A init;
  Op op;

  template <class V, class Offsets>
  WEFT_ANYWHERE totals_plan<V, Offsets, A, Op> operator()(const V& values, const Offsets& offsets) const {
    return {values, offsets, init, op};
  }
};

}  // namespace weft::inline WEFT_ABI::detail

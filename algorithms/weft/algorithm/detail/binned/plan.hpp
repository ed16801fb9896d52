// The totals of (bin, value) pairs as a view, and the choice of how to find them.
#pragma once

#include <weft/algorithm/detail/binned/atomic.hpp>
#include <weft/algorithm/detail/binned/cpu.hpp>
#include <weft/algorithm/detail/binned/tables.hpp>
#include <weft/pipeline/callables.hpp>
#include <weft/sorting/run.hpp>
#include <weft/views/by_key.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class Out, class A, class Op>
struct assign_total : composite {
  static constexpr bool concurrent = Out::traits.concurrent;

  Out out;
  accumulator<A, Op> sum;
  A init;

  template <class Site, class Bin>
  WEFT_ANYWHERE void operator()(Site site, const tuple<Bin, A>& x) const {
    auto&& target = out.at(site, static_cast<std::size_t>(weft::get<0>(x)));
    const A total = sum.after(site, init, sum.holding(weft::get<1>(x)));
    if constexpr (std::is_arithmetic_v<typename Out::value_type>) {
      target = detail::convert<typename Out::value_type>(total);
    } else {
      detail::assign_to(std::forward<decltype(target)>(target), total);
    }
  }
};
template <class Out, class A, class Op>
struct require_device_callable<assign_total<Out, A, Op>> {};

/// The view of the totals of V's (bin, value) pairs. Every bin in V must be less than `bins`.
template <class V, class A, class Op>
class bins_plan : public view_interface<bins_plan<V, A, Op>> {
  static constexpr bool counts = std::same_as<mapped_t<V>, one>;

 public:
  using value_type = A;
  using reference = A;
  using columns = type_list<>;
  static constexpr view_traits traits = planned_traits<V>(true);
  static constexpr bool writes_itself = true;

  bins_plan(V pairs, std::size_t bins, A init, Op op)
      : pairs_(std::move(pairs)), bins_(bins), init_(std::move(init)), op_(std::move(op)) {}

  [[nodiscard]] std::size_t extent() const { return bins_; }

  template <class Map>
  auto with_input(const Map& map) const {
    return bins_plan<decltype(map(pairs_)), A, Op>(map(pairs_), bins_, *init_, *op_);
  }

  template <class Map>
  auto rebuild(Map& map) const {
    return detail::written_to_scratch(map.engine(), *this, *init_);
  }

  template <class F>
  void touch(const element_access& /*at*/, F& f) const {
    pairs_.touch(detail::anywhere_in(pairs_), f);
  }

  template <class Engine, class Out>
  void write_to(Engine& engine, const Out& out) const {
    if constexpr (Engine::deterministic && accumulator<A, Op>::grouping_matters) {
      by_sorting(engine, pairs_, out);
    } else if constexpr (!Engine::on_gpu) {
      detail::total_on_cpu(engine, engine.resolve(pairs_), out, *init_, *op_);
    } else if constexpr (counts || (atomic_operator<A, Op> && std::integral<A> && sizeof(A) == 4)) {
      by_atomics(engine, pairs_, out);
    } else {
      require_device_element<A>();
      require_device_callable<Op>();
      if constexpr (has_tables<decltype(engine.resolve(pairs_))>) {
        if (fits_tables<A, Op>(bins_))
          return detail::total_in_tables(engine, without_carries(engine, pairs_), out, *init_, *op_);
      }
      if constexpr (atomic_operator<A, Op>) {
        by_atomics(engine, pairs_, out);
      } else {
        by_sorting(engine, pairs_, out);
      }
    }
  }

 private:
  // A view with carries must be stored before table_pass can read it, so it uses atomics instead if it can.
  template <class Pairs>
  static constexpr bool has_tables =
      sizeof(A) <= 128 &&
      (Pairs::traits.depth == 0 ? tile_shape<Pairs, table_tiling>::in_shared_memory
                                : !atomic_operator<A, Op> && sizeof(typename Pairs::value_type) <= 64);

  template <class Engine, class Pairs>
  static auto without_carries(Engine& engine, const Pairs& pairs) {
    if constexpr (decltype(engine.resolve(pairs))::traits.depth == 0) {
      return pairs;
    } else {
      return engine.stored(pairs);
    }
  }

  template <class Engine, class Pairs, class Out>
  void by_atomics(Engine& engine, const Pairs& pairs, const Out& out) const {
    if constexpr (!std::same_as<Out, device_span<A>>) {
      const auto totals = engine.room_for(bins_, *init_);
      by_atomics(engine, pairs, totals);
      engine.write(totals, out);
    } else {
      if (std::is_integral_v<A> && *init_ == 0) {
        runtime::set_bytes(out.data(), 0, bins_ * sizeof(A), engine.work().stream().stream);
      } else if constexpr (!counts) {
        engine.write(repeat_view<A>(*init_, bins_), out);
      }
      engine.take(pairs,
                  atomic_sink<A, Op, std::conditional_t<counts, std::uint32_t, A>>{{}, out.data(), bins_});
    }
  }

  template <class Engine, class Pairs, class Out>
  void by_sorting(Engine& engine, const Pairs& pairs, const Out& out) const {
    const auto sorted = detail::sortable_copy(engine, views::transform(pairs, as_keyed<A>{}));
    detail::sort_resolved<true>(engine, sorted, detail::order_by_key(std::less<>{}));
    engine.write(repeat_view<A>(*init_, bins_), out);
    engine.visit(detail::keyed_totals<A, group_yield::totals>(sorted, std::equal_to<>{}, *op_),
                 assign_total<Out, A, Op>{{}, out, accumulator<A, Op>(*op_), *init_});
  }

  V pairs_;
  std::size_t bins_;
  box<A> init_;
  box<Op> op_;
};

}  // namespace weft::inline WEFT_ABI::detail

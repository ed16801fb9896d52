// How the CPU's threads write a view that ends in a scan. They put the operands in an array first, because
// the scan then vectorises, or has no filter to branch on.
#pragma once

#include <weft/backend/cpu/vector_scan.hpp>
#include <weft/engine/cpu/copy.hpp>
#include <weft/engine/cpu/fold.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class A, class Op>
void total_run(const accumulator<A, Op>& sum, const A* from, std::size_t count,
               typename accumulator<A, Op>::carry& total) {
  const auto loop = [&] {
    detail::absorb_all<true>(sum, total, count, [from](std::size_t i, const auto& f) { f(from[i]); });
  };
  if constexpr (simd::scans<Op, A>) {
    simd::widest(loop);
  } else {
    loop();
  }
}

template <scan_kind Kind, class A, class Op>
void scan_run(const accumulator<A, Op>& sum, const A* from, std::size_t count,
              typename accumulator<A, Op>::carry& total, A* to) {
  auto own = total;
  std::size_t i = 0;
  constexpr bool inclusive = Kind == scan_kind::inclusive;
  if constexpr (simd::scans<Op, A>) i = simd::scan_some<inclusive, Op>(from, count, *own, to);
  for (; i < count; ++i) {
    const A x = from[i];
    if constexpr (!inclusive) to[i] = *own;
    sum.absorb(on_host{}, own, x);
    if constexpr (inclusive) to[i] = *own;
  }
  total = own;
}

/// One look-back carries a tile's count and total.
template <class Out, bool Fits, class V, class A, class Op, scan_kind Kind>
  requires scans_runs<carry_view<V, scan_stage<A, Op, Kind>>, false>
class cpu_loop<copy_sink<A, Out, Fits>, carry_view<V, scan_stage<A, Op, Kind>>, false>
    : public cpu_loop_base {
  using sink_type = copy_sink<A, Out, Fits>;
  using scan_type = carry_view<V, scan_stage<A, Op, Kind>>;
  using buffer = collector<A>;
  struct counted {
    std::size_t count;
    typename accumulator<A, Op>::carry total;
  };

 public:
  static const V& swept(const scan_type& scan) { return scan.inner(); }
  static cpu_team team(const scan_type& scan, const sink_type& /*sink*/) {
    return {scan.extent(), tiling_of<false, V>(true), serial_limit<V>(builtin_operator<Op, A>)};
  }

  cpu_loop(const cpu_team& team, const scan_type& scan, const sink_type& sink)
      : scan_(scan),
        sink_(sink),
        states_(team),
        buffers_(team, [&] { return buffer(V::traits, span_of<V, A> ? 0 : scan.extent()); }) {}

  WEFT_INLINE_HOST auto worker() {
    const counted seed{0, scan_.stage().seed()};
    return [this, out = sink_.out, sum = accumulator<A, Op>(scan_.stage()), kept = buffers_.take(),
            totals = cpu_look_back(states_, seed), at = seed](const auto& tile) WEFT_INLINE_MUTABLE {
      for (std::size_t first = 0; first == 0 || first < tile.size; first += buffer::piece) {
        const A* operands = kept.data();
        counted own{min(buffer::piece, tile.size - first), {}};
        if constexpr (span_of<V, A>) {
          operands = this->array_of(tile) + first;
        } else if constexpr (V::traits.dense) {
          kept.take_dense(tile, first, own.count);
        } else {
          own.count = kept.template take<sink_type>(tile, first)[0];
        }
        if (!states_.team.alone()) {
          detail::total_run(sum, operands, own.count, own.total);
          at = totals.publish_and_join(
              tile.id, own, [&](counted& all, std::size_t /*tile*/, const counted& next) {
                return std::exchange(all,
                                     {all.count + next.count, sum.join(on_host{}, all.total, next.total)});
              });
        }
        detail::put_generated<A>(out, at.count, detail::fitting(out, at.count, own.count),
                                 [&](A* to, std::size_t done, std::size_t count) {
                                   detail::scan_run<Kind>(sum, operands + done, count, at.total, to);
                                 });
        at.count += own.count;
      }
      if (tile.last) written_ = at.count;
    };
  }

  template <class Engine>
  [[nodiscard]] written result(const Engine& /*engine*/) const {
    return sink_.result(on_host{}, {written_});
  }

 private:
  const A* array_of(const auto& tile) const { return scan_.inner().data() + tile.first; }

  const scan_type& scan_;
  const sink_type& sink_;
  cpu_tile_states<counted> states_;
  thread_buffers<buffer> buffers_;
  std::size_t written_ = 0;
};

}  // namespace weft::inline WEFT_ABI::detail

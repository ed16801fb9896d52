// How the CPU's threads fold a view, and write one that ends in a scan.
#pragma once

#include <weft/backend/cpu/vector_scan.hpp>
#include <weft/engine/cpu/writes.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Adds to `total` the operands that `push(i, f)` passes to f, for each i below `count`. Each call passes one
/// if Dense, and otherwise at most one.
template <bool Dense, class A, class Op, class Push>
WEFT_INLINE_HOST inline void absorb_all(const accumulator<A, Op>& sum,
                                        typename accumulator<A, Op>::carry& total, std::size_t count,
                                        const Push& push) {
  auto own = std::move(total);
  std::size_t i = 0;
  if constexpr (has_identity<Op, A>) {
    // An empty slot counts as the identity, which leaves no branch.
    auto operand = [&](std::size_t slot) WEFT_INLINE_HOST {
      A x = identity_of<Op, A>();
      push(slot, [&x](auto&& y) { x = detail::convert<A>(std::forward<decltype(y)>(y)); });
      return x;
    };
    if constexpr (std::floating_point<A>) {
      // Compilers may not reassociate floats. A tree of eight keeps their order, yet its operations overlap.
      for (const Op op{}; i + 8 <= count; i += 8) {
        A x[8];
        WEFT_UNROLL_HOST(8)
        for (std::size_t k = 0; k < 8; ++k) x[k] = operand(i + k);
        sum.absorb(on_host{}, own,
                   op(op(op(x[0], x[1]), op(x[2], x[3])), op(op(x[4], x[5]), op(x[6], x[7]))));
      }
    }
    for (; i < count; ++i) sum.absorb(on_host{}, own, operand(i));
  } else {
    auto absorb = [&](auto&& x) { sum.absorb(on_host{}, own, std::forward<decltype(x)>(x)); };
    if constexpr (Dense && std::is_arithmetic_v<A>) {
      if (count != 0) push(i++, absorb);  // the total is then never empty, so the loop needs no test
    }
    for (; i < count; ++i) push(i, absorb);
  }
  detail::overwrite(total, std::move(own));
}

/// The most elements that stay on one thread: more if no code of the user's runs, since each is then cheap.
template <class View, class A, class Op>
inline constexpr std::size_t serial_limit =
    is_span<View> && builtin_operator<Op, A> ? tuning::cpu_builtin_serial_limit : tuning::cpu_tile_least;

template <bool Tree, class View, class A, class Op>
void fold_tiles(const View& view, const accumulator<A, Op>& shared,
                typename accumulator<A, Op>::carry& total) {
  using carry = typename accumulator<A, Op>::carry;
  cpu_team team(view.extent(), tiling_of<Tree, View>(), serial_limit<View, A, Op>);
  const tile_records<carry> later(team, team.tiles() - 1);
  cpu_pass<purpose::read, Tree, View>::run(team, view, [&](const auto& each_tile) WEFT_INLINE_HOST {
    auto sum = shared;
    each_tile([&](const auto& tile) WEFT_INLINE_HOST {
      carry& own = tile.id == 0 ? total : later[tile.id - 1];
      detail::absorb_all<View::traits.dense>(
          sum, own, tile.size, [&](std::size_t i, const auto& f) WEFT_INLINE_HOST { tile.push(i, f); });
      tile.flush([&](auto&& x) { sum.absorb(on_host{}, own, std::forward<decltype(x)>(x)); });
    });
  });
  for (std::size_t i = 0; i + 1 < team.tiles_taken(); ++i)
    detail::overwrite(total, shared.join(on_host{}, std::move(total), later[i]));
}

/// The view is a scan that is quicker if its operands are first put in an array, because the scan then
/// vectorises or has no filter to branch on.
template <class View>
inline constexpr bool scans_runs = false;
template <class V, lightweight A, class Op, scan_kind Kind>
inline constexpr bool scans_runs<carry_view<V, scan_stage<A, Op, Kind>>> =
    Kind != scan_kind::total && (!V::traits.dense || simd::scans<Op, A>);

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

/// Writes such a scan, with the contract of writes.hpp. One look-back carries a tile's count and total.
template <class V, class A, class Op, scan_kind Kind, class Out>
std::size_t write_scanned(const carry_view<V, scan_stage<A, Op, Kind>>& scan, const Out& out) {
  struct counted {
    std::size_t count;
    typename accumulator<A, Op>::carry total;
  };
  using buffer = collector<A>;
  const V& view = scan.inner();
  cpu_team team(view.extent(), tiling_of<false, V>(true), serial_limit<V, A, Op>);
  cpu_tile_states<counted> states(team);
  thread_buffers buffers(team, [&] { return buffer(V::traits, span_of<V, A> ? 0 : view.extent()); });
  std::size_t written = 0;
  cpu_pass<purpose::read, false, V>::run(team, view, [&](const auto& each_tile) WEFT_INLINE_HOST {
    Out own_out = out;
    accumulator<A, Op> sum = scan.stage();
    const buffer kept = buffers.take();
    cpu_look_back totals(states, counted{0, scan.stage().seed()});
    counted at{0, scan.stage().seed()};
    each_tile([&](const auto& tile) WEFT_INLINE_HOST {
      for (std::size_t first = 0; first == 0 || first < tile.size; first += buffer::piece) {
        const A* operands = kept.data();
        counted own{min(buffer::piece, tile.size - first), {}};
        if constexpr (span_of<V, A>) {
          operands = view.data() + tile.first + first;
        } else if constexpr (V::traits.dense) {
          kept.take_dense(tile, first, own.count);
        } else {
          own.count = kept.take(tile, first);
        }
        if (!team.alone()) {
          detail::total_run(sum, operands, own.count, own.total);
          at = totals.publish_and_join(
              tile.id, own, [&](counted& all, std::size_t /*tile*/, const counted& next) {
                return std::exchange(all,
                                     {all.count + next.count, sum.join(on_host{}, all.total, next.total)});
              });
        }
        detail::put_generated<A>(own_out, at.count, detail::fitting(out, at.count, own.count),
                                 [&](A* to, std::size_t done, std::size_t count) {
                                   detail::scan_run<Kind>(sum, operands + done, count, at.total, to);
                                 });
        at.count += own.count;
      }
      if (tile.last) written = at.count;
    });
  });
  return written;
}

}  // namespace weft::inline WEFT_ABI::detail

// How the CPU's threads run a reduction, and a for_each.
#pragma once

#include <weft/engine/cpu/tiles.hpp>
#include <weft/sinks/fold.hpp>
#include <weft/sinks/for_each.hpp>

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
    if constexpr (Dense && device_element<A>) {
      // After one operand the total is never empty, so the loop needs no flag, and it stays in registers.
      if (count != 0) {
        push(i++, absorb);
        A running = *own;
        for (; i < count; ++i)
          push(i, [&](auto&& x) {
            detail::overwrite(running, sum.extended(on_host{}, running, std::forward<decltype(x)>(x)));
          });
        own.emplace(running);
      }
    } else {
      for (; i < count; ++i) push(i, absorb);
    }
  }
  detail::overwrite(total, std::move(own));
}

/// The most elements that stay on one thread: more if no code of the user's runs, since each is then cheap.
template <class View>
constexpr std::size_t serial_limit(bool builtin) {
  return is_span<View> && builtin ? tuning::cpu_builtin_serial_limit : tuning::cpu_tile_least;
}

/// Each tile has a carry of its own, and those are joined in order at the end.
template <reducing Sink, class View, bool Tree>
class cpu_loop<Sink, View, Tree> : public cpu_loop_base {
  using carry = typename Sink::carry;

 public:
  static cpu_team team(const View& view, const Sink& /*sink*/) {
    return {view.extent(), tiling_of<Tree, View>(), serial_limit<View>(Sink::builtin)};
  }

  cpu_loop(const cpu_team& team, const View& view, const Sink& sink)
      : team_(team), view_(view), sink_(sink), total_(sink.seed()), later_(team, team.tiles() - 1) {}

  WEFT_INLINE_HOST auto worker() {
    return [this, sink = sink_](const auto& tile) WEFT_INLINE_HOST {
      carry& own = tile.id == 0 || team_.is_on_trial() ? total_ : later_[tile.id - 1];
      this->absorb_tile(sink, own, tile);
    };
  }

  template <class Engine>
  auto result(const Engine& /*engine*/) {
    for (std::size_t i = 0; i + 1 < team_.tiles_taken(); ++i)
      detail::overwrite(total_, sink_.join(on_host{}, std::move(total_), later_[i]));
    return sink_.result(on_host{}, std::move(total_));
  }

 private:
  template <class Tile>
  WEFT_INLINE_HOST void absorb_tile(const Sink& sink, carry& own, const Tile& tile) const {
    if constexpr (absorbs_arrays<Sink, View>) {
      sink.absorb_array(own, view_.data() + tile.first, tile.size);
    } else if constexpr (instance_of<Sink, fold_sink> && !View::traits.tapped) {
      detail::absorb_all<View::traits.dense>(
          sink, own, tile.size, [&](std::size_t i, const auto& f) WEFT_INLINE_HOST { tile.push(i, f); });
      tile.flush([&](auto&& x) { sink.absorb(on_host{}, own, std::forward<decltype(x)>(x)); });
    } else {
      carry local = std::move(own);  // no store can alias it, so it stays in registers
      tile.push_all([&](auto&& x) { sink.absorb(on_host{}, local, std::forward<decltype(x)>(x)); });
      detail::overwrite(own, std::move(local));
    }
  }

  const cpu_team& team_;
  const View& view_;
  const Sink& sink_;
  carry total_;
  tile_records<carry> later_;
};

template <class F, class View, bool Tree>
class cpu_loop<for_each_sink<F>, View, Tree> : public cpu_loop_base {
 public:
  static cpu_team team(const View& view, const for_each_sink<F>& /*sink*/) {
    return {view.extent(), tiling_of<Tree, View>()};
  }

  cpu_loop(const cpu_team& /*team*/, const View& /*view*/, const for_each_sink<F>& sink) : sink_(sink) {}

  WEFT_INLINE_HOST auto worker() const {
    return [sink = sink_](const auto& tile) WEFT_INLINE_HOST {
      tile.push_all([&](auto&& x) { sink.absorb(on_host{}, {}, std::forward<decltype(x)>(x)); });
    };
  }

  template <class Engine>
  static no_result result(const Engine& /*engine*/) {
    return {};
  }

 private:
  const for_each_sink<F>& sink_;
};

}  // namespace weft::inline WEFT_ABI::detail

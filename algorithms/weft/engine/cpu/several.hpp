// How the CPU's threads take a fork through several sinks, each by its own loop.
#pragma once

#include <weft/engine/cpu/tiles.hpp>
#include <weft/sinks/several.hpp>

namespace weft::inline WEFT_ABI::detail {

/// What the loop of one branch gets for a tile. `sweep(f)` calls f with each of the branch's elements.
template <class Sweep>
struct branch_tile {
  std::size_t id, size;
  bool last;
  const Sweep& sweep;

  template <class F>
  WEFT_INLINE_HOST void push_all(const F& f) const {
    sweep(f);
  }
};

template <class... Sink, class V, std::uint32_t Late, class... Branch, bool Tree>
class cpu_loop<several_sink<Sink...>, fork_view<V, Late, Branch...>, Tree> : public cpu_loop_base {
  using view_type = fork_view<V, Late, Branch...>;

 public:
  static constexpr bool needs_threads = true;
  static constexpr bool has_trials = false;

  static cpu_team team(const view_type& view, const several_sink<Sink...>& /*sink*/) {
    return {view.extent(), tiling_of<Tree, view_type>(true)};
  }

  cpu_loop(cpu_team& team, const view_type& view, const several_sink<Sink...>& several)
      : loops_(with_indices<sizeof...(Sink)>([&](auto... i) {
          return decltype(loops_){std::make_unique<cpu_loop<Sink, Branch, Tree>>(
              team, weft::get<i.value>(view.branch_views()), std::get<i.value>(several.sinks))...};
        })) {}

  WEFT_INLINE_HOST auto worker() {
    return as_one(std::apply([](auto&... loop) { return std::make_tuple(loop->worker()...); }, loops_));
  }

  template <class Engine>
  auto result(const Engine& engine) {
    return std::apply([&](auto&... loop) { return detail::results_of(loop->result(engine)...); }, loops_);
  }

 private:
  // Under nvcc a worker's type may have internal linkage. GCC warns unless its holder's depends on it.
  template <class Workers>
  WEFT_INLINE_HOST static auto as_one(Workers workers) {
    return [workers = std::move(workers)](const auto& tile) WEFT_INLINE_MUTABLE { take(workers, tile); };
  }

  // Each worker's sweep calls the next worker, and the last one's sweeps the tile for them all.
  template <class Workers, class Tile, class... Add>
  WEFT_INLINE_HOST static void take(Workers& workers, const Tile& tile, const Add&... add) {
    if constexpr (sizeof...(Add) == sizeof...(Sink)) {
      tile.push_all([&]<std::size_t I, class X>(const for_sink<I, X>& element)
                        WEFT_INLINE_HOST { std::get<I>(std::tie(add...))(static_cast<X&&>(element.x)); });
    } else {
      const auto sweep =
          detail::short_named([&](const auto& next) WEFT_INLINE_HOST { take(workers, tile, add..., next); });
      std::get<sizeof...(Add)>(workers)(branch_tile<decltype(sweep)>{tile.id, tile.size, tile.last, sweep});
    }
  }

  std::tuple<std::unique_ptr<cpu_loop<Sink, Branch, Tree>>...> loops_;
};

}  // namespace weft::inline WEFT_ABI::detail

// The one pass of a partition, on each processor: elements that satisfy a predicate go to one output, and
// the rest to another. Elements past the end of an output are counted, not written.
#pragma once

#include <weft/engine/gpu/split_sink.hpp>
#include <weft/engine/moving.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The views must be resolved, and the source must be dense: no filter may have left gaps in it.
template <class Engine, class View, class Pred, class Kept, class Rest, class Cell>
void split_on_gpu(Engine& engine, const View& source, const Pred& pred, const Kept& kept, const Rest& rest,
                  const Cell& counts) {
  require_device_callable<Pred>();
  engine.launch(
      offset_stage::over(sides_view<View, Pred>(source, pred), {}),
      split_sink<Kept, Rest, typename View::value_type, Cell>{{}, {{{}, kept}}, {{{}, rest}}, counts});
}

template <class Out, class Value>
WEFT_ANYWHERE void put_if_room(const Out& out, std::size_t position, Value value) {
  if (position < out.extent()) detail::assign_at<Value>(out, position, std::move(value));
}

/// Partitions on the CPU's threads, through a buffer for each side. A tile learns its output positions only
/// after all earlier tiles have read their input, so it may overwrite that input. Returns std::nullopt,
/// having done nothing, if one thread is enough, since that needs no buffers.
template <bool Tree, class Marked, class Take, class Kept, class Rest>
std::optional<side_counts> split_moved(const Marked& marked, const Take& take, const Kept& kept,
                                       const Rest& rest) {
  using value = std::tuple_element_t<1, typename Marked::value_type>;
  cpu_team team(marked.extent(), tiling_of<Tree, Marked>(true));
  if (team.alone()) return std::nullopt;
  cpu_tile_states<side_counts> counts(team);
  thread_buffers buffers(team, [&] {
    return std::array{room_for_tile<value, Marked>(team), room_for_tile<value, Marked>(team)};
  });
  side_counts total{0, 0};
  cpu_pass<purpose::read, Tree, Marked>::share(team, marked, [&](const auto& each_tile) WEFT_INLINE_HOST {
    const tuple own(kept, rest);
    auto sides = buffers.take();
    cpu_look_back places(counts);
    each_tile([&](const auto& tile) WEFT_INLINE_HOST {
      for (auto& side : sides) side.clear();
      tile.push_all([&](auto&& x) { sides[weft::get<0>(x) ? 0 : 1].push_back(take(x)); });
      side_counts next = places.place(tile.id, {sides[0].size(), sides[1].size()});
      for (auto&& x : sides[0]) detail::put_if_room(weft::get<0>(own), next.kept++, value(std::move(x)));
      for (auto&& x : sides[1]) detail::put_if_room(weft::get<1>(own), next.rest++, value(std::move(x)));
      if (tile.last) total = next;
    });
  });
  return total;
}

/// The same for small trivial elements. It has no branch on the predicate, so it pays on one thread too.
template <bool Tree, class Marked, class Kept, class Rest>
side_counts split_compacted(const Marked& marked, const Kept& kept, const Rest& rest) {
  using value = std::tuple_element_t<1, typename Marked::value_type>;
  using buffer = collector<value, 2>;
  cpu_team team(marked.extent(), tiling_of<Tree, Marked>(true));
  cpu_tile_states<side_counts> counts(team);
  thread_buffers buffers(team, [&] { return buffer(Marked::traits, marked.extent()); });
  side_counts total{0, 0};
  cpu_pass<purpose::read, Tree, Marked>::run(team, marked, [&](const auto& each_tile) WEFT_INLINE_HOST {
    const tuple own(kept, rest);
    const buffer sides = buffers.take();
    cpu_look_back places(counts);
    each_tile([&](const auto& tile) WEFT_INLINE_HOST {
      for (std::size_t first = 0; first == 0 || first < tile.size; first += buffer::piece) {
        const auto sizes = sides.take(tile, first, [](const auto& x, value& copy) {
          copy = value(weft::get<1>(x));
          return weft::get<0>(x) ? 1 : 0;
        });
        const side_counts at = places.place(tile.id, {sizes[1], sizes[0]});
        detail::put_run(weft::get<0>(own), at.kept, sides.data(1), sizes[1]);
        detail::put_run(weft::get<1>(own), at.rest, sides.data(0), sizes[0]);
        if (tile.last) total = {at.kept + sizes[1], at.rest + sizes[0]};
      }
    });
  });
  return total;
}

/// The views must be resolved. If Moves, the source's elements are moved and not copied.
template <bool Moves, class Engine, class View, class Pred, class Kept, class Rest>
WEFT_ANYWHERE side_counts split_on_cpu(const Engine& /*engine*/, const View& source, const Pred& pred,
                                       const Kept& kept, const Rest& rest) {
  using value = typename View::value_type;
  const auto marked = detail::marked_by(source, pred);
  constexpr bool tree = Engine::deterministic && View::traits.grouping_matters;
  constexpr bool threaded = on_threads<Engine, View, Kept, Rest>;
  if constexpr (threaded && lightweight<value>) {
    return source.extent() == 0 ? side_counts{0, 0} : detail::split_compacted<tree>(marked, kept, rest);
  } else {
    const auto take = [](auto& x) {
      return std::conditional_t<Moves, move_out<value>, construct<value>>{}(weft::get<1>(std::move(x)));
    };
    if constexpr (threaded) {
      if (const auto counts = detail::split_moved<tree>(marked, take, kept, rest)) return *counts;
    }
    side_counts counts{0, 0};
    cpu_loops<false, Engine::deterministic>(nullptr).visit_resolved(marked, [&](auto&& x) {
      weft::get<0>(x) ? detail::put_if_room(kept, counts.kept++, take(x))
                      : detail::put_if_room(rest, counts.rest++, take(x));
    });
    return counts;
  }
}

}  // namespace weft::inline WEFT_ABI::detail

// The one pass of a partition, on each processor: elements that satisfy a predicate go to one output, and
// the rest to another. Elements past the end of an output are counted, not written.
#pragma once

#include <weft/algorithm/moving.hpp>
#include <weft/engine/split_sink.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The views are resolved, and the source is dense.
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
  if (position >= out.extent()) return;
  if constexpr (replaces_bytes<Out, Value> && std::is_arithmetic_v<Value>) {
    out.at(on_host{}, position) = static_cast<typename Out::value_type>(value);
  } else {
    detail::assign_to(out.at(on_host{}, position), std::move(value));
  }
}

/// A tile learns its positions only when all earlier ones have read their input, which it may overwrite.
template <bool Deterministic, class Marked, class Take, class Kept, class Rest>
side_counts split_on_threads(const Marked& marked, const Take& take, const Kept& kept, const Rest& rest) {
  using value = std::tuple_element_t<1, typename Marked::value_type>;
  constexpr bool by_tree = Deterministic && Marked::traits.rounds;
  cpu_tiles tiles(marked.extent(), cpu_tiles::slots_for(marked.extent(), by_tree));
  baton<side_counts> written;
  tiles.run<purpose::read, by_tree>(marked, [&](std::size_t tile, auto elements) {
    std::vector<value> sides[2];
    for (auto& side : sides) side.reserve(lesser(marked.extent(), tuning::cpu_tile_most));
    elements([&](std::size_t /*slot*/, auto&& x) { sides[weft::get<0>(x) ? 0 : 1].push_back(take(x)); });
    side_counts next = tiles.in_turn(written, tile, [&](side_counts& n) {
      return std::exchange(n, {n.kept + sides[0].size(), n.rest + sides[1].size()});
    });
    for (auto&& x : sides[0]) detail::put_if_room(kept, next.kept++, value(std::move(x)));
    for (auto&& x : sides[1]) detail::put_if_room(rest, next.rest++, value(std::move(x)));
  });
  return written.value;
}

/// The views are resolved. With Moves, the source's elements are moved.
template <bool Moves, class Engine, class View, class Pred, class Kept, class Rest>
WEFT_ANYWHERE side_counts split_on_cpu(const Engine& /*engine*/, const View& source, const Pred& pred,
                                       const Kept& kept, const Rest& rest) {
  using value = typename View::value_type;
  const auto marked = detail::marked_by(source, pred);
  const auto take = [](auto& x) {
    return std::conditional_t<Moves, move_out<value>, construct<value>>{}(weft::get<1>(std::move(x)));
  };
  if constexpr (Engine::parallel && View::traits.concurrent && Kept::traits.concurrent &&
                Rest::traits.concurrent) {
    if (source.extent() > tuning::cpu_tile_least)
      return detail::split_on_threads<Engine::deterministic>(marked, take, kept, rest);
  }
  side_counts counts{0, 0};
  cpu_loops<false, Engine::deterministic>(nullptr).visit_resolved(marked, [&](auto&& x) {
    weft::get<0>(x) ? detail::put_if_room(kept, counts.kept++, take(x))
                    : detail::put_if_room(rest, counts.rest++, take(x));
  });
  return counts;
}

}  // namespace weft::inline WEFT_ABI::detail

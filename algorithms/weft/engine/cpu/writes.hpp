// The ways in which the CPU's threads write a view. Each writes as many elements as the output has room for,
// which for a dense view is all, and returns how many there are.
//
// A tile learns its position only when all earlier ones have read their input, which it may overwrite. Each
// thread has its own copy of the output, since a view may have state.
#pragma once

#include <vector>

#include <weft/engine/cpu/runs.hpp>
#include <weft/views/iota.hpp>
#include <weft/views/scan.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Up to tuning::cpu_builtin_serial_limit elements go by one memmove, and so may overlap their output.
template <class View, class Out>
  requires copies_bytes<View, Out>
std::size_t write_bytes(const View& view, const Out& out) {
  const std::size_t count = view.extent();
  if (count == 0 || view.data() == out.data()) return count;
  if (count <= tuning::cpu_builtin_serial_limit)
    return std::memmove(out.data(), view.data(), count * sizeof(*out.data())), count;
  cpu_team team(count, tiling::any);
  on_cpu_threads(team.threads(), [&] {
    for (std::size_t tile = 0; team.take(tile);)
      detail::put_run(out, team.first_slot(tile), view.data() + team.first_slot(tile), team.slots_of(tile));
  });
  return count;
}

/// Writes `count` slots of a dense view's tile, from `first` on, to `position`.
template <class View, class Tile, class Out>
WEFT_INLINE_HOST inline void put_slots([[maybe_unused]] const View& view, const Tile& tile, std::size_t first,
                                       std::size_t count, const Out& out, std::size_t position) {
  using value = typename View::value_type;
  if constexpr (instance_of<View, iota_view> && sizeof(value) == 4) {
    auto next = static_cast<std::uint32_t>(view[tile.first + first]);  // GCC would count in 64-bit lanes
    for (std::size_t i = 0; i < count; ++i)
      detail::assign_at<value>(out, position + i, static_cast<value>(next++));
  } else {
    WEFT_UNROLL_HOST(2)
    for (std::size_t i = 0; i < count; ++i)
      tile.push(first + i,
                [&](auto&& x) { detail::assign_at<value>(out, position + i, std::forward<decltype(x)>(x)); });
  }
}

template <bool Tree, class View, class Out>
std::size_t write_dense(const View& view, const Out& out) {
  using value = typename View::value_type;
  using element = typename Out::value_type;
  constexpr bool repeats =
      std::same_as<View, repeat_view<element>> && is_span<Out> && std::is_arithmetic_v<element>;
  if constexpr (repeats && bytewise<element> && sizeof(element) <= 8) {
    const element x = view.at(on_host{}, 0);
    constexpr std::uint64_t zeros = 0;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): memset would lose the sign of -0.0
    if (view.extent() <= tuning::cpu_builtin_serial_limit && std::memcmp(&x, &zeros, sizeof(x)) == 0)
      return std::memset(out.data(), 0, view.extent() * sizeof(x)), view.extent();
  }
  cpu_team team(view.extent(), tiling_of<Tree, View>(),
                repeats ? tuning::cpu_builtin_serial_limit : tuning::cpu_tile_least);
  cpu_pass<purpose::read, Tree, View>::run(team, view, [&](const auto& each_tile) WEFT_INLINE_HOST {
    Out own = out;
    each_tile([&](const auto& tile) WEFT_INLINE_HOST {
      if constexpr (is_span<Out> && lightweight<element> &&
                    (std::same_as<element, value> ||
                     (std::is_arithmetic_v<element> && std::is_arithmetic_v<value>))) {
        detail::put_generated<element>(
            own, tile.first, tile.size,
            [&](element* to, std::size_t done, std::size_t count)
                WEFT_INLINE_HOST { detail::put_slots(view, tile, done, count, Out(to, count), 0); });
      } else {
        detail::put_slots(view, tile, 0, tile.size, own, tile.first);
      }
    });
  });
  return view.extent();
}

template <bool Tree, class View, class Out>
  requires lightweight<typename View::value_type>
std::size_t write_compacted(const View& view, const Out& out) {
  using buffer = collector<typename View::value_type>;
  cpu_team team(view.extent(), tiling_of<Tree, View>(true));
  cpu_tile_states<std::size_t> counts(team);
  thread_buffers buffers(team, [&] { return buffer(View::traits, view.extent()); });
  std::size_t total = 0;
  cpu_pass<purpose::read, Tree, View>::run(team, view, [&](const auto& each_tile) WEFT_INLINE_HOST {
    Out own = out;
    const buffer kept = buffers.take();
    cpu_look_back places(counts);
    each_tile([&](const auto& tile) WEFT_INLINE_HOST {
      for (std::size_t first = 0; first == 0 || first < tile.size; first += buffer::piece) {
        const std::size_t count = kept.take(tile, first);
        const std::size_t position = places.place(tile.id, count);
        detail::put_run(own, position, kept.data(), count);
        if (tile.last) total = position + count;
      }
    });
  });
  return total;
}

/// The same for any element, on a team of several threads.
template <bool Tree, class View, class Out>
std::size_t write_moved(cpu_team& team, const View& view, const Out& out) {
  using value = typename View::value_type;
  cpu_tile_states<std::size_t> counts(team);
  thread_buffers buffers(team, [&] { return room_for_tile<value, View>(team); });
  std::size_t total = 0;
  cpu_pass<purpose::read, Tree, View>::share(team, view, [&](const auto& each_tile) WEFT_INLINE_HOST {
    Out own = out;
    std::vector<value> kept = buffers.take();
    cpu_look_back places(counts);
    each_tile([&](const auto& tile) WEFT_INLINE_HOST {
      kept.clear();
      tile.push_all([&](auto&& x) { kept.emplace_back(std::forward<decltype(x)>(x)); });
      const std::size_t position = places.place(tile.id, kept.size());
      for (std::size_t i = 0, count = detail::fitting(out, position, kept.size()); i < count; ++i)
        detail::assign_at<value>(own, position + i, value(std::move(kept[i])));
      if (tile.last) total = position + kept.size();
    });
  });
  return total;
}

}  // namespace weft::inline WEFT_ABI::detail

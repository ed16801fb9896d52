// The first slot at which a view of bools yields true, on the CPU's threads.
#pragma once

#include <weft/engine/cpu/writes.hpp>

namespace weft::inline WEFT_ABI::detail {

inline constexpr std::size_t no_slot = SIZE_MAX;

template <class... T>
constexpr bool are_numbers(type_list<T...> /*columns*/) {
  return (std::is_arithmetic_v<T> && ...);
}

/// A search of the view probably vectorises, if it tests a run of slots before it branches.
template <class View>
concept searched_in_runs = View::traits.dense && View::traits.depth == 0 && View::traits.in_memory &&
                           detail::are_numbers(typename View::columns{});

struct confirm_any {
  bool operator()(std::size_t /*slot*/) const { return true; }
};

/// Stores the answers for a run of slots, and then looks for a hit. The runs double, so an early hit wastes
/// little.
template <class Tile, class Confirm>
WEFT_INLINE_HOST inline std::size_t first_in_runs(const Tile& tile, Confirm& confirm) {
  // GCC does not narrow vectors that it loads backwards, as it may for a view that is not plain memory.
  using answer = std::conditional_t<Tile::view_type::traits.in_memory, std::uint8_t, std::uint32_t>;
  alignas(simd::line_bytes) answer hits[tuning::cpu_run_bytes / sizeof(answer)];
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(hits);
  for (std::size_t first = 0, count = 0; first < tile.size; first += count) {
    count = min(std::clamp(first, tuning::cpu_search_least, std::size(hits)), tile.size - first);
    std::exception_ptr error;  // rethrown only if no hit comes before it
    std::size_t asked = 0;
    try {
      for (; asked < count; ++asked) tile.push(first + asked, [&](bool hit) { hits[asked] = hit ? 1 : 0; });
    } catch (...) {
      error = std::current_exception();
    }
    for (std::size_t i = 0; const void* hit = std::memchr(hits + i, 1, (asked - i) * sizeof(answer)); ++i) {
      i = static_cast<std::size_t>(static_cast<const std::uint8_t*>(hit) - bytes) / sizeof(answer);
      if (confirm(tile.first + first + i)) return first + i;
    }
    if (error) std::rethrow_exception(error);
  }
  return no_slot;
}

template <class Tile>
WEFT_INLINE_HOST inline std::size_t first_one_by_one(const Tile& tile, std::size_t slots) {
  bool found = false;
  auto note = [&found](bool hit) { found = found || hit; };
  for (std::size_t i = 0; i < tile.size; ++i) {
    tile.push(i, note);
    if (found) return tile.slot(i);
  }
  tile.flush(note);
  return found ? slots : no_slot;
}

/// With `confirm`, the view has no carries, and a slot that yields true counts only if `confirm(slot)` holds
/// too.
template <bool Tree, class View, class Confirm = confirm_any>
std::size_t first_slot_on_threads(const View& hits, const Confirm& confirm = {}) {
  cpu_team team(hits.extent(), tiling_of<Tree, View>(true));
  std::atomic<std::size_t> earliest{no_slot};
  cpu_pass<purpose::read, Tree, View>::run(team, hits, [&](const auto& each_tile) WEFT_INLINE_HOST {
    Confirm own = confirm;
    each_tile([&](const auto& tile) WEFT_INLINE_HOST {
      std::size_t slot = no_slot;
      if constexpr (searched_in_runs<View> || !std::same_as<Confirm, confirm_any>) {
        slot = detail::first_in_runs(tile, own);
      } else {
        slot = detail::first_one_by_one(tile, team.slots_of(tile.id));
      }
      if (slot == no_slot) return;
      slot += tile.first;
      if (team.tiles() == 1) {
        earliest.store(slot, std::memory_order_relaxed);
        return;
      }
      for (std::size_t known = earliest; slot < known && !earliest.compare_exchange_weak(known, slot);) {
      }
      team.stop_after(tile.id);
    });
  });
  return earliest;
}

}  // namespace weft::inline WEFT_ABI::detail

// The first slot at which a view of bools yields true, on the CPU's threads.
#pragma once

#include <weft/engine/cpu/tiles.hpp>
#include <weft/sinks/first_hit.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class... T>
constexpr bool are_numbers(type_list<T...> /*columns*/) {
  return (std::is_arithmetic_v<T> && ...);
}

/// A search of the view probably vectorises, if it tests a run of slots before it branches.
template <class View>
concept searched_in_runs = View::traits.dense && View::traits.depth == 0 && View::traits.in_memory &&
                           detail::are_numbers(typename View::columns{});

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

template <class Confirm, class View, bool Tree>
class cpu_loop<first_hit_sink<Confirm>, View, Tree> : public cpu_loop_base {
  using sink_type = first_hit_sink<Confirm>;

 public:
  static cpu_team team(const View& hits, const sink_type& /*sink*/) {
    return {hits.extent(), tiling_of<Tree, View>(true)};
  }

  cpu_loop(cpu_team& team, const View& /*hits*/, const sink_type& sink) : team_(team), sink_(sink) {}

  WEFT_INLINE_HOST auto worker() {
    return [this, confirm = sink_.confirm](const auto& tile) WEFT_INLINE_MUTABLE {
      static_cast<void>(confirm);  // only one of the ways below uses it
      std::size_t slot = no_slot;
      if constexpr (searched_in_runs<View> || !std::same_as<Confirm, confirm_any>) {
        slot = detail::first_in_runs(tile, confirm);
      } else {
        slot = detail::first_one_by_one(tile, team_.slots_of(tile.id));
      }
      if (slot == no_slot) return;
      slot += tile.first;
      if (team_.tiles() == 1) {
        earliest_.store(slot, std::memory_order_relaxed);
        return;
      }
      for (std::size_t known = earliest_; slot < known && !earliest_.compare_exchange_weak(known, slot);) {
      }
      team_.stop_after(tile.id);
    };
  }

  template <class Engine>
  [[nodiscard]] found_slot result(const Engine& /*engine*/) const {
    return sink_.result(on_host{}, earliest_);
  }

 private:
  cpu_team& team_;
  const sink_type& sink_;
  std::atomic<std::size_t> earliest_{no_slot};
};

}  // namespace weft::inline WEFT_ABI::detail

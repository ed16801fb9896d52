// How the GPU finds the first hit: by an atomic minimum of the slots.
#pragma once

#include <weft/engine/gpu/consumer.hpp>
#include <weft/sinks/first_hit.hpp>
#include <weft/warp/shuffle.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Without carries the blocks stride over the tiles, and a warp stops once it sees a hit before its next one.
struct search_consumer : consumer_base {
  static constexpr auto workload = tuning::workload::searching;
  static constexpr bool loops = true;

  std::size_t* word;
  std::size_t offset;

  /// Returns whether the warp's later tiles are needless.
  template <class Tile, class Cursor, class States, class Sweep>
  WEFT_DEVICE_INLINE bool consume(const Tile& tile, Cursor& /*cursor*/, const States& /*states*/,
                                  unsigned /*offset*/, const Sweep& sweep) const {
    constexpr unsigned none = ~0U;
    const std::size_t known = atomics::load(word);
    unsigned first = none;
    sweep([&]<class Slot>(Slot slot, bool hit) {
      if constexpr (std::same_as<Slot, past_end>) {
        first = hit ? min(first, tile.valid()) : first;
      } else {
        first = hit ? min(first, slot) : first;
      }
    });
    const lane_mask finders = weft::warp_ballot(tile.warp(), first != none);
    const std::size_t slot = offset + tile.first() + first;
    if ((finders & (0 - finders)) == lane_mask{1} << tile.lane() && slot < known)
      atomics::fetch(word, minimum<std::size_t>{}, slot, memory_scope::device);
    const std::size_t next = offset + tile.warp_first() + hardware::block_count() * tile.slots();
    return weft::warp_ballot(tile.warp(), first != none || known < next) != 0;
  }
};

template <class View, class Into>
class gpu_loop<first_hit_sink<>, View, Into> : public gpu_loop_base {
 public:
  template <class Engine>
  gpu_loop(const Engine& /*engine*/, const first_hit_sink<>& sink, Into* /*into*/) : offset_(sink.offset) {}

  template <class Engine, class Part>
  search_consumer consumer(const Engine& engine, std::size_t most, Part& /*part*/) {
    if (word_ == nullptr && most != 0) word_ = engine.work().template scratch<std::size_t>(1, 0xFF);
    return {{}, word_, offset_};
  }
  template <class Engine>
  [[nodiscard]] bool is_over(const Engine& engine) const {
    return engine.work().read(word_) != no_slot;
  }
  template <class Engine>
  [[nodiscard]] found_slot result(const Engine& /*engine*/) const {
    return {.word = word_};
  }

 private:
  std::size_t offset_;
  std::size_t* word_ = nullptr;
};

}  // namespace weft::inline WEFT_ABI::detail

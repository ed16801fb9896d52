// How many slots a GPU thread takes, and where a warp's columns lie in shared memory.
//
// A thread's slots are consecutive, and are read a group at a time: as many as make 16 bytes of the widest
// column. An odd number of groups a thread keeps every column free of bank conflicts.
#pragma once

#include <algorithm>

#include <weft/engine/direct_tile.hpp>
#include <weft/engine/tuning.hpp>

namespace weft::inline WEFT_ABI::detail {

struct column_sizes {
  std::size_t count, bytes, widest, alignment;
};

template <class... T>
constexpr column_sizes sizes_of(type_list<T...> /*columns*/) {
  return {sizeof...(T), (sizeof(T) + ... + 0), std::max({std::size_t{1}, sizeof(T)...}),
          std::max({std::size_t{16}, alignof(T)...})};
}

template <class Columns>
struct first_column {
  using type = type_list<>;
  static constexpr bool all_alike = false;
};
template <class T, class... Rest>
struct first_column<type_list<T, Rest...>> {
  using type = type_list<T>;
  static constexpr bool all_alike = sizeof...(Rest) > 0 && (std::same_as<T, Rest> && ...);
};

/// An output element can take the place of the input element that it came from.
template <class In, class Out>
inline constexpr bool takes_place_of = false;
template <class In, class Out>
inline constexpr bool takes_place_of<type_list<In>, type_list<Out>> =
    std::same_as<In, Out> ||
    (std::conjunction_v<std::is_scalar<In>, std::is_scalar<Out>> && sizeof(In) == sizeof(Out));

/// Of all levels and the sink. Each starts on an even word, so that the board can move words in pairs.
template <class View, class Sink>
constexpr std::size_t carry_bytes() {
  std::size_t bytes = Sink::carry_bytes;
  each_level<View>([&](auto level) { bytes += round_up(sizeof(carry_t<View, level.value>), 8); });
  return bytes;
}

/// OneColumn: all the view's columns are the same memory, which is then loaded once.
template <class View, class Sink, bool OneColumn>
class tile_shape {
  using first = typename first_column<typename View::columns>::type;
  using inputs = std::conditional_t<OneColumn, first, typename View::columns>;
  static constexpr column_sizes in = sizes_of(inputs{});
  static constexpr column_sizes out = sizes_of(typename Sink::columns{});
  static constexpr column_sizes all = sizes_of(inputs{} + typename Sink::columns{});
  static constexpr std::size_t carried = carry_bytes<View, Sink>();
  static constexpr tuning::tile_plan plan = Sink::template plan<View>;

 public:
  static constexpr bool one_column = OneColumn;
  /// A block scan keeps a carry for each warp in shared memory, so a huge carry gets few warps.
  static constexpr int threads = carried > 2048 ? 64 : plan.threads;
  static constexpr int min_blocks = carried > 32 ? 1 : plan.min_blocks;
  static constexpr std::size_t alignment = all.alignment;
  /// The output reuses the inputs' room: slot by slot, or after compaction.
  static constexpr bool overlays = !View::traits.dense || takes_place_of<first, typename Sink::columns>;

 private:
  static constexpr std::size_t slot_bytes = greater(overlays ? greater(in.bytes, out.bytes) : all.bytes, 1);
  // Counted in warps of 32, since the host does not know the width of an AMD GPU's.
  static constexpr std::size_t other_bytes = (threads / 32 + 2) * (carried + 2 * alignment * all.count + 32);
  static_assert(carried <= hardware::tile_shared_bytes / 4,
                "weft: the totals that this pipeline carries are too large for a block's shared memory");
  static constexpr std::size_t room =
      lesser((hardware::tile_shared_bytes - lesser(other_bytes, hardware::tile_shared_bytes)) / threads,
             tuning::max_slot_bytes);
  static constexpr std::size_t budget = all.count == 0 ? 48 : lesser(plan.thread_bytes, room);

 public:
  /// False where a slot is too large for shared memory: each thread then holds one element itself.
  static constexpr bool staged = slot_bytes <= room;
  static constexpr unsigned group = std::bit_floor(
      static_cast<unsigned>(greater(lesser(16 / std::bit_ceil(all.widest), budget / slot_bytes), 1)));
  static constexpr unsigned groups = staged ? (greater(budget / (slot_bytes * group), 1) - 1) / 2 * 2 + 1 : 1;
  static constexpr unsigned items = group * groups;
  static constexpr std::size_t tile_slots = std::size_t{items} * threads;
  static constexpr unsigned warp_slots = items * config::warp_size;
  static constexpr std::size_t prefetch_slots =
      round_up(plan.prefetch_bytes / greater(in.bytes, 1), tile_slots);

  /// A mask must be indexed by constants to stay in registers. Otherwise long or heavy sweeps stay loops.
  static constexpr unsigned unroll = carried <= 64 && (!View::traits.dense || items <= 48) ? groups : 1;
  static constexpr unsigned partial_unroll = View::traits.dense ? 1 : unroll;

  /// The spare 16 bytes let a misaligned column keep its skew while it is copied.
  template <class T>
  static constexpr std::size_t column_bytes = round_up(warp_slots * sizeof(T) + 16, alignment);

 private:
  template <class... T>
  static constexpr std::size_t bytes_of(type_list<T...> /*columns*/) {
    return (column_bytes<T> + ... + 0);
  }

 public:
  static constexpr std::size_t output_offset = overlays ? 0 : bytes_of(inputs{});
  static constexpr std::size_t warp_bytes =
      staged ? greater(bytes_of(inputs{}), output_offset + bytes_of(typename Sink::columns{})) : 0;
};

}  // namespace weft::inline WEFT_ABI::detail

// How many slots a GPU thread takes, and where a warp's columns lie in shared memory.
//
// A thread's slots are consecutive, and are read a group at a time: as many as make 16 bytes of the widest
// column. An odd number of groups a thread keeps every column free of bank conflicts.
#pragma once

#include <algorithm>

#include <weft/engine/gpu/consumer.hpp>
#include <weft/engine/memo.hpp>
#include <weft/pipeline/direct_tile.hpp>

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

/// The 32-bit words of one level's carries in a tile's state. A deterministic pass publishes them as a tuple,
/// and any other one by one.
template <class... Carry>
constexpr unsigned level_words(std::type_identity<tuple<Carry...>> /*carries*/) {
  return max(state_words<tuple<Carry...>>, (state_words<Carry> + ... + 0));
}

/// Where a level's carries lie in a tile's state; the consumer's follows the last. One level is polled while
/// another is published, so they are kept `apart` by a multiple of so many words.
template <class View>
constexpr unsigned level_offset(int wanted, unsigned apart = tuning::look_back_state_words) {
  unsigned words = 0;
  each_level<View>([&](auto level) {
    if (level.value < wanted) words += level_words(std::type_identity<carry_t<View, level.value>>{});
    if (level.value + 1 < View::traits.depth) words = round_up(words, apart);
  });
  return words;
}

/// The gap after each thread's run of a column, where that run alone would be an even number of 16-byte
/// words.
template <class T>
constexpr std::size_t gap_after(std::size_t items) {
  return items * sizeof(T) % 32 == 0 && alignof(T) <= 16 ? 16 : 0;
}

template <class... T>
constexpr std::size_t gapped_bytes([[maybe_unused]] std::size_t items, type_list<T...> /*columns*/) {
  return ((items * sizeof(T) + gap_after<T>(items)) + ... + 0);
}

/// A memo holds a result, or first its argument if that has been filtered. It uses the source's columns, and
/// has one of its own for any bytes that they lack.
template <class Step, class V = source_of<Step>>
inline constexpr std::size_t memo_bytes =
    max(sizeof(typename Step::value_type), V::traits.dense ? 0 : sizeof(typename V::value_type));
template <class Step, std::size_t Has = sizes_of(typename Step::columns{}).bytes>
using own_column = std::conditional_t<(memo_bytes<Step> > Has),
                                      type_list<chunk<max(memo_bytes<Step>, Has + 1) - Has>>, type_list<>>;

template <class... Step>
auto own_columns(type_list<Step...> /*memos*/) -> decltype((type_list<>{} + ... + own_column<Step>{}));

/// Whether a step gets a memo, in a pass that takes a View through a Consumer.
template <class View, class Consumer>
struct wants_gpu_memo {
  template <class Step>
  static constexpr bool holds() {
    if constexpr (memoisable<Step> && !Step::traits.leaf && !Consumer::striped) {
      using V = source_of<Step>;
      // A last sweep that only one thread makes is not worth a column.
      constexpr int depth =
          View::traits.depth - (Consumer::last_tile_only && own_column<Step>::size != 0 ? 1 : 0);
      constexpr bool by_reference = (Consumer::needs | purpose::visit) == Consumer::needs && refers<V>;
      return (V::traits.depth < depth || (!V::traits.dense && !by_reference)) &&
             memo_bytes<Step> <= tuning::memo_bytes;
    } else {
      return false;
    }
  }
};

/// Whether a step looks its elements up in a hash table.
struct probes_table {
  template <class Step>
  static constexpr bool holds() {
    return requires { requires Step::function_type::probes; };
  }
};

/// OneColumn: all the view's columns are the same memory, which is then loaded once.
/// Tree: the pass is deterministic, so a thread's slots are a power of two, and gaps avoid bank conflicts.
template <class View, class Consumer, bool OneColumn = false, bool Tree = false>
class tile_shape {
  using first = typename first_column<typename View::columns>::type;
  using loaded = std::conditional_t<OneColumn, first, typename View::columns>;
  using wanted_memos = steps_in<View, wants_gpu_memo<View, Consumer>>;
  using inputs = decltype(loaded{} + decltype(own_columns(wanted_memos{})){});
  static constexpr column_sizes in = sizes_of(inputs{});
  static constexpr column_sizes out = sizes_of(typename Consumer::columns{});
  static constexpr column_sizes all = sizes_of(inputs{} + typename Consumer::columns{});
  static constexpr std::size_t carry_bytes =
      4 * (level_offset<View>(View::traits.depth, 1) + Consumer::carry_words);
  static constexpr tuning::tile_config tile_tuning =
      tuning::config_for(Consumer::workload, View::traits.depth > 0, View::traits.in_memory,
                         steps_in<View, probes_table>::size != 0);

 public:
  static constexpr bool one_column = OneColumn;
  static constexpr bool striped = Consumer::striped;
  static constexpr int expansions = View::traits.expansions;
  static constexpr bool flushes = View::traits.flushes;
  /// A block scan keeps a carry for each warp in shared memory, so a huge carry gets few warps.
  static constexpr int threads = carry_bytes > 2048 ? 64 : tile_tuning.threads;
  static constexpr int min_blocks = carry_bytes > 64 ? 1
                                                     : min(tile_tuning.min_blocks, carry_bytes > 32 ? 4 : 8);
  static constexpr std::size_t alignment = all.alignment;
  /// The output reuses the inputs' shared memory: slot by slot, or after compaction.
  static constexpr bool overlays = !View::traits.dense || takes_place_of<first, typename Consumer::columns>;

 private:
  static constexpr bool shares_out = wanted_memos::size != 0 && !View::traits.dense;  // see warp_queue
  static constexpr std::size_t slot_bytes =
      max(overlays ? max(in.bytes, out.bytes) : all.bytes, 1) + Consumer::own_slot_bytes;
  // Counted in warps of 32, since the host does not know the width of an AMD GPU's.
  static constexpr std::size_t other_bytes =
      (threads / 32 + 2) * ((Tree ? 2 : 1) * carry_bytes + 2 * alignment * all.count + 32) +
      View::traits.expansions * threads / 32 * tuning::load_balancing_items * 8 +
      (shares_out ? threads * 8 : 0);
  static_assert((Tree ? 2 : 1) * carry_bytes <= hardware::tile_shared_bytes / 4,
                "weft: the totals that this pipeline carries are too large for a block's shared memory");
  static constexpr std::size_t room =
      min((hardware::tile_shared_bytes - min(other_bytes, hardware::tile_shared_bytes)) / threads,
          tuning::max_slot_bytes);
  static constexpr std::size_t budget = all.count == 0 ? 48 : min(tile_tuning.thread_bytes, room);

  static constexpr std::size_t gapped_run(std::size_t slots) {
    const std::size_t read = gapped_bytes(slots, inputs{});
    const std::size_t written = gapped_bytes(slots, typename Consumer::columns{});
    return overlays ? max(read, written) : read + written;
  }

  // Doubles `slots` for as long as they fit, up to tuning::tree_items.
  static constexpr std::size_t tree_items(std::size_t slots) {
    return slots < tuning::tree_items && gapped_run(2 * slots) <= room ? tree_items(2 * slots) : slots;
  }
  static constexpr std::size_t fitting =
      Tree ? tree_items(1)
           : min(max(budget / slot_bytes, 1), View::traits.expansions > 0 ? tuning::load_balancing_items
                                              : shares_out                ? 64
                                                                          : SIZE_MAX);

 public:
  /// The tile is held in shared memory. If a slot is too large for that, each thread holds one element.
  static constexpr bool in_shared_memory = (Tree ? gapped_run(1) : slot_bytes) <= room;
  using memos = std::conditional_t<in_shared_memory, wanted_memos, type_list<>>;
  static constexpr unsigned group =
      striped ? 1
              : std::bit_floor(static_cast<unsigned>(max(min(16 / std::bit_ceil(all.widest), fitting), 1)));
  static constexpr unsigned groups = Tree || striped ? fitting / group : (fitting / group - 1) / 2 * 2 + 1;
  static constexpr unsigned items = group * groups;
  static constexpr int tree_levels = Tree ? static_cast<int>(std::bit_width(items)) : 0;
  static constexpr std::size_t tile_slots = std::size_t{items} * threads;
  static constexpr unsigned warp_slots = items * config::warp_size;
  static constexpr bool prefetches = tile_tuning.prefetch_bytes != 0;

  /// `items` is the most that a thread takes. A pass that resizes may be launched with fewer: an odd number
  /// of groups, or a single slot, which then has a group's room to itself.
  static constexpr bool resizes = !Tree && !striped && items > 1;

  /// The slots of a thread that finish `extent` soonest. A multiprocessor takes as long as its share of the
  /// tiles, or as long as the few that it needs at once to be busy; and a tile that is not alone costs
  /// something whatever its size.
  static unsigned items_for(std::size_t extent, const device_properties& device) {
    const auto units = static_cast<std::size_t>(device.compute_units);
    const auto time = [&](unsigned each) {
      const std::size_t tiles = ceil_div(extent, std::size_t{threads} * each);
      const std::size_t overhead = tiles > 1 ? tile_tuning.overhead : 0;
      return max(ceil_div(tiles, units), tile_tuning.busy_tiles) * (4 * each + group * overhead);
    };
    unsigned best = items;
    for (unsigned each = items; resizes && each > 1;) {
      each = each > group ? each - 2 * group : 1;
      // Tiles of single slots would spend their time looking back, unless each has a multiprocessor to
      // itself.
      const bool crowded = each == 1 && View::traits.depth > 0 && extent > units * threads;
      if (!crowded && time(each) < time(best)) best = each;
    }
    return best;
  }

  /// How far ahead of its own slots a tile asks L2 for more.
  static std::size_t prefetch_slots(std::size_t slots, const device_properties& device) {
    const std::size_t bytes = static_cast<std::size_t>(device.compute_units) * tile_tuning.prefetch_bytes;
    return round_up(min(bytes, device.l2_bytes / 8) / max(sizes_of(loaded{}).bytes, 1), slots);
  }

  /// A mask or a tree must be indexed by constants to stay in registers. Otherwise long or heavy sweeps stay
  /// loops.
  static constexpr bool indexed = View::traits.masked || Tree;
  static constexpr unsigned unroll = carry_bytes <= 64 && (indexed || items <= 48) ? groups : 1;
  static constexpr unsigned partial_unroll = indexed ? unroll : 1;
  /// The last sweep of a large tile writes what a user's function gives.
  static constexpr bool ends_in_function = memoisable<View> && View::traits.depth > 0 && !indexed &&
                                           Consumer::workload == tuning::workload::mapping;

  template <class T>
  static constexpr unsigned gap = Tree ? gap_after<T>(items) : 0;

  /// Where a warp's slot k lies in its column.
  template <class T>
  WEFT_DEVICE_INLINE static T* place(T* column, unsigned k) {
    return reinterpret_cast<T*>(reinterpret_cast<std::byte*>(column + k) + k / items * gap<T>);
  }

  /// The spare 16 bytes let a column keep the misalignment of its global address while it is copied.
  template <class T>
  static constexpr std::size_t column_bytes =
      round_up(warp_slots * sizeof(T) + config::warp_size * gap<T> + 16, alignment);

 private:
  template <class... T>
  static constexpr std::size_t bytes_of(type_list<T...> /*columns*/) {
    return (column_bytes<T> + ... + 0);
  }

 public:
  static constexpr std::size_t own_columns_offset = bytes_of(loaded{});
  static constexpr std::size_t output_offset = overlays ? 0 : bytes_of(inputs{});
  static constexpr std::size_t warp_bytes =
      in_shared_memory ? max(bytes_of(inputs{}), output_offset + bytes_of(typename Consumer::columns{})) : 0;
  /// A bound on the static shared memory of a block.
  static constexpr std::size_t block_bytes = warp_bytes * threads / config::warp_size + other_bytes;
};

}  // namespace weft::inline WEFT_ABI::detail

// The tile states of decoupled look-back, where GPU tiles publish their totals for later tiles.
//
// Every 64-bit word of a state holds 32 bits of the value beside a tag, so a value of any width needs no
// fence: a reader retries until the tags agree. A tag has the status and the pass's epoch, so what earlier
// passes left behind reads as invalid, and the states need not be cleared between them.
#pragma once

#include <bit>

#include <weft/block/block.hpp>
#include <weft/engine/gpu/tuning.hpp>
#include <weft/memory/workspace.hpp>
#include <weft/pipeline/view.hpp>
#include <weft/thread/atomic_ref.hpp>

namespace weft::inline WEFT_ABI::detail {

enum class tile_status : std::uint32_t {
  invalid,    // not published yet
  aggregate,  // the total of this tile
  prefix,     // the total of all tiles up to and including this one
};

/// Ring: blocks loop over any number of tiles, whose states share a ring buffer. A lap is half the ring, and
/// starts only when the previous lap is done, so no state is replaced while it may be read. Such a pass can
/// end early, by setting a bit in the ticket counter. A tile whose ticket lacks that bit is not the early
/// end's last; a block whose ticket has it waits to read the new number of tiles.
template <bool Ring>
class basic_tile_states {
 public:
  static constexpr std::size_t line_words = 16;

  /// States of `words` words, an even number, for at most `tiles` tiles. With 0 words, no tile may wait.
  basic_tile_states(workspace& work, std::size_t tiles, std::size_t words)
      : tiles_(tiles), end_(tiles), stride_(static_cast<unsigned>(words)) {
    if (tiles < 2 || words == 0) return;
    if constexpr (Ring) {
      const auto lap = static_cast<std::size_t>(work.properties().compute_units) * tuning::lap_tiles;
      lap_bits_ = static_cast<unsigned>(highest_bit(lap));
      tiles = min(tiles, std::size_t{2} << lap_bits_);
    }
    if (Ring || !work.keeps_tile_states()) {
      words_ = work.scratch<std::uint64_t>(line_words + tiles * stride_, 0);
      return;
    }
    scratch_block& block =
        work.lease(scratch_use::tile_states, bytes_for<std::uint64_t>(line_words + tiles * stride_));
    if (block.epoch == 0 || block.epoch == last_epoch) {
      runtime::set_bytes(block.data, 0, block.bytes, work.stream().stream);
      block.epoch = 0;
    }
    epoch_ = ++block.epoch;
    words_ = static_cast<std::uint64_t*>(block.data);
  }

  [[nodiscard]] WEFT_FN std::size_t tiles() const { return tiles_; }

  /// Makes the next launch take only the tiles from `first` up to `end`. Earlier launches have taken the rest
  /// before them, and their states stay valid.
  void continue_with(workspace& work, std::size_t first, std::size_t end) {
    first_ = first;
    end_ = end;
    if (Ring && first != 0 && words_ != nullptr)
      runtime::set_bytes(words_, 0, 2 * sizeof(std::uint64_t), work.stream().stream);
  }

  /// Between two launches: waits, and adopts the early end if the previous launch has set one.
  void learn_end(workspace& work) {
    if (const std::size_t found = work.read(words_ + 1); found != 0) tiles_ = found;
  }

  /// The end of this launch's tiles.
  [[nodiscard]] WEFT_FN std::size_t end() const { return min(end_, tiles_); }

  /// The same states, once the kernel knows how many tiles there are.
  WEFT_DEVICE_INLINE basic_tile_states with_tiles(std::size_t tiles) const {
    basic_tile_states known = *this;
    known.tiles_ = tiles;
    return known;
  }

  /// The tile that this block works on. All lower tiles have been taken by blocks that are running or done.
  template <class Block>
  WEFT_DEVICE_INLINE std::size_t take_tile(Block b) const {
    if ((!Ring && hardware::starts_blocks_in_order) || words_ == nullptr) return first_ + b.id();
    ticket& own = ticket_of(b);
    if (b.thread_id() == 0) {
      own.unreported = 0;
      take_ticket(own, 0);
    }
    b.sync();
    return own.tile;
  }

  template <class Block>
  WEFT_DEVICE_INLINE std::size_t take_tile_after(Block b, std::size_t finished) const {
    if (words_ == nullptr) {
      b.warp().sync();
      return finished + hardware::block_count();
    }
    ticket& own = ticket_of(b);
    b.sync();
    if (b.thread_id() == 0) {
      ++own.unreported;
      take_ticket(own, finished);
    }
    b.sync();
    return own.tile;
  }

  /// After take_tile(): the same states, with the number of tiles that was known when the ticket was taken.
  template <class Block>
  WEFT_DEVICE_INLINE basic_tile_states up_to_end(Block b) const {
    return words_ == nullptr ? *this : with_tiles(ticket_of(b).tiles);
  }

  /// Ends the pass after `tiles_for(the next tile to be taken)` tiles, unless it has an early end already.
  template <class TilesFor>
  WEFT_DEVICE_INLINE void end_early(const TilesFor& tiles_for) const {
    if (words_ == nullptr) return;
    const atomic_ref tickets(words_[0]);
    if ((tickets.load() & ending_mark) != 0) return;
    const std::uint64_t drawn = tickets.fetch_or(+ending_mark);
    if ((drawn & ending_mark) == 0) atomic_ref(words_[1]).store(tiles_for(min(first_ + drawn, end_)));
  }

  /// Brings a tile's line into L2 while its input loads, so that no store or poll waits for memory.
  WEFT_DEVICE_INLINE void prefetch(std::size_t tile) const {
    if (words_ != nullptr) hardware::prefetch_line(at(tile, 0));
  }

  /// `offset` is an even number of words.
  template <class T>
  WEFT_DEVICE_INLINE void publish(std::size_t tile, unsigned offset, tile_status state,
                                  const T& value) const {
    constexpr int count = words<T>::count;
    const auto bits = words<T>::of(value);
    const std::uint64_t tag = std::uint64_t{epoch_of(tile) << 2U | static_cast<std::uint32_t>(state)} << 32U;
    std::uint64_t* to = at(tile, offset);
    WEFT_UNROLL_BY(8)
    for (int i = 1; i < count; i += 2)
      hardware::store_two_relaxed(to + i - 1, tag | bits.word[i - 1], tag | bits.word[i]);
    if (count % 2 != 0) hardware::store_relaxed(to + count - 1, tag | bits.word[count - 1]);
  }

  template <class T>
  WEFT_DEVICE_INLINE tile_status read(std::size_t tile, unsigned offset, words<T>& bits) const {
    constexpr int count = words<T>::count;
    const std::uint64_t* from = at(tile, offset);
    std::uint32_t any = 0;
    std::uint32_t all = ~0U;
    const auto take = [&](int i, std::uint64_t word) {
      bits.word[i] = static_cast<std::uint32_t>(word);
      any |= static_cast<std::uint32_t>(word >> 32U);
      all &= static_cast<std::uint32_t>(word >> 32U);
    };
    WEFT_UNROLL_BY(8)
    for (int i = 1; i < count; i += 2) {
      std::uint64_t first = 0;
      std::uint64_t second = 0;
      hardware::load_two_relaxed(from + i - 1, first, second);
      take(i - 1, first);
      take(i, second);
    }
    if (count % 2 != 0) take(count - 1, hardware::load_relaxed(from + count - 1));
    return any == all && all >> 2U == epoch_of(tile) ? static_cast<tile_status>(all & 3U)
                                                     : tile_status::invalid;
  }

  /// Waits until a tile has published, and returns the value.
  template <class T>
  WEFT_DEVICE_INLINE T await(std::size_t tile, unsigned offset) const {
    words<T> bits{};
    while (read(tile, offset, bits) == tile_status::invalid) hardware::pause();
    return bits.value();
  }

 private:
  static constexpr std::uint32_t last_epoch = (1U << 30U) - 1;

  static constexpr std::uint64_t ending_mark = std::uint64_t{1} << 63U;

  struct ticket {
    std::size_t tile;
    std::size_t tiles;       // of the pass, as far as was known when the ticket was drawn
    std::size_t unreported;  // tiles that the block has done and not yet counted as retired
  };

  template <class Block>
  WEFT_DEVICE_INLINE static ticket& ticket_of(Block b) {
    return b.template shared<ticket, tile_status>();
  }

  // Takes the block's next ticket. One thread calls it, and `finished` is the block's previous tile.
  WEFT_DEVICE_INLINE void take_ticket(ticket& own, [[maybe_unused]] std::size_t finished) const {
    const std::uint64_t drawn = atomic_ref(words_[0]).fetch_add(1);
    const std::size_t tile = own.tile = first_ + (drawn & ~ending_mark);
    if constexpr (Ring) {
      const std::size_t tiles = own.tiles = (drawn & ending_mark) != 0 ? await_end() : tiles_;
      const std::size_t lap_start = tile >> lap_bits_ << lap_bits_;
      const bool leaves = tile >= min(end_, tiles);
      if (!leaves && lap_start <= finished) return;
      // Counting tiles as retired takes a fence, so it is put off until the block is done with its lap.
      if (own.unreported != 0) retired().fetch_add(own.unreported);
      own.unreported = 0;
      while (!leaves && retired().load() < lap_start) hardware::pause();
    } else if (tile == end_ - 1) {
      hardware::store_relaxed(words_, 0);  // ready for the next launch
    }
  }

  WEFT_DEVICE_INLINE std::size_t await_end() const {
    for (;; hardware::pause()) {
      if (const std::size_t tiles = atomic_ref(words_[1]).load(); tiles != 0) return tiles;
    }
  }

  // Three words precede the states: the ticket counter, the number of tiles after an early end, and this
  // count of the tiles that are done.
  WEFT_DEVICE_INLINE auto retired() const {
    return atomic_ref<std::uint64_t, memory_order::acq_rel>(words_[2]);
  }

  WEFT_DEVICE_INLINE std::uint64_t* at(std::size_t tile, unsigned offset) const {
    if constexpr (Ring) tile &= (std::size_t{2} << lap_bits_) - 1;
    return words_ + line_words + tile * stride_ + offset;
  }
  WEFT_DEVICE_INLINE std::uint32_t epoch_of(std::size_t tile) const {
    return Ring ? static_cast<std::uint32_t>((tile >> lap_bits_) / 2 % last_epoch) + 1 : epoch_;
  }

  std::uint64_t* words_ = nullptr;
  std::size_t tiles_, first_ = 0, end_;
  unsigned stride_;
  unsigned lap_bits_ = 0;
  std::uint32_t epoch_ = 1;
};

using tile_states = basic_tile_states<false>;

/// The words that a carry takes in a tile's state: an even number, so that they move in pairs.
template <class T>
inline constexpr unsigned state_words = static_cast<unsigned>(round_up(sizeof(T), 8) / 4);

}  // namespace weft::inline WEFT_ABI::detail

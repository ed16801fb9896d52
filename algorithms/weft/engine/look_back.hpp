// How GPU tiles tell later ones their totals, inside one kernel.
//
// Each tile has its place on a board. Every 64-bit word there holds 32 bits of a value beside a
// tag, so a value of any width needs no fence: a reader retries until the tags agree. A tag names the launch
// too, so what earlier launches left behind reads as nothing, and the board need not be cleared between them.
#pragma once

#include <bit>

#include <weft/block/block.hpp>
#include <weft/memory/workspace.hpp>
#include <weft/thread/atomic_ref.hpp>
#include <weft/warp/reduce.hpp>

namespace weft::inline WEFT_ABI::detail {

enum class posted : std::uint32_t {
  nothing,
  own,     // the total of this tile
  prefix,  // the total of all tiles up to and including this one
};

class tile_board {
 public:
  static constexpr std::size_t line_words = 16;

  /// A board for `tiles` tiles that each have `words` words, an even number; or none, and never wait.
  tile_board(workspace& work, std::size_t tiles, std::size_t words)
      : tiles_(tiles), stride_(static_cast<unsigned>(words)) {
    if (tiles < 2 || words == 0) return;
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

  /// The tile that this block works on. All lower tiles have been taken by blocks that are running or done.
  template <class Block>
  WEFT_DEVICE_INLINE std::size_t take_tile(Block b) const {
    if (hardware::starts_blocks_in_order || words_ == nullptr) return b.id();
    auto& ticket = b.template shared<std::uint64_t, tile_board>();
    if (b.thread_id() == 0) {
      ticket = atomic_ref(*words_).fetch_add(1);
      if (ticket == tiles_ - 1) hardware::store_relaxed(words_, 0);  // ready for the next launch
    }
    b.sync();
    return ticket;
  }

  /// Brings a tile's line into L2 while its input loads, so that no post or poll waits for memory.
  WEFT_DEVICE_INLINE void prefetch(std::size_t tile) const {
    if (words_ != nullptr) hardware::prefetch_line(at(tile, 0));
  }

  /// `offset` is an even number of words.
  template <class T>
  WEFT_DEVICE_INLINE void post(std::size_t tile, unsigned offset, posted state, const T& value) const {
    constexpr int count = words<T>::count;
    const auto bits = words<T>::of(value);
    const std::uint64_t tag = std::uint64_t{epoch_ << 2U | static_cast<std::uint32_t>(state)} << 32U;
    std::uint64_t* to = at(tile, offset);
    WEFT_UNROLL_BY(8)
    for (int i = 1; i < count; i += 2)
      hardware::store_two_relaxed(to + i - 1, tag | bits.word[i - 1], tag | bits.word[i]);
    if (count % 2 != 0) hardware::store_relaxed(to + count - 1, tag | bits.word[count - 1]);
  }

  template <class T>
  WEFT_DEVICE_INLINE posted read(std::size_t tile, unsigned offset, words<T>& bits) const {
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
    return any == all && all >> 2U == epoch_ ? static_cast<posted>(all & 3U) : posted::nothing;
  }

 private:
  static constexpr std::uint32_t last_epoch = (1U << 30U) - 1;

  // The first line holds the ticket.
  WEFT_DEVICE_INLINE std::uint64_t* at(std::size_t tile, unsigned offset) const {
    return words_ + line_words + tile * stride_ + offset;
  }

  std::uint64_t* words_ = nullptr;
  std::size_t tiles_;
  unsigned stride_;
  std::uint32_t epoch_ = 0;
};

/// The total of `seed` and all tiles before `tile`, whose own is `own`. Called by one whole warp of each
/// tile. A default-constructed T is the total of nothing.
template <class Warp, class T, class Join>
WEFT_DEVICE_INLINE T look_back(Warp w, const tile_board& board, unsigned offset, std::size_t tile,
                               const T& seed, const T& own, const Join& join) {
  const bool posts = w.thread_id() == 0 && tile + 1 < board.tiles();
  T before = tile == 0 ? seed : T{};
  if (posts && tile != 0) board.post(tile, offset, posted::own, own);
  if (tile > tuning::look_back_eager_tiles) hardware::sleep(tuning::look_back_nanoseconds);

  // A window of tiles at a time, a lane each, the nearest in the last lane; until one of them has its prefix.
  for (std::size_t end = tile; end != 0; end -= Warp::size) {
    const auto back = static_cast<std::size_t>(Warp::size - w.thread_id());
    words<T> bits{};
    lane_mask prefixes = 0;
    for (posted state = posted::nothing;; hardware::pause()) {
      if (state == posted::nothing && back <= end) state = board.read(end - back, offset, bits);
      prefixes = weft::warp_ballot(w, state == posted::prefix);
      const lane_mask missing = weft::warp_ballot(w, state == posted::nothing);
      if (missing == 0 || prefixes > missing) break;  // what lies behind the nearest prefix is not needed
    }
    const bool needed = prefixes >> w.thread_id() <= 1;
    detail::overwrite(before, join(weft::warp_reduce(w, needed ? bits.value() : T{}, join), before));
    if (prefixes != 0) break;
  }

  if (posts) board.post(tile, offset, posted::prefix, join(before, own));
  return before;
}

/// Combines the tiles' totals in order, as a tree whose every node is done by the last tile under it. Called
/// by one whole warp of each tile, with `total` in its first lane. The last tile alone gets true, and the
/// result.
template <class Warp, class T, class Join>
WEFT_DEVICE_INLINE bool combine_tiles(Warp w, const tile_board& board, unsigned offset, std::size_t tile,
                                      T& total, const Join& join) {
  const bool last = tile + 1 == board.tiles();
  const auto lane = static_cast<std::size_t>(w.thread_id());
  for (std::size_t node = tile, span = 1; node != 0; node /= Warp::size, span *= Warp::size) {
    const std::size_t elders = node % Warp::size;
    if (!last && elders != Warp::size - 1) break;
    words<T> bits{};
    while (lane < elders &&
           board.read((node - elders + lane + 1) * span - 1, offset, bits) == posted::nothing) {
      hardware::pause();
    }
    const T earlier = weft::warp_reduce(w, lane < elders ? bits.value() : T{}, join);
    if (lane == 0) detail::overwrite(total, join(earlier, total));
  }
  if (!last && lane == 0) board.post(tile, offset, posted::own, total);
  return last;
}

}  // namespace weft::inline WEFT_ABI::detail

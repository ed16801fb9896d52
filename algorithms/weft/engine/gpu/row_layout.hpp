// How a block's threads divide rows among them, and where those rows lie in shared memory.
//
// A team of threads takes a row, and each thread a run of consecutive elements. A tile is as many whole rows
// as fit, or one part of a row that does not.
#pragma once

#include <algorithm>
#include <bit>

#include <weft/backend/backend.hpp>
#include <weft/engine/gpu/tuning.hpp>
#include <weft/views/detail/rows.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Divides by a multiplication, which is exact while the product of dividend and divisor is below 2^31. The
/// default one gives 0.
class small_divider {
 public:
  small_divider() = default;
  explicit small_divider(std::size_t divisor)
      : inverse_(static_cast<std::uint32_t>(ceil_div(std::size_t{1} << 31U, divisor))) {}

  WEFT_DEVICE_INLINE unsigned operator()(unsigned k) const {
    return static_cast<unsigned>(std::uint64_t{2 * k} * inverse_ >> 32U);
  }

 private:
  std::uint32_t inverse_ = 0;
};

/// What a pass needs of shared memory.
struct row_needs {
  std::size_t slot_bytes;     // of all its columns together
  std::size_t element_bytes;  // of the source's
  std::size_t accesses;       // to a slot, in all the sweeps
  std::size_t copies;         // of a tile, to or from global memory
  bool whole_rows = false;    // a step needs the total of its whole row
};

class row_layout {
 public:
  static constexpr unsigned threads = tuning::row_threads;

  unsigned lanes = threads;  // of a team: a power of two
  unsigned items = 1;        // the slots of a thread

  unsigned width = 0;     // the elements of a row that are in one tile
  unsigned pitch = 0;     // the slots from one row to the next
  std::size_t parts = 1;  // the tiles of a row
  small_divider row_of;   // an element of the tile
  int lane_bits = 0;
  unsigned tile_rows = 1;
  unsigned slots = 0;  // of a column: a multiple of 16, so that every column is aligned

  /// The longest row that is one tile. A tile may be a third larger than usual, where that halves the teams.
  static std::size_t most_width(const row_needs& needs, const device_properties& device) {
    return stretched(fitting_items(SIZE_MAX, needs, device)) * threads;
  }

  row_layout(const row_grid& grid, const row_needs& needs, const device_properties& device) {
    const std::size_t fitting = fitting_items(grid.width, needs, device);
    const std::size_t busy =
        static_cast<std::size_t>(device.compute_units) * tuning::row_busy_tiles * threads;
    const std::size_t most = min(max(grid.size() / busy, tuning::row_least_items), fitting);
    if (grid.width <= stretched(fitting) * threads) {
      share_tiles(max(grid.width, 1), most, needs);
    } else {
      divide_rows(grid.width, max(most, fitting / 2), needs, device);
    }
    slots = round_up(tile_rows * pitch, 16);
  }

  [[nodiscard]] std::size_t tiles(const row_grid& grid) const {
    return ceil_div(grid.count, tile_rows) * parts;
  }

 private:
  // Several sweeps of wide rows spend much on their teams' scans, so their threads take longer runs.
  static std::size_t fitting_items(std::size_t length, const row_needs& needs,
                                   const device_properties& device) {
    const bool is_large = length >= 2 * threads && needs.accesses > 3 &&
                          device.shared_bytes_per_unit >= 3 * tuning::row_large_tile_bytes;
    return max((is_large ? tuning::row_large_tile_bytes : tuning::row_tile_bytes) / threads /
                   max(needs.slot_bytes, 2),
               1);
  }

  static std::size_t stretched(std::size_t items) { return (items * 4 / 3 - 1) | 1U; }

  // The least run of at least `count` elements that is an odd number of words, so that neighbouring threads
  // start in different banks. Beside a wide column, whole words would cost too much room.
  static unsigned odd_run(std::size_t count, const row_needs& needs) {
    const std::size_t per_word = needs.slot_bytes <= 8 ? max(4 / needs.element_bytes, 1) : 1;
    return static_cast<unsigned>((ceil_div(count, per_word) | 1U) * per_word);
  }

  void divide_rows(std::size_t length, std::size_t most, const row_needs& needs,
                   const device_properties& device) {
    parts = ceil_div(length, most * threads);
    const auto cluster = static_cast<std::size_t>(device.cluster_blocks);
    const std::size_t room = min(device.shared_bytes, device.shared_bytes_per_unit / 2) * 7 / 8;
    lane_bits = highest_bit(lanes);
    if (needs.whole_rows && ceil_div(length, cluster) * needs.slot_bytes <= room) parts = min(parts, cluster);
    items = odd_run(ceil_div(length, parts * threads), needs);
    width = pitch = items * threads;
    parts = ceil_div(length, width);
  }

  void share_tiles(std::size_t length, std::size_t most, const row_needs& needs) {
    width = pitch = static_cast<unsigned>(length);
    lanes = static_cast<unsigned>(min(std::bit_ceil(ceil_div(length, stretched(most))), threads));
    lane_bits = highest_bit(lanes);
    items = lanes == 1 ? width : odd_run(ceil_div(length, lanes), needs);
    if (lanes < 32) avoid_conflicts(needs);
    // A team takes several short rows, one after another.
    tile_rows = static_cast<unsigned>(max(most / ceil_div(pitch, lanes), 1)) * (threads / lanes);
    if (tile_rows > 1) row_of = small_divider(length);
  }

  // Several rows share a warp. Padding them leaves no bank conflict, but they are then copied a word at a
  // time, or an element, instead of 16 bytes.
  void avoid_conflicts(const row_needs& needs) {
    const unsigned least = odd_run(items, needs);
    // Copying is cheapest where a thread's words lie in the same column of every row.
    const std::size_t words = width * needs.element_bytes / max(needs.element_bytes, 4);
    const bool is_even = width * needs.element_bytes % 4 == 0 && threads % words == 0;
    const std::size_t copying = (is_even ? 1 : 3) * tuning::row_padding_accesses * needs.copies;
    std::size_t best = conflicts(items, needs) * needs.accesses;
    for (unsigned run = least; lanes > 1 && best > needs.accesses && run < least + least / 4;) {
      run = odd_run(run + odd_run(1, needs), needs);
      const std::size_t cost = conflicts(run, needs) * needs.accesses;
      if (cost < best) best = cost, items = run;
    }
    if (best > needs.accesses + copying) pitch = lanes * (items = least);
  }

  // The most words that the threads of a warp read from one bank at once.
  [[nodiscard]] std::size_t conflicts(unsigned run, const row_needs& needs) const {
    std::array<std::uint8_t, 32> reads{};
    std::size_t previous = SIZE_MAX;
    for (unsigned lane = 0; lane < 32; ++lane) {
      const std::size_t slot = (lane >> lane_bits) * pitch + (lane & (lanes - 1)) * run;
      const std::size_t word = slot * min(needs.element_bytes, 4) / 4;
      if (std::exchange(previous, word) != word) ++reads[word % 32];
    }
    return *std::max_element(reads.begin(), reads.end());
  }
};

}  // namespace weft::inline WEFT_ABI::detail

// The random permutation behind shuffle. Each position's image is computed independently of the others.
#pragma once

#include <weft/backend/cpu/simd.hpp>
#include <weft/engine/cpu/tuning.hpp>

namespace weft::inline WEFT_ABI::detail {

/// An integer, or 64 bits drawn from a generator.
struct shuffle_seed {
  std::uint64_t bits = 0;

  template <std::integral I>
  shuffle_seed(I seed) : bits(static_cast<std::uint64_t>(seed)) {}

  template <class Generator>
    requires std::unsigned_integral<std::invoke_result_t<Generator&>>
  shuffle_seed(
      Generator&& generator) {  // NOLINT(bugprone-forwarding-reference-overload): a seed is not callable
    for (int i = 0; i < 4; ++i) bits = bits * 0x9E3779B97F4A7C15U + generator();
  }
};

/// A keyed bijection of [0, size), as a Feistel network. A position is a (row, column) of a nearly square
/// grid, and the rounds take turns to add a hash of one to the other. A result of `size` or more goes through
/// the network again (cycle walking).
class random_permutation {
 public:
  random_permutation(std::size_t size, shuffle_seed seed)
      : size_(size),
        column_bits_(max(static_cast<unsigned>(std::bit_width(size)) / 2, min_bits)),
        rows_(max(ceil_div(size, std::size_t{1} << column_bits_), std::size_t{1} << min_bits)) {
    for (auto& key : keys_) {  // splitmix64
      std::uint64_t x = seed.bits += 0x9E3779B97F4A7C15U;
      x = (x ^ x >> 30U) * 0xBF58476D1CE4E5B9U;
      key = static_cast<std::uint32_t>((x ^ x >> 27U) * 0x94D049BB133111EBU >> 32U);
    }
  }

  template <class Site, class Table>
  WEFT_ANYWHERE typename Table::reference operator()(Site site, std::size_t i, const Table& table) const {
    const std::uint32_t last_column = (1U << column_bits_) - 1;
    do {
      std::uint64_t row = i >> column_bits_;
      auto column = static_cast<std::uint32_t>(i) & last_column;
      WEFT_UNROLL
      for (int k = 0; k < rounds; k += 2) {
        column = (column + hash(static_cast<std::uint32_t>(row) ^ keys_[k])) & last_column;
        row += hash(column ^ keys_[k + 1]) * rows_ >> 32U;
        if (row >= rows_) row -= rows_;
      }
      i = row << column_bits_ | column;
    } while (i >= size_);
    return table.at(site, i);
  }

  static constexpr std::size_t batch = tuning::cpu_shuffle_run;

  /// Writes the images of `count` positions from `first` on, on the CPU. `count` is at most `batch`, and the
  /// size must be below 2^61, as that of any array is.
  void images_from(std::size_t first, std::size_t count, std::size_t* images) const {
    simd::widest_for_arithmetic([this, first, count, images] {
      const unsigned bits = column_bits_;
      const std::size_t size = size_;
      std::uint32_t rows[batch];
      std::uint32_t columns[batch];
      const auto first_row = static_cast<std::uint32_t>(first >> bits);
      auto offset = static_cast<std::uint32_t>(first) & ((1U << bits) - 1);
      for (std::size_t i = 0, lanes = round_up(count, 8); i < lanes; ++i, ++offset) {
        rows[i] = first_row + (offset >> bits);
        columns[i] = offset & ((1U << bits) - 1);
      }
      std::size_t owners[batch];  // the index in `images` of each position that is still out of range
      std::size_t left = count;
      const auto go_round = [&](auto owner_of) {
        rotate_all(rows, columns, round_up(left, 8));
        for (std::size_t i = 0, landed = std::exchange(left, 0); i < landed; ++i) {
          const std::size_t image = std::size_t{rows[i]} << bits | columns[i];
          images[owner_of(i)] = image;
          if (image < size) [[likely]]
            continue;
          owners[left] = owner_of(i);
          rows[left] = rows[i];
          columns[left++] = columns[i];
        }
      };
      go_round(std::identity{});
      while (left != 0) go_round([&](std::size_t i) { return owners[i]; });
    });
  }

 private:
  // Each round depends on the last, so it is applied to all positions at once, which vectorises in 32 bits.
  void rotate_all(std::uint32_t* rows, std::uint32_t* columns, std::size_t count) const {
    const std::uint32_t last_column = (1U << column_bits_) - 1;
    const auto height = static_cast<std::uint32_t>(rows_);
    const auto rotate_rows = [&](std::uint32_t key, auto scaled) {
      for (std::size_t i = 0; i < count; ++i) {
        const std::uint32_t row = rows[i] + scaled(hash(columns[i] ^ key));
        rows[i] = min(row, row - height);
      }
    };
    for (int k = 0; k < rounds; k += 2) {
      const std::uint32_t key = keys_[k];
      for (std::size_t i = 0; i < count; ++i) columns[i] = (columns[i] + hash(rows[i] ^ key)) & last_column;
      if (height <= 1U << 16U) {
        rotate_rows(keys_[k + 1], [height](std::uint32_t h) {
          return ((h >> 16U) * height + ((h & 0xFFFFU) * height >> 16U)) >> 16U;
        });
      } else {
        rotate_rows(keys_[k + 1],
                    [height](std::uint64_t h) { return static_cast<std::uint32_t>(h * height >> 32U); });
      }
    }
  }

  // A small grid mixes poorly, so the grid is at least 16 by 16 however short the range is.
  static constexpr unsigned min_bits = 4;
  static constexpr int rounds = 12;

  static WEFT_ANYWHERE std::uint32_t hash(std::uint32_t x) {  // MurmurHash3's finaliser
    x = (x ^ x >> 16U) * 0x85EBCA6BU;
    x = (x ^ x >> 13U) * 0xC2B2AE35U;
    return x ^ x >> 16U;
  }

  std::size_t size_;
  unsigned column_bits_;
  std::uint64_t rows_;  // at most 2^32
  std::uint32_t keys_[rounds]{};
};

}  // namespace weft::inline WEFT_ABI::detail

// shuffle and shuffle_copy. The permutation depends only on the seed and the size, so every policy and
// machine gives the same one. It is not fit for cryptography.
#pragma once

#include <weft/algorithm/moving.hpp>
#include <weft/views/lookup.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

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

/// A keyed bijection of the positions below a size. They lie in a nearly square grid, whose rows and columns
/// are rotated in turn, each by a hash of its number. A position that lands past the size goes round again.
class random_permutation {
 public:
  random_permutation(std::size_t size, shuffle_seed seed)
      : size_(size),
        column_bits_(greater(static_cast<unsigned>(std::bit_width(size)) / 2, least_bits)),
        rows_(greater(ceil_div(size, std::size_t{1} << column_bits_), std::size_t{1} << least_bits)) {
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

 private:
  // A small grid mixes slowly, so a small range lies in a larger one.
  static constexpr unsigned least_bits = 4;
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

struct make_shuffled {
  shuffle_seed seed;

  template <class Table>
  auto operator()(const Table& table) const {
    return detail::tabulated(table.extent(), random_permutation(table.extent(), seed), table);
  }
};

}  // namespace detail

/// One pass, whose output may not overlap the input. Returns the part of `out` written.
template <execution_policy Policy, source In, output_for<In> Out>
auto shuffle_copy(const Policy& policy, In&& in, Out&& out, detail::shuffle_seed seed) {
  return detail::write_range("shuffle_copy", policy,
                             detail::over_indexed(detail::make_shuffled{seed}, views::all(in)), out);
}

template <execution_policy Policy, iterator In, iterator Out>
auto shuffle_copy(const Policy& policy, In first, In last, Out out, detail::shuffle_seed seed) {
  const auto in = detail::view_between("shuffle_copy", first, last);
  return detail::write_iterator("shuffle_copy", policy, detail::make_shuffled{seed}(in), out);
}

/// Two passes, through scratch as large as the range, all of which is returned.
template <execution_policy Policy, detail::rearrangeable R>
auto shuffle(const Policy& policy, R&& range, detail::shuffle_seed seed) {
  const auto view = views::all(range);
  const auto change = [&]<class Engine>(Engine& engine) {
    const auto data = detail::changeable(engine, view);
    if constexpr (Engine::on_gpu) {
      engine.write(detail::make_shuffled{seed}(engine.stored(data)), data);
    } else {
      detail::parking<detail::value_t<R>> aside(data.extent());
      engine.write(detail::moving_from(data), aside.in());
      engine.write(detail::make_shuffled{seed}(aside.out()), data);
    }
  };
  return detail::part_from<detail::view_t<R>>(
      detail::begin_of(range),
      detail::run_change("shuffle", policy, view.extent() < 2, view.extent(), change));
}

template <execution_policy Policy, detail::rearrangeable_at It>
auto shuffle(const Policy& policy, It first, It last, detail::shuffle_seed seed) {
  return detail::only_if_deferred<Policy>(
      weft::shuffle(policy, detail::range_between("shuffle", first, last), seed));
}

}  // namespace weft::inline WEFT_ABI

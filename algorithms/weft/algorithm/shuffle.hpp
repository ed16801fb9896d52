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

  static constexpr std::size_t batch = tuning::cpu_shuffle_run;

  /// The same permutation on the CPU, for `count` positions from `first` on, at most a batch. The size is
  /// below 2^61, as that of any memory is.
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
      std::size_t owners[batch];  // of the positions that go round again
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
  // A position's rounds wait for each other, so all take each round together, in 32-bit lanes.
  void rotate_all(std::uint32_t* rows, std::uint32_t* columns, std::size_t count) const {
    const std::uint32_t last_column = (1U << column_bits_) - 1;
    const auto height = static_cast<std::uint32_t>(rows_);
    const auto rotate_rows = [&](std::uint32_t key, auto scaled) {
      for (std::size_t i = 0; i < count; ++i) {
        const std::uint32_t row = rows[i] + scaled(hash(columns[i] ^ key));
        rows[i] = lesser(row, row - height);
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

/// On the CPU, between resolved views of one size.
template <class Engine, class Table, class Out>
void write_shuffled(const Engine& engine, const Table& table, const Out& out, shuffle_seed seed) {
  const random_permutation permutation(table.extent(), seed);
  cpu_team team(table.extent(), tiling::any,
                on_threads<Engine, Table, Out> ? tuning::cpu_tile_least : unknown_extent);
  engine.in_tiles(team, [&](std::size_t /*tile*/, std::size_t first, std::size_t last) {
    const tuple own(table, out);
    std::size_t images[random_permutation::batch];
    for (std::size_t count = 0; first < last; first += count) {
      count = lesser(last - first, std::size(images));
      permutation.images_from(first, count, images);
      for (std::size_t i = 0; i < count; ++i)
        detail::assign_at<typename Table::value_type>(weft::get<1>(own), first + i,
                                                      weft::get<0>(own)[images[i]]);
    }
  });
}

/// Returns the number written.
template <class Policy, class View, class Out>
auto copy_shuffled(const Policy& policy, const View& view, const Out& out, shuffle_seed seed) {
  constexpr const char* call = "shuffle_copy";
  if constexpr (own_policy<Policy>::where != processor::gpu && sliceable<View>) {
    return detail::run_change(call, policy, view.extent() == 0, view.extent(), [&](auto& engine) {
      require_room(call, view.extent(), out.extent());
      detail::write_shuffled(engine, engine.resolve(view), engine.resolve(out.slice(0, view.extent())), seed);
    });
  } else {
    return detail::run_copy(call, policy, detail::over_indexed(make_shuffled{seed}, view), out);
  }
}

}  // namespace detail

/// One pass, whose output may not overlap the input. Returns the part of `out` written.
template <execution_policy Policy, source In, output_for<In> Out>
auto shuffle_copy(const Policy& policy, In&& in, Out&& out, detail::shuffle_seed seed) {
  return detail::part_from<detail::view_t<In>>(
      detail::begin_of(out), detail::copy_shuffled(policy, views::all(in), views::all(out), seed));
}

template <execution_policy Policy, iterator In, iterator Out>
auto shuffle_copy(const Policy& policy, In first, In last, Out out, detail::shuffle_seed seed) {
  const auto in = detail::view_between("shuffle_copy", first, last);
  return detail::end_from<decltype(in)>(
      out, detail::copy_shuffled(policy, in, detail::view_at(out, detail::unknown_extent), seed));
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
      detail::write_shuffled(engine, aside.out(), data, seed);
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

// Stable sorts of a block's items, blocked before and after. With a count, a merge sort compares and sorts
// only the first `valid` elements. A radix sort orders floats by their bits: -0.0 comes before +0.0, and a
// NaN beyond the infinity of its sign.
#pragma once

#include <weft/block/collectives.hpp>
#include <weft/block/exchange.hpp>
#include <weft/warp/sort.hpp>

namespace weft::inline WEFT_ABI {

struct radix_order {
  bool descending = false;
  int begin_bit = 0;  ///< only these bits of the keys count
  int end_bit = 64;
};

template <class T>
concept radix_key = std::is_arithmetic_v<T> && sizeof(T) <= 8;

namespace detail {

/// A key as an unsigned number that sorts ascending, and back.
template <class Key>
struct radix_code {
  using bits = std::conditional_t<sizeof(Key) == 8, std::uint64_t, word_for<sizeof(Key)>>;
  static constexpr bits ones = std::numeric_limits<bits>::max();
  static constexpr bits sign = std::is_signed_v<Key> ? ones - ones / 2 : 0;

  bits reversal;

  WEFT_DEVICE_INLINE bits encode(Key key) const {
    const auto raw = std::bit_cast<bits>(key);
    return static_cast<bits>(raw ^ flips((raw & sign) != 0) ^ reversal);
  }
  WEFT_DEVICE_INLINE Key decode(bits code) const {
    const auto ascending = static_cast<bits>(code ^ reversal);
    return std::bit_cast<Key>(static_cast<bits>(ascending ^ flips((ascending & sign) == 0)));
  }
  WEFT_DEVICE_INLINE static bits flips(bool negative) {
    return std::is_floating_point_v<Key> && negative ? +ones : +sign;
  }
};

/// Two bits a pass, so that one scan of four 16-bit counts ranks every item.
template <class Block, class Record, std::size_t N>
WEFT_DEVICE_INLINE void portable_radix_sort(Block b, std::array<Record, N>& records, int begin_bit,
                                            int end_bit) {
  static_assert(Block::size * N < 65536, "weft: a block sorts fewer than 65,536 items");
  for (int bit = begin_bit; bit < end_bit; bit += 2) {
    const unsigned mask = end_bit - bit == 1 ? 1 : 3;
    const auto field = [&](std::size_t i) {
      return (static_cast<unsigned>(weft::get<0>(records[i]) >> bit) & mask) * 16;
    };
    auto counts = make_items<N>([&](std::size_t i) { return std::uint64_t{1} << field(i); });
    const std::uint64_t totals = weft::block_exclusive_scan(b, counts, std::plus<>{}, std::uint64_t{0});
    const std::uint64_t starts = totals * 0x0001'0001'0001'0000U;  // each field: the sum of those below it
    const auto ranks = make_items<N>(
        [&](std::size_t i) { return static_cast<std::uint16_t>((starts + counts[i]) >> field(i)); });
    scatter<exchange_kind::scatter_to_blocked>(b, records, ranks);
  }
}

template <class Block, class Key, std::size_t N, class... Value>
WEFT_DEVICE_INLINE void radix_sort(Block b, radix_order order, std::array<Key, N>& keys,
                                   std::array<Value, N>&... values) {
  using bits = typename radix_code<Key>::bits;
  using value = value_or_none<Value...>;
  const int begin_bit = max(order.begin_bit, 0);
  const int end_bit = min(order.end_bit, int{sizeof(Key) * 8});
  if (begin_bit >= end_bit) return;
  const radix_code<Key> code{static_cast<bits>(order.descending ? -1 : 0)};
  auto codes = make_items<N>([&](std::size_t i) { return code.encode(keys[i]); });
  if constexpr (requires { typename Block::library::template radix_sort<bits, N, value>; }) {
    run_tool<typename Block::library::template radix_sort<bits, N, value>>(
        b, begin_bit, end_bit, as_c_array(codes), as_c_array(values)...);
  } else {
    as_records([&](auto& records) { portable_radix_sort(b, records, begin_bit, end_bit); }, codes, values...);
  }
  keys = make_items<N>([&](std::size_t i) { return code.decode(codes[i]); });
}

}  // namespace detail

template <block_group Block, device_element Key, std::size_t N, ordering_on<Key> Less = std::less<>,
          detail::valid_count Valid = detail::all_valid>
WEFT_DEVICE_INLINE void block_merge_sort(Block b, std::array<Key, N>& keys, Less less = {},
                                         Valid valid = {}) {
  detail::merge_sort(b, less, valid, keys);
}

template <block_group Block, device_element Key, device_element Value, std::size_t N,
          ordering_on<Key> Less = std::less<>, detail::valid_count Valid = detail::all_valid>
WEFT_DEVICE_INLINE void block_merge_sort(Block b, std::array<Key, N>& keys, std::array<Value, N>& values,
                                         Less less = {}, Valid valid = {}) {
  detail::merge_sort(b, less, valid, keys, values);
}

template <block_group Block, radix_key Key, std::size_t N>
WEFT_DEVICE_INLINE void block_radix_sort(Block b, std::array<Key, N>& keys, radix_order order = {}) {
  detail::radix_sort(b, order, keys);
}

template <block_group Block, radix_key Key, device_element Value, std::size_t N>
WEFT_DEVICE_INLINE void block_radix_sort(Block b, std::array<Key, N>& keys, std::array<Value, N>& values,
                                         radix_order order = {}) {
  detail::radix_sort(b, order, keys, values);
}

}  // namespace weft::inline WEFT_ABI

// Warp and block sorts: the vendor's and the portable ones against std::stable_sort.
#include <cmath>

#include "../support/kernels.hpp"

namespace test {

LOWERING_SUITE(sorts);

constexpr std::size_t n = 3;

/// Sorts the keys alone into the first tile, and with their positions into the second; the positions go in
/// `order`.
template <class Sort>
struct sort_both_ways {
  Sort sort;
  u32* order;

  template <class Block, class Key>
  WEFT_DEVICE void operator()(Block b, Key* data) const {
    const int first = b.thread_id() * int{n};
    auto alone = items_at<Key, n>(data + first);
    auto keys = alone;
    auto values = items_at<u32, n>(order + first);
    sort(b, alone);
    sort(b, keys, values);
    put_items(data + first, alone);
    put_items(data + Block::size * int{n} + first, keys);
    put_items(order + first, values);
  }
};

/// Each run of `run` elements must have its first `valid` in the stable order of `less`.
template <class Lowering, int Threads, class Key, class Sort, class Less>
void check_sort(std::vector<Key> keys, Sort sort, Less less, std::ptrdiff_t run = Threads * n,
                std::ptrdiff_t valid = Threads * n) {
  auto expected = positions(Threads * n);
  auto order = put(expected);
  for (auto first = expected.begin(); first != expected.end(); first += run) {
    std::stable_sort(first, first + std::min(valid, run),
                     [&](u32 a, u32 b) { return less(keys[a], keys[b]); });
  }
  auto sorted = mapped(expected, [&](u32 i) { return keys[i]; });
  const auto once = sorted;
  sorted.insert(sorted.end(), once.begin(), once.end());
  keys.resize(sorted.size(), keys[0]);
  EXPECT_TRUE(same(in_block<Threads, Lowering>(sort_both_ways<Sort>{sort, order.data()}, keys), sorted))
      << valid << " valid";
  EXPECT_TRUE(same(fetch(order), expected)) << valid << " valid";
}

/// Leaves many ties between keys that differ.
struct by_tens {
  WEFT_FN bool operator()(u32 a, u32 b) const { return a / 10 < b / 10; }
  WEFT_FN bool operator()(const affine& a, const affine& b) const { return (*this)(a.a, b.a); }
};

/// Width 0 is the block.
template <int Width, class Valid = weft::detail::all_valid>
struct merge_sort {
  Valid valid{};

  template <class Block, class... Columns>
  WEFT_DEVICE void operator()(Block b, Columns&... columns) const {
    if constexpr (Width == 0) {
      weft::block_merge_sort(b, columns..., by_tens{}, valid);
    } else {
      weft::warp_sort(b.template warp<Width>(), columns..., by_tens{}, valid);
    }
  }
};

TYPED_TEST(sorts, warp_sort_at_each_width) {
  const auto keys = random_values<u32>(128 * n, 200);
  each_width([&](auto width) {
    check_sort<TypeParam, 128>(keys, merge_sort<width.value>{}, by_tens{}, width.value * n);
  });
  check_sort<TypeParam, 128>(keys, merge_sort<16, int>{29}, by_tens{}, 16 * n, 29);
}

TYPED_TEST(sorts, block_merge_sort) {
  check_sort<TypeParam, 256>(random_values<u32>(256 * n), merge_sort<0>{}, by_tens{});
  for (const int valid : {0, 1, 2, 97, 299, 300}) {
    check_sort<TypeParam, 100>(random_values<affine>(100 * n), merge_sort<0, int>{valid}, by_tens{}, 100 * n,
                               valid);
  }
}

struct radix_sort {
  weft::radix_order order;

  template <class Block, class... Columns>
  WEFT_DEVICE void operator()(Block b, Columns&... columns) const {
    weft::block_radix_sort(b, columns..., order);
  }
};

template <class Lowering, int Threads, class Key>
void check_radix() {
  auto keys = mapped(random_values<int>(Threads * n, 200),
                     [](int x) { return static_cast<Key>(std::is_signed_v<Key> ? x - 100 : x); });
  keys[5] = std::numeric_limits<Key>::max();
  keys[9] = std::numeric_limits<Key>::lowest();
  if constexpr (std::is_floating_point_v<Key>) keys[1] = -std::numeric_limits<Key>::infinity();
  check_sort<Lowering, Threads>(keys, radix_sort{}, std::less<>{});
  check_sort<Lowering, Threads>(keys, radix_sort{{.descending = true}}, std::greater<>{});
}

TYPED_TEST(sorts, block_radix_sort) {
  check_radix<TypeParam, 128, std::int8_t>();
  check_radix<TypeParam, 128, float>();
  check_radix<TypeParam, 64, std::int64_t>();
  check_radix<TypeParam, 100, u16>();
}

TYPED_TEST(sorts, block_radix_sort_on_part_of_a_key) {
  for (const int end : {8, 13, 16}) {
    const auto part = [end](u32 x) { return x % (1U << end) >> 8U; };
    check_sort<TypeParam, 128>(random_values<u32>(128 * n, 1 << 20),
                               radix_sort{{.begin_bit = 8, .end_bit = end}},
                               [&](u32 a, u32 b) { return part(a) < part(b); });
  }
}

}  // namespace test

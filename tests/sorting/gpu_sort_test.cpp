// What only a GPU's sorts have: graphs, scratch that can run out, the counting sort, and `seq` in a kernel.
#include "../support/graph.hpp"
#include "../support/sorting.hpp"

namespace test {

TEST(gpu_sorts, a_graph_sorts_each_input) {
  const weft::queue q;
  std::vector<u32> ends{0};
  for (u32 s = 0; s < 600; ++s) ends.push_back(ends.back() + (s == 77 ? 21'000 : s % 40));
  const auto offsets = put(ends);
  weft::device_vector<u32> x(ends.back(), q);
  const graph captured(q, [&] { weft::segmented_sort(weft::gpu.on(q).async(), x, offsets); });
  for (const keys shape : {keys::uniform, keys::nested, keys::falling}) {
    auto host = shaped<u32>(shape, x.size());
    q.copy(host.data(), x.data(), x.size());
    captured.replay();
    q.wait();
    for (std::size_t s = 0; s < 600; ++s) std::sort(host.begin() + ends[s], host.begin() + ends[s + 1]);
    EXPECT_TRUE(same(fetch(x), host));
  }
}

/// Grants so many requests, and adds up their bytes.
struct rationed_resource {
  int grants;
  std::size_t granted = 0;

  void* allocate(std::size_t bytes, weft::native_stream stream) {
    if (grants-- <= 0) throw std::bad_alloc();
    granted += bytes;
    return weft::detail::runtime::allocate_in_order(bytes, stream);
  }
  static void deallocate(void* p, std::size_t /*bytes*/, weft::native_stream stream) {
    weft::detail::runtime::deallocate_in_order(p, stream);
  }
};

/// Refuses each of a sort's requests in turn, which must leave the keys alone. Returns the bytes that it
/// needs.
template <class Sort>
std::size_t scratch_of(std::size_t n, const Sort& sort) {
  const weft::queue plain;
  const auto host = shaped<u32>(keys::uniform, n);
  auto x = put(host);
  for (int grants = 0;; ++grants) {
    rationed_resource resource{grants};
    try {
      sort(weft::gpu.on(weft::queue(plain.native(), &resource)), x);
      EXPECT_NE(grants, 0);
      EXPECT_TRUE(std::ranges::is_sorted(fetch(x), by_upper_bits{}));
      return resource.granted;
    } catch (const std::bad_alloc&) {
      EXPECT_TRUE(same(fetch(x), host)) << grants;
    }
  }
}

TEST(gpu_sorts, scratch_is_a_copy_and_a_twentieth_and_comes_first) {
  const std::size_t n = weft::config::backend == weft::backend::emulator ? 100'000 : 2'000'000;
  const auto most = [&](std::size_t bytes) { return n * bytes * 105 / 100; };
  EXPECT_LE(scratch_of(n, [](auto policy, auto& x) { weft::sort(policy, x); }), most(4));
  EXPECT_LE(scratch_of(n, [](auto policy, auto& x) { weft::sort(policy, x, by_upper_bits{}); }), most(4));
  weft::device_vector<u8> values(n);
  EXPECT_LE(scratch_of(n, [&](auto policy, auto& x) { weft::stable_sort_by_key(policy, x, values); }),
            most(5));
}

TEST(gpu_sorts, keys_of_few_codes_take_the_counting_sort) {
  const std::size_t n = weft::config::backend == weft::backend::emulator ? 140'001 : 16'000'001;
  // The second span ends at the greatest code, past which the outlier would seem to lie.
  for (const auto& [low, span] :
       std::vector<std::pair<u32, u32>>{{0x7000'0000U, 65'536U}, {0U - 3000, 3000U}}) {
    auto host = random_values<u32>(n, span);
    for (u32& v : host) v = low + (v % 2 == 0 ? v : 701);  // one count passes 2^16
    for (const bool outlier : {false, true}) {
      if (outlier) host[n / 2] = 5;
      auto x = put(host);
      weft::sort(weft::gpu, x);
      auto expected = host;
      std::ranges::sort(expected);
      EXPECT_TRUE(same(fetch(x), expected)) << low << ' ' << outlier;
    }
  }
}

struct widened_byte {
  template <std::size_t Bytes>
  WEFT_FN u64 operator()(const blob<Bytes>& x) const {
    return first_byte{}(x);
  }
};

template <std::size_t Bytes, bool Stable, class Offsets>
constexpr bool tiles_fit() {
  namespace detail = weft::detail;
  using data = detail::device_span<blob<Bytes>>;
  using level =
      detail::radix_level<data, detail::masked_coder<blob<Bytes>, std::less<>, widened_byte, Stable>,
                          Offsets>;
  const std::size_t split =
      sizeof(typename detail::radix_split<level>::storage) + (Stable ? sizeof(detail::split_tables) : 0);
  return std::max(level::splits ? split : 0, sizeof(typename detail::radix_finish<level>::storage)) <=
         detail::sorter_bytes;
}

template <std::size_t... I>
constexpr bool all_tiles_fit(std::index_sequence<I...> /*sizes*/) {
  return ((tiles_fit<I + 1, false, weft::detail::unsegmented>() &&
           tiles_fit<I + 1, true, weft::detail::unsegmented>() &&
           tiles_fit<I + 1, true, weft::detail::device_span<u32>>()) &&
          ...);
}
static_assert(all_tiles_fit(std::make_index_sequence<weft::detail::tuning::sort_record_bytes>{}));

struct sort_rows {
  u32* data;
  u32 length;
  WEFT_FN void operator()(u32 row) const {
    weft::stable_sort(weft::seq, data + row * length, data + (row + 1) * length, by_upper_bits{});
  }
};

TEST(gpu_sorts, seq_sorts_inside_a_kernel) {
  auto host = random_values<u32>(3700, 400);
  auto x = put(host);
  weft::for_each(weft::gpu, views::iota(0U, 20U), sort_rows{x.data(), 185});
  for (auto row = host.begin(); row != host.end(); row += 185)
    std::stable_sort(row, row + 185, by_upper_bits{});
  EXPECT_TRUE(same(fetch(x), host));
}

}  // namespace test

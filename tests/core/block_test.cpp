// Neighbours, histograms and run-length decoding: the vendor's and the portable ones against plain loops.
#include "../support/kernels.hpp"

namespace test {

LOWERING_SUITE(blocks);

struct neighbours {
  template <class Block>
  WEFT_DEVICE void operator()(Block b, int* data) const {
    int* mine = data + b.thread_id() * 2;
    const auto items = items_at<int, 2>(mine);
    const auto show = [&](const auto& results) {
      mine[0] = results[0];
      mine[1] = results[1];
      mine += Block::size * 2;
    };
    const auto both_ways = [&](auto... edge) {
      show(weft::block_flag_heads(b, items, std::less<>{}, edge...));
      show(weft::block_flag_tails(b, items, std::less<>{}, edge...));
      auto left = items;
      auto right = items;
      weft::block_adjacent_difference(b, left, std::minus<>{}, edge...);
      weft::block_adjacent_difference_right(b, right, std::minus<>{}, edge...);
      show(left);
      show(right);
    };
    both_ways();
    both_ways(2);
  }
};

template <class Lowering, std::size_t Threads>
void check_neighbours() {
  constexpr std::size_t tile = Threads * 2;
  auto in = random_values<int>(8 * tile, 4);
  in[0] = 1;
  in[tile - 1] = 3;
  auto expected = in;
  for (std::size_t i = 0; i < tile; ++i) {
    const int before = i == 0 ? 2 : in[i - 1];
    const int after = i == tile - 1 ? 2 : in[i + 1];
    const std::array<int, 4> with_edge{before < in[i] ? 1 : 0, in[i] < after ? 1 : 0, in[i] - before,
                                       in[i] - after};
    for (std::size_t k = 0; k < 8; ++k) expected[k * tile + i] = with_edge[k % 4];
  }
  expected[0] = expected[2 * tile - 1] = 1;
  expected[2 * tile] = in[0];
  expected[4 * tile - 1] = in[tile - 1];
  EXPECT_TRUE(same(in_block<Threads, Lowering>(neighbours{}, in), expected)) << Threads << " threads";
}

TYPED_TEST(blocks, flags_and_differences_with_and_without_an_edge) {
  check_neighbours<TypeParam, 1>();
  check_neighbours<TypeParam, 100>();
  check_neighbours<TypeParam, 256>();
}

constexpr std::size_t bins = 200;

struct histograms {
  template <class Block>
  WEFT_DEVICE void operator()(Block b, u32* data) const {
    const auto items = items_at<u32, 3>(data + b.thread_id() * 3);
    auto& counts = b.template shared<std::array<unsigned, bins>>();
    weft::block_histogram(b, items, counts, 5);
    weft::block_histogram(b, items, counts);
    weft::block_histogram_add(b, items, counts, 100);
    for (auto bin = static_cast<std::size_t>(b.thread_id()); bin < bins; bin += Block::size)
      data[bin] = counts[bin];
  }
};

TYPED_TEST(blocks, histogram) {
  for (const u64 below : {u64{1}, u64{bins}}) {
    const auto in = random_values<u32>(128 * 3, below);
    auto expected = in;
    std::fill_n(expected.begin(), bins, 0);
    for (std::size_t i = 0; i < in.size(); ++i) expected[in[i]] += i < 100 ? 2U : 1U;
    EXPECT_TRUE(same(in_block<128, TypeParam>(histograms{}, in), expected));
  }
}

/// Element i of the input is the length of run i, whose value is i; each decoded element is value * 10,000 +
/// rank.
struct decode {
  u32* out;

  template <class Block>
  WEFT_DEVICE void operator()(Block b, u32* lengths) const {
    const auto first = static_cast<u32>(b.thread_id()) * 2;
    const std::size_t total = weft::block_run_length_decode<3>(
        b, std::array<u32, 2>{first, first + 1}, items_at<u32, 2>(lengths + first),
        [&](const weft::decoded_tile<u32, 3>& tile) {
          auto items = tile.items;
          for (std::size_t i = 0; i < 3; ++i) items[i] = items[i] * 10'000 + static_cast<u32>(tile.ranks[i]);
          weft::block_store<weft::store_method::transpose>(b, out + tile.first, items, tile.valid);
        });
    lengths[first] = static_cast<u32>(total);
  }
};

TYPED_TEST(blocks, run_length_decode_with_empty_and_long_runs) {
  for (const u64 below : {1U, 3U, 40U}) {
    auto lengths = random_values<u32>(128, below);
    if (below > 1) lengths[77] = 1000;
    std::vector<u32> expected;
    for (u32 run = 0; run < lengths.size(); ++run) {
      for (u32 rank = 0; rank < lengths[run]; ++rank) expected.push_back(run * 10'000 + rank);
    }
    weft::device_vector<u32> out(expected.size());
    EXPECT_EQ((in_block<64, TypeParam>(decode{out.data()}, lengths)[126]), expected.size());
    EXPECT_TRUE(same(fetch(out), expected));
  }
}

}  // namespace test

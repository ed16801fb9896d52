// Thread, warp and block scans and reductions: the vendor's and the portable ones against the same
// expectations.
#include "../support/kernels.hpp"

namespace test {

LOWERING_SUITE(collectives);

template <class T>
struct thread_scans {
  using items = std::array<T, 4>;
  template <class Block>
  WEFT_DEVICE void operator()(Block /*b*/, items* data) const {
    const std::plus<> plus;
    data[5] = {weft::thread_inclusive_scan(data[0], plus),
               weft::thread_inclusive_scan(data[1], plus, T{10}, 3),
               weft::thread_exclusive_scan(data[2], plus, T{10}),
               weft::thread_exclusive_scan(data[3], plus, std::nullopt, 3)};
    data[4][0] =
        weft::thread_reduce(data[4], plus, std::nullopt, 2) * 100 + weft::thread_reduce(data[4], plus, T{5});
  }
};

TYPED_TEST(collectives, thread_scans_take_a_prefix_and_a_count) {
  using items = std::array<int, 4>;
  const auto found = in_block<1, TypeParam>(thread_scans<int>{}, std::vector<items>(6, {1, 2, 3, 4}));
  EXPECT_TRUE(same(
      found,
      {{1, 3, 6, 10}, {11, 13, 16, 4}, {10, 11, 13, 16}, {1, 1, 3, 4}, {315, 2, 3, 4}, {10, 16, 20, 6}}));
}

template <int Width>
struct warp_collectives {
  template <class Block, class T>
  WEFT_DEVICE void operator()(Block b, T* data) const {
    const auto w = b.template warp<Width>();
    T* mine = data + b.thread_id();
    const T value = *mine;
    mine[0] = weft::warp_inclusive_scan(w, value, std::plus<>{});
    mine[Block::size] = weft::warp_exclusive_scan(w, value, std::plus<>{}, T(9));
    mine[2 * Block::size] = weft::warp_reduce(w, value, std::plus<>{});
    mine[3 * Block::size] = weft::warp_reduce(w, value, std::plus<>{}, w.id() % Width + 1);
  }
};

template <class T, int Width, class Lowering>
void check_warp() {
  constexpr std::size_t threads = 128;
  const auto in = random_values<T>(4 * threads);
  auto expected = in;
  for (std::size_t t = 0; t < threads; ++t) {
    const auto first = in.begin() + static_cast<std::ptrdiff_t>(t / Width * Width);
    const auto lane = static_cast<std::ptrdiff_t>(t % Width);
    expected[t] = std::accumulate(first + 1, first + lane + 1, *first);
    expected[threads + t] = std::accumulate(first, first + lane, T(9));
    expected[2 * threads + t] = std::accumulate(first + 1, first + Width, *first);
    expected[3 * threads + t] =
        std::accumulate(first + 1, first + static_cast<std::ptrdiff_t>(t / Width % Width + 1), *first);
  }
  EXPECT_TRUE(same(in_block<threads, Lowering>(warp_collectives<Width>{}, in), expected))
      << "width " << Width;
}

TYPED_TEST(collectives, warps_of_each_width) {
  each_width([](auto width) {
    check_warp<u32, width.value, TypeParam>();
    check_warp<affine, width.value, TypeParam>();
  });
}

template <int Width>
struct segments_and_shuffles {
  template <class Block, class T>
  WEFT_DEVICE void operator()(Block b, T* data) const {
    const auto w = b.template warp<Width>();
    T* mine = data + b.thread_id();
    const T value = *mine;
    const bool head = b.thread_id() % 5 == 0 && b.thread_id() < 70;
    mine[0] = weft::warp_segmented_scan(w, value, head, std::plus<>{});
    mine[Block::size] = weft::warp_segmented_reduce(w, value, head, std::plus<>{});
    mine[2 * Block::size] = weft::warp_shuffle_up(w, value, 1) + weft::warp_shuffle_down(w, value, 1);
    mine[3 * Block::size] =
        weft::warp_shuffle_xor(w, value, Width - 1) + weft::warp_broadcast(w, value, Width - 1);
    mine[4 * Block::size] = T(static_cast<u32>(weft::warp_ballot(w, head) % 1'000'003));
  }
};

template <class T, std::size_t Width, class Lowering>
void check_segments() {
  constexpr std::size_t threads = 128;
  const auto in = random_values<T>(5 * threads);
  const auto head = [](std::size_t t) { return t % 5 == 0 && t < 70; };
  auto expected = in;
  for (std::size_t t = 1; t < threads; ++t) {
    if (t % Width != 0 && !head(t)) expected[t] = expected[t - 1] + in[t];
  }
  for (std::size_t t = threads; t-- > 0;) {
    const std::size_t first = t - t % Width;
    const std::size_t last = first + Width - 1;
    expected[threads + t] = t == last || head(t + 1) ? expected[t] : expected[threads + t + 1];
    expected[2 * threads + t] = in[t == first ? t : t - 1] + in[t == last ? t : t + 1];
    expected[3 * threads + t] = in[first + last - t] + in[last];
    u64 votes = 0;
    for (std::size_t lane = 0; lane < Width; ++lane) votes |= u64{head(first + lane)} << lane;
    expected[4 * threads + t] = T(static_cast<u32>(votes % 1'000'003));
  }
  EXPECT_TRUE(same(in_block<threads, Lowering>(segments_and_shuffles<Width>{}, in), expected))
      << "width " << Width;
}

TYPED_TEST(collectives, segments_shuffles_and_ballots_at_each_width) {
  each_width([](auto width) {
    check_segments<u32, width.value, TypeParam>();
    check_segments<affine, width.value, TypeParam>();
  });
}

struct single_values {
  template <class Block>
  WEFT_DEVICE void operator()(Block b, u32* data) const {
    u32& mine = data[b.thread_id()];
    mine = weft::block_inclusive_scan(b, mine, std::plus<>{}, 1U) * 1'000'000 +
           weft::block_exclusive_scan(b, mine, std::plus<>{}, 2U) * 1000 +
           weft::block_reduce(b, mine, std::plus<>{}, 50);
  }
};

TYPED_TEST(collectives, one_value_a_thread) {
  EXPECT_TRUE(same(in_block<128, TypeParam>(single_values{}, std::vector<u32>(128, 1)),
                   mapped(positions(128), [](u32 t) { return (t + 2) * 1'001'000 + 50; })));
}

struct scans_again {
  template <class Block>
  WEFT_DEVICE void operator()(Block b, u32* data) const {
    u32& mine = data[b.thread_id()];
    for (int round = 0; round < 50; ++round) mine = weft::block_inclusive_scan(b, mine, std::plus<>{});
  }
};

// With no other call between, a quick warp would overwrite the totals that a slow one has yet to read.
TYPED_TEST(collectives, a_scan_may_follow_itself_at_once) {
  auto expected = random_values<u32>(512);
  const auto found = in_block<512, TypeParam>(scans_again{}, expected);
  for (int round = 0; round < 50; ++round) expected = scanned(expected);
  EXPECT_TRUE(same(found, expected));
}

/// Runs over `tiles` tiles of three items a thread, back to back with no barrier of its own.
template <class T, class Op>
struct block_collectives {
  static constexpr int tiles = 3;
  Op op;
  T init;
  int valid;

  template <class Block>
  WEFT_DEVICE void operator()(Block b, T* data) const {
    constexpr int all = tiles * Block::size * 3;
    T running = init;
    const auto carry_on = [&](const T& aggregate) {
      const T before = running;
      running = op(running, aggregate);
      return before;
    };
    for (int tile = 0; tile < tiles; ++tile) {
      T* mine = data + (tile * Block::size + b.thread_id()) * 3;
      const std::array<T, 3> items{mine[0], mine[1], mine[2]};
      auto inclusive = items;
      auto exclusive = items;
      const T aggregate = weft::block_inclusive_scan(b, inclusive, op);
      weft::block_exclusive_scan(b, exclusive, op, carry_on);
      const std::array<T, 3> totals{aggregate, weft::block_reduce(b, items, op),
                                    weft::block_reduce(b, items, op, valid)};
      for (std::size_t i = 0; i < 3; ++i) {
        mine[i] = inclusive[i];
        (mine + all)[i] = exclusive[i];
        (mine + 2 * all)[i] = totals[i];
      }
    }
  }
};

template <int Threads, class Lowering, class T, class Op, class HostOp>
void check_block(std::vector<T> in, T init, Op op, HostOp host_op) {
  constexpr std::ptrdiff_t tile = Threads * 3;
  constexpr std::ptrdiff_t all = 3 * tile;
  in.resize(3 * all, init);
  for (const int valid : {1, Threads + 1, Threads * 3 - 1}) {
    auto expected = in;
    std::exclusive_scan(in.begin(), in.begin() + all, expected.begin() + all, init, host_op);
    for (std::ptrdiff_t first = 0; first < all; first += tile) {
      const auto totals = expected.begin() + first;
      std::partial_sum(in.begin() + first, in.begin() + first + tile, totals, host_op);
      for (std::ptrdiff_t i = 0; i < tile; ++i)
        totals[2 * all + i] = totals[i % 3 == 2 ? valid - 1 : tile - 1];
    }
    EXPECT_TRUE(same(in_block<Threads, Lowering>(block_collectives<T, Op>{op, init, valid}, in), expected))
        << Threads << " threads";
  }
}

template <int Threads, class Lowering>
void check_block_size() {
  check_block<Threads, Lowering>(random_values<u32>(Threads * 9), 5U, std::plus<>{}, std::plus<>{});

  weft::device_vector<u32> misuses(1);
  const auto intervals = mapped(positions(Threads * 9), [](u32 i) { return as_interval{}(i + 1); });
  check_block<Threads, Lowering>(intervals, as_interval{}(0), join_intervals{misuses.data()},
                                 [](interval a, interval b) { return interval{a.first, b.last}; });
  EXPECT_EQ(misuses.to_host()[0], 0U) << Threads << " threads";
}

TYPED_TEST(collectives, blocks_of_whole_and_partial_warps) {
  check_block_size<1, TypeParam>();
  check_block_size<64, TypeParam>();
  check_block_size<100, TypeParam>();
  check_block_size<256, TypeParam>();
  check_block_size<1024, TypeParam>();
}

}  // namespace test

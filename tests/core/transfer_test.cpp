// Loads, stores and exchanges of warps and blocks: the vendor's and the portable ones against the same
// expectations.
#include "../support/kernels.hpp"

namespace test {

LOWERING_SUITE(transfers);

using method = weft::transfer_method;
using weft::exchange_kind;

/// Loads `from`, shows each thread's items in `held`, and stores them to `to`. Width 0 is the block.
template <method M, int Width, std::size_t N, class In, class Out>
struct round_trip {
  In from;
  Out to;
  int valid;

  template <class Block, class T>
  WEFT_DEVICE void operator()(Block b, T* held) const {
    T* mine = held + b.thread_id() * int{N};
    auto items = items_at<T, N>(mine);
    if constexpr (Width == 0) {
      if (valid < 0)
        weft::block_load<M>(b, from, items);
      else
        weft::block_load<M>(b, from, items, valid, T(7));
      if (valid < 0)
        weft::block_store<M>(b, to, items);
      else
        weft::block_store<M>(b, to, items, valid);
    } else {
      const auto w = b.template warp<Width>();
      const int first = w.id() * Width * int{N};
      if (valid < 0)
        weft::warp_load<M>(w, from + first, items);
      else
        weft::warp_load<M>(w, from + first, items, valid - first, T(7));
      if (valid < 0)
        weft::warp_store<M>(w, to + first, items);
      else
        weft::warp_store<M>(w, to + first, items, valid - first);
    }
    put_items(mine, items);
  }
};

template <class Lowering, method M, class T, int Threads, std::size_t N, int Width = 0, bool Pointers = true>
void check_round_trip() {
  constexpr int tile = Threads * int{N};
  constexpr std::size_t group = Width == 0 ? Threads : Width;
  for (const int valid : {-1, 0, 1, tile / 2 + 1, tile - 1, tile}) {
    for (const int skew : {0, 1}) {
      // Each array ends with its last valid element, so a sanitizer sees any access past it.
      const auto count = static_cast<std::size_t>(valid < 0 ? tile : valid);
      const auto host = random_values<T>(count + static_cast<std::size_t>(skew), 250);
      const auto from = put(host);
      weft::device_vector<T> to(host.size() + (skew == 0 ? 0 : 2), T(251));
      const std::vector<T> blank(tile, T(0));
      const auto run = [&](auto in, auto out) {
        return in_block<Threads, Lowering>(
            round_trip<M, Width, N, decltype(in), decltype(out)>{in + skew, out + skew, valid}, blank);
      };
      std::vector<T> held;
      if constexpr (Pointers)
        held = run(from.data(), to.data());
      else
        held = run(from.begin(), to.begin());

      auto expected = blank;
      for (std::size_t slot = 0; slot < blank.size(); ++slot) {
        const std::size_t within = slot % (group * N);
        const std::size_t element =
            M == method::striped ? slot - within + within % N * group + within / N : slot;
        expected[slot] = element < count ? host[element + static_cast<std::size_t>(skew)] : T(7);
      }
      ASSERT_TRUE(same(held, expected))
          << "method " << static_cast<int>(M) << ", valid " << valid << ", skew " << skew;
      expected.assign(to.size(), T(251));
      std::copy(host.begin() + skew, host.end(), expected.begin() + skew);
      ASSERT_TRUE(same(fetch(to), expected))
          << "method " << static_cast<int>(M) << ", valid " << valid << ", skew " << skew;
    }
  }
}

template <class Lowering, method... M>
void check_block_methods() {
  (check_round_trip<Lowering, M, u32, 128, 4>(), ...);
  (check_round_trip<Lowering, M, u8, 100, 3>(), ...);
  (check_round_trip<Lowering, M, affine, 128, 2, 0, false>(), ...);
}

TYPED_TEST(transfers, block_load_and_store_by_every_method) {
  using enum weft::transfer_method;
  check_block_methods<TypeParam, direct, striped, vectorize, transpose, warp_transpose,
                      warp_transpose_timesliced>();
  check_round_trip<TypeParam, vectorize, double, 64, 4>();
}

template <class Lowering, method... M>
void check_warp_methods() {
  (check_round_trip<Lowering, M, u32, 128, 4, 8>(), ...);
  (check_round_trip<Lowering, M, u16, 128, 3, widest_warp>(), ...);
}

TYPED_TEST(transfers, warp_load_and_store_by_every_method) {
  check_warp_methods<TypeParam, method::direct, method::striped, method::vectorize, method::transpose>();
}

/// A permutation of a tile whose size 7 does not divide.
WEFT_FN inline int scrambled(int element, int size) { return (element * 7 + 3) % size; }

/// Shows the items after each of to striped, back to blocked, and a scatter; then the ranks.
template <int Width, std::size_t N, weft::exchange_method M>
struct warp_exchanges {
  template <class Block, class T>
  WEFT_DEVICE void operator()(Block b, T* data) const {
    constexpr int tile = Block::size * int{N};
    const auto w = b.template warp<Width>();
    T* mine = data + b.thread_id() * int{N};
    auto items = items_at<T, N>(mine);
    const auto ranks = weft::detail::make_items<N>([&](std::size_t i) {
      return scrambled(w.thread_id() * int{N} + static_cast<int>(i), Width * int{N});
    });
    weft::warp_blocked_to_striped<M>(w, items);
    put_items(mine, items);
    weft::warp_striped_to_blocked<M>(w, items);
    put_items(mine + tile, items);
    weft::warp_scatter_to_striped<M>(w, items, ranks);
    put_items(mine + 2 * tile, items);
    for (std::size_t i = 0; i < N; ++i) (mine + 3 * tile)[i] = T(static_cast<u32>(ranks[i]));
  }
};

template <class Lowering, class T, int Width, std::size_t N, weft::exchange_method M>
void check_warp_exchange() {
  constexpr std::size_t tile = 128 * N;
  constexpr std::size_t run = Width * N;
  const auto in = random_values<T>(4 * tile);
  auto expected = in;
  const auto striped_slot = [](std::size_t element) { return element % Width * N + element / Width; };
  for (std::size_t e = 0; e < tile; ++e) {
    const auto rank = static_cast<std::size_t>(scrambled(static_cast<int>(e % run), run));
    expected[e - e % run + striped_slot(e % run)] = in[e];
    expected[tile + e] = in[e];
    expected[2 * tile + e - e % run + striped_slot(rank)] = in[e];
    expected[3 * tile + e] = T(static_cast<u32>(rank));
  }
  EXPECT_TRUE(same(in_block<128, Lowering>(warp_exchanges<Width, N, M>{}, in), expected))
      << "width " << Width << ", " << N << " items";
}

TYPED_TEST(transfers, warp_exchanges_at_each_width) {
  each_width([](auto width) {
    check_warp_exchange<TypeParam, u32, width.value, 8, weft::exchange_method::shared_memory>();
    check_warp_exchange<TypeParam, u32, width.value, 2, weft::exchange_method::shuffle>();
  });
  check_warp_exchange<TypeParam, affine, 16, 3, weft::exchange_method::shared_memory>();
  check_warp_exchange<TypeParam, affine, 4, 3, weft::exchange_method::shuffle>();
  check_warp_exchange<TypeParam, u64, 8, 8, weft::exchange_method::shuffle>();  // CUB takes only squares
}

/// Runs all six, each on the original items, in storage that they and a warp's exchange share.
struct block_exchanges {
  static constexpr std::size_t n = 4;

  template <class Block, class T>
  WEFT_DEVICE void operator()(Block whole, T* data) const {
    const auto b = whole.using_storage(whole.template shared<weft::shared_storage<Block::size * 64>>());
    T* mine = data + b.thread_id() * int{n};
    const auto original = items_at<T, n>(mine);
    const auto ranks = weft::detail::make_items<n>([&](std::size_t i) {
      return scrambled(b.thread_id() * int{n} + static_cast<int>(i), Block::size * int{n});
    });
    const auto show = [&](auto kind, const auto&... with_ranks) {
      auto items = original;
      weft::warp_blocked_to_striped(b.template warp<4>(), items);
      weft::warp_striped_to_blocked(b.template warp<4>(), items);
      weft::block_exchange<decltype(kind)::value>(b, items, with_ranks...);
      put_items(mine + static_cast<int>(kind.value) * Block::size * int{n}, items);
    };
    using weft::detail::constant;
    show(constant<exchange_kind::blocked_to_striped>{});
    show(constant<exchange_kind::striped_to_blocked>{});
    show(constant<exchange_kind::blocked_to_warp_striped>{});
    show(constant<exchange_kind::warp_striped_to_blocked>{});
    show(constant<exchange_kind::scatter_to_blocked>{}, ranks);
    show(constant<exchange_kind::scatter_to_striped>{}, ranks);
  }
};

template <class Lowering, class T, std::size_t Threads>
void check_block_exchange() {
  constexpr std::size_t n = block_exchanges::n;
  constexpr std::size_t tile = Threads * n;
  const auto width = static_cast<std::size_t>(weft::queue().get_device().sub_group_size());
  const auto in = random_values<T>(6 * tile);
  auto expected = in;
  for (std::size_t e = 0; e < tile; ++e) {
    const auto striped_slot = [](std::size_t element) { return element % Threads * n + element / Threads; };
    const std::size_t before = e / (width * n) * width;
    const std::size_t lanes = std::min(width, Threads - before);
    const std::size_t warp_striped_slot =
        before * n + (e - before * n) % lanes * n + (e - before * n) / lanes;
    const auto rank = static_cast<std::size_t>(scrambled(static_cast<int>(e), tile));
    expected[striped_slot(e)] = in[e];
    expected[tile + e] = in[striped_slot(e)];
    expected[2 * tile + warp_striped_slot] = in[e];
    expected[3 * tile + e] = in[warp_striped_slot];
    expected[4 * tile + rank] = in[e];
    expected[5 * tile + striped_slot(rank)] = in[e];
  }
  EXPECT_TRUE(same(in_block<Threads, Lowering>(block_exchanges{}, in), expected)) << Threads << " threads";
}

TYPED_TEST(transfers, block_exchanges_in_the_callers_storage) {
  check_block_exchange<TypeParam, u32, 256>();
  check_block_exchange<TypeParam, affine, 100>();
}

struct hinted_copies {
  template <class Block, class T>
  WEFT_DEVICE void operator()(Block /*b*/, T* data) const {
    using enum weft::cache_hint;
    weft::thread_store<global>(data + 5, weft::thread_load<normal>(data));
    weft::thread_store<streaming>(data + 6, weft::thread_load<global>(data + 1));
    weft::thread_store<bypass>(data + 7, weft::thread_load<streaming>(data + 2));
    weft::thread_store(data + 8, weft::thread_load<read_only>(data + 3));
    weft::thread_store(data + 9, weft::thread_load<bypass>(data + 4));
  }
};

struct alignas(16) wide {
  u64 part[4];
  explicit wide(u64 x) : part{x, x + 1, x + 2, x + 3} {}
  friend bool operator==(const wide&, const wide&) = default;
};

template <class... T>
void check_hints() {
  const auto check = [](auto expected) {
    const auto found = in_block<1, portable_lowering>(hinted_copies{}, expected);
    std::copy_n(expected.begin(), 5, expected.begin() + 5);
    EXPECT_TRUE(same(found, expected));
  };
  (check(random_values<T>(10)), ...);
}

TEST(thread, loads_and_stores_with_each_hint) { check_hints<u8, u16, affine, double, wide>(); }

}  // namespace test

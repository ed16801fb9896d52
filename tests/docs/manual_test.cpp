// The code of the manual's pages on the GPU. scripts/snippets checks that they show nothing else.
#include "../support/policies.hpp"

namespace test {

using ints = std::vector<int>;

struct Order {  // NOLINT(readability-identifier-naming): a user's type
  int id, price;
};

void async_page() {
  const weft::queue q;
  weft::device_vector<int> x{5, 8, 3, 9};
  weft::device_vector<int> y(4);
  const test::is_odd is_odd;

  const auto later = weft::gpu.on(q).async();
  auto odd = weft::copy_if(later, x, y, is_odd);  // a deferred_range: its length stays on the device
  auto total = weft::reduce(later, odd);          // a deferred<int>
  int sum = total.get();                          // the only wait
  EXPECT_EQ(sum, 17);

  weft::device_vector<int> lengths{3};
  int* length = lengths.data();
  const auto still_active = is_odd;
  weft::copy(later.into(length), x | views::take(length) | views::filter(still_active), x);
  q.wait();
  EXPECT_EQ(fetch(lengths), ints{2});
  EXPECT_EQ(fetch(x), (ints{5, 3, 3, 9}));
}

void sorting_page() {
  const weft::device_vector<float> latencies{9, 1, 5, 3, 7};
  std::vector<float> quartiles(3);
  weft::quantiles(weft::gpu, latencies, std::array{0.25, 0.5, 0.75}, quartiles);
  EXPECT_EQ(quartiles, (std::vector<float>{3, 5, 7}));
}

void kernels_page() {
  const weft::queue q;
  const std::size_t rows = 8;
  const std::size_t columns = 8;
  auto matrix = put(mapped(positions(64), [](u32 i) { return static_cast<float>(i); }));
  float* data = matrix.data();
  q.submit([&](weft::handler& h) {
    weft::local_accessor<float, 2> tile({8, 8}, h);
    h.parallel_for(weft::nd_range<2>{{rows, columns}, {8, 8}}, [=] WEFT_DEVICE(weft::nd_item<2> it) {
      tile[it.get_local_id()] = data[it.get_global_linear_id()];
      weft::group_barrier(it.get_group());
      data[it.get_global_linear_id()] = tile[it.get_local_id(1)][it.get_local_id(0)];
    });
  });
  q.wait();
  EXPECT_EQ(fetch(matrix)[1], 8);

  const std::size_t tiles = 2;
  weft::device_vector<int> ones(1024, 1);
  const int* in = ones.data();
  int* out = ones.data();
  // clang-format off
  q.launch<128>(tiles, [=] WEFT_DEVICE(weft::block<128> b) {
    std::array<int, 4> items;
    weft::block_load<weft::load_method::transpose>(b, in + b.id() * 512, items);
    weft::block_inclusive_scan(b, items, std::plus<>{});
    weft::block_store<weft::store_method::transpose>(b, out + b.id() * 512, items);
  }).wait();
  // clang-format on
  EXPECT_EQ(fetch(ones).back(), 512);
}

void standard_page() {
  weft::device_vector<int> x{4, 5, 8, 3};
  const weft::device_vector<Order> orders{{1, 20}, {2, 10}, {3, 30}};
  auto keys = put(positions(100));
  auto values = keys;
  const test::is_odd is_odd;

  auto first_odd = weft::find_if(weft::gpu, x, is_odd);  // an iterator into x
  auto [cheapest, dearest] = weft::minmax_element(weft::gpu, orders, {}, &Order::price);
  std::optional<int> top = weft::max_element(weft::gpu, x | views::filter(is_odd));
  auto odd = weft::stable_partition(weft::gpu, x, is_odd);  // the front of x
  weft::shuffle(weft::gpu, views::zip(keys, values), 42);

  EXPECT_EQ(first_odd - x.begin(), 1);
  EXPECT_EQ(dearest - cheapest, 1);
  EXPECT_EQ(top, 5);
  EXPECT_EQ(fetch(odd), (ints{5, 3}));
  EXPECT_EQ(fetch(keys), fetch(values));
  EXPECT_NE(fetch(keys), positions(100));
}

void migration_page() {
  using weft::copy, weft::gpu, weft::reduce, weft::sort, weft::store;
  const weft::device_vector<int> x{1, 2, 3, 4};
  const weft::device_vector<int> y{5, 6, 7, 8};
  weft::device_vector<int> out(4);
  const std::negate<> f;
  const std::plus<> op;
  {
    const is_odd p;
    EXPECT_EQ(reduce(gpu, x | views::transform(f), 0, op), -10);
    EXPECT_EQ(fetch(copy(gpu, x | views::filter(p) | views::scan(), out)), (ints{1, 4}));
    EXPECT_EQ(fetch(store(gpu, x | views::filter(p))), (ints{1, 3}));
  }
  const weft::device_vector<int> stencil{0, 9, 9, 0};
  const std::greater<> p;
  EXPECT_EQ(fetch(copy(gpu, views::zip(stencil, x) | views::filter(p) | views::values, out)), (ints{2, 3}));
  EXPECT_EQ(reduce(gpu, views::zip(x, y) | views::transform(std::multiplies<>{})), 70);

  const weft::device_vector<int> at{3, 0};
  const weft::device_vector<int> offsets{0, 1, 4};
  const int n = 2;
  const int columns = 2;
  const auto count_of = [] WEFT_FN(int v) { return v / 3; };
  EXPECT_EQ(evaluate(gpu, x | views::gather(at)), (ints{4, 1}));
  EXPECT_EQ(evaluate(gpu, x | views::stride(n)), (ints{1, 3}));
  EXPECT_EQ(evaluate(gpu, x | views::chunk(columns) | views::reduce_each(0, op)), (ints{3, 7}));
  EXPECT_EQ(evaluate(gpu, x | views::segments(offsets) | views::reduce_each(0, op)), (ints{1, 9}));
  EXPECT_EQ(evaluate(gpu, x | views::expand(count_of) | views::keys), (ints{3, 4}));

  weft::device_vector<Order> orders{{1, 20}, {2, 10}};
  sort(gpu, orders, {}, &Order::price);
  EXPECT_EQ(fetch(orders)[0].id, 2);
}

TEST(manual, async) { async_page(); }
TEST(manual, sorting) { sorting_page(); }
TEST(manual, kernels) { kernels_page(); }
TEST(manual, standard) { standard_page(); }
TEST(manual, migration) { migration_page(); }

}  // namespace test

// A call across ranks gives what the same call gives on the parts joined.
#include "ranks.hpp"

namespace test {

template <class View>
auto joined_result(const View& view) {
  return from_all(evaluate(everywhere(), view));
}

affine as_map(u32 seed) { return affine(u64{seed}); }

TEST(across, reductions) {
  for (const share s : shares()) {
    const auto whole = random_values<u32>(s.size);
    const auto own = put(s.of(whole));
    EXPECT_EQ(weft::reduce(everywhere(), own, 7U), std::accumulate(whole.begin(), whole.end(), 7U));
    EXPECT_EQ(weft::count_if(everywhere(), own.begin(), own.end(), is_odd{}),
              std::count_if(whole.begin(), whole.end(), is_odd{}));
    const auto maps = mapped(whole, as_map);
    const auto own_maps = s.of(maps);  // host data
    EXPECT_EQ(weft::fold(everywhere(), own_maps, affine(3, 4)),
              std::accumulate(maps.begin(), maps.end(), affine(3, 4)));
  }
}

struct set_to_one {
  WEFT_FN void operator()(u32& x) const { x = 1; }
};

TEST(across, several_sinks) {
  namespace sinks = weft::sinks;
  for (const share s : shares()) {
    const auto whole = random_values<u32>(s.size);
    auto own = put(s.of(whole));
    weft::device_vector<u32> counts(2);
    weft::device_vector<u32> out(own.size());
    const auto [none, total, halves, sums] = weft::run(
        everywhere(), own, sinks::for_each(set_to_one{}), sinks::reduce(7U),
        sinks::histogram(counts, 0U, 1000U), views::filter(is_odd{}) | views::scan() | sinks::copy(out));
    const auto low = static_cast<u32>(std::count_if(whole.begin(), whole.end(), less_than{500}));
    EXPECT_EQ(total, std::accumulate(whole.begin(), whole.end(), 7U));
    EXPECT_TRUE(same(fetch(halves), {low, static_cast<u32>(s.size) - low}));
    EXPECT_TRUE(same(from_all(fetch(sums)), scanned(kept(whole, is_odd{}))));
    EXPECT_TRUE(same(fetch(own), std::vector<u32>(own.size(), 1)));
  }
}

TEST(across, modifiers_chain_in_any_order) {
  const weft::queue q;
  weft::device_vector<u32> total(1);
  const weft::device_vector<u32> ones(5, 1);
  const auto launches =
      cost_of(q, [&] {
        EXPECT_EQ(weft::reduce(everywhere().into(total.data()).on(q), ones, 7U), 7 + 5 * ranks());
      }).launches;
  EXPECT_GT(launches, 0U);
  EXPECT_EQ(fetch(total)[0], 7 + 5 * ranks());
}

TEST(across, deterministic_bits_hold_for_a_partition) {
  const auto own =
      mapped(random_values<u32>(20'000, 1000, rank()), [](u32 v) { return 1 / static_cast<float>(v + 1); });
  const auto on_one_thread = weft::seq.across(MPI_COMM_WORLD).deterministic();
  std::vector<float> sums(own.size());
  weft::scan(everywhere().deterministic(), own, sums);
  EXPECT_TRUE(same(sums, weft::store(on_one_thread, own | views::scan())));
  EXPECT_EQ(weft::reduce(everywhere().deterministic(), own), weft::reduce(on_one_thread, own));
}

TEST(across, scans_keep_order_and_take_init_once) {
  for (const share s : shares()) {
    auto maps = mapped(random_values<u32>(s.size), as_map);
    auto own = put(s.of(maps));
    EXPECT_EQ(weft::exclusive_scan(everywhere(), own.begin(), own.end(), own.begin(), affine(3, 4)),
              own.end());
    maps.insert(maps.begin(), affine(3, 4));
    EXPECT_TRUE(same(fetch(own), s.of(scanned(maps))));
  }
}

TEST(across, pipelines_with_carries) {
  for (const share s : shares()) {
    const auto whole = random_values<u32>(s.size, 4);
    const auto own = put(s.of(whole));
    const auto check = [&](auto steps) {
      EXPECT_TRUE(same(joined_result(own | steps), weft::store(weft::seq, whole | steps))) << s.size;
    };
    check(views::filter(is_odd{}) | views::unique | views::scan() | views::enumerate);
    check(views::scan() | views::take(s.size / 2) | views::chunk(1000) | views::reduce_each());
    check(views::split(0U) | views::size_each);
    check(views::chunk(777) | views::each(views::scan()) | views::join);
  }
}

TEST(across, a_predicate_still_runs_once_an_element) {
  const auto numbers = put(positions(5000));
  weft::device_vector<u32> calls(numbers.size());
  const auto totals = numbers | views::filter(counting_odd{calls.data()}) | views::scan();
  EXPECT_EQ(weft::reduce(everywhere(), totals, 0U, weft::maximum{}), 2500U * 2500U * ranks());
  EXPECT_TRUE(same(fetch(calls), std::vector<u32>(numbers.size(), 1)));
}

TEST(across, runs_span_ranks_and_fit_outputs_as_long_as_the_inputs) {
  for (const share s : shares()) {
    for (const auto& keys : {positions(s.size), random_runs(s.size, 5), random_runs(s.size, 1'000'000)}) {
      const auto values = mapped(random_values<u32>(s.size), as_map);
      auto own_keys = put(s.of(keys));
      auto own_values = put(s.of(values));
      const auto [heads, sums] =
          weft::reduce_by_key(everywhere(), own_keys, own_values, own_keys, own_values);
      EXPECT_TRUE(same(from_all(fetch(heads)), firsts(cut_by_key(keys, keys))));
      EXPECT_TRUE(same(from_all(fetch(sums)), totals(cut_by_key(values, keys))));
    }
  }
}

TEST(across, every_rank_gets_the_histogram_and_the_top) {
  for (const share s : shares()) {
    auto whole = random_values<u32>(s.size);
    const auto own = put(s.of(whole));
    std::vector<u32> expected(10);
    for (const u32 v : whole) ++expected[v / 100];
    std::vector<u32> counts(10, 99);
    weft::histogram(everywhere(), own, counts, 0, 1000);
    EXPECT_TRUE(same(counts, expected));

    weft::device_vector<u32> top(40);
    std::sort(whole.rbegin(), whole.rend());
    whole.resize(std::min(whole.size(), top.size()));
    EXPECT_TRUE(same(fetch(weft::top_k(everywhere(), own, top)), whole));
  }
}

TEST(across, a_count_that_fits_each_rank_but_not_their_sum_is_refused) {
  const auto on_one_thread = weft::seq.across(MPI_COMM_WORLD);
  const std::vector<u32> zeros(255 / ranks() + 1);
  std::vector<u8> counts(1);
  std::vector<u32> keys(1);
  EXPECT_THROW(weft::histogram(on_one_thread, zeros, counts, 0, 1), std::invalid_argument);
  EXPECT_THROW(weft::run_length_encode(on_one_thread, zeros, keys, counts), std::invalid_argument);
  weft::histogram(on_one_thread, zeros | views::drop(1), counts, 0, 1);
  EXPECT_EQ(counts[0], 255 / ranks() * ranks());
}

TEST(across, sorts_keep_each_count_however_many_keys_are_equal) {
  const std::size_t usual =
      std::exchange(weft::detail::most_message_bytes(), 10'000);  // so in several rounds
  for (const share s : shares()) {
    for (const u64 distinct : {1U, 3U, 1U << 31U}) {
      const auto keys = random_values<u32>(s.size, distinct);
      auto order = positions(s.size);
      auto own = put(s.of(keys));
      auto own_keys = own;
      auto own_order = s.of(order);  // host data
      weft::sort(everywhere(), own.begin(), own.end());
      weft::stable_sort_by_key(everywhere(), own_keys, own_order, {}, std::identity{});
      std::stable_sort(order.begin(), order.end(), [&](u32 a, u32 b) { return keys[a] < keys[b]; });
      EXPECT_TRUE(same(own_order, s.of(order)));
      EXPECT_TRUE(same(fetch(own), s.of(mapped(order, [&](u32 i) { return keys[i]; }))));
      EXPECT_TRUE(same(fetch(own_keys), fetch(own)));
    }
  }
  weft::detail::most_message_bytes() = usual;
}

TEST(across, an_error_on_one_rank_is_thrown_on_all) {
  const weft::device_vector<u32> ones(100 + rank(), 1);
  weft::device_vector<u32> out(is_last_rank() ? 5 : ones.size());
  try {
    weft::scan(everywhere(), ones, out);
    ADD_FAILURE() << "nothing was thrown";
  } catch (const weft::capacity_error& error) {
    EXPECT_EQ(error.required(), ones.size());
    EXPECT_EQ(std::string(error.what()).ends_with("on rank " + std::to_string(ranks() - 1)), !is_last_rank());
  }
  std::vector<u32> counts(10);
  EXPECT_SAYS(std::invalid_argument, "lo >= hi",
              weft::histogram(everywhere(), ones, counts, 0, rank() == 0 ? 0 : 10));
  counts.resize(10 + rank());
  if (ranks() > 1) {
    EXPECT_SAYS(std::invalid_argument, "one size on all ranks",
                weft::histogram(everywhere(), ones, counts, 0, 10));
  }
  EXPECT_SAYS(std::invalid_argument, "MPI_COMM_NULL",
              weft::reduce(weft::device.across(MPI_COMM_NULL), ones, 7U));
  EXPECT_EQ(weft::reduce(weft::device.across(MPI_COMM_SELF), ones, 7U), 7 + ones.size());
}

TEST(across, a_sort_that_fails_at_any_point_on_one_rank_loses_nothing) {
  const auto on_one_thread = weft::seq.across(MPI_COMM_WORLD);
  const auto before = random_values<u32>(200, 1000, rank());
  auto own = before;
  int failures = 0;
  for (long allowed = 0;; allowed += 97, ++failures) {
    long left = is_last_rank() ? allowed : LONG_MAX;
    const auto fussy = [&left](u32 a, u32 b) {
      return --left < 0 ? throw std::domain_error("enough") : a < b;
    };
    if (!message_of<std::domain_error>([&] { weft::sort(on_one_thread, own, fussy); }).starts_with("enough"))
      break;
    EXPECT_TRUE(same(own, before));
  }
  EXPECT_GT(failures, 10);
  auto whole = from_all(before);
  std::sort(whole.begin(), whole.end());
  EXPECT_TRUE(same(from_all(own), whole));

  const auto contradictory = [](u32 a, u32 b) { return (a * 31 + b * 17) % 5 < 2; };
  message_of<std::invalid_argument>([&] { weft::sort(on_one_thread, own, contradictory); });
  auto after = from_all(own);
  std::sort(after.begin(), after.end());
  EXPECT_TRUE(same(after, whole));
}

}  // namespace test

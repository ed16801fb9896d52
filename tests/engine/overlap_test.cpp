// Outputs that share memory with an input or with each other. The sweep tries every algorithm on a shifted
// one.
#include "../support/other_views.hpp"
#include "../support/policies.hpp"

namespace test {

POLICY_SUITE(overlaps);

#define EXPECT_OVERLAP(...) EXPECT_SAYS(std::invalid_argument, "overlap", __VA_ARGS__)

constexpr std::size_t n = 6000;

struct back_of {
  template <class Span>
  WEFT_FN u32 operator()(const Span& group) const {
    return group[group.size() - 1];
  }
};

TYPED_TEST(overlaps, show_through_chunks_that_are_reversed_or_skipped) {
  const TypeParam p{};
  auto x = put(positions(n));
  const auto backs = views::transform(back_of{});
  EXPECT_OVERLAP(weft::copy(p, x | views::chunk(4) | views::reverse | backs, x));
  EXPECT_OVERLAP(weft::copy(p, x | views::chunk(4) | views::stride(2) | backs, x));
  EXPECT_OVERLAP(weft::copy(p, x | views::chunk(1000) | views::reverse | views::stride(2) | backs,
                            x | views::drop(998)));
  EXPECT_TRUE(same(fetch(x), positions(n)));

  // The chunks that are skipped may be written.
  weft::copy(p, x | views::chunk(1000) | views::stride(2) | backs, x | views::drop(1000));
  EXPECT_TRUE(same(fetch(weft::store(p, x | views::drop(1000) | views::take(3))), {999, 2999, 4999}));
  weft::copy(p, x | views::chunk(2) | views::stride(2) | backs, x | views::drop(2) | views::stride(4));
  EXPECT_EQ(fetch(x)[n - 2], n - 3);
}

TYPED_TEST(overlaps, are_refused_before_any_work) {
  const TypeParam p{};
  auto x = put(positions(n));
  auto y = put(positions(n));
  const auto tail = x | views::drop(1);
  EXPECT_OVERLAP(weft::copy(p, x | views::reverse, x));
  EXPECT_OVERLAP(weft::copy(p, x.begin(), x.end() - 1, x.begin() + 1));
  EXPECT_OVERLAP(weft::copy(p, x | views::stride(2), x));
  EXPECT_OVERLAP(weft::copy(p, x, x | views::gather(y)));
  EXPECT_OVERLAP(weft::copy(p, views::concat(y, x), views::concat(x, y)));
  EXPECT_OVERLAP(weft::copy_if(p, x.begin(), x.end(), x.begin() + 1, is_odd{}));
  EXPECT_OVERLAP(weft::copy(p, views::zip(y, y), views::zip(x, x)));
  EXPECT_OVERLAP(weft::gather(p, y, x, x));
  EXPECT_OVERLAP(weft::gather_if(p, y, y, x, x));
  EXPECT_OVERLAP(weft::scatter(p, y, x, x));
  EXPECT_OVERLAP(weft::histogram(p, x, x | views::take(4), 0, 4));
  EXPECT_OVERLAP(weft::lower_bounds(p, x, y, x));
  EXPECT_OVERLAP(weft::partition_copy(p, y, x, x, is_odd{}));
  EXPECT_OVERLAP(weft::swap_ranges(p, x, tail));
  EXPECT_OVERLAP(weft::sort_by_key(p, tail, x));
  EXPECT_OVERLAP(weft::uninitialized_copy(p, tail, x));
  EXPECT_OVERLAP(weft::copy(p, std::span(reinterpret_cast<u16*>(x.data()), n), x));
  EXPECT_TRUE(same(fetch(x), positions(n)));

  auto host = positions(n);
  EXPECT_OVERLAP(weft::copy(p, host.rbegin(), host.rend(), host.begin()));
}

struct point {
  u32 x, y;
};

struct as_point {
  WEFT_FN point operator()(u32 v) const { return {v, 2 * v}; }
};

TYPED_TEST(overlaps, members_of_a_record_are_told_apart) {
  const TypeParam p{};
  auto points = put(mapped(positions(n), as_point{}));
  const auto xs = points | views::transform(&point::x);
  const auto ys = points | views::transform(&point::y);
  EXPECT_OVERLAP(weft::copy(p, xs | views::reverse, xs));
  weft::copy(p, xs | views::reverse, ys);
  weft::transform(p, points, points, as_point{}, &point::y);
  EXPECT_TRUE(same(evaluate(p, xs | views::reverse), positions(n)));
}

TYPED_TEST(overlaps, that_are_none_or_harmless_are_allowed) {
  const TypeParam p{};
  auto x = put(positions(n));
  weft::copy(p, x | views::stride(2), x | views::drop(1) | views::stride(2));
  EXPECT_TRUE(same(fetch(x), mapped(positions(n), [](u32 i) { return i - i % 2; })));

  x = put(positions(n));
  weft::copy(p, x | views::reverse | views::take(n / 2), x);
  weft::transform(p, x | views::reverse, x | views::reverse, times{2});
  EXPECT_TRUE(same(fetch(x), mapped(positions(n), [](u32 i) { return 2 * std::max<u32>(i, n - 1 - i); })));

  // The output has room for the few that are kept, and the input follows it.
  x = put(positions(n));
  EXPECT_EQ(weft::copy_if(p, x.begin() + 10, x.end(), x.begin(), less_than{20}) - x.begin(), 10);
  EXPECT_EQ(fetch(x)[9], 19U);
}

TYPED_TEST(overlaps, a_segmented_scan_in_place_must_start_at_0) {
  const TypeParam p{};
  weft::device_vector<u32> x(n, 1U);
  weft::segmented_scan(p, x, put<u32>({0, 1, n}), x);
  EXPECT_TRUE(same(fetch(x), mapped(positions(n), [](u32 i) { return std::max(i, 1U); })));
  EXPECT_OVERLAP(weft::segmented_scan(p, x, put<u32>({1, 2, n}), x));
}

TYPED_TEST(overlaps, store_takes_any_view_of_its_container) {
  auto expected = positions(n);
  std::ranges::reverse(expected);
  auto x = put(positions(n));
  EXPECT_TRUE(same(fetch(weft::store(TypeParam{}, x | views::reverse, x)), expected));
  auto host = positions(n);
  EXPECT_TRUE(same(weft::store(weft::par, host | views::reverse, host), expected));
#if defined(HAS_STD_VIEWS)
  host = positions(n);
  EXPECT_TRUE(same(weft::store(weft::par, host | std::views::transform(times{1}) | std::views::reverse, host),
                   expected));
#endif
}

// Against the sets of addresses themselves.
TEST(overlaps, strided_views_clash_exactly_where_they_share_an_element_out_of_step) {
  std::mt19937 random(7);
  std::vector<u32> x(150);
  const auto draw = [&] {
    return x | views::drop(random() % 60) | views::stride(1 + random() % 9) | views::take(2 + random() % 9);
  };
  const auto check = [](const auto& in, const auto& out) {
    bool shared = false;
    bool in_step = true;
    for (std::size_t i = 0; i < in.size(); ++i) {
      for (std::size_t j = 0; j < in.size(); ++j) shared = shared || &in[i] == &out[j];
      in_step = in_step && &in[i] == &out[i];
    }
    const auto said = message_of<std::invalid_argument>([&] { weft::copy(weft::seq, in, out); });
    EXPECT_EQ(said.find("overlap") != std::string::npos, shared && !in_step);
  };
  for (int round = 0; round < 5000; ++round) {
    const auto in = draw();
    const auto out = draw();
    if (in.size() > out.size()) continue;
    check(in, out);
    check(in | views::reverse, out);
  }
}

}  // namespace test

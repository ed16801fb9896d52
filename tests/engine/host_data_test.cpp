// Host containers and other libraries' ranges, under every policy: staged for a GPU, read in place on the
// CPU.
#include <deque>
#include <list>
#include <span>

#include "../support/other_views.hpp"
#include "../support/policies.hpp"

#if defined(HAS_RANGE_V3)
#include <range/v3/view/filter.hpp>
#include <range/v3/view/transform.hpp>
#endif

namespace test {

POLICY_SUITE(host_data);

TYPED_TEST(host_data, vectors_pointers_and_arrays) {
  const auto host = random_values<u32>(30'001);
  std::vector<u32> out(host.size());
  EXPECT_EQ(weft::scan(TypeParam{}, host, out).end(), out.end());
  EXPECT_TRUE(same(out, scanned(host)));

  const auto odd = kept(host, is_odd{});
  std::vector<u32> exact(odd.size());
  EXPECT_EQ(weft::copy_if(TypeParam{}, host.data(), host.data() + host.size(), exact.data(), is_odd{}),
            exact.data() + exact.size());
  EXPECT_TRUE(same(exact, odd));

  u32 small[] = {1, 2, 3, 4};
  weft::inclusive_scan(TypeParam{}, small, small + 4, small);
  EXPECT_EQ(weft::reduce(TypeParam{}, small), 20U);
  EXPECT_EQ(weft::reduce(TypeParam{}, small, small + 2), 4U);
  EXPECT_EQ(weft::reduce(TypeParam{}, std::span(small).subspan(1)), 19U);
}

TYPED_TEST(host_data, only_the_written_part_of_an_output_changes) {
  const std::vector<u32> in{1, 2, 3, 4, 5};
  std::vector<u32> out(6, 9);
  weft::copy_if(TypeParam{}, in, out, is_odd{});
  EXPECT_TRUE(same(out, {1, 3, 5, 9, 9, 9}));
}

TYPED_TEST(host_data, host_and_device_columns_mix) {
  const auto a = random_values<u32>(9001);
  const auto on_device = put(a);
  std::vector<u32> b = a;
  weft::for_each(TypeParam{}, views::zip(b, on_device), add_into{});
  EXPECT_TRUE(same(b, mapped(a, times{2})));

  weft::device_vector<u32> from_host(a.size());
  std::deque<u32> from_device(a.size());
  weft::copy(TypeParam{}, views::zip(b, on_device), views::zip(from_host, from_device));
  EXPECT_TRUE(same(fetch(from_host), b));
  EXPECT_TRUE(same(std::vector<u32>(from_device.begin(), from_device.end()), a));
}

TYPED_TEST(host_data, containers_that_are_not_contiguous) {
  const auto host = random_values<u32>(9001);
  std::list<u32> list(host.begin(), host.end());
  const std::deque<u32> deque(host.begin(), host.end());
  weft::for_each(TypeParam{}, views::zip(list, deque), add_into{});
  EXPECT_EQ(weft::scan(TypeParam{}, list.begin(), list.end(), list.begin()), list.end());
  EXPECT_TRUE(same(std::vector<u32>(list.begin(), list.end()), scanned(mapped(host, times{2}))));

  std::vector<u32> appended;
  weft::copy_if(TypeParam{}, host.rbegin(), host.rend(), std::back_inserter(appended), is_odd{});
  EXPECT_TRUE(same(appended, kept(std::vector<u32>(host.rbegin(), host.rend()), is_odd{})));

  std::vector<bool> bits(host.size());
  weft::transform(TypeParam{}, host, bits, is_odd{});
  EXPECT_EQ(bits, mapped(host, is_odd{}));
  EXPECT_EQ(weft::count(TypeParam{}, bits, true), static_cast<std::ptrdiff_t>(appended.size()));
}

#if defined(HAS_STD_VIEWS)
TYPED_TEST(host_data, standard_views) {
  const auto host = random_values<u32>(9001);
  const auto pipeline = host | std::views::filter(is_odd{}) | std::views::transform(times{3}) | views::scan();
  EXPECT_TRUE(same(evaluate(TypeParam{}, pipeline), scanned(mapped(kept(host, is_odd{}), times{3}))));
  EXPECT_EQ(weft::reduce(TypeParam{}, std::views::iota(0U, 101U)), 5050U);
}
#endif

#if defined(HAS_RANGE_V3)
TYPED_TEST(host_data, range_v3_views) {
  const auto host = random_values<u32>(9001);
  const auto pipeline =
      host | ranges::views::filter(is_odd{}) | ranges::views::transform(times{3}) | views::scan();
  EXPECT_TRUE(same(evaluate(TypeParam{}, pipeline), scanned(mapped(kept(host, is_odd{}), times{3}))));
}
#endif

}  // namespace test

// The code of docs/tutorial.md.
#include <gtest/gtest.h>

#include <weft/weft.hpp>

namespace views = weft::views;

struct order {
  int customer, quantity, price;
};

void tutorial() {
  const std::vector<order> host{{2, 1, 30}, {1, 4, 5}, {2, 2, 10}, {3, 0, 99}, {1, 1, 7}};
  weft::device_vector<order> orders(host);

  weft::stable_sort(weft::device, orders, {}, &order::customer);
  const int items = weft::reduce(weft::device, orders, 0, std::plus{}, &order::quantity);  // 8
  EXPECT_EQ(items, 8);

  auto is_real = [] WEFT_FN(const order& o) { return o.quantity > 0; };
  auto bill = [] WEFT_FN(const order& o) { return weft::tuple(o.customer, o.quantity * o.price); };

  auto per_customer = orders | views::filter(is_real) | views::transform(bill) | views::reduce_by_key;

  auto bills = weft::store(weft::device, per_customer);  // (1, 27) and (2, 50)
  const int largest = weft::reduce(weft::device, per_customer | views::values, 0, weft::maximum{});
  EXPECT_EQ(bills.to_host(), (std::vector<weft::tuple<int, int>>{{1, 27}, {2, 50}}));
  EXPECT_EQ(largest, 50);

  weft::device_vector<int> amounts(1);
  try {
    weft::copy(weft::device, per_customer | views::values, amounts);
  } catch (const weft::capacity_error& error) {
    amounts.resize(error.required());
  }
  auto written = weft::copy(weft::device, per_customer | views::values, amounts);
  EXPECT_EQ(written.size(), 2U);
  EXPECT_EQ(amounts.to_host(), (std::vector{27, 50}));

  const auto real = weft::count_if(weft::device, host, is_real);  // 4
  EXPECT_EQ(real, 4);
}

TEST(manual, tutorial) { tutorial(); }

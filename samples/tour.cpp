// The pipelines of the README, on a week of prices.
#include <iostream>
#include <vector>

#include <weft/algorithm/reduce.hpp>
#include <weft/algorithm/store.hpp>
#include <weft/views/filter.hpp>
#include <weft/views/scan.hpp>
#include <weft/views/zip.hpp>

namespace views = weft::views;

int main() try {
  const std::vector<int> prices{5, 8, 3, 9, 7, 2, 6};
  const weft::device_vector<int> x(prices);

  auto odd = [] WEFT_FN(int v) { return v % 2 != 0; };
  auto totals = weft::store(weft::device, x | views::filter(odd) | views::scan());  // one pass

  auto loss = [] WEFT_FN(int peak, int now) { return peak - now; };
  auto losses = views::zip(x | views::scan(weft::maximum{}), x) | views::transform(loss);
  int drawdown = weft::reduce(weft::device, losses, 0, weft::maximum{});  // one pass, no temporary

  std::cout << "running totals of the odd prices:";
  for (const int total : totals.to_host()) std::cout << ' ' << total;
  std::cout << "\nlargest drawdown: " << drawdown << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

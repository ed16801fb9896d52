// tpch [ROWS]   runs TPC-H queries 1, 3 and 6 over that many generated rows.
#include "tpch.hpp"

#include <algorithm>
#include <iomanip>

#include "program.hpp"

namespace {

void print(const std::vector<tpch::summary>& groups, tpch::decimal revenue) {
  const auto real = [](auto number) { return static_cast<double>(number); };
  std::cout
      << std::fixed << std::setprecision(2)
      << "flag status sum_qty sum_base_price sum_disc_price sum_charge avg_qty avg_price avg_disc count\n";
  for (unsigned g = 0; g < tpch::q1_groups; ++g) {
    const tpch::summary& s = groups[g];
    if (s.rows == 0) continue;
    const double rows = real(s.rows);
    std::cout << "ANR"[g / 2] << ' ' << "FO"[g % 2] << ' ' << real(s.quantity) / 1e2 << ' '
              << real(s.price) / 1e2 << ' ' << real(s.discounted) / 1e4 << ' ' << real(s.charged) / 1e6 << ' '
              << real(s.quantity) / 1e2 / rows << ' ' << real(s.price) / 1e2 / rows << ' '
              << real(s.discount) / 1e2 / rows << ' ' << s.rows << '\n';
  }
  std::cout << "revenue " << real(revenue) / 1e4 << '\n';
}

void print(const std::vector<tpch::priority>& best) {
  std::cout << "orderkey revenue days_since_1992\n";
  for (const tpch::priority& p : best)
    std::cout << p.order << ' ' << static_cast<double>(p.revenue) / 1e4 << ' ' << p.ordered << '\n';
}

std::vector<tpch::priority> q3_by_loop(std::size_t rows) {
  std::vector<tpch::priority> open;
  for (std::size_t order = 0; order < tpch::orders_for(rows); ++order) {
    const char segment = tpch::customer_segment(tpch::order_customer(order, tpch::customers_for(rows)));
    if (segment != tpch::q3_segment || tpch::order_date(order) >= tpch::q3_day) continue;
    tpch::decimal revenue = 0;
    for (std::size_t i = 4 * order; i < std::min(4 * order + 4, rows); ++i) {
      const tpch::row r = tpch::generate(i);
      if (r.shipped > tpch::q3_day) revenue += r.price * (100 - r.discount);
    }
    if (revenue != 0) open.push_back({revenue, tpch::order_key(order), tpch::order_date(order)});
  }
  std::sort(open.rbegin(), open.rend());
  open.resize(std::min(open.size(), tpch::q3_count));
  return open;
}

void query(std::span<char*> arguments) {
  const std::size_t rows =
      arguments.empty() ? 1'000'000 : sample::number_argument(arguments[0], "ROWS", 0, 1 << 29);
  const tpch::lineitem lineitem(rows);
  std::vector<tpch::summary> groups(tpch::q1_groups);
  tpch::q1(weft::device, lineitem.table(), groups);
  const tpch::decimal revenue = tpch::q6(weft::device, lineitem.table());
  print(groups, revenue);
  const tpch::orders orders(rows);
  std::vector<tpch::priority> best(tpch::q3_count);
  best.resize(tpch::q3(weft::device, lineitem.table(), orders.table(), best));
  print(best);

  std::vector<tpch::summary> expected(tpch::q1_groups);
  tpch::decimal expected_revenue = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    const auto [shipped, flag, status, quantity, price, discount, tax] = tpch::generate(i);
    tpch::summary& group = expected[tpch::q1_group(flag, status)];
    if (shipped <= tpch::q1_last_day) group = group + tpch::q1_summary(quantity, price, discount, tax);
    if (tpch::q6_year(shipped) && tpch::q6_discount(discount) && tpch::q6_quantity(quantity))
      expected_revenue += price * discount;
  }
  sample::require_agreement(groups == expected && revenue == expected_revenue && best == q3_by_loop(rows));
}

}  // namespace

int main(int argc, char** argv) { return sample::run("tpch", "[ROWS]", {argv, argv + argc}, 1, query); }

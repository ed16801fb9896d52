// tpch [ROWS]   runs TPC-H queries 1 and 6 over that many generated rows.
#include "tpch.hpp"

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

void query(std::span<char*> arguments) {
  const std::size_t rows =
      arguments.empty() ? 1'000'000 : sample::number_argument(arguments[0], "ROWS", 0, 1 << 29);
  const tpch::lineitem lineitem(rows);
  std::vector<tpch::summary> groups(tpch::q1_groups);
  tpch::q1(weft::device, lineitem.table(), groups);
  const tpch::decimal revenue = tpch::q6(weft::device, lineitem.table());
  print(groups, revenue);

  std::vector<tpch::summary> expected(tpch::q1_groups);
  tpch::decimal expected_revenue = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    const auto [shipped, flag, status, quantity, price, discount, tax] = tpch::generate(i);
    tpch::summary& group = expected[tpch::q1_group(flag, status)];
    if (shipped <= tpch::q1_last_day) group = group + tpch::q1_summary(quantity, price, discount, tax);
    if (tpch::q6_year(shipped) && tpch::q6_discount(discount) && tpch::q6_quantity(quantity))
      expected_revenue += price * discount;
  }
  sample::require_agreement(groups == expected && revenue == expected_revenue);
}

}  // namespace

int main(int argc, char** argv) { return sample::run("tpch", "[ROWS]", {argv, argv + argc}, 1, query); }

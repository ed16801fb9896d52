// Generated rows of TPC-H's lineitem table, with that specification's distributions, and what queries 1 and 6
// make of a row. Dates are days since 1992-01-01, and the decimal columns are hundredths in 64 bits.
#pragma once

#include "random.hpp"

namespace tpch {

using date = std::int32_t;
using decimal = std::int64_t;

struct row {
  date shipped;
  char return_flag, line_status;
  decimal quantity, price, discount, tax;
};

WEFT_FN inline row generate(std::uint64_t i) {
  constexpr std::uint32_t last_order = 2405;  // 1998-08-02
  constexpr std::uint32_t today = 1263;       // 1995-06-17
  sample::random_at random(i);
  const std::uint32_t ordered = random.below(last_order + 1);
  const std::uint32_t shipped = ordered + 1 + random.below(121);
  const std::uint32_t received = shipped + 1 + random.below(30);
  const decimal quantity = 1 + random.below(50);
  return {static_cast<date>(shipped),
          received > today       ? 'N'
          : random.below(2) == 0 ? 'R'
                                 : 'A',
          shipped > today ? 'O' : 'F',
          quantity * 100,
          quantity * (90'000 + random.below(120'000)),
          random.below(11),
          random.below(9)};
}

/// Wherever they lie.
struct columns {
  std::size_t rows;
  const date* shipped;
  const char *return_flag, *line_status;
  const decimal *quantity, *price, *discount, *tax;
};

// Query 1, the pricing summary: totals for each return flag and line status, of what has shipped by
// 1998-09-02.

inline constexpr date q1_last_day = 2436;
inline constexpr unsigned q1_groups = 6;

WEFT_FN inline unsigned q1_group(char return_flag, char line_status) {
  return (return_flag == 'A' ? 0U : return_flag == 'N' ? 2U : 4U) + (line_status == 'O' ? 1U : 0U);
}

/// The query's averages are three of these over `rows`. `charged` holds that of 2^29 rows.
struct summary {
  std::uint64_t quantity, price, discounted, charged, discount, rows;

  WEFT_FN summary operator+(const summary& other) const {
    return {quantity + other.quantity, price + other.price,       discounted + other.discounted,
            charged + other.charged,   discount + other.discount, rows + other.rows};
  }
  friend bool operator==(const summary&, const summary&) = default;
};

WEFT_FN inline summary q1_summary(decimal quantity, decimal price, decimal discount, decimal tax) {
  const auto u = [](decimal x) { return static_cast<std::uint64_t>(x); };
  return {u(quantity), u(price), u(price * (100 - discount)), u(price * (100 - discount) * (100 + tax)),
          u(discount), 1};
}

// Query 6, the revenue that small discounts cost on small orders in 1994.

WEFT_FN inline bool q6_year(date shipped) { return shipped >= 731 && shipped < 1096; }
WEFT_FN inline bool q6_discount(decimal discount) { return discount >= 5 && discount <= 7; }
WEFT_FN inline bool q6_quantity(decimal quantity) { return quantity < 2400; }

/// Reads a column only if the row has passed the tests before it, which few do. Without a branch, the loads
/// of several rows overlap.
struct q6_revenue {
  columns table;

  WEFT_FN decimal operator()(std::size_t i) const {
    const decimal discount = q6_year(table.shipped[i]) ? table.discount[i] : 0;
    const decimal quantity = q6_discount(discount) ? table.quantity[i] : 5000;
    const decimal price = q6_quantity(quantity) ? table.price[i] : 0;
    return price * discount;
  }
};

}  // namespace tpch

// Generated rows of TPC-H's lineitem, orders and customer tables, with that specification's distributions,
// and what queries 1, 3 and 6 make of a row. Dates are days since 1992-01-01, and the decimal columns are
// hundredths in 64 bits.
#pragma once

#include "random.hpp"

namespace tpch {

using date = std::int32_t;
using decimal = std::int64_t;

// An order has four rows of lineitem, which is the specification's mean, and there is a customer for ten
// orders.
WEFT_FN inline std::size_t orders_for(std::size_t rows) { return (rows + 3) / 4; }
WEFT_FN inline std::size_t customers_for(std::size_t rows) { return orders_for(rows) / 10 + 1; }

/// Only the first 8 of every 32 keys are used.
WEFT_FN inline std::uint64_t order_key(std::uint64_t order) { return order / 8 * 32 + order % 8 + 1; }
WEFT_FN inline date order_date(std::uint64_t order) {
  constexpr std::uint32_t last_order = 2405;  // 1998-08-02
  return static_cast<date>(sample::random_at(order + (std::uint64_t{1} << 40U)).below(last_order + 1));
}
WEFT_FN inline std::uint32_t order_customer(std::uint64_t order, std::size_t customers) {
  return 1 +
         sample::random_at(order + (std::uint64_t{2} << 40U)).below(static_cast<std::uint32_t>(customers));
}
/// One of the five market segments, by its initial.
WEFT_FN inline char customer_segment(std::uint32_t customer) {
  return "ABFHM"[sample::random_at(customer + (std::uint64_t{3} << 40U)).below(5)];
}

struct row {
  date shipped;
  char return_flag, line_status;
  decimal quantity, price, discount, tax;
};

WEFT_FN inline row generate(std::uint64_t i) {
  constexpr std::uint32_t today = 1263;  // 1995-06-17
  sample::random_at random(i);
  const auto ordered = static_cast<std::uint32_t>(order_date(i / 4));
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

// Query 3, the shipping priority: the ten orders of the BUILDING segment with the most revenue that had not
// been shipped by 1995-03-15.

/// What it reads besides `columns`.
struct order_columns {
  std::size_t orders, customers;
  const std::uint64_t *order_of_row, *order_key;
  const date* ordered;
  const std::uint32_t *customer_of_order, *customer_key;
  const char* segment;
};

inline constexpr date q3_day = 1169;
inline constexpr char q3_segment = 'B';
inline constexpr std::size_t q3_count = 10;

struct priority {
  decimal revenue;
  std::uint64_t order;
  std::int64_t ordered;

  /// Less revenue, or else a later order, is less urgent.
  WEFT_FN bool operator<(const priority& other) const {
    if (revenue != other.revenue) return revenue < other.revenue;
    return ordered != other.ordered ? ordered > other.ordered : order > other.order;
  }
  friend bool operator==(const priority&, const priority&) = default;
};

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

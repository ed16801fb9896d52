// TPC-H queries 1, 3 and 6, each one pass over its columns of lineitem.
#pragma once

#include <span>

#include <weft/weft.hpp>

#include "lineitem.hpp"

namespace tpch {

namespace views = weft::views;

class lineitem {
 public:
  explicit lineitem(std::size_t rows)
      : shipped_(rows),
        return_flag_(rows),
        line_status_(rows),
        quantity_(rows),
        price_(rows),
        discount_(rows),
        tax_(rows) {
    weft::transform(weft::device, views::iota(std::size_t{0}, rows),
                    views::zip(shipped_, return_flag_, line_status_, quantity_, price_, discount_, tax_),
                    fields{});
  }

  [[nodiscard]] columns table() const {
    return {shipped_.size(),  shipped_.data(), return_flag_.data(), line_status_.data(),
            quantity_.data(), price_.data(),   discount_.data(),    tax_.data()};
  }

  struct fields {
    WEFT_FN weft::tuple<date, char, char, decimal, decimal, decimal, decimal> operator()(
        std::size_t i) const {
      const row r = generate(i);
      return {r.shipped, r.return_flag, r.line_status, r.quantity, r.price, r.discount, r.tax};
    }
  };

 private:
  weft::device_vector<date> shipped_;
  weft::device_vector<char> return_flag_, line_status_;
  weft::device_vector<decimal> quantity_, price_, discount_, tax_;
};

/// The orders and customers of so many rows of lineitem.
class orders {
 public:
  explicit orders(std::size_t rows)
      : order_of_row_(rows),
        order_key_(orders_for(rows)),
        ordered_(orders_for(rows)),
        customer_of_order_(orders_for(rows)),
        customer_key_(customers_for(rows)),
        segment_(customers_for(rows)) {
    const auto fill = [](auto&& out, auto f) {
      weft::transform(weft::device, views::iota(std::size_t{0}, out.size()), out, f);
    };
    fill(order_of_row_, key_of_row{});
    fill(views::zip(order_key_, ordered_, customer_of_order_), fields{customers_for(rows)});
    fill(views::zip(customer_key_, segment_), customer_fields{});
  }

  [[nodiscard]] order_columns table() const {
    return {order_key_.size(), customer_key_.size(),      order_of_row_.data(), order_key_.data(),
            ordered_.data(),   customer_of_order_.data(), customer_key_.data(), segment_.data()};
  }

  struct key_of_row {
    WEFT_FN std::uint64_t operator()(std::size_t i) const { return order_key(i / 4); }
  };
  struct fields {
    std::size_t customers;
    WEFT_FN weft::tuple<std::uint64_t, date, std::uint32_t> operator()(std::size_t i) const {
      return {order_key(i), order_date(i), order_customer(i, customers)};
    }
  };
  struct customer_fields {
    WEFT_FN weft::tuple<std::uint32_t, char> operator()(std::size_t i) const {
      const auto key = static_cast<std::uint32_t>(i + 1);
      return {key, customer_segment(key)};
    }
  };

 private:
  weft::device_vector<std::uint64_t> order_of_row_, order_key_;
  weft::device_vector<date> ordered_;
  weft::device_vector<std::uint32_t> customer_of_order_, customer_key_;
  weft::device_vector<char> segment_;
};

struct shipped_in_time {
  template <class Row>
  WEFT_FN bool operator()(const Row& r) const {
    return weft::get<0>(r) <= q1_last_day;
  }
};

struct grouped_summary {
  WEFT_FN weft::tuple<unsigned, summary> operator()(date /*shipped*/, char flag, char status,
                                                    decimal quantity, decimal price, decimal discount,
                                                    decimal tax) const {
    return {q1_group(flag, status), q1_summary(quantity, price, discount, tax)};
  }
};

/// Fills `groups`, which has q1_groups elements. Sums may be taken in any order, and it is quicker to say so.
template <class Policy, class Groups, class Add = decltype(weft::commutative(std::plus<>{}))>
void q1(const Policy& policy, const columns& t, Groups& groups, Add add = {}) {
  const auto column = [&](const auto* data) { return std::span(data, t.rows); };
  const auto rows = views::zip(column(t.shipped), column(t.return_flag), column(t.line_status),
                               column(t.quantity), column(t.price), column(t.discount), column(t.tax));
  weft::reduce_by_index(policy, rows | views::filter(shipped_in_time{}) | views::transform(grouped_summary{}),
                        groups, summary{}, add);
}

/// Fills `best` with as many orders as it has room for, and returns their number. The columns of prices are
/// read only for the rows that join, which are few.
template <class Policy, class Best>
std::size_t q3(const Policy& policy, const columns& t, const order_columns& o, Best& best) {
  const auto customers =
      views::zip(std::span(o.customer_key, o.customers), std::span(o.segment, o.customers));
  const auto in_segment = [] WEFT_FN(std::uint32_t /*key*/, char segment) { return segment == q3_segment; };
  const weft::hash_index builders(policy, customers | views::filter(in_segment) | views::keys);

  const auto is_early = [=] WEFT_FN(std::size_t order) { return o.ordered[order] < q3_day; };
  const auto customer_of = [=] WEFT_FN(std::size_t order) { return o.customer_of_order[order]; };
  const auto open_orders = views::iota(std::size_t{0}, o.orders) | views::filter(is_early) |
                           views::semi_join(builders, customer_of);
  const auto open = weft::store(policy, open_orders);
  const weft::hash_index by_key(policy, std::span(o.order_key, o.orders) | views::gather(open));

  const auto is_late = [=] WEFT_FN(std::size_t row) { return t.shipped[row] > q3_day; };
  const auto order_of = [=] WEFT_FN(std::size_t row) { return o.order_of_row[row]; };
  const auto revenue_of = [=] WEFT_FN(std::size_t row, std::ptrdiff_t match) {
    return weft::tuple(match, t.price[row] * (100 - t.discount[row]));
  };
  const std::size_t* numbers = open.data();
  const auto priority_of = [=] WEFT_FN(std::ptrdiff_t match, decimal revenue) {
    return priority{revenue, o.order_key[numbers[match]], o.ordered[numbers[match]]};
  };
  const auto revenues = views::iota(std::size_t{0}, t.rows) | views::filter(is_late) |
                        views::inner_join(by_key, order_of) | views::transform(revenue_of) | views::aggregate;
  return weft::top_k(policy, revenues | views::transform(priority_of), best).size();
}

template <class Policy>
decimal q6(const Policy& policy, const columns& t) {
  return weft::reduce(policy, views::iota(std::size_t{0}, t.rows) | views::transform(q6_revenue{t}));
}

}  // namespace tpch

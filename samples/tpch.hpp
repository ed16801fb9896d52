// TPC-H queries 1 and 6, each one pass over its columns.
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

template <class Policy>
decimal q6(const Policy& policy, const columns& t) {
  return weft::reduce(policy, views::iota(std::size_t{0}, t.rows) | views::transform(q6_revenue{t}));
}

}  // namespace tpch

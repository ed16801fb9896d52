// Every algorithm that takes them, on elements that can only be moved and have no default value.
#include <memory>

#include "../support/policies.hpp"

namespace test {

/// Its value is gone once it has been moved from.
class token {
 public:
  explicit token(u32 value) : value_(std::make_unique<u32>(value)) {}

  [[nodiscard]] u32 value() const { return value_ ? *value_ : ~0U; }
  bool operator==(const token& other) const { return value() == other.value(); }
  bool operator<(const token& other) const { return value() < other.value(); }

 private:
  std::unique_ptr<u32> value_;
};

constexpr auto value_of = [](const token& t) { return t.value(); };
constexpr auto odd = [](const token& t) { return t.value() % 2 != 0; };
constexpr auto sum = [](const token& a, const token& b) { return token(a.value() + b.value()); };

/// One array, of two sorted runs x and y and room for outputs.
class operands {
 public:
  explicit operands(std::size_t n)
      : all_(mapped(random_values<u32>(5 * n, n), [](u32 v) { return token(v); })) {
    x = all_.data(), y = x + n, out = y + n, rest = out + 2 * n;
    std::sort(x, y);
    std::sort(y, out);
  }

  template <class Result>
  std::vector<u32> after(const Result& result) const {
    auto state = mapped(all_, value_of);
    state.push_back(number(result));
    return state;
  }

  token *x, *y, *out, *rest;

 private:
  [[nodiscard]] u32 number(const token* p) const { return static_cast<u32>(p - x); }
  [[nodiscard]] u32 number(std::pair<token*, token*> p) const {
    return number(p.first) << 16U ^ number(p.second);
  }
  static u32 number(const token& t) { return t.value(); }
  static u32 number(std::ptrdiff_t n) { return static_cast<u32>(n); }

  std::vector<token> all_;
};

using call = std::vector<u32> (*)(const operands&);

void compare(const char* name, call with_weft, call with_std) {
  for (const std::size_t n : {77U, 5001U})
    EXPECT_TRUE(same(with_weft(operands(n)), with_std(operands(n)))) << name;
}

#define AS_IN_STD(algorithm, ...)                                                                     \
  compare(                                                                                            \
      #algorithm, [](const operands& o) { return o.after(weft::algorithm(weft::par, __VA_ARGS__)); }, \
      [](const operands& o) { return o.after(std::algorithm(__VA_ARGS__)); })

std::move_iterator<token*> moved(token* p) { return std::move_iterator(p); }

TEST(owners, are_read) {
  AS_IN_STD(count_if, o.x, o.y, odd);
  AS_IN_STD(transform_reduce, o.x, o.y, 0U, std::plus<>{}, value_of);
  AS_IN_STD(find_if, o.x, o.y, odd);
  AS_IN_STD(find, o.x, o.y, o.y[9]);
  AS_IN_STD(count, o.x, o.y, o.y[9]);
  AS_IN_STD(search_n, o.x, o.y, 2, o.x[9]);
  AS_IN_STD(all_of, o.x, o.y, odd);
  AS_IN_STD(adjacent_find, o.x, o.y);
  AS_IN_STD(is_sorted_until, o.x, o.out);
  AS_IN_STD(is_heap_until, o.x, o.out);
  AS_IN_STD(is_partitioned, o.x, o.y, odd);
  AS_IN_STD(search, o.x, o.out, o.y + 9, o.y + 12);
  AS_IN_STD(find_end, o.x, o.out, o.x + 9, o.x + 12);
  AS_IN_STD(find_first_of, o.x, o.y, o.y + 9, o.y + 12);
  AS_IN_STD(mismatch, o.x, o.y, o.y);
  AS_IN_STD(equal, o.x, o.y, o.x);
  AS_IN_STD(lexicographical_compare, o.x, o.y, o.y, o.out);
  AS_IN_STD(minmax_element, o.x, o.out);
  AS_IN_STD(includes, o.x, o.y, o.x + 9, o.y);
}

TEST(owners, are_made_and_moved) {
  AS_IN_STD(generate_n, o.out, o.y - o.x, [] { return token(7); });
  AS_IN_STD(transform, o.x, o.y, o.y, o.out, sum);
  AS_IN_STD(transform, moved(o.x), moved(o.y), o.out, [](token t) { return t; });
  AS_IN_STD(transform_reduce, o.x, o.y, token(1), sum, [](const token& t) { return token(t.value()); });
  AS_IN_STD(reduce, o.x, o.y, token(1), sum);
  AS_IN_STD(copy, moved(o.x), moved(o.y), o.out);
  AS_IN_STD(swap_ranges, o.x, o.y, o.y);
  AS_IN_STD(reverse_copy, moved(o.x), moved(o.y), o.out);
  AS_IN_STD(rotate_copy, moved(o.x), moved(o.x + 9), moved(o.y), o.out);
  AS_IN_STD(remove_copy_if, moved(o.x), moved(o.y), o.out, odd);
  AS_IN_STD(remove_copy, moved(o.x), moved(o.y), o.out, o.y[9]);
  AS_IN_STD(partition_copy, moved(o.x), moved(o.y), o.out, o.rest, odd);
  AS_IN_STD(merge, moved(o.x), moved(o.y), moved(o.y), moved(o.out), o.out);
  AS_IN_STD(set_union, moved(o.x), moved(o.y), moved(o.y), moved(o.out), o.out);
  AS_IN_STD(set_difference, moved(o.x), moved(o.y), moved(o.y), moved(o.out), o.out);
}

template <class Key, class Policy>
void keep_each_first_value(Policy policy, u32 n) {
  auto keys = mapped(positions(n), [](u32 i) { return Key(i / 3); });
  auto values = mapped(positions(n), [](u32 i) { return token(i); });
  const auto [kept_keys, kept_values] = weft::unique_by_key(policy, keys, values);
  ASSERT_EQ(kept_values.size(), (n + 2) / 3);
  for (u32 i = 0; i < kept_values.size(); ++i)
    ASSERT_TRUE(kept_keys[i] == Key(i) && kept_values[i] == token(3 * i)) << i;
}

TEST(owners, go_with_their_keys) {
  for (const u32 n : {77U, 50'001U}) {
    keep_each_first_value<u32>(weft::seq, n);
    keep_each_first_value<u32>(weft::par, n);
    keep_each_first_value<token>(weft::par, n);
  }
}

}  // namespace test

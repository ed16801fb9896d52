// The recipes of docs/cookbook.md for tables and text. Each is a free function, since nvcc takes no marked
// lambda in a test's body.
#include <cmath>
#include <limits>
#include <map>
#include <string>
#include <utility>

#include "../support/policies.hpp"

namespace test {

namespace sinks = weft::sinks;

struct sale {
  int customer, amount;
};

std::vector<sale> random_sales() {
  return mapped(random_values<int>(5000, 300'000), [](int x) { return sale{x % 300 * 7919, x / 300}; });
}

struct summary {
  long count, sum;
  int most;
};

void group_by() {
  const auto host = random_sales();
  const auto sales = put(host);

  const auto keyed = [] WEFT_FN(sale s) { return weft::tuple(s.customer, summary{1, s.amount, s.amount}); };
  const auto merge = [] WEFT_FN(summary a, summary b) {
    return summary{a.count + b.count, a.sum + b.sum, std::max(a.most, b.most)};
  };
  const auto groups = weft::store(weft::device, sales | views::transform(keyed) | views::aggregate(merge));

  std::map<int, std::vector<int>> expected;
  for (const sale s : host) expected[s.customer].push_back(s.amount);
  for (const auto& [customer, found] : fetch(groups)) {
    const auto amounts = expected.extract(customer);
    ASSERT_FALSE(amounts.empty()) << customer;
    EXPECT_EQ(found.count, std::ssize(amounts.mapped()));
    EXPECT_EQ(found.sum, scanned(amounts.mapped()).back());
    EXPECT_EQ(found.most, std::ranges::max(amounts.mapped()));
  }
  EXPECT_TRUE(expected.empty());
}

void join() {
  const auto host = random_sales();
  // Some customers are missing, and some are there twice.
  const auto ids = mapped(random_values<int>(250, 300), [](int x) { return x * 7919; });
  const auto host_regions = random_values<int>(ids.size(), 8, 1);
  const auto sales = put(host);
  const auto customer_ids = put(ids);
  const auto regions = put(host_regions);
  weft::device_vector<long> revenue(8);

  const weft::hash_index customers(weft::device, customer_ids);
  const int* region = regions.data();
  const auto by_region = [=] WEFT_FN(sale s, long row) { return weft::tuple(region[row], s.amount); };
  const auto matches = sales | views::inner_join(customers, &sale::customer);
  weft::reduce_by_index(weft::device, matches | views::transform(by_region), revenue, 0L);

  std::vector<long> expected(revenue.size());
  for (const sale s : host) {
    for (std::size_t row = 0; row < ids.size(); ++row) {
      if (ids[row] == s.customer) expected[static_cast<std::size_t>(host_regions[row])] += s.amount;
    }
  }
  EXPECT_TRUE(same(fetch(revenue), expected));
}

void deduplicate() {
  const auto host = random_sales();
  auto sales = put(host);

  const auto customers =
      weft::store(weft::device, sales | views::transform(&sale::customer) | views::distinct);

  weft::stable_sort(weft::device, sales, {}, &sale::customer);
  sales.resize(weft::unique(weft::device, sales, {}, &sale::customer).size());

  std::map<int, int> first_amounts;
  for (const sale s : host) first_amounts.emplace(s.customer, s.amount);
  const std::vector<std::pair<int, int>> expected(first_amounts.begin(), first_amounts.end());
  EXPECT_TRUE(same(mapped(fetch(sales), [](sale s) { return std::pair(s.customer, s.amount); }), expected));
  auto found = fetch(customers);
  std::ranges::sort(found);
  EXPECT_TRUE(same(found, mapped(expected, [](std::pair<int, int> s) { return s.first; })));
}

void compact_with_offsets() {
  const auto host = mapped(random_values<int>(5000, 30), [](int x) { return std::max(x - 10, 0); });
  const auto sizes = put(host);
  weft::device_vector<std::ptrdiff_t> ids(host.size());
  weft::device_vector<long> ends(host.size());

  using item = weft::tuple<std::ptrdiff_t, long>;
  const auto is_used = [] WEFT_FN(std::ptrdiff_t /*id*/, int size) { return size > 0; };
  const auto add_sizes = []
      WEFT_FN(item a, item b) { return item(weft::get<0>(b), weft::get<1>(a) + weft::get<1>(b)); };
  const auto packed = sizes | views::enumerate | views::filter(is_used) | views::scan(add_sizes);
  const std::size_t used = weft::copy(weft::device, packed, views::zip(ids, ends)).size();

  std::vector<item> expected;
  long end = 0;
  for (std::size_t id = 0; id < host.size(); ++id) {
    if (host[id] > 0) expected.emplace_back(static_cast<std::ptrdiff_t>(id), end += host[id]);
  }
  EXPECT_TRUE(same(evaluate(weft::device, views::zip(ids, ends) | views::take(used)), expected));
}

void several_statistics() {
  const auto host = mapped(random_values<float>(5000, 1200), [](float x) { return x / 8 - 20; });
  const auto x = put(host);
  weft::device_vector<int> counts(10);

  const float infinity = std::numeric_limits<float>::infinity();
  const auto is_negative = [] WEFT_FN(float v) { return v < 0; };

  // clang-format off
  const auto [sum, least, most, negatives, bins] = weft::run(weft::device, x,
      sinks::reduce(0.0),
      sinks::reduce(infinity, weft::minimum{}),
      sinks::reduce(-infinity, weft::maximum{}),
      views::filter(is_negative) | sinks::count(),
      sinks::histogram(counts, 0.0, 100.0));
  // clang-format on

  EXPECT_EQ(sum, std::accumulate(host.begin(), host.end(), 0.0));
  EXPECT_EQ(least, std::ranges::min(host));
  EXPECT_EQ(most, std::ranges::max(host));
  EXPECT_EQ(negatives, std::ranges::count_if(host, [](float v) { return v < 0; }));
  std::vector<int> expected(counts.size());
  for (const float v : host) {
    if (v >= 0 && v < 100) ++expected[static_cast<std::size_t>(v / 10)];
  }
  EXPECT_TRUE(same(fetch(bins), expected));
}

void percentiles() {
  auto host = mapped(random_values<float>(5000, 9000), [](float x) { return x < 500 ? std::nanf("") : x; });
  const auto latencies = put(host);

  const auto is_number = [] WEFT_FN(float v) { return !std::isnan(v); };
  std::vector<float> found(3);
  weft::quantiles(weft::device, latencies | views::filter(is_number), std::array{0.5, 0.9, 0.99}, found);

  std::erase_if(host, [](float v) { return std::isnan(v); });
  std::ranges::sort(host);
  const std::size_t last = host.size() - 1;
  EXPECT_TRUE(same(found, {host[last / 2], host[last * 9 / 10], host[last * 99 / 100]}));
}

struct field {
  std::ptrdiff_t first, last;  // its bytes are text[first] to text[last - 1]
  bool starts_row, ends_row;
};

std::vector<field> csv_fields(const weft::device_vector<char>& text) {
  weft::device_vector<field> out(text.size() + 1);

  if (weft::count(weft::device, text, '"') % 2 != 0) throw std::invalid_argument("a quote is not closed");

  using byte = weft::tuple<std::ptrdiff_t, char, bool>;  // position, character, whether it is in quotes
  const auto is_quote = [] WEFT_FN(char c) { return c == '"'; };
  const auto separates = [] WEFT_FN(std::ptrdiff_t /*position*/, char c, bool in_quotes) {
    return !in_quotes && (c == ',' || c == '\n' || c == '\r');
  };
  const auto between = [] WEFT_FN(byte a, byte b) {
    const auto first = weft::get<0>(a) + 1;
    return field{first, weft::get<0>(b), weft::get<1>(a) != ',', weft::get<1>(b) != ','};
  };
  const auto is_not_blank = [] WEFT_FN(field f) { return f.first < f.last || !f.starts_row || !f.ends_row; };

  const auto padded = views::concat(views::repeat('\n', 1), text, views::repeat('\n', 1));
  const auto quoted = padded | views::transform(is_quote) | views::scan(std::not_equal_to{});
  const auto found = views::zip(views::iota(std::ptrdiff_t{-1}, std::ssize(text) + 1), padded, quoted) |
                     views::filter(separates) | views::pairwise | views::transform(between) |
                     views::filter(is_not_blank);
  const auto fields = weft::copy(weft::device, found, out);

  return fetch(fields);
}

using table = std::vector<std::vector<std::string>>;

table parsed(const std::string& text) {
  table rows;
  bool row_has_ended = true;
  for (const field f : csv_fields(weft::device_vector<char>(text))) {
    EXPECT_EQ(f.starts_row, std::exchange(row_has_ended, f.ends_row));
    if (f.starts_row) rows.emplace_back();
    rows.back().emplace_back(text.begin() + f.first, text.begin() + f.last);
  }
  EXPECT_TRUE(row_has_ended);
  return rows;
}

/// The rows, with `line_end` between them.
std::string written(const table& rows, const std::string& line_end) {
  std::string text;
  for (const auto& row : rows) {
    if (!text.empty()) text += line_end;
    for (std::size_t i = 0; i < row.size(); ++i) text += (i == 0 ? "" : ",") + row[i];
  }
  return text;
}

TEST(cookbook, csv_fields) {
  const std::vector<std::string> kinds{
      "", "7", "-12.5", "a b", R"("1,5")", R"("a ""b"", c")", "\"a\r\n\nb\""};
  const auto drawn = random_values<std::size_t>(4000, kinds.size());
  table rows(drawn.size() / 4);
  for (std::size_t i = 0; i < drawn.size(); ++i) rows[i / 4].push_back(kinds[drawn[i]]);

  for (const std::string end : {"\n", "\r\n", "\n\n\n", "\r\n\r\n"}) {
    const std::string text = written(rows, end);
    EXPECT_TRUE(same(parsed(text + end), rows));
    EXPECT_TRUE(same(parsed(text), rows));
    EXPECT_TRUE(same(parsed(end + text), rows));
    EXPECT_TRUE(parsed(end).empty());
  }
  EXPECT_TRUE(parsed("").empty());
  EXPECT_TRUE(same(parsed(",,"), {{"", "", ""}}));
  EXPECT_SAYS(std::invalid_argument, "not closed", parsed("1,\"2\n3,4\n"));
}

TEST(cookbook, group_by) { group_by(); }
TEST(cookbook, join) { join(); }
TEST(cookbook, deduplicate) { deduplicate(); }
TEST(cookbook, compact_with_offsets) { compact_with_offsets(); }
TEST(cookbook, several_statistics) { several_statistics(); }
TEST(cookbook, percentiles) { percentiles(); }

}  // namespace test

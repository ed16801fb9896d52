// Random chains of views against plain loops, and against range-v3 where it has the view. A chain is a type,
// so the compiler draws them, from CHAIN_SEED; their arguments and inputs are drawn as the test runs.
#include "../support/runs.hpp"

#if __has_include(<range/v3/view.hpp>) && !defined(WEFT_BACKEND_CUDA) && !defined(WEFT_BACKEND_HIP)
#include <range/v3/numeric/accumulate.hpp>
#include <range/v3/range/conversion.hpp>
#include <range/v3/view.hpp>
#define BY_RANGE_V3(...)                                           \
  static list by_range_v3(const list& x, [[maybe_unused]] u32 k) { \
    return (__VA_ARGS__) | ranges::to<list>();                     \
  }
#else
#define BY_RANGE_V3(...)
#endif

namespace test {

using list = std::vector<u32>;

struct not_multiple {
  u32 of;
  WEFT_FN bool operator()(u32 x) const { return x % of != 0; }
};
struct remainder {
  u32 of;
  WEFT_FN u32 operator()(u32 x) const { return x % of; }
};
struct keyed_by_remainder {
  u32 of;
  WEFT_FN weft::tuple<u32, u32> operator()(u32 x) const { return {x % of, x}; }
};
struct mixed {
  template <class A, class B>
  WEFT_FN u32 operator()(const A& a, const B& b) const {
    return static_cast<u32>(a) * 3 + static_cast<u32>(b);
  }
};

template <class F>
list by_position(std::size_t count, F f) {
  return mapped(positions(count), f);
}
list part(const list& x, std::size_t first, std::size_t last) {
  return {x.begin() + static_cast<std::ptrdiff_t>(std::min(first, x.size())),
          x.begin() + static_cast<std::ptrdiff_t>(std::min(last, x.size()))};
}
std::size_t leading(const list& x, u32 of) {
  return static_cast<std::size_t>(std::find_if_not(x.begin(), x.end(), not_multiple{of}) - x.begin());
}
groups<u32> chunks(const list& x, u32 size) {
  return cut_where(x, [&](std::size_t i) { return i % size == 0; });
}

// Each step takes u32 to u32, and has an argument k from 2 to 9.
template <int Kind>
struct step;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define STEP(kind, piped, looped, ...)                                            \
  template <>                                                                     \
  struct step<kind> {                                                             \
    static constexpr const char* name = #piped;                                   \
    template <class V>                                                            \
    static auto view(const V& x, [[maybe_unused]] u32 k) {                        \
      return piped;                                                               \
    }                                                                             \
    static list by_loop(const list& x, [[maybe_unused]] u32 k) { return looped; } \
    __VA_ARGS__                                                                   \
  }
// NOLINTEND(bugprone-macro-parentheses)

STEP(0, x | views::filter(not_multiple{k}), kept(x, not_multiple{k}),
     BY_RANGE_V3(x | ranges::views::filter(not_multiple{k})));
STEP(1, x | views::transform(remainder{k}), mapped(x, remainder{k}),
     BY_RANGE_V3(x | ranges::views::transform(remainder{k})));
STEP(2, x | views::scan(), scanned(x), BY_RANGE_V3(x | ranges::views::partial_sum));
STEP(3, x | views::take(k * 2500), part(x, 0, k * 2500), BY_RANGE_V3(x | ranges::views::take(k * 2500)));
STEP(4, x | views::drop(k * 7), part(x, k * 7, SIZE_MAX), BY_RANGE_V3(x | ranges::views::drop(k * 7)));
STEP(5, x | views::take_while(not_multiple{k * 2999}), part(x, 0, leading(x, k * 2999)),
     BY_RANGE_V3(x | ranges::views::take_while(not_multiple{k * 2999})));
STEP(6, x | views::drop_while(not_multiple{k * 499}), part(x, leading(x, k * 499), SIZE_MAX),
     BY_RANGE_V3(x | ranges::views::drop_while(not_multiple{k * 499})));
STEP(7, x | views::unique, firsts(cut_by_key(x, x)), BY_RANGE_V3(x | ranges::views::unique));
STEP(8, x | views::reverse, list(x.rbegin(), x.rend()), BY_RANGE_V3(x | ranges::views::reverse));
STEP(9, x | views::stride(k), firsts(chunks(x, k)), BY_RANGE_V3(x | ranges::views::stride(k)));
STEP(10, views::concat(views::iota(0U, k), x), joined<u32>({positions(k), x}),
     BY_RANGE_V3(ranges::views::concat(ranges::views::iota(0U, k), x)));
STEP(11, x | views::enumerate | views::transform(mixed{}),
     by_position(x.size(), [&](u32 i) { return mixed{}(i, x[i]); }),
     BY_RANGE_V3(ranges::views::zip_with(mixed{}, ranges::views::iota(0U), x)));
STEP(12, x | views::pairwise | views::transform(mixed{}),
     by_position(part(x, 1, SIZE_MAX).size(), [&](u32 i) { return mixed{}(x[i], x[i + 1]); }),
     BY_RANGE_V3(ranges::views::zip_with(mixed{}, x, x | ranges::views::drop(1))));
STEP(13, x | views::adjacent_difference,
     by_position(x.size(), [&](u32 i) { return x[i] - (i == 0 ? 0 : x[i - 1]); }), );
STEP(14, x | views::exclusive_scan(k), part(offsets_of(x, k), 0, x.size()),
     BY_RANGE_V3(x | ranges::views::exclusive_scan(k)));
STEP(15, x | views::transform(keyed_by_remainder{k}) | views::reduce_by_key() | views::values,
     totals(cut_by_key(x, mapped(x, remainder{k}))), );
STEP(16, x | views::transform(keyed_by_remainder{k}) | views::scan_by_key() | views::values,
     scans(cut_by_key(x, mapped(x, remainder{k}))), );
STEP(17, x | views::expand(remainder{3}) | views::transform(mixed{}), joined(mapped(x, [](u32 v) {
       return by_position(v % 3, [&](u32 rank) { return mixed{}(v, rank); });
     })), );
STEP(18, x | views::chunk(k) | views::reduce_each(), totals(chunks(x, k)),
     BY_RANGE_V3(x | ranges::views::chunk(k) |
                 ranges::views::transform([](auto g) { return ranges::accumulate(g, 0U); })));
STEP(19, x | views::chunk_by(std::less<>{}) | views::scan_each(),
     scans(cut_where(x, [&](std::size_t i) { return x[i] <= x[i - 1]; })), );
STEP(20, x | views::transform(remainder{k}) | views::split(0U) | views::reduce_each(k),
     totals(split_at(mapped(x, remainder{k}), 0U), k), );
STEP(21, views::zip(x, views::iota(0U, 30'000U)) | views::transform(mixed{}),
     by_position(part(x, 0, 30'000).size(), [&](u32 i) { return mixed{}(x[i], i); }),
     BY_RANGE_V3(ranges::views::zip_with(mixed{}, x, ranges::views::iota(0U)) | ranges::views::take(30'000)));
STEP(22, views::iota(k, k + 50) | views::gather(x | views::transform(remainder{50})),
     mapped(x, [&](u32 v) { return k + v % 50; }), );
STEP(23, views::cartesian_product(x, views::iota(0U, 2U)) | views::transform(mixed{}),
     by_position(x.size() * 2, [&](u32 i) { return mixed{}(x[i / 2], i % 2); }), );

constexpr int kinds = 24;
constexpr int chain_length = 3;

/// Two shuffles of the kinds, so that each is in two chains.
constexpr auto drawn = [] {
  std::array<int, 2 * kinds> order{};
  u64 state = CHAIN_SEED;
  for (std::size_t i = 0; i < order.size(); ++i) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    order.at(i) = static_cast<int>(i % kinds);
    std::swap(order.at(i), order.at(i - (state >> 33U) % (i % kinds + 1)));
  }
  return order;
}();

template <int Kind, int... Rest, class V>
void check_chain(const V& view, const list& input, std::mt19937_64& random) {
  const auto k = static_cast<u32>(2 + random() % 8);
  SCOPED_TRACE(testing::Message() << step<Kind>::name << " with k = " << k << " on " << input.size());
  const list expected = step<Kind>::by_loop(input, k);
  if constexpr (requires { step<Kind>::by_range_v3(input, k); }) {
    EXPECT_TRUE(same(step<Kind>::by_range_v3(input, k), expected));
  }
  const auto longer = step<Kind>::view(view, k);
  if constexpr (sizeof...(Rest) > 0) {
    check_chain<Rest...>(longer, expected, random);
  } else {
    EXPECT_TRUE(same(evaluate(weft::device, longer), expected));
    if constexpr (!weft::config::has_gpu) {
      EXPECT_TRUE(same(evaluate(weft::seq, longer), expected));
    }
  }
}

template <std::size_t... Chain>
void check_chains(std::index_sequence<Chain...> /*all*/, const list& host, std::mt19937_64& random) {
  const auto x = put(host);
  (check_chain<drawn[chain_length * Chain], drawn[chain_length * Chain + 1], drawn[chain_length * Chain + 2]>(
       views::all(x), host, random),
   ...);
}

TEST(chains, agree_with_plain_loops) {
  std::mt19937_64 random(CHAIN_SEED);
  for (std::size_t round = 0; round < 10; ++round) {
    const std::size_t n = round < 4 ? round : round < 6 ? random() % 2000 : random() % 50'000;
    const list host =
        round % 2 == 0 ? random_values<u32>(n, u64{1} << 32U, round) : random_runs(n, round * round);
    check_chains(std::make_index_sequence<drawn.size() / chain_length>{}, host, random);
  }
}

}  // namespace test

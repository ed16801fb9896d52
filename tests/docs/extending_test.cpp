// The worked examples of docs/architecture.md: a view, a sink, and an algorithm over each.
#include "../support/policies.hpp"

// They stand between begin.hpp and end.hpp, as they would in a header of the library's.
#include <weft/config/begin.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

struct streak {
  std::size_t length = 0;  // of the streak at the end of these elements
  bool broken = false;     // one of them fails the predicate
};

template <class Pred>
struct streak_stage : stage_base<streak_stage<Pred>> {
  using carry = streak;
  using function_type = Pred;
  template <class X>
  using value_type = std::size_t;
  template <class R>
  using reference = std::size_t;

  box<Pred> pred;

  static WEFT_ANYWHERE carry seed() { return {}; }
  template <class Site>
  static WEFT_ANYWHERE carry join(Site /*site*/, carry a, carry b) {
    return b.broken ? b : carry{a.length + b.length, a.broken};
  }
  template <class Site, class X>
  WEFT_ANYWHERE void absorb(Site site, carry& so_far, X&& x) const {
    const bool holds = detail::invoke_r<bool>(site, *pred, std::forward<X>(x));
    so_far = holds ? carry{so_far.length + 1, so_far.broken} : carry{0, true};
  }
  template <class Sweep, class X, class Extend, class Next>
  static WEFT_ANYWHERE void emit(Sweep /*s*/, const carry& so_far, X&& x, Extend extend, Next& next) {
    extend(std::forward<X>(x));  // absorbs x into so_far
    next(std::size_t{so_far.length});
  }
};

struct sum_and_count {
  double sum = 0;
  std::size_t count = 0;
};

struct mean_sink : sink_base {
  using carry = sum_and_count;
  static constexpr bool grouping_matters = true;  // so that .deterministic() fixes the grouping

  static WEFT_ANYWHERE carry seed() { return {}; }
  template <class Site, class X>
  static WEFT_ANYWHERE void absorb(Site /*site*/, carry& so_far, const X& x) {
    so_far = {so_far.sum + static_cast<double>(x), so_far.count + 1};
  }
  template <class Site>
  static WEFT_ANYWHERE carry join(Site /*site*/, carry a, carry b) {
    return {a.sum + b.sum, a.count + b.count};
  }
  template <class Site>
  static WEFT_ANYWHERE double result(Site /*site*/, carry all) {
    return all.count == 0 ? 0 : all.sum / static_cast<double>(all.count);
  }
};

}  // namespace detail

namespace views {

template <source R, predicate<detail::reference_t<R>> Pred>
WEFT_ANYWHERE auto streaks(R&& range, Pred pred) {
  return detail::streak_stage<Pred>::over(views::all(std::forward<R>(range)), {{}, detail::box<Pred>(pred)});
}

template <std::copy_constructible Pred>
WEFT_ANYWHERE auto streaks(Pred pred) {
  return detail::adaptor([pred](const auto& view) { return views::streaks(view, pred); });
}

}  // namespace views

template <execution_policy Policy, source In>
  requires std::is_arithmetic_v<detail::value_t<In>>
[[nodiscard]] WEFT_ANYWHERE auto mean(const Policy& policy, In&& in) {
  return detail::run_sink("mean", policy, views::all(in), detail::mean_sink{});
}

template <execution_policy Policy, source In, output_of<std::size_t> Out,
          predicate<detail::reference_t<In>> Pred>
WEFT_ANYWHERE auto streak_lengths(const Policy& policy, In&& in, Out&& out, Pred pred) {
  return detail::write_range<Out>("streak_lengths", policy, views::streaks(in, pred), out);
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>

namespace test {

POLICY_SUITE(extending);

namespace {

std::vector<std::size_t> streaks_below(const std::vector<u32>& values, u32 limit) {
  std::size_t length = 0;
  return mapped(values, [&](u32 x) { return length = x < limit ? length + 1 : 0; });
}

template <class T>
double mean_of(const std::vector<T>& values) {
  const double sum = std::accumulate(values.begin(), values.end(), 0.0,
                                     [](double total, T x) { return total + static_cast<double>(x); });
  return values.empty() ? 0 : sum / static_cast<double>(values.size());
}

}  // namespace

TYPED_TEST(extending, streaks_go_on_across_threads_and_tiles) {
  for (const std::size_t n : few_sizes) {
    const auto host = random_values<u32>(n);
    weft::device_vector<std::size_t> out(n);
    for (const u32 limit : {500U, 999U, 1000U}) {
      const auto lengths = weft::streak_lengths(TypeParam{}, host, out, less_than{limit});
      EXPECT_TRUE(same(fetch(lengths), streaks_below(host, limit))) << n;
    }
  }
}

TYPED_TEST(extending, the_view_and_the_sink_fuse_with_other_steps) {
  for (const std::size_t n : few_sizes) {
    const auto host = random_values<u32>(n);
    const auto x = put(host);
    EXPECT_EQ(weft::mean(TypeParam{}, x | views::filter(is_odd{}) | views::streaks(less_than{990})),
              mean_of(streaks_below(kept(host, is_odd{}), 990)));
  }
}

TYPED_TEST(extending, the_algorithms_take_modifiers_and_check_their_output) {
  const auto host = mapped(random_values<u32>(40'003), [](u32 v) { return 1.0 / (v + 1); });
  const auto x = put(host);
  const double mean = weft::mean(weft::seq.deterministic(), host);
  EXPECT_NEAR(mean, mean_of(host), 1e-12);
  weft::device_vector<double> target(1);
  EXPECT_EQ(weft::mean(TypeParam{}.deterministic().async().into(target.data()), x).get(), mean);
  EXPECT_EQ(fetch(target)[0], mean);

  const auto three = positions(3);
  weft::device_vector<std::size_t> two(2);
  EXPECT_SAYS(weft::capacity_error, "weft::streak_lengths",
              weft::streak_lengths(TypeParam{}, three, two, less_than{2}));
}

}  // namespace test

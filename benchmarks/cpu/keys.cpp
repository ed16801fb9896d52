// An aggregate under par, beside std::unordered_map and beside weft's own sort and reduce_by_key.
#include <cmath>
#include <cstdio>
#include <unordered_map>

#include <weft/weft.hpp>

#include "harness.hpp"

namespace bench {
namespace {

namespace views = weft::views;
constexpr std::size_t rows = std::size_t{1} << 27U;

struct outcome {
  double seconds;
  u64 digest;  // of the totals, in any order
};

void print_aggregate_row(const std::string& name, u64 count) {
  std::vector<u64> keys(rows);
  std::vector<u64> values(rows);
  weft::transform(weft::par, views::iota(u64{0}, u64{rows}), keys,
                  [=](u64 i) { return mix(count == rows ? i : mix(i) % count); });
  weft::transform(weft::par, views::iota(u64{0}, u64{rows}), values, [](u64 i) { return i % 100; });
  std::vector<weft::tuple<u64, u64>> out(count);
  const auto timed = [&](int rounds, const auto& write) {
    std::vector<double> times(static_cast<std::size_t>(rounds));
    std::size_t written = 0;
    for (double& time : times) time = seconds_of([&] { written = write(); });
    const auto digests =
        out | views::take(written) | views::transform([](u64 key, u64 sum) { return mix(key + mix(sum)); });
    return outcome{median(times), weft::reduce(weft::par, digests)};
  };

  const outcome ours = timed(
      3, [&] { return weft::copy(weft::par, views::zip(keys, values) | views::aggregate, out).size(); });
  // With all keys distinct it would take minutes.
  const outcome mapped =
      count == rows ? outcome{INFINITY, ours.digest} : timed(count <= 100'000 ? 3 : 1, [&] {
        std::unordered_map<u64, u64> totals(count);
        for (std::size_t i = 0; i < rows; ++i) totals[keys[i]] += values[i];
        std::size_t written = 0;
        for (const auto& [key, total] : totals) out[written++] = {key, total};
        return written;
      });
  std::vector<u64> sorted_keys(rows);
  std::vector<u64> sorted_values(rows);
  const outcome sorted = timed(3, [&] {
    weft::copy(weft::par, keys, sorted_keys);
    weft::copy(weft::par, values, sorted_values);
    weft::sort_by_key(weft::par, sorted_keys, sorted_values);
    return weft::copy(weft::par, views::zip(sorted_keys, sorted_values) | views::reduce_by_key, out).size();
  });
  const std::string mapped_ms = count == rows ? "" : std::to_string(std::lround(1e3 * mapped.seconds));
  std::printf("| %s | %.0f | %s | %.0f |", name.c_str(), 1e3 * ours.seconds, mapped_ms.c_str(),
              1e3 * sorted.seconds);
  end_row(std::min(mapped.seconds, sorted.seconds) / ours.seconds,
          ours.digest == mapped.digest && ours.digest == sorted.digest);
}

}  // namespace

void print_keys_table() {
  bool started = false;
  for (const u64 count :
       {u64{10}, u64{1000}, u64{10'000}, u64{100'000}, u64{1'000'000}, u64{10'000'000}, u64{rows}}) {
    const std::string name =
        "aggregate of 2^27 rows, " + (count == rows ? "all distinct" : std::to_string(count) + " keys");
    if (!wanted(name)) continue;
    if (!std::exchange(started, true))
      std::printf(
          "\n| Job, in ms | weft | std::unordered_map | weft's sort | Ratio |\n|---|--:|--:|--:|--:|\n");
    print_aggregate_row(name, count);
  }
}

}  // namespace bench

// Shares a sort or a merge out among the CPU's threads.
#pragma once

#include <new>
#include <numeric>
#include <optional>

#include <weft/engine/cpu/engine.hpp>
#include <weft/sorting/merge/path.hpp>
#include <weft/views/detail/offsets.hpp>

namespace weft::inline WEFT_ABI::detail {

/// How many parts it pays to divide `size` elements into.
inline std::size_t cpu_parts(std::size_t size) {
  const auto threads = static_cast<std::size_t>(cpu_threads());
  return threads == 1 ? 1 : std::clamp<std::size_t>(size / tuning::cpu_tile_least, 1, 4 * threads);
}

/// How many threads it pays to use for a sort of `size` records.
inline std::size_t cpu_workers(std::size_t size) {
  const std::size_t most = size / tuning::cpu_sort_share;
  return most < 2 ? 1 : min(most, static_cast<std::size_t>(cpu_threads()));
}

/// Runs jobs on an engine's threads. It erases the types of both engine and job, so that neither is compiled
/// again for each type of the other.
class cpu_executor {
 public:
  template <class Engine>
  explicit cpu_executor(const Engine* engine)
      : engine_(engine), run_([](const void* own, std::size_t parts, job each) {
          cpu_team team(parts, std::size_t{1});
          static_cast<const Engine*>(own)->in_tiles(
              team, [each](std::size_t part, std::size_t /*first*/, std::size_t /*last*/) { each(part); });
        }) {}

  /// Calls `f(part)` for each part. The earliest one's exception is thrown here.
  template <class F>
  void each(std::size_t parts, const F& f) const {
    const job erased{&f, [](const void* own, std::size_t part) { (*static_cast<const F*>(own))(part); }};
    parts == 1 ? erased(0) : run_(engine_, parts, erased);
  }

  /// Calls `f(part, its bounds)` for each of the range's parts.
  template <class F>
  void share(bounds range, std::size_t parts, const F& f) const {
    each(parts, [&](std::size_t p) { f(p, part_of(range, parts, p)); });
  }

  /// The bounds of part p. All parts but the last are a multiple of `unit` long.
  static bounds part_of(bounds range, std::size_t parts, std::size_t p, std::size_t unit = 1) {
    const std::size_t size = round_up(ceil_div(range.size(), parts), unit);
    return {min(range.first + p * size, range.last), min(range.first + (p + 1) * size, range.last)};
  }

 private:
  struct job {
    const void* f;
    void (*call)(const void*, std::size_t);

    void operator()(std::size_t part) const { call(f, part); }
  };

  const void* engine_;
  void (*run_)(const void*, std::size_t, job);
};

/// Returns `make()`, or nothing if that runs out of memory, in which case it must have changed no record. A
/// sort that has begun to move records can then fall back on a method that needs no more memory.
template <class Make>
auto unless_out_of_memory(const Make& make) -> std::optional<decltype(make())> {
  try {
    return make();
  } catch (const std::bad_alloc&) {
    return std::nullopt;
  }
}

/// Cuts the runs from `first` to `last` into `parts` parts of about equal size. Each cut is searched for
/// beyond the one before, so cuts cannot cross.
template <set_rule Rule, class AFirst, class BFirst>
std::vector<merge_cut<std::size_t>> cuts_between(merge_cut<std::size_t> first, merge_cut<std::size_t> last,
                                                 std::size_t parts, const AFirst& a_first,
                                                 const BFirst& b_first) {
  const std::size_t size = ceil_div(last.a - first.a + last.b - first.b, parts);
  std::vector<merge_cut<std::size_t>> cuts{first};
  for (std::size_t p = 0; p < parts; ++p) {
    const merge_cut<std::size_t> at = cuts.back();
    const merge_cut<std::size_t> left{last.a - at.a, last.b - at.b};
    const auto more = detail::cut_for<Rule>(
        left, min(size, left.a + left.b),
        [&](std::size_t i, std::size_t j) { return a_first(at.a + i, at.b + j); },
        [&](std::size_t i, std::size_t j) { return b_first(at.a + i, at.b + j); });
    cuts.push_back({at.a + more.a, at.b + more.b});
  }
  return cuts;
}

}  // namespace weft::inline WEFT_ABI::detail

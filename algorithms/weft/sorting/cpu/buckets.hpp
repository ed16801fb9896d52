// Which bucket of a CPU partition a record goes to. A sample makes the buckets about equally large.
#pragma once

#include <algorithm>

#include <weft/sorting/cpu/records.hpp>
#include <weft/sorting/radix/buckets.hpp>

namespace weft::inline WEFT_ABI::detail {

inline constexpr std::size_t samples_per_bucket = 16;

/// Divides the range of a sample's codes into equal cells, and gives each cell a bucket. The first and last
/// buckets take the codes outside that range, so that outliers do not stretch the cells.
template <class Code>
struct code_cells {
  Code low = 0, span = 0;
  int shift = 0;
  std::vector<std::uint8_t> buckets;

  template <class Records, class Coder>
  code_cells(const Records& data, bounds range, const Coder& coder, std::size_t count) {
    std::vector<Code> sample(count * samples_per_bucket);
    const std::size_t stride = range.size() / sample.size();
    for (std::size_t k = 0; k < sample.size(); ++k)
      sample[k] = coder(on_host{}, data.take(range.first + sampled_position(k, stride)));
    const auto first = sample.begin() + samples_per_bucket;
    const auto last = sample.end() - samples_per_bucket;
    std::nth_element(sample.begin(), first, sample.end());
    std::nth_element(first + 1, last - 1, sample.end());
    low = *first;
    span = last[-1] - low;
    while ((span >> shift) >= 32 * count) ++shift;
    std::vector<std::uint16_t> found((span >> shift) + 1);
    for (auto code = first; code != last; ++code) ++found[(*code - low) >> shift];
    // A cell's bucket follows from the rank of its middle sample, so a crowded cell gets a bucket to itself.
    std::size_t rank = 0;
    for (const std::size_t here : found) {
      buckets.push_back(static_cast<std::uint8_t>(1 + (rank + here / 2) / samples_per_bucket));
      rank += here;
    }
  }
};

/// Finds a record's bucket by looking up the cell of its code.
template <class Coder>
struct bucket_by_code {
  Coder coder;
  typename Coder::code low, span;
  int shift;
  const std::uint8_t* buckets;
  std::size_t last;

  static std::size_t splitters() { return 0; }

  template <class X>
  std::size_t operator()(X&& x) const {
    const auto code = coder(on_host{}, x);
    if (code - low <= span) [[likely]]
      return buckets[(code - low) >> shift];
    return code < low ? 0 : last;
  }
};

/// Finds a record's bucket by a binary search among 2^k - 1 sorted splitters. Odd buckets hold the records
/// that equal a splitter, and so need no sorting.
template <class T, class Order>
struct bucket_by_search {
  spare_records<T> sorted;
  std::size_t count;
  Order order;

  [[nodiscard]] std::size_t splitters() const { return count; }

  std::size_t operator()(T& x) const {
    std::size_t below = 0;
    for (std::size_t step = (count + 1) / 2; step != 0; step /= 2)
      below += step & (0 - static_cast<std::size_t>(order(on_host{}, sorted[below + step - 1], x)));
    const bool differs = order(on_host{}, x, sorted[min(below, count - 1)]);
    return 2 * below + (static_cast<std::size_t>(!differs) & static_cast<std::size_t>(below < count));
  }
};

/// Moves `count` splitters from the job's range to the start of its spare, and the gaps that they leave to
/// the start of the range. `sort(bounds)` sorts the sample.
template <class Records, class Order, class Sort>
bucket_by_search<typename Records::value, Order> take_splitters(const in_place_steps<Records, Order>& steps,
                                                                const sort_job<typename Records::value>& job,
                                                                std::size_t count, const Sort& sort) {
  const std::size_t first = job.range.first;
  const std::size_t samples = (count + 1) * samples_per_bucket;
  for (std::size_t k = 0; k < samples; ++k)
    steps.swap(first + k, first + sampled_position(k, job.range.size() / samples));
  sort(bounds{first, first + samples});
  const auto sorted = job.spare.renumbered(first, 0);
  for (std::size_t k = 0; k < count; ++k) {
    steps.swap(first + k, first + (k + 1) * samples_per_bucket);
    sorted.put(k, steps.records.take(first + k));
  }
  return {sorted, count, steps.order};
}

}  // namespace weft::inline WEFT_ABI::detail

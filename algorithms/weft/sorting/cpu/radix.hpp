// Single-threaded sorts of records that have codes and fit the cache.
#pragma once

#include <weft/backend/cpu/vector_sort.hpp>
#include <weft/sorting/cpu/records.hpp>
#include <weft/sorting/keys/ordering.hpp>
#include <weft/sorting/tuning.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Compares records by one word of their codes.
template <class Coder>
struct code_order {
  Coder coder;

  template <class Site, class A, class B>
  WEFT_ANYWHERE bool operator()(Site site, A&& a, B&& b) const {
    if constexpr (std::integral<typename Coder::key> && Coder::words == 1) {
      return coder.order(site, a, b);
    } else {
      return coder(site, a) < coder(site, b);
    }
  }
};

/// Sorts keys without values by Highway, if the program has it. It is given their codes, which have no NaNs.
template <class Coder, class Records>
bool sorted_by_vectors(const Records& data, bounds range, const Coder& coder) {
  using code = typename Coder::code;
  if constexpr (Coder::decodes && flat_records<Records> && sizeof(typename Coder::key) == sizeof(code)) {
    const auto sort = vector_sort<code>.load(std::memory_order_relaxed);
    const std::size_t size = range.size();
    if (sort == nullptr || size < tuning::cpu_vector_sort_least) return false;
    auto* keys = std::addressof(data[range.first]);
    constexpr bool unsigned_keys = std::same_as<typename Coder::key, code>;
    const bool recoded = !unsigned_keys || coder(on_host{}, keys[0]) != std::bit_cast<code>(keys[0]);
    for (std::size_t i = 0; recoded && i < size; ++i) {
      const code c = coder(on_host{}, keys[i]);
      std::memcpy(keys + i, &c, sizeof c);
    }
    sort(reinterpret_cast<code*>(keys), size);
    for (std::size_t i = 0; recoded && i < size; ++i) {
      code c = 0;
      std::memcpy(&c, keys + i, sizeof c);
      keys[i] = Coder::record(c);
    }
    return true;
  } else {
    return false;
  }
}

/// A stable LSD radix sort on only as many of the leading bits in use as will tell most records apart. It
/// then sorts each run of records that agree in those bits.
template <class Records, class Coder>
struct radix_steps {
  using code = typename Coder::code;

  const in_place_steps<Records, code_order<Coder>>& steps;
  spare_records<typename Records::value> spare;

  void sort(bounds range) const {
    if (range.size() < tuning::cpu_radix_least) return detail::insertion_sort(steps, range);
    held_t<Records> data = steps.records;
    held_t<Coder> coder = steps.order.coder;
    code low = ~code{0};
    code high = 0;
    for (std::size_t i = range.first; i < range.last; ++i) {
      low = min(low, coder(on_host{}, data.take(i)));
      high = max(high, coder(on_host{}, data.take(i)));
    }
    if (low == high) return;
    const int in_use = highest_bit(high - low) + 1;
    const int enough_bits = highest_bit(range.size()) + 4;
    const int widest = std::clamp(enough_bits - 5, 6, tuning::cpu_digit_bits);
    const int passes = ceil_div(min(in_use, enough_bits), widest);
    const int width = min(ceil_div(in_use, passes), widest);
    const int left_out = max(in_use - passes * width, 0);
    for (int pass = 0; pass < passes; ++pass) {
      const digit by{coder, low, left_out + pass * width, low_bits<code>(width)};
      pass % 2 == 0 ? scatter(steps.records, spare, range, by) : scatter(spare, steps.records, range, by);
    }
    if (passes % 2 != 0) detail::move_records(spare, range, steps.records, range.first);
    if (left_out != 0) sort_runs(range, {coder, low, left_out, ~code{0}});
  }

 private:
  struct digit {
    Coder coder;
    code low;
    int shift;
    code mask;

    template <class X>
    code operator()(X&& x) const {
      return (coder(on_host{}, x) - low) >> shift & mask;
    }
  };

  // Not inlined, so that the recursion does not hold its table on the stack.
  template <class In, class Out>
  [[gnu::noinline]] static void scatter(const In& from, const Out& to, bounds range, const digit by) {
    held_t<In> in = from;
    held_t<Out> out = to;
    std::size_t places[std::size_t{1} << tuning::cpu_digit_bits];
    std::fill_n(places, by.mask + 1, 0);
    WEFT_UNROLL_HOST(4)
    for (std::size_t i = range.first; i < range.last; ++i) ++places[by(in.take(i))];
    std::exclusive_scan(places, places + by.mask + 1, places, range.first);
    WEFT_UNROLL_HOST(4)
    for (std::size_t i = range.first; i < range.last; ++i) {
      auto x = in.take(i);
      const std::size_t place = places[by(x)]++;
      out.put(place, std::move(x));
    }
  }

  // Only a run with a record out of order needs sorting, and such runs are few.
  void sort_runs(bounds range, const digit leading) const {
    held_t<Records> data = steps.records;
    for (std::size_t i = range.first + 1; i < range.last; ++i) {
      if (leading.coder(on_host{}, data.take(i - 1)) <= leading.coder(on_host{}, data.take(i))) [[likely]]
        continue;
      const code shared = leading(data.take(i));
      bounds run{i - 1, i + 1};
      while (run.first != range.first && leading(data.take(run.first - 1)) == shared) --run.first;
      while (run.last != range.last && leading(data.take(run.last)) == shared) ++run.last;
      sort(run);
      i = run.last;
    }
  }
};

}  // namespace weft::inline WEFT_ABI::detail

// A counting sort for keys without values that span at most 2^16 codes: one pass counts each code, and one
// writes the keys. If a key lies outside the range that the sample suggested, the radix sort runs instead.
#pragma once

#include <weft/sorting/radix/level.hpp>
#include <weft/warp/search.hpp>

namespace weft::inline WEFT_ABI::detail {

/// It is stored in the spare buffer, which is unused until the first split.
struct code_histogram {
  static constexpr unsigned codes = 1U << 16U;

  std::uint64_t starts[codes + 1];  // before the scan, starts[c + 1] is the count of code c
  std::uint64_t low;
  std::uint32_t active;
};

/// A block counts one slice of the codes: as many as its shared memory has 16-bit counters for.
template <class Level>
struct counting_sort_count {
  static constexpr unsigned threads = 1024;
  static constexpr unsigned items = 16;
  static constexpr unsigned tile = threads * items;

  Level level;
  code_histogram* histogram;
  unsigned slices;

  static WEFT_ANYWHERE unsigned slice_words(unsigned slices) {
    return ceil_div(code_histogram::codes / 2, slices);
  }

  WEFT_DEVICE_INLINE void operator()() const {
    using code = typename Level::code;
    auto& active = hardware::shared<std::uint32_t, code_histogram>();
    const unsigned t = own_thread();
    if (t == 0) active = atomics::load(&histogram->active);
    auto* pairs = reinterpret_cast<std::uint32_t*>(hardware::dynamic_shared());
    const unsigned width = 2 * slice_words(slices);
    const unsigned start = static_cast<unsigned>(hardware::block_index() % slices) * width;
    hardware::sync_block();
    if (active == 0) return;
    for (unsigned k = t; k < width / 2; k += threads) pairs[k] = 0;

    const auto low = static_cast<code>(histogram->low);
    const std::size_t size = live_extent(level.buffers.data);
    const std::size_t step = hardware::block_count() / slices * tile;
    code all_bits = 0;
    for (std::size_t first = hardware::block_index() / slices * tile; first < size; first += step) {
      const auto each = [&](const auto& f) {
        detail::each_slot<items, threads>(t, static_cast<unsigned>(min<std::size_t>(size - first, tile)), f);
      };
      code codes[items]{};
      each([&](unsigned i, unsigned /*k*/) {
        codes[i] = level.code_at(level.buffers.data, first + t + std::size_t{i} * threads) - low;
      });
      if (t == 0 && first + step + tile <= size)
        detail::prefetch_records(level.buffers.data, first + step, tile);
      // A counter that reaches 2^15 is flushed to global memory. The barrier keeps it below 2^16 meanwhile.
      hardware::sync_block();
      std::uint32_t passed = 0;
      each([&](unsigned i, unsigned /*k*/) {
        all_bits |= codes[i];
        const unsigned own = static_cast<unsigned>(codes[i]) % code_histogram::codes - start;
        if (own < width &&
            (shared_fetch_add(pairs[own / 2], 1U << own % 2 * 16) >> own % 2 * 16 & 0xFFFFU) == 0x7FFF)
          passed |= 1U << i;
      });
      if (passed == 0) continue;
      each([&](unsigned i, unsigned /*k*/) {
        const unsigned own = static_cast<unsigned>(codes[i]) % code_histogram::codes - start;
        if ((passed >> i & 1U) == 0) return;
        shared_fetch_add(pairs[own / 2], 0 - (0x8000U << own % 2 * 16));
        add(start + own, 0x8000);
      });
    }
    if (all_bits >= code_histogram::codes) atomics::store(&histogram->active, 0U);
    hardware::sync_block();
    for (unsigned k = t; k < width; k += threads) add(start + k, pairs[k / 2] >> k % 2 * 16 & 0xFFFFU);
  }

 private:
  WEFT_DEVICE_INLINE void add(unsigned c, std::uint64_t count) const {
    if (count != 0) global_fetch_add(histogram->starts[c + std::size_t{1}], count);
  }
};

/// One block turns the counts into starts, and empties the bucket list so that the radix sort does nothing.
template <unsigned Threads = 1024>
struct counting_sort_scan {
  code_histogram* histogram;
  list_lengths* listed;

  WEFT_DEVICE_INLINE void operator()() const {
    if (histogram->active == 0) return;
    std::uint64_t total = 0;
    for (unsigned first = 1 + own_thread() * 8; first <= code_histogram::codes; first += Threads * 8) {
      auto counts = make_items<8>([&](std::size_t i) { return histogram->starts[first + i]; });
      total += weft::block_inclusive_scan(block<Threads>{}, counts, std::plus<>{}, total);
      each_item(counts,
                [&](int i, std::uint64_t sum) { histogram->starts[first + static_cast<unsigned>(i)] = sum; });
    }
    *listed = {};
  }
};

template <class Level>
struct counting_sort_write {
  static constexpr unsigned tile = 32 * Level::shape::threads;

  Level level;
  const code_histogram* histogram;

  WEFT_DEVICE_INLINE void operator()() const {
    if (histogram->active == 0) return;
    const std::size_t size = live_extent(level.buffers.data);
    for (std::size_t first = hardware::block_index() * tile; first < size;
         first += hardware::block_count() * tile) {
      const unsigned c = warp_search(block<Level::shape::threads>{}.warp(), code_histogram::codes,
                                     [&](unsigned k) { return histogram->starts[k] <= first; });
      const auto low = static_cast<typename Level::code>(histogram->low);
      level.fill({first, min(first + tile, size)}, histogram->starts, c, code_histogram::codes,
                 [&](unsigned k) { return low + k; });
    }
  }
};

template <class Level>
void launch_counting_sort(workspace& work, const Level& level, code_histogram* histogram) {
  using counter = counting_sort_count<Level>;
  constexpr unsigned threads = Level::shape::threads;
  const auto units = static_cast<std::size_t>(work.properties().compute_units);
  const auto slices = static_cast<unsigned>(
      ceil_div(std::size_t{2} * code_histogram::codes, work.properties().shared_bytes - 1024));
  const std::size_t bytes = std::size_t{4} * counter::slice_words(slices);
  stream_state& stream = work.stream();
  stream.launch<counter::threads>({max(units / slices, 1) * slices, counter::threads, bytes, bytes},
                                  counter{level, histogram, slices});
  stream.launch<1024>({1, 1024}, counting_sort_scan<>{histogram, level.rest.lengths});
  stream.launch<threads, 4>({units * tuning::looping_blocks, threads},
                            counting_sort_write<Level>{level, histogram});
}

}  // namespace weft::inline WEFT_ABI::detail

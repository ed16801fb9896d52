// Bare keys that span at most 2^16 codes need not move at all: one pass counts each code, and one writes them
// out. If the survey's sample hid a key outside that span, nothing is written, and the levels go on.
#pragma once

#include <weft/sorting/radix/level.hpp>
#include <weft/warp/search.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Lies in the spare buffer, which is idle until the first split.
struct code_tally {
  static constexpr unsigned codes = 1U << 16U;

  std::uint64_t starts[codes + 1];  // at first, each code's count, one place on
  std::uint64_t low;
  std::uint32_t active;
};

/// A block counts a slice of the codes, as many as its shared memory has 16 bits for.
template <class Level>
struct tally_count {
  static constexpr unsigned threads = 1024;
  static constexpr unsigned items = 16;
  static constexpr unsigned tile = threads * items;

  Level level;
  code_tally* tally;
  unsigned slices;

  static WEFT_ANYWHERE unsigned slice_words(unsigned slices) {
    return ceil_div(code_tally::codes / 2, slices);
  }

  WEFT_DEVICE_INLINE void operator()() const {
    using code = typename Level::code;
    auto& active = hardware::shared<std::uint32_t, code_tally>();
    const unsigned t = own_thread();
    if (t == 0) active = atomics::load(&tally->active);
    auto* pairs = reinterpret_cast<std::uint32_t*>(hardware::requested_shared());
    const unsigned width = 2 * slice_words(slices);
    const unsigned start = static_cast<unsigned>(hardware::block_index() % slices) * width;
    hardware::sync_block();
    if (active == 0) return;
    for (unsigned k = t; k < width / 2; k += threads) pairs[k] = 0;

    const auto low = static_cast<code>(tally->low);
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
      // A counter is emptied as it passes 2^15. The barrier keeps it from reaching 2^16 meanwhile.
      hardware::sync_block();
      std::uint32_t passed = 0;
      each([&](unsigned i, unsigned /*k*/) {
        all_bits |= codes[i];
        const unsigned own = static_cast<unsigned>(codes[i]) % code_tally::codes - start;
        if (own < width && (bump(pairs[own / 2], 1U << own % 2 * 16) >> own % 2 * 16 & 0xFFFFU) == 0x7FFF)
          passed |= 1U << i;
      });
      if (passed == 0) continue;
      each([&](unsigned i, unsigned /*k*/) {
        const unsigned own = static_cast<unsigned>(codes[i]) % code_tally::codes - start;
        if ((passed >> i & 1U) == 0) return;
        bump(pairs[own / 2], 0 - (0x8000U << own % 2 * 16));
        add(start + own, 0x8000);
      });
    }
    if (all_bits >= code_tally::codes) atomics::store(&tally->active, 0U);
    hardware::sync_block();
    for (unsigned k = t; k < width; k += threads) add(start + k, pairs[k / 2] >> k % 2 * 16 & 0xFFFFU);
  }

 private:
  WEFT_DEVICE_INLINE void add(unsigned c, std::uint64_t count) const {
    if (count != 0)
      atomics::fetch(tally->starts + c + 1, std::plus<std::uint64_t>{}, count, memory_scope::device);
  }
};

/// One block turns the counts into starts, and takes the first bucket off the list.
template <unsigned Threads = 1024>
struct tally_scan {
  code_tally* tally;
  level_tally* first_level;

  WEFT_DEVICE_INLINE void operator()() const {
    if (tally->active == 0) return;
    std::uint64_t total = 0;
    for (unsigned first = 1 + own_thread() * 8; first <= code_tally::codes; first += Threads * 8) {
      auto counts = make_items<8>([&](std::size_t i) { return tally->starts[first + i]; });
      total += weft::block_inclusive_scan(block<Threads>{}, counts, std::plus<>{}, total);
      each_item(counts,
                [&](int i, std::uint64_t sum) { tally->starts[first + static_cast<unsigned>(i)] = sum; });
    }
    *first_level = {};
  }
};

/// Writes the positions `part` of the data, where the code `low + c` starts at `starts[c]`, for c from `c` up
/// to `count`.
template <class Level, class Start>
WEFT_DEVICE_INLINE void write_codes(const Level& level, bounds part, std::uint64_t low, const Start* starts,
                                    unsigned c, unsigned count) {
  for (std::size_t i = part.first + own_thread(); i < part.last;) {
    c += detail::gallop(count - c, [&](unsigned k) { return starts[c + k + 1] <= i; });
    for (const auto end = min<std::size_t>(starts[c + 1], part.last); i < end; i += Level::shape::threads)
      Level::put_item(level.buffers.data, i, static_cast<typename Level::item>(low + c));
  }
}

template <class Level>
struct tally_write {
  static constexpr unsigned tile = 32 * Level::shape::threads;

  Level level;
  const code_tally* tally;

  WEFT_DEVICE_INLINE void operator()() const {
    if (tally->active == 0) return;
    const std::size_t size = live_extent(level.buffers.data);
    for (std::size_t first = hardware::block_index() * tile; first < size;
         first += hardware::block_count() * tile) {
      const unsigned c = last_that(block<Level::shape::threads>{}.warp(), code_tally::codes,
                                   [&](unsigned k) { return tally->starts[k] <= first; });
      detail::write_codes(level, {first, min(first + tile, size)}, tally->low, tally->starts, c,
                          code_tally::codes);
    }
  }
};

template <class Level>
void sort_by_tally(workspace& work, const Level& level, code_tally* tally) {
  using counter = tally_count<Level>;
  constexpr unsigned threads = Level::shape::threads;
  const auto units = static_cast<std::size_t>(work.properties().compute_units);
  const auto slices = static_cast<unsigned>(
      ceil_div(std::size_t{2} * code_tally::codes, work.properties().shared_bytes - 1024));
  stream_state& stream = work.stream();
  stream.launch<counter::threads>({.blocks = max(units / slices, 1) * slices,
                                   .threads = counter::threads,
                                   .shared_bytes = std::size_t{4} * counter::slice_words(slices),
                                   .opts_in = true},
                                  counter{level, tally, slices});
  stream.launch<1024>({1, 1024}, tally_scan<>{tally, level.own.tally});
  stream.launch<threads, 4>({units * tuning::looping_blocks, threads}, tally_write<Level>{level, tally});
}

}  // namespace weft::inline WEFT_ABI::detail

// Threads that pass each other values behind a flag.
#pragma once

#include "policies.hpp"

namespace test {

/// How often a reader saw a flag, stored with `order`, before the value that was stored ahead of it.
inline u32 stale_messages(weft::memory_order order) {
  constexpr std::size_t pairs = 1024;
  weft::device_vector<u32> cells(2 * pairs + 1);
  u32* values = cells.data();
  u32* flags = values + pairs;
  const auto work = [=] WEFT_FN(weft::id<1> i) {
    const weft::atomic_ref value(values[i % pairs]);
    const weft::atomic_ref flag(flags[i % pairs]);
    for (u32 round = 1; round <= 50; ++round) {
      if (i < pairs) {
        value.store(round);
        flag.store(round, order);
      } else if (const u32 sent = flag.load(weft::memory_order::acquire); value.load() < sent) {
        ++weft::atomic_ref(flags[pairs]);
      }
    }
  };
  weft::queue().parallel_for(2 * pairs, work).wait();
  return fetch(cells).back();
}

}  // namespace test

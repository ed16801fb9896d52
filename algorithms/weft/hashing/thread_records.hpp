// The few records that a GPU thread holds at a time, and the list that a warp appends those to.
#pragma once

#include <weft/backend/atomics.hpp>
#include <weft/hashing/tuning.hpp>
#include <weft/warp/peers.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class Record>
inline constexpr unsigned records_at_once =
    std::clamp(unsigned{tuning::aggregate_thread_bytes / sizeof(Record)}, 1U, 4U);

/// Calls `f(i)` for each of the lowest N bits that is set.
template <unsigned N, class F>
WEFT_DEVICE_INLINE void each_of(unsigned bits, const F& f) {
  WEFT_UNROLL
  for (unsigned i = 0; i < N; ++i) {
    if ((bits >> i & 1U) != 0) f(i);
  }
}

/// These move an element of an array in scratch by the widest words that its size allows.
template <class Record>
WEFT_DEVICE_INLINE void store_record(Record* to, const Record& r) {
  chunk<sizeof(Record)> bytes;
  WEFT_COPY_BYTES(&bytes, static_cast<const void*>(&r), sizeof(Record));
  *reinterpret_cast<chunk<sizeof(Record)>*>(to) = bytes;
}
template <class Record>
WEFT_DEVICE_INLINE void load_record(uninitialized_slot<Record>& to, const Record* from) {
  const auto bytes = *reinterpret_cast<const chunk<sizeof(Record)>*>(from);
  WEFT_COPY_BYTES(static_cast<void*>(&to), &bytes, sizeof(Record));
}

template <class Record>
struct record_list {
  Record* data;
  std::uint64_t* size;

  /// All lanes call this. It appends the records whose bits are set in `live`, and returns the list's size
  /// after them, or 0 if the warp has none.
  template <class Warp, unsigned N>
  WEFT_DEVICE_INLINE std::size_t append(Warp w, const uninitialized_slot<Record> (&own)[N],
                                        unsigned live) const {
    if (weft::warp_ballot(w, live != 0) == 0) return 0;
    unsigned place[N];
    unsigned count = 0;
    WEFT_UNROLL
    for (unsigned i = 0; i < N; ++i) {
      const lane_mask lanes = weft::warp_ballot(w, (live >> i & 1U) != 0);
      place[i] = count + count_lanes(lanes & lanes_below(w));
      count += count_lanes(lanes);
    }
    std::uint64_t start = 0;
    if (w.thread_id() == 0)
      start = atomics::fetch(size, std::plus<>{}, std::uint64_t{count}, memory_scope::device);
    start = weft::warp_broadcast(w, start);
    each_of<N>(live, [&](unsigned i) { detail::store_record(data + start + place[i], own[i].value); });
    return start + count;
  }
};

}  // namespace weft::inline WEFT_ABI::detail

// A fault is bad input that only a pass over the data can find. The CPU throws it at once. A kernel records
// the earliest in one word and goes on with a harmless value; the host throws it when it next waits.
#pragma once

#include <algorithm>
#include <mutex>
#include <vector>

#include <weft/backend/arguments.hpp>
#include <weft/backend/atomics.hpp>
#include <weft/support/invoke.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Each fault is reported with a number, such as a position. The end of its message says what the number is.
enum class fault {
  offset_negative,
  offset_falls,
  offset_past_end,
  offset_too_large,
  count_too_large,
  segment_reversed,
  segments_overlap,
  shifts_in_place,
  size_negative,
  sizes_too_large,
  index_outside_output,
  index_outside_source,
  index_negative,
  edge_falls,
  length_negative,
  fraction_outside,
  no_elements,
  output_too_small,
};

WEFT_ANYWHERE const char* text_of(fault kind) {
  switch (kind) {
    case fault::offset_negative:
      return "an offset is negative; its position";
    case fault::offset_falls:
      return "an offset falls below the one before it; its position";
    case fault::offset_past_end:
      return "an offset passes the end of the values; its position";
    case fault::offset_too_large:
      return "the sizes add up to more than an offset can hold; its position";
    case fault::count_too_large:
      return "a count or a position is too large for the type of the output; the most that it holds";
    case fault::segment_reversed:
      return "a segment ends before it begins; its position";
    case fault::segments_overlap:
      return "the segments overlap, and under .async() no more of their elements can be stored than the "
             "range has; its size";
    case fault::shifts_in_place:
      return "the output overlaps the values, and the first offset is not 0; that offset";
    case fault::size_negative:
      return "a size is negative; its position";
    case fault::sizes_too_large:
      return "the sizes add up to more than a range can hold; at least";
    case fault::index_outside_output:
      return "an index is outside the output; its position";
    case fault::index_outside_source:
      return "an index is past the end of what is gathered from; the index";
    case fault::index_negative:
      return "an index is negative; its magnitude";
    case fault::edge_falls:
      return "an edge falls below the one before it, or is NaN; its position";
    case fault::length_negative:
      return "the length is negative; its magnitude";
    case fault::fraction_outside:
      return "a fraction is outside [0, 1], or is NaN; its position";
    case fault::no_elements:
      return "the input is empty; its size";
    default:
      return "the output is too small; the elements that it needs";
  }
}

/// Packs a fault, its number and the name of its call into 64 bits, so that an atomic minimum keeps the fault
/// to throw. A call that reads the result of a failed call inherits its word.
class fault_word {
 public:
  static constexpr std::uint64_t none = ~std::uint64_t{0};

  /// An output that is too small sorts after every other fault, since bad input may have caused it.
  static WEFT_ANYWHERE std::uint64_t of(unsigned call, fault kind, std::uint64_t number) {
    const std::uint64_t is_overflow = kind == fault::output_too_small ? 1 : 0;
    return is_overflow << 63U | min(number, most) << 13U | static_cast<std::uint64_t>(kind) << 8U | call;
  }

  /// The number that stands for a call's name.
  static unsigned id_of(std::string_view call) {
    const std::scoped_lock lock(calls().mutex);
    auto& names = calls().names;
    const auto id = static_cast<std::size_t>(std::find(names.begin(), names.end(), call) - names.begin());
    if (id == names.size()) names.push_back(call);
    return static_cast<unsigned>(id);
  }

  static void raise(std::uint64_t word) {
    if (word == none) return;
    const std::scoped_lock lock(calls().mutex);
    const std::string call(calls().names[word & 0xFFU]);
    const auto kind = static_cast<fault>(word >> 8U & 0x1FU);
    const std::uint64_t number = word >> 13U & most;
    if (kind != fault::output_too_small) throw_invalid(call.c_str(), text_of(kind), number);
    throw capacity_error("weft::" + call + ": " + text_of(kind) + " (" + std::to_string(number) + ")",
                         number);
  }

 private:
  static constexpr std::uint64_t most = (std::uint64_t{1} << 50U) - 1;

  struct table {
    std::mutex mutex;
    std::vector<std::string_view> names;  // fewer than 256: they are weft's own
  };
  static table& calls() {
    static table& only = *new table;
    return only;
  }
};

/// Where a pass reports its faults. The host throws them, and a kernel records them in `word`.
struct fault_reporter {
  const char* call = "views";
  unsigned call_id = 0;
  std::uint64_t* word = nullptr;
  std::uint64_t* host_flag = nullptr;  // pinned, or null; while it is clear the host need not copy `word`

  WEFT_ANYWHERE void report(on_host /*site*/, fault kind, std::uint64_t number) const {
    refuse_argument(call, text_of(kind), number);
  }
  WEFT_DEVICE_INLINE void report(on_device /*site*/, fault kind, std::uint64_t number) const {
    record_min(fault_word::of(call_id, kind, number));
  }

  WEFT_DEVICE_INLINE void record_min(std::uint64_t found) const {
    if (atomics::load(word) <= found) return;  // avoids contended atomics when all the input is bad
    atomics::fetch(word, minimum<std::uint64_t>{}, found, memory_scope::device);
    if (host_flag != nullptr) atomics::store(host_flag, found);
  }
};

}  // namespace weft::inline WEFT_ABI::detail

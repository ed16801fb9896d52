// Where a kernel leaves a call's scalar, or the length that it wrote.
#pragma once

#include <weft/stream/faults.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Reports: the host will not work the value out by itself, so a kernel must store it even for an empty
/// input. Into is the type of the target of .into(), or void.
template <class T, bool Reports = false, class Into = void>
struct result_cell {
  static constexpr bool reports = Reports;

  T* own;
  Into* target = nullptr;

  WEFT_DEVICE_INLINE void put(const T& value) const {
    std::construct_at(own, value);
    if constexpr (!std::is_void_v<Into>) std::construct_at(target, static_cast<Into>(value));
  }
};

/// The length of a call that does not wait. The host cannot check it against the output's size, so put()
/// does.
template <class Into>
struct length_cell : result_cell<std::size_t, true, Into> {
  std::size_t room;
  fault_reporter faults;

  WEFT_DEVICE_INLINE void put(std::size_t count) const {
    if (count > room) faults.report(on_device{}, fault::output_too_small, count);
    result_cell<std::size_t, true, Into>::put(min(count, room));
  }
};

struct no_cell {
  static constexpr bool reports = false;
  WEFT_DEVICE_INLINE static void put(std::size_t /*count*/) {}
};

/// A single-thread kernel that stores a length which the host knows.
template <class Cell>
struct put_length {
  Cell cell;
  std::size_t count;
  WEFT_DEVICE_INLINE void operator()() const { cell.put(count); }
};

}  // namespace weft::inline WEFT_ABI::detail

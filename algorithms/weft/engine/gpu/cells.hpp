// Where a kernel leaves a call's scalar, or the length that it wrote.
#pragma once

#include <weft/memory/deferred.hpp>
#include <weft/pipeline/sink.hpp>

namespace weft::inline WEFT_ABI::detail {

/// `own` is in pinned memory if the call waits, and otherwise on the device. `target` is that of .into().
/// Either may be null, so one kernel serves a call whether it waits or not.
template <class T, class Into = T>
struct result_cell {
  T* own = nullptr;
  Into* target = nullptr;
  bool reports = false;  // the host will not fill it, so a kernel must run even for an empty input

  WEFT_DEVICE_INLINE void put(const T& value) const {
    if (own != nullptr) detail::construct_at(own, value);
    if (target != nullptr) detail::construct_at(target, static_cast<Into>(value));
  }

  [[nodiscard]] T value() const { return *own; }
  [[nodiscard]] deferred<T> deferred_in(const std::shared_ptr<pending_call>& call) const {
    return {call, own, target};
  }
};

/// The cell of a T, for a call whose target of .into() has the type Into, or is void.
template <class T, class Into>
using cell_for = result_cell<T, std::conditional_t<std::is_void_v<Into>, T, Into>>;

/// A call that waits checks the length against `room` on the host. Any other has `faults`, and put() does.
template <class Cell = result_cell<std::size_t>>
struct length_cell : Cell {
  std::size_t room = unknown_extent;
  std::size_t most = 0;  // a bound on the length
  fault_reporter faults{};

  WEFT_DEVICE_INLINE void put(std::size_t count) const {
    const bool reported = count > room && faults.word != nullptr;
    if (reported) faults.report(on_device{}, fault::output_too_small, count);
    Cell::put(min(count, room));
    if (count > room && !reported) *this->own = count;
  }

  [[nodiscard]] written value() const { return {*this->own, room, faults.call}; }
  [[nodiscard]] deferred_length deferred_in(const std::shared_ptr<pending_call>& call) const {
    return {Cell::deferred_in(call), min(most, room)};
  }
};

/// A single-thread kernel that evaluates `answer(site)` and stores the result in the cell.
template <class Cell, class Answer>
struct put_answer {
  Cell cell;
  box<Answer> answer;
  WEFT_DEVICE_INLINE void operator()() const { cell.put((*answer)(on_device{})); }
};

struct known_answer {
  std::size_t value;
  WEFT_DEVICE_INLINE std::size_t operator()(on_device /*site*/) const { return value; }
};

}  // namespace weft::inline WEFT_ABI::detail

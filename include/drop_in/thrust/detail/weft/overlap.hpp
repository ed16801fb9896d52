// Lets a call write over its input in ways that weft refuses.
//
// Thrust forbids most such overlaps too, but does not check, and programs rely on those that happen to work:
// a set_difference onto its first input, or a selection that starts one element earlier.
#pragma once

#include <thrust/detail/weft/operands.hpp>

namespace weft::inline WEFT_ABI::drop_in {

/// Returns a temporary buffer to replace an output of at most `most` elements. Only an array is replaced,
/// since weft cannot see an overlap with any other output.
template <class Exec, class Out>
Out temporary_for(allocator_scratch<Exec>& room, const Out& out, std::size_t most) {
  if constexpr (requires { out.data(); }) {
    return {static_cast<decltype(out.data())>(room.take(most * sizeof(*out.data()))), unbounded};
  } else {
    return out;
  }
}

template <class Exec, class Out>
void copy_back([[maybe_unused]] context<Exec>& on, const Out& from, const Out& to, std::size_t count) {
  if constexpr (requires { to.data(); } && runs_on_gpu<Exec>) {
    on.stream_queue().memcpy(to.data(), from.data(), count * sizeof(*to.data())).wait();
  } else if constexpr (requires { to.data(); }) {
    std::copy_n(from.data(), count, to.data());
  }
}

/// Calls `job(outputs...)`, which writes at most `most` elements to each, and returns their number, or an
/// array of numbers. If weft refuses an overlap, which it does before any work, the job runs again on
/// temporary buffers that are copied back. Those have the outputs' types, so no more kernels are compiled.
template <class Exec, class Job, class... Out>
auto write(context<Exec>& on, std::size_t most, const Job& job, const Out&... outputs) {
  try {
    return job(outputs...);
  } catch (const overlap_error&) {
    allocator_scratch<Exec> room(on.thrusts_policy());
    return [&](const auto&... aside) {
      const auto written = job(aside...);
      if constexpr (std::integral<decltype(written)>) {
        (drop_in::copy_back(on, aside, outputs, written), ...);
      } else {
        auto count = written.begin();
        (drop_in::copy_back(on, aside, outputs, *count++), ...);
      }
      return written;
    }(drop_in::temporary_for(room, outputs, most)...);
  }
}

}  // namespace weft::inline WEFT_ABI::drop_in

// A search in which the lanes of a warp probe different positions at once.
#pragma once

#include <weft/warp/shuffle.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The last index below `count` for which `holds` is true. It must be true for 0, and stay false once it is
/// false. Each step divides the range by the width of the warp.
template <class Warp, std::unsigned_integral Size, class Holds>
WEFT_DEVICE_INLINE Size warp_search(Warp w, Size count, const Holds& holds) {
  Size low = 0;
  for (Size span = count; span > 1;) {
    const Size step = ceil_div(span, Warp::size);
    const Size offset = static_cast<Size>(w.thread_id()) * step;
    const Size passed =
        static_cast<Size>(highest_bit(weft::warp_ballot(w, offset < span && holds(low + offset)))) * step;
    low += passed;
    span = min(step, span - passed);
  }
  return low;
}

}  // namespace weft::inline WEFT_ABI::detail

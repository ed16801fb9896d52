// A warp searches together.
#pragma once

#include <weft/warp/shuffle.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The last number below `count` for which `holds`, which is true of 0 and never again once it is false. Each
/// step narrows the range by the warp's width.
template <class Warp, std::unsigned_integral Size, class Holds>
WEFT_DEVICE_INLINE Size last_that(Warp w, Size count, const Holds& holds) {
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

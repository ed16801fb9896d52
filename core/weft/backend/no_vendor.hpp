// For back ends with no vendor library: every primitive takes its portable version.
#pragma once

#include <weft/config/compiler.hpp>

namespace weft::inline WEFT_ABI::detail::vendor {

template <int Width>
struct warp_collectives {};
template <int Threads>
struct block_collectives {};
template <int Width>
struct warp {};
template <int Threads>
struct block {};

}  // namespace weft::inline WEFT_ABI::detail::vendor

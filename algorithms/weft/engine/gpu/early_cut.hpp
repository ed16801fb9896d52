// Where few wide elements come of a narrow source, as the lines of a text do, a memo for every slot would
// leave a thread few slots. So a call that waits stores what is kept before a last transform, and makes two
// passes.
#pragma once

#include <weft/engine/gpu/tile_shape.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class View>
concept gains_by_cut = memoisable<View> && !View::traits.dense && !View::traits.ends &&
                       !View::traits.unbounded && !View::traits.stores && View::traits.in_memory &&
                       sizeof(typename source_of<View>::value_type) >
                           2 * sizes_of(typename View::columns{}).bytes;

/// Whether the cut takes little of the device's memory even if every slot is kept.
template <class View>
bool can_afford_cut(const View& view, const device_properties& device) {
  return view.extent() <
         min(device.memory_bytes / 8 / sizeof(typename source_of<View>::value_type), UINT32_MAX);
}

/// The view's elements as an indexable view. Its last function may know something smaller to store.
template <class Engine, class V>
auto cut_early(const Engine& engine, const V& view) {
  if constexpr (requires { V::function_type::from_cut(engine, view); }) {
    return V::function_type::from_cut(engine, view);
  } else {
    return engine.stored(view);
  }
}

}  // namespace weft::inline WEFT_ABI::detail

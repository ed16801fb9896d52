// Resolves views and checks callables for a call that makes passes of its own. To resolve a view is to carry
// out its plans and cuts and, on a GPU, to copy its host data to the device.
#pragma once

#include <weft/engine/dispatch.hpp>
#include <weft/support/device_callable.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Checks that a kernel can run F. resolve() does so only for the callables inside a view.
template <class Engine, class F>
WEFT_ANYWHERE void require_callable_by() {
  if constexpr (Engine::on_gpu) require_device_callable<F>();
}

/// A view resolved so that passes may change it. If it was copied to the device, all of it is copied back.
template <class Engine, class View>
WEFT_ANYWHERE auto changeable(Engine& engine, const View& view) {
  if constexpr (Engine::on_gpu) {
    return engine.resolve(view, intent::update);
  } else {
    return engine.resolve(view);
  }
}

/// A view resolved, and stored if that is what makes it dense.
template <class Engine, class View>
WEFT_ANYWHERE auto made_dense(Engine& engine, const View& view) {
  if constexpr (decltype(engine.resolve(view))::traits.dense) {
    return engine.resolve(view);
  } else {
    return engine.stored(view);
  }
}

/// A view resolved, and stored if that is what makes it sliceable.
template <class Engine, class View>
WEFT_ANYWHERE auto made_sliceable(Engine& engine, const View& view) {
  static_assert(sliceable<decltype(engine.indexable(view))>,
                "weft: this call needs the length of a filtered or deferred range on the host, which waits. "
                "Copy that range by a call of its own and get() it, or leave out .async()");
  return engine.indexable(view);
}

}  // namespace weft::inline WEFT_ABI::detail

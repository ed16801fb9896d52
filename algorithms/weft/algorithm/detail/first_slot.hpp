// The pass behind every search: the first slot at which a view of bools yields true.
#pragma once

#include <weft/engine/cpu/search.hpp>
#include <weft/engine/gpu/search.hpp>
#include <weft/engine/write.hpp>
#include <weft/views/detail/located.hpp>
#include <weft/views/detail/until.hpp>

namespace weft::inline WEFT_ABI::detail {

struct is_true {
  WEFT_ANYWHERE bool operator()(bool hit) const { return hit; }
};

/// `offset` plus the first slot that yields true. The pass stops soon after it.
template <class Engine, class View>
WEFT_ANYWHERE found_slot first_slot(const Engine& engine, const View& hits, std::size_t offset = 0) {
  using resolved = decltype(engine.resolve(hits));
  const first_hit_sink<> sink{{}, offset};
  if constexpr (!Engine::on_gpu && !on_threads<Engine, resolved>) {
    return engine.run(located_view<View>(hits), sink);
  } else if constexpr (resolved::traits.depth > 0) {
    // Tiles with carries wait for each other, so none may just exit. The view must end at its first hit.
    return engine.run(detail::until<is_true>(hits), sink);
  } else {
    return engine.run(hits, sink);
  }
}

/// On the CPU's threads: the first slot that yields true and satisfies `confirm`, or no_slot.
template <class Engine, class View, class Confirm>
std::size_t first_confirmed(const Engine& engine, const View& hits, const Confirm& confirm) {
  return engine.run(hits, first_hit_sink<Confirm>{{}, 0, confirm}).value;
}

}  // namespace weft::inline WEFT_ABI::detail

// A plan may find only at run time that it needs no passes of its own, as a join does whose keys are unique.
// Such a plan has `can_fuse()`, and `fused(input)`, which is the same step without those passes. A pass is
// then compiled twice: with all its plans fused, and with none.
#pragma once

#include <weft/pipeline/carry.hpp>
#include <weft/pipeline/sink.hpp>
#include <weft/views/detail/located.hpp>
#include <weft/views/filter.hpp>
#include <weft/views/transform.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class V>
concept fusable_plan = requires(const V& view) { view.can_fuse(); };

/// V has one source, over which it can be rebuilt without an engine.
template <class V>
inline constexpr bool is_plain_step =
    instance_of<V, transform_view> || instance_of<V, carry_view> || instance_of<V, located_view>;
template <class V, class Pred, bool Drops>
inline constexpr bool is_plain_step<predicate_view<V, Pred, Drops>> = true;

/// Whether only such steps lie between the end of V and a plan that would make passes unless it is fused.
template <class V>
constexpr bool may_fuse() {
  if constexpr (fusable_plan<V> || is_plain_step<V>) {
    using inner = std::remove_cvref_t<decltype(std::declval<const V&>().inner())>;
    if constexpr (fusable_plan<V>) {
      if (!V::is_fused) return true;
    }
    return may_fuse<inner>();
  } else {
    return false;
  }
}

template <class V>
bool can_fuse([[maybe_unused]] const V& view) {
  if constexpr (!may_fuse<V>()) {
    return true;
  } else if constexpr (fusable_plan<V>) {
    return view.can_fuse() && detail::can_fuse(view.inner());
  } else {
    return detail::can_fuse(view.inner());
  }
}

/// Maps a view for which can_fuse() holds to its fused form.
struct fuse_plans {
  template <class V>
  auto operator()(const V& view) const {
    if constexpr (!may_fuse<V>()) {
      return view;
    } else if constexpr (fusable_plan<V>) {
      return view.fused((*this)(view.inner()));
    } else {
      return view.rebuild(*this);
    }
  }
};

/// An engine's run(), for a view that may fuse.
template <class Engine, class View, class Sink, class Into>
auto run_fused_if_possible(const Engine& engine, const View& view, const Sink& sink, Into* into) {
  const auto fused = [&] { return engine.run(fuse_plans{}(view), sink, into); };
  const auto planned = [&] { return engine.run(engine.resolve(view), sink, into); };
  if constexpr (std::same_as<decltype(fused()), decltype(planned())>) {
    return detail::can_fuse(view) ? fused() : planned();
  } else {  // the host knows the length of one, and has to wait for that of the other
    static_assert(Engine::waits);
    return detail::can_fuse(view) ? engine.collect(fused(), no_target) : engine.collect(planned(), no_target);
  }
}

}  // namespace weft::inline WEFT_ABI::detail

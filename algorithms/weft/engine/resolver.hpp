// What both engines do alike. To resolve a view is to carry out its plans and cuts and, on a GPU, to copy its
// host data to the device. The views that make passes of their own see an engine only through these calls,
// and through `run`, `stored`, `output`, `total_of`, `room_for`, `zeroed`, `cell`, `value_in`, `length_in`
// and `faults`.
#pragma once

#include <weft/engine/fusing.hpp>
#include <weft/engine/overlap.hpp>
#include <weft/engine/room.hpp>
#include <weft/memory/staging.hpp>
#include <weft/sinks/copy.hpp>
#include <weft/sinks/for_each.hpp>
#include <weft/sinks/total.hpp>
#include <weft/views/detail/foreign.hpp>
#include <weft/views/detail/shortcut.hpp>
#include <weft/views/take.hpp>

namespace weft::inline WEFT_ABI::detail {

/// What a view's rebuild() is given, to resolve its sources with.
template <class Engine, class Request>
struct resolver {
  const Engine* passes;
  Request how;

  [[nodiscard]] WEFT_ANYWHERE const Engine& engine() const { return *passes; }

  /// The slots that one chunk of host data is resolved for, and the same resolver for other slots.
  [[nodiscard]] const window& slots() const
    requires Engine::on_gpu
  {
    return how.slots;
  }
  [[nodiscard]] resolver over(const window& part) const { return {passes, {how.mode, how.columns, part}}; }

  template <class V>
  WEFT_ANYWHERE auto operator()(const V& view) const {
    return passes->resolve(view, how);
  }
  template <class V>
  WEFT_ANYWHERE auto indexable(const V& view) const {
    return passes->indexable(view, how.mode);
  }
  template <class V>
  WEFT_ANYWHERE auto indexed(const V& view) const {
    return passes->indexed(view, how.mode);
  }
  template <class V, class Sum>
  auto total_of(const V& view, const Sum& sum) const {
    return passes->total_of(view, sum);
  }
  template <class V>
  WEFT_ANYWHERE auto dense(const V& view) const {
    if constexpr (decltype((*this)(view))::traits.dense) {
      return (*this)(view);
    } else {
      return indexed(view);
    }
  }
};

/// Request says how a view's memory is to be reached. It converts from an intent.
template <class Engine, class Request>
class engine_base {
 public:
  /// The same pipeline as this engine's loops can run it.
  template <class V>
  WEFT_ANYWHERE auto resolve(const V& view, const Request& how = intent::read) const {
    Engine::template require_runnable<V>();
    if constexpr (is_span<V> || foreign<V>) {
      return self().reach(view, how);
    } else {
      const resolver<Engine, Request> map{&self(), how};
      return view.rebuild(map);
    }
  }

  /// The view, resolved if its extent is unknown until then, so that the extent bounds its size.
  template <class V>
  WEFT_ANYWHERE auto bounded(const V& view, [[maybe_unused]] intent mode = intent::read) const {
    if constexpr (V::traits.planned) {
      return resolve(view, mode);
    } else {
      return view;
    }
  }

  /// The view resolved, and stored if that is what makes it dense.
  template <class V>
  WEFT_ANYWHERE auto dense(const V& view) const {
    if constexpr (decltype(resolve(view))::traits.dense) {
      return resolve(view);
    } else {
      return self().stored(view);
    }
  }

  /// The view resolved, and stored if that is what makes it indexable.
  template <class V>
  WEFT_ANYWHERE auto indexable(const V& view, [[maybe_unused]] intent mode = intent::read) const {
    if constexpr (decltype(resolve(view))::traits.indexable) {
      return resolve(view, mode);
    } else {
      return self().stored(view);
    }
  }

  /// The same, where the host must know the length too.
  template <class V>
  WEFT_ANYWHERE auto indexed(const V& view, intent mode = intent::read) const {
    static_assert(
        !decltype(indexable(view))::traits.device_sized,
        "weft: this call needs the length of a filtered or deferred range on the host, which waits. "
        "Copy that range by a call of its own and get() it, or leave out .async()");
    return indexable(view, mode);
  }

  /// Writes the view's elements to the start of `out`. `into` is the target of .into(), if there is one.
  template <class View, class Out, class Into = void>
  WEFT_ANYWHERE auto copy(const View& view, const Out& out, [[maybe_unused]] Into* into = nullptr) const {
    using value = typename View::value_type;
    if constexpr (self_writing<View>) {
      const bool fits = view.extent() <= out.extent();
      if (fits && view.extent() != 0)
        view.write_to(self(), self().template output<value>(out, view.extent()));
      return written{view.extent(), fits || Engine::waits ? out.extent() : 0, self().name()};
    } else if constexpr (has_shortcut<View> && Engine::tries_shortcuts) {
      const auto job = detail::job_of(view);
      if (may_take(job, view, out) &&
          detail::tries(self(), job, self().template output<value>(out, job.extent())))
        return self().as_length(written{job.extent(), out.extent(), self().name()}, into);
      return self().as_length(self().run(view, copy_sink<value, Out>(self().name(), out), into), into);
    } else {
      return self().run(view, copy_sink<value, Out>(self().name(), out), into);
    }
  }

  /// Calls `f` on each element. With intent::update, `f` may change them.
  template <class View, class F>
  WEFT_ANYWHERE void visit(const View& view, const F& f, intent mode = intent::read) const {
    self().run(view, for_each_sink<F>(f, mode == intent::update));
  }

 protected:
  /// Runs a reduction as a scan: see sinks/total.hpp.
  template <class View, class Sink, class Into>
  WEFT_ANYWHERE auto run_as_scan(const View& view, const Sink& sink, Into* into) const {
    return self().run(total_stage<Sink>::over(view, {{}, sink}), total_sink<Sink>{{}, sink}, into);
  }

 private:
  [[nodiscard]] WEFT_ANYWHERE const Engine& self() const { return static_cast<const Engine&>(*this); }

  // A job neither streams host data, nor orders its writes after the reads of other rows.
  template <class Job, class View, class Out>
  bool may_take(const Job& job, const View& view, const Out& out) const {
    const element_access all{job.extent(), true};
    if (!Job::template serves<Engine> || all.count == 0 || all.count > out.extent()) return false;
    return detail::overlap_of(job, out, all) <= overlap::in_step &&
           Engine::holds(view, detail::anywhere_in(view)) && Engine::holds(out, all);
  }
};

}  // namespace weft::inline WEFT_ABI::detail

// Runs one call on the CPU. Without Parallel, and without a cut, all of it can run inside a kernel too.
#pragma once

#include <weft/engine/cpu/loops.hpp>
#include <weft/engine/overlap.hpp>
#include <weft/engine/room.hpp>
#include <weft/views/detail/limit.hpp>
#include <weft/views/take.hpp>

namespace weft::inline WEFT_ABI::detail {

template <bool Parallel, bool Deterministic = false>
class cpu_engine : public cpu_loops<Parallel, Deterministic> {
 public:
  static constexpr bool on_gpu = false;
  static constexpr bool parallel = Parallel;
  static constexpr bool deterministic = Deterministic;
  static constexpr bool waits = true;

  /// `passes`, if given, counts the passes made.
  WEFT_ANYWHERE explicit cpu_engine(const char* call, std::atomic<std::size_t>* passes = nullptr)
      : cpu_loops<Parallel, Deterministic>(passes), call_(call) {}

  /// Writes the view's elements to the start of `out`, and returns their number.
  template <class View, class Out>
  WEFT_ANYWHERE std::size_t copy(const View& view, const Out& out) const {
    if constexpr (self_writing<View>) {
      require_room(call_, view.extent(), out.extent());
      if (view.extent() != 0) view.write_to(*this, resolve(out.slice(0, view.extent())));
      return view.extent();
    } else {
      const auto source = resolve(view);
      const auto room = resolve(out.slice(0, min(out.extent(), most_elements(source))));
      std::size_t count = 0;
      if constexpr (self_counting<View>) {
        count = source.write(*this, room);
      } else {
        count = this->write_resolved(source, room);
      }
      require_room(call_, count, out.extent());
      return count;
    }
  }

  template <class View, class A, class Op>
  WEFT_ANYWHERE A fold(const View& view, const A& init, const Op& op) const {
    return this->fold_resolved(resolve(view), init, op);
  }

  /// A total that cannot be copied is moved out of `init`, and stays on this thread.
  template <class View, class A, class Op>
    requires(!std::is_copy_constructible_v<A>)
  A fold(const View& view, A& init, Op op) const {
    this->in_sequence(resolve(view), [&](auto&& x) {
      detail::overwrite(init,
                        detail::invoke_r<A>(on_host{}, op, std::move(init), std::forward<decltype(x)>(x)));
    });
    return std::move(init);
  }

  template <class View, class F>
  WEFT_ANYWHERE void for_each(const View& view, const F& f) const {
    this->visit_resolved(resolve(view), f);
  }

  /// Lets `change(engine, the resolved view)` work on the view in place. If Counts, returns the view's size.
  template <bool Counts, class View, class Change>
  WEFT_ANYWHERE auto update(const View& view, const Change& change) const {
    const auto data = resolve(view);
    change(*this, data);
    if constexpr (Counts) return data.extent();
  }

  /// Makes `out`, which the view may read, hold exactly the view's elements.
  template <class View, class T, class Allocator>
  void store(const View& view, std::vector<T, Allocator>& out) const {
    const auto source = resolve(view);
    if constexpr (Parallel && std::is_default_constructible_v<T> && std::is_move_assignable_v<T> &&
                  !std::same_as<T, bool>) {
      const auto write_to = [&](std::vector<T, Allocator>& room, std::size_t size) {
        grow(room, size);
        return this->write_resolved(source, span_view<T, space::host>(room.data(), size));
      };
      if (detail::may_reuse(view, source, span_view<T, space::host>(out.data(), out.capacity())))
        return out.resize(write_to(out, most_elements(source)));
      std::vector<T, Allocator> fresh(out.get_allocator());
      fresh.resize(detail::write_with_room(source, [&](std::size_t size) { return write_to(fresh, size); }));
      if (decltype(source)::traits.open_ended) fresh.shrink_to_fit();
      out.swap(fresh);
    } else {
      std::vector<T, Allocator> fresh(out.get_allocator());
      if (!decltype(source)::traits.open_ended) fresh.reserve(most_elements(source));
      this->in_sequence(source, [&](auto&& x) { fresh.emplace_back(std::forward<decltype(x)>(x)); });
      if (decltype(source)::traits.open_ended) fresh.shrink_to_fit();
      out.swap(fresh);
    }
  }

  // What follows is for the views that make passes of their own, and matches gpu_passes.

  /// The same pipeline with its plans carried out. Refuses device memory.
  template <class V>
  WEFT_ANYWHERE auto resolve(const V& view) const {
    static_assert(
        !V::traits.on_device,
        "weft: seq and par run on the CPU, which cannot read device memory. Use weft::device, or copy the "
        "data with to_host()");
    if constexpr (is_span<V>) {
      if constexpr (!V::traits.on_host && config::has_gpu && !config::device_pass) {
        if (!std::is_constant_evaluated() && view.extent() != 0 &&
            runtime::locate(view.data()) == memory_kind::device) {
          refuse_argument(call_, "seq and par run on the CPU, and were given device memory. Use weft::gpu");
        }
      }
      return view;
    } else if constexpr (foreign<V>) {
      return view;
    } else {
      const resolver map{this};
      return view.rebuild(map);
    }
  }

  template <class V>
  WEFT_ANYWHERE auto stored(const V& view) const {
    if constexpr (config::device_pass)
      hardware::stop(call_, "a pipeline with a cut cannot run inside a kernel");
    return cut(view);
  }

  template <class V>
  WEFT_ANYWHERE auto indexable(const V& view) const {
    if constexpr (decltype(resolve(view))::traits.indexable) {
      return resolve(view);
    } else {
      return stored(view);
    }
  }

  template <class T>
  auto room_for(std::size_t count, const T& sample) const {
    if constexpr (Parallel && bytewise<T>) {
      const auto room = std::make_shared<heap_array<T>>(count);
      cpu_loops<true, false>(nullptr).write_resolved(repeat_view<T>(sample, count),
                                                     span_view<T, space::host>(room->data(), count));
      return foreign_view(room->data(), count, room);
    } else {
      const auto room = std::make_shared<std::vector<T>>(count, sample);
      return foreign_view(room->begin(), count, room);
    }
  }
  template <class T>
  auto zeroed(std::size_t count) const {
    return room_for(count, T{});
  }

  template <class T>
  auto cell() const {
    return zeroed<T>(1);
  }
  template <class V>
  static typename V::value_type value_in(const V& cell) {
    return cell[0];
  }

  template <std::integral I>
  WEFT_ANYWHERE known_length length_in(const I* address) const {
    return {length(resolve(span_view<const I, space::unknown>(address, 1))[0]).checked(call_)};
  }

  [[nodiscard]] WEFT_ANYWHERE fault_reporter faults() const { return {call_}; }

  template <class View, class Out>
  WEFT_ANYWHERE void write(const View& view, const Out& out) const {
    this->write_resolved(resolve(view), out);
  }
  template <class View, class F>
  WEFT_ANYWHERE void visit(const View& view, const F& f) const {
    for_each(view, f);
  }

  /// Whether a loop that gives each thread whole segments of these sizes is balanced, or too small to matter.
  template <class Sizes>
  bool shares_evenly(const Sizes& sizes, std::size_t total) const {
    const std::size_t shares = 4 * static_cast<std::size_t>(cpu_threads());
    if (shares == 4 || total < shares * tuning::cpu_tile_most) return true;
    return sizes.extent() >= shares * tuning::cpu_tile_least &&
           fold(sizes, std::size_t{0}, maximum<>{}) <= total / shares / tuning::cpu_tile_least * 4;
  }

 private:
  /// What a view's rebuild() is given, to resolve its sources with.
  struct resolver {
    const cpu_engine* passes;

    [[nodiscard]] WEFT_ANYWHERE const cpu_engine& engine() const { return *passes; }

    template <class V>
    WEFT_ANYWHERE auto operator()(const V& view) const {
      return passes->resolve(view);
    }
    template <class V>
    WEFT_ANYWHERE auto stored(const V& view) const {
      return passes->indexable(view);
    }
    template <class V>
    WEFT_ANYWHERE auto indexed(const V& view) const {
      return passes->indexable(view);
    }
    template <class V>
    WEFT_ANYWHERE auto dense(const V& view) const {
      if constexpr (decltype((*this)(view))::traits.dense) {
        return (*this)(view);
      } else {
        return passes->stored(view);
      }
    }
  };

  template <class V>
  auto cut(const V& view) const {
    using T = typename V::value_type;
    call_trace::add(&call_costs::cuts);
    if constexpr (Parallel && bytewise<T>) {
      const auto source = resolve(view);
      std::shared_ptr<heap_array<T>> elements;
      const std::size_t count = detail::write_with_room(source, [&](std::size_t size) {
        elements = std::make_shared<heap_array<T>>(size);
        return this->write_resolved(source, span_view<T, space::host>(elements->data(), size));
      });
      return foreign_view(static_cast<const T*>(elements->data()), count, elements);
    } else {
      const auto elements = std::make_shared<std::vector<T>>();
      store(view, *elements);
      call_trace::add(&call_costs::scratch, elements->capacity() * sizeof(T));
      return foreign_view(elements->cbegin(), elements->size(), elements);
    }
  }

  // A vector initialises its elements on one thread, mostly in page faults, so all threads take those first.
  template <class T, class Allocator>
  static void grow(std::vector<T, Allocator>& v, std::size_t size) {
    if (size <= v.size()) return;
    v.reserve(size);
    cpu_team team((size - v.size()) * sizeof(T), tiling::any, tuning::cpu_touched_bytes);
    if (!team.alone()) {
      auto* const fresh = reinterpret_cast<std::byte*>(v.data() + v.size());
      on_cpu_threads(team.threads(), [&] {
        for (std::size_t tile = 0; team.take(tile);)
          detail::touch_pages(fresh + team.first_slot(tile), team.slots_of(tile));
      });
    }
    v.resize(size);
  }

  const char* call_;
};

/// The engine is the CPU's, and may share these views among its threads.
template <class Engine, class... View>
concept on_threads = !Engine::on_gpu && Engine::parallel && (View::traits.concurrent && ...);

}  // namespace weft::inline WEFT_ABI::detail

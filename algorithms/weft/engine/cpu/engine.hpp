// The CPU's engine, which makes the passes of one call. Without Parallel, and without a cut, all of it can
// run inside a kernel too.
#pragma once

#include <weft/engine/cpu/columns.hpp>
#include <weft/engine/cpu/scan.hpp>
#include <weft/engine/cpu/windows.hpp>
#include <weft/engine/resolver.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class Loop, class Engine, class View, class Sink>
concept may_take_shortcut = requires(const Engine& engine, const View& view, const Sink& sink) {
  Loop::shortcut(engine, view, sink);
};

/// The CPU reads memory where it lies, whatever the intent.
struct cpu_request {
  intent mode;
  WEFT_ANYWHERE cpu_request(intent what) : mode(what) {}
};

template <bool Parallel, bool Deterministic = false>
class cpu_engine : public engine_base<cpu_engine<Parallel, Deterministic>, cpu_request> {
 public:
  static constexpr bool on_gpu = false;
  static constexpr bool parallel = Parallel;
  static constexpr bool deterministic = Deterministic;
  static constexpr bool waits = true;

  WEFT_ANYWHERE explicit cpu_engine(const char* call) : call_(call) {}
  template <class Policy>
  WEFT_ANYWHERE cpu_engine(const char* call, [[maybe_unused]] const Policy& policy) : call_(call) {
    if constexpr (Policy::queued) passes_ = &state_of(policy).launches;
  }

  /// One pass: takes the view through the sink, and returns the result for finish().
  template <class View, class Sink, class Into = void>
  WEFT_ANYWHERE auto run(const View& view, const Sink& given, [[maybe_unused]] Into* into = nullptr) const {
    if constexpr (may_fuse<View>()) {
      return detail::run_fused_if_possible(*this, view, given, into);
    } else if constexpr (Deterministic && Sink::grouping_matters) {
      return this->run_as_scan(view, given, into);
    } else {
      auto source = this->resolve(view);
      using resolved = decltype(source);
      const auto& sink = detail::with_outputs<resolved::traits.dense>(
          given, [&](const auto& out) { return this->output<void>(out, most_elements(source)); });

      if constexpr (self_counting<resolved>) {
        return sink.result(on_host{}, {source.write(*this, sink.out)});
      } else {
        if constexpr (resolved::traits.dense && requires { sink.room; }) {
          if (source.extent() > sink.room) return sink.result(on_host{}, {source.extent()});
        }
        if (!starts_pass(source)) return sink.result(on_host{}, sink.seed());
        if constexpr (Parallel && resolved::traits.concurrent &&
                      std::remove_cvref_t<decltype(sink)>::concurrent) {
          return run_on_threads(source, sink);
        } else {
          return detail::run_in_order<by_tree<resolved>>(source, sink);
        }
      }
    }
  }

  /// Writes as many elements as `out` has room for, and returns how many there are.
  template <class View, class Out>
  WEFT_ANYWHERE std::size_t write(const View& view, const Out& out) const {
    return run(view, copy_sink<typename View::value_type, Out>(call_, out)).count;
  }

  /// Makes `out`, which the view may read, hold exactly the view's elements.
  template <class View, class T, class Allocator>
  void store(const View& view, std::vector<T, Allocator>& out) const {
    const auto source = this->resolve(view);
    if constexpr (Parallel && std::is_default_constructible_v<T> && std::is_move_assignable_v<T> &&
                  !std::same_as<T, bool>) {
      const auto write_to = [&](std::vector<T, Allocator>& room, std::size_t size) {
        grow(room, size);
        return write(source, span_view<T, space::host>(room.data(), size));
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
      const auto append = [&](auto&& x) { fresh.emplace_back(std::forward<decltype(x)>(x)); };
      if (starts_pass(source)) detail::run_in_order<by_tree<decltype(source)>>(source, for_each_sink(append));
      if (decltype(source)::traits.open_ended) fresh.shrink_to_fit();
      out.swap(fresh);
    }
  }

  /// Calls `f(tile, its first slot, the one after its last)` for each of the team's tiles.
  template <class F>
  void in_tiles(cpu_team& team, const F& f) const {
    const iota_view<std::size_t> tiles(0, team.tiles());
    starts_pass(tiles);
    tile_loop<F> loop{{}, f};
    cpu_pass<purpose::read, false, iota_view<std::size_t>>::run(team, tiles, loop);
  }

  /// Counts a pass over the view, or returns false if there is nothing to do.
  template <class View>
  WEFT_ANYWHERE bool starts_pass(const View& view) const {
    if constexpr (Parallel) {
      if (passes_ != nullptr && view.extent() != 0) ++*passes_;
    }
    if (view.extent() != 0) call_trace::add(&call_costs::passes);
    return view.extent() != 0;
  }

  /// Whether a loop that gives each thread whole segments of these sizes is balanced, or too small to matter.
  template <class Sizes>
  bool shares_evenly(const Sizes& sizes, std::size_t total) const {
    const std::size_t shares = 4 * static_cast<std::size_t>(cpu_threads());
    if (shares == 4 || total < shares * tuning::cpu_tile_most) return true;
    return sizes.extent() >= shares * tuning::cpu_tile_least &&
           run(sizes, fold_sink<std::size_t, maximum<>>(0, {})) <=
               total / shares / tuning::cpu_tile_least * 4;
  }

  // The GPU's engine has the rest too.

  static constexpr bool tries_shortcuts = Parallel;
  template <class Job>
  using row_loop = cpu_rows<cpu_engine, cpu_engine<false, Deterministic>, Job>;
  using column_loops = cpu_columns;
  using window_loop = cpu_windows;

  template <class V>
  static bool holds(const V& /*view*/, const element_access& /*at*/) {
    return true;
  }
  template <class Into>
  static written as_length(const written& length, Into* /*into*/) {
    return length;
  }

  template <class View, class A, class Op>
  WEFT_INLINE_HOST auto total_of(const View& view, const accumulator<A, Op>& sum) const {
    return repeat_view(run(view, carry_sink<A, Op>{{}, sum}), 1);
  }

  template <class V>
  static constexpr void require_runnable() {
    static_assert(
        !V::traits.on_device,
        "weft: seq and par run on the CPU, which cannot read device memory. Use weft::device, or copy the "
        "data with to_host()");
  }
  template <class F>
  static constexpr void require_callable() {}

  /// Refuses device memory.
  template <class V>
  WEFT_ANYWHERE V reach(const V& view, cpu_request /*how*/) const {
    if constexpr (is_span<V> && !V::traits.on_host && config::has_gpu && !config::device_pass) {
      if (!std::is_constant_evaluated() && view.extent() != 0 &&
          runtime::locate(view.data()) == memory_kind::device) {
        refuse_argument(call_, "seq and par run on the CPU, and were given device memory. Use weft::gpu");
      }
    }
    return view;
  }

  template <class Value, class Out>
  WEFT_ANYWHERE auto output(const Out& out, std::size_t most) const {
    return this->resolve(out.slice(0, min(out.extent(), most)));
  }

  template <class V>
  WEFT_ANYWHERE auto stored(const V& view) const {
    if constexpr (config::device_pass)
      hardware::stop(call_, "a pipeline with a cut cannot run inside a kernel");
    return cut(view);
  }

  template <class T>
  auto room_for(std::size_t count, const T& sample) const {
    if constexpr (Parallel && bytewise<T>) {
      const auto room = std::make_shared<heap_array<T>>(count);
      cpu_engine<true>(call_).write(repeat_view<T>(sample, count),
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
    return {length(this->resolve(span_view<const I, space::unknown>(address, 1))[0]).checked(call_)};
  }

  [[nodiscard]] WEFT_ANYWHERE fault_reporter faults(const char* call = nullptr) const {
    return {call != nullptr ? call : call_};
  }
  [[nodiscard]] WEFT_ANYWHERE const char* name() const { return call_; }

  template <class R, class Answer, class Into>
  static WEFT_ANYWHERE R answer(Answer value, Into* /*into*/) {
    return value(on_host{});
  }

  // A pass has finished when it returns, so finish() has nothing to wait for.
  template <class Result, class Into>
  static WEFT_ANYWHERE Result collect(Result result, Into* /*into*/) {
    return result;
  }
  static WEFT_ANYWHERE void wait() {}
  static WEFT_ANYWHERE void complete() {}

 private:
  template <class V>
  static constexpr bool by_tree = Deterministic && V::traits.grouping_matters;

  template <class View, class Sink>
  auto run_on_threads(const View& view, const Sink& sink) const {
    using loop_type = cpu_loop<Sink, View, by_tree<View>>;
    if constexpr (may_take_shortcut<loop_type, cpu_engine, View, Sink>) {
      if (const auto result = loop_type::shortcut(*this, view, sink)) return *result;
    }
    cpu_team team = loop_type::team(view, sink);
    // A trial that finds the elements cheap must group a float sum as the calls without one do.
    thread_local unsigned calls = 0;
    if constexpr (loop_type::has_trials && !View::traits.ends && !View::traits.grouping_matters &&
                  !(is_span<View> && Sink::builtin) && !(Sink::grouping_matters && View::traits.depth > 0)) {
      if (calls++ % tuning::cpu_trial_period == 0 && (!Sink::grouping_matters || team.alone()))
        team.start_trial(Sink::grouping_matters ? 8 : 1);
    }
    if constexpr (loop_type::needs_threads) {
      if (team.alone()) return detail::run_in_order<by_tree<View>>(view, sink);
    }
    loop_type loop(team, view, sink);
    const auto& swept = loop_type::swept(view);
    cpu_pass<Sink::needs, by_tree<View>, std::remove_cvref_t<decltype(swept)>>::run(team, swept, loop);
    if (team.proved_costly()) calls = 0;
    return loop.result(*this);
  }

  template <class F>
  struct tile_loop : cpu_loop_base {
    const F& f;

    WEFT_INLINE_HOST auto worker() const {
      return [this](const auto& tile) WEFT_INLINE_HOST { f(tile.id, tile.first, tile.first + tile.size); };
    }
  };

  template <class V>
  auto cut(const V& view) const {
    using T = typename V::value_type;
    call_trace::add(&call_costs::cuts);
    if constexpr (Parallel && bytewise<T>) {
      const auto source = this->resolve(view);
      std::shared_ptr<heap_array<T>> elements;
      const std::size_t count = detail::write_with_room(source, [&](std::size_t size) {
        elements = std::make_shared<heap_array<T>>(size);
        return write(source, span_view<T, space::host>(elements->data(), size));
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
  std::atomic<std::size_t>* passes_ = nullptr;  // counts the passes made, if the policy has a queue
};

/// The engine is the CPU's, and may share these views among its threads.
template <class Engine, class... View>
concept on_threads = !Engine::on_gpu && Engine::parallel && (View::traits.concurrent && ...);

}  // namespace weft::inline WEFT_ABI::detail

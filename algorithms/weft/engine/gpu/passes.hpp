// The passes of one GPU call. It resolves views, which copies their host data to the device and carries out
// their plans and cuts, and it launches the kernels.
#pragma once

#include <weft/engine/gpu/chunked_pass.hpp>
#include <weft/engine/gpu/read_sinks.hpp>
#include <weft/engine/gpu/segment_pass.hpp>
#include <weft/engine/gpu/tile_pass.hpp>
#include <weft/engine/gpu/write_sinks.hpp>
#include <weft/engine/room.hpp>
#include <weft/memory/staging.hpp>
#include <weft/views/detail/foreign.hpp>
#include <weft/views/take.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class T>
using device_span = span_view<T, space::device>;

template <class T>
constexpr void require_device_element() {
  static_assert(
      device_element<T>,
      "weft: an element on the GPU needs a trivial copy constructor and destructor. Run a type such as "
      "std::string under weft::seq or weft::par");
}

/// A length that the device reads from the user's memory.
template <std::integral I>
struct length_at {
  const I* address;
  fault_reporter faults;

  WEFT_DEVICE_INLINE std::size_t operator()() const {
    if (is_negative(*address))
      faults.report(on_device{}, fault::length_negative, 0 - detail::as_size(*address));
    return count_or_none(*address);
  }
};

template <bool Deterministic, bool Waits>
class gpu_passes {
 public:
  static constexpr bool on_gpu = true;
  static constexpr bool deterministic = Deterministic;
  static constexpr bool waits = Waits;

  /// `result` is the target of .into(), or null.
  gpu_passes(stream_state& state, std::shared_ptr<pending_call> pending, const void* result)
      : work_(state, std::move(pending)), staged_(work_), result_(result) {
    if (result != nullptr) require_reachable(result);
  }

  workspace& work() { return work_; }
  fault_reporter faults() { return work_.faults(); }
  void depend_on(const std::shared_ptr<const pending_call>& input) { work_.depend_on(input); }

  /// The same pipeline as a kernel can run it: over device memory only, with its plans carried out.
  template <class V>
  auto resolve(const V& view, const request& how = {}) {
    using value = typename V::value_type;
    require_device_element<value>();
    if constexpr (requires { typename V::function_type; })
      require_device_callable<typename V::function_type>();
    if constexpr (is_span<V>) {
      auto* data = view.data();
      if constexpr (V::traits.may_read_host) {
        data = how.columns != nullptr ? how.columns->reach(data, view.extent(), how.mode, how.slots)
                                      : staged_.reach(data, view.extent(), how.mode);
      } else if (view.extent() != 0) {
        require_reachable(data);
      }
      return device_span<std::remove_reference_t<typename V::reference>>(data, view.extent());
    } else if constexpr (foreign<V>) {
      return through_host<value>(view, how);
    } else {
      const resolver map{this, how};
      return view.rebuild(map);
    }
  }

  /// One pass over a view: calls `launch(the resolved view, pass)` for each chunk, whose slots are a multiple
  /// of `unit`. If there is an output that may be host data, `measure(the resolved view, pass)` resolves it.
  template <class View, class Launch, class Measure = std::nullptr_t>
  void in_chunks(const View& view, intent mode, std::size_t unit, const Launch& launch,
                 [[maybe_unused]] const Measure& measure = {}) {
    constexpr bool has_output = !std::is_null_pointer_v<Measure>;
    if constexpr (!Waits || (!has_output && (!View::traits.may_read_host || View::traits.stores))) {
      chunked_pass whole(work_, staged_);
      launch(resolve(view, mode), whole);
    } else if constexpr (View::traits.stores) {
      in_chunks(resolve(view, mode), mode, unit, launch, measure);
    } else {
      chunked_pass pass(work_, staged_);
      auto source = resolve(view, pass.measured_input(mode));
      if constexpr (has_output) measure(source, pass);
      pass.divide(source.extent(), unit);
      const auto load = [&] { detail::overwrite(source, resolve(view, pass.next_input(mode))); };
      load();
      do {
        pass.await_input();
        launch(source, pass);
        pass.stopped = pass.stopped || pass.last >= pass.needed;
        if (!pass.is_last()) load();
      } while (pass.advance());
    }
  }

  template <class View, class Sink>
  static constexpr std::size_t chunk_unit =
      // NOLINTNEXTLINE(readability-simplify-boolean-expr): the literal is a template argument
      tile_unit<Deterministic && View::traits.grouping_matters, View, Sink>;

  /// Takes a view through a sink that holds no host data.
  template <class View, class Sink>
  void take(const View& view, const Sink& sink, intent mode = intent::read) {
    in_chunks(view, mode, chunk_unit<decltype(resolve(view)), Sink>,
              [&](const auto& source, pass_part& part) { launch(source, sink, part); });
  }

  /// Makes a cut: writes the view's elements to scratch, and returns a view of them.
  template <class View>
  auto stored(const View& view) {
    using value = typename View::value_type;
    const auto source = resolve(view);
    using source_type = decltype(source);
    if (!Waits && most_elements(source) == unknown_extent) {
      workspace::refuse(
          "what views::expand yields would have to be stored, which waits for its size. Bound it with "
          "views::take, or leave out .async()");
    }
    call_trace::add(&call_costs::cuts);
    const auto new_room = [&](std::size_t size) {
      return device_span<value>(work_.scratch<value>(size), size);
    };
    if constexpr (source_type::traits.dense) {
      const auto room = new_room(most_elements(source));
      write(source, room, no_cell{});
      return detail::as_long_as(room, source);
    } else if constexpr (Waits) {
      device_span<value> room(nullptr, 0);
      const std::size_t count = detail::write_with_room(
          source, [&](std::size_t size) { return write_and_count(source, room = new_room(size)); });
      return room.slice(0, count);
    } else {
      const auto room = new_room(most_elements(source));
      auto* length = work_.scratch<std::size_t>(1);
      write(source, room, result_cell<std::size_t, true>{length});
      return detail::limited(room, length_at<std::size_t>{length, {}});
    }
  }

  /// A view that a kernel can index: itself if it can be, and otherwise its stored elements.
  template <class View>
  auto indexable(const View& view, intent mode = intent::read) {
    if constexpr (decltype(resolve(view))::traits.indexable) {
      return resolve(view, mode);
    } else {
      return stored(view);
    }
  }

  template <class T>
  device_span<T> zeroed(std::size_t count) {
    return {count == 0 ? nullptr : work_.scratch<T>(count, 0), count};
  }
  template <class T>
  device_span<T> room_for(std::size_t count, const T& /*sample*/) {
    return {work_.scratch<T>(count), count};
  }

  /// One zeroed element for a pass to write. If the call waits, value_in() reads it.
  template <class T>
  device_span<T> cell() {
    if constexpr (Waits) {
      return {std::construct_at(work_.result<T>()), 1};
    } else {
      return zeroed<T>(1);
    }
  }
  template <class T>
  T value_in(const device_span<T>& cell) {
    work_.wait();
    return *cell.data();
  }

  /// The length at `address`, in the form that views/detail/limit.hpp takes.
  template <std::integral I>
  auto length_in(const I* address) {
    require_reachable(address);
    const bool on_host = runtime::locate(address) == memory_kind::host;
    if constexpr (Waits) {
      return known_length{length(on_host ? *address : work_.read(address)).checked(call_scope::name())};
    } else {
      if (on_host) workspace::refuse("the length is in host memory. Under .async(), the device reads it");
      if (address == result_) {  // the call will overwrite it while some of its blocks have yet to read it
        I* copy = work_.scratch<I>(1);
        runtime::copy(copy, address, sizeof(I), work_.stream().stream);
        address = copy;
      }
      return length_at<I>{address, std::is_signed_v<I> ? faults() : fault_reporter{}};
    }
  }

  /// Writes a dense view to an output that has been resolved and is large enough.
  template <class View, class Out>
  void write(const View& view, const Out& out) {
    write(resolve(view), out, no_cell{});
  }

  /// Writes as much of a resolved view as `out` has room for, waits, and returns its length.
  template <class View, class Out>
  std::size_t write_and_count(const View& source, const Out& out) {
    if (source.extent() == 0) return 0;
    auto* count = work_.result<std::size_t>();
    write(source, out, result_cell<std::size_t>{count});
    work_.wait();
    return *count;
  }

  template <class View, class F>
  void visit(const View& view, const F& f, intent mode = intent::read) {
    using resolved = decltype(resolve(view));
    if constexpr (resolved::traits.depth > 0 || resolved::traits.expansions > 0 ||
                  resolved::traits.unbounded) {
      take(view, visit_sink<F>{{}, box<F>(f)}, mode);
    } else {
      in_chunks(view, mode, tuning::visit_threads, [&](const resolved& source, const pass_part& part) {
        if (source.extent() != 0) visit_pass<resolved, F>::launch(work_, source, f, part);
      });
    }
  }

  template <class Values, class A, class Op>
  static constexpr bool reduces_segments =
      sizeof(A) <= 64 && tile_shape<Values, segment_layout<A, Op>>::in_shared_memory;

  template <class Values, class Offsets, class Out, class A, class Op>
  void reduce_segments(const Values& values, const Offsets& offsets, const Out& out, const A& init,
                       const accumulator<A, Op>& sum) {
    require_device_callable<Op>();
    segment_pass<Values, Offsets, Out, A, Op>::launch(work_, values, offsets, out, init, sum);
  }

  /// Takes a resolved view, or a part of it, through a sink.
  template <class View, class Sink>
  void launch(const View& view, const Sink& sink, pass_part& part) {
    if (view.extent() != 0 || Sink::reports)
      launch_tiles<Deterministic && View::traits.grouping_matters>(work_, view, sink, part);
  }
  template <class View, class Sink>
  void launch(const View& view, const Sink& sink) {
    pass_part all;
    launch(view, sink, all);
  }

 protected:
  template <class View, class Out, class Cell>
  void write(const View& source, const Out& out, const Cell& length) {
    if constexpr (self_counting<View>) {
      source.launch(work_, out, length);
    } else {
      launch(detail::with_offsets(source), sink_for<View, Out, Cell>{{{}, out}, length});
    }
  }

  template <class T, class Range>
  device_span<T> through_host(const Range& range, const request& how) {
    return {how.columns != nullptr
                ? how.columns->template reach_through_host<T>(range, range.extent(), how.mode, how.slots)
                : staged_.reach_through_host<T>(range, range.extent(), how.mode),
            range.extent()};
  }

  staging& staged() { return staged_; }

 private:
  /// What a view's rebuild() is given, to resolve its sources with.
  struct resolver {
    gpu_passes* passes;
    request how;

    [[nodiscard]] const window& slots() const { return how.slots; }
    [[nodiscard]] resolver over(const window& part) const { return {passes, {how.mode, how.columns, part}}; }
    [[nodiscard]] gpu_passes& engine() const { return *passes; }

    template <class V>
    auto operator()(const V& view) const {
      return passes->resolve(view, how);
    }
    template <class V>
    auto stored(const V& view) const {
      return passes->indexable(view, how.mode);
    }
    template <class V>
    auto dense(const V& view) const {
      if constexpr (decltype((*this)(view))::traits.dense) {
        return (*this)(view);
      } else {
        return indexed(view);
      }
    }
    template <class V>
    auto indexed(const V& view) const {
      static_assert(
          !decltype(stored(view))::traits.device_sized,
          "weft: this pipeline needs the length of a filtered or deferred range on the host, which waits. "
          "Copy that range by a call of its own and get() it, or leave out .async()");
      return stored(view);
    }
  };

  workspace work_;
  staging staged_;
  const void* result_;
};

}  // namespace weft::inline WEFT_ABI::detail

// The GPU's engine, which makes the passes of one call.
#pragma once

#include <weft/engine/gpu/chunked_pass.hpp>
#include <weft/engine/gpu/columns.hpp>
#include <weft/engine/gpu/copy.hpp>
#include <weft/engine/gpu/early_cut.hpp>
#include <weft/engine/gpu/fold.hpp>
#include <weft/engine/gpu/for_each.hpp>
#include <weft/engine/gpu/memory.hpp>
#include <weft/engine/gpu/segment_pass.hpp>
#include <weft/engine/gpu/tile_pass.hpp>
#include <weft/engine/gpu/window_pass.hpp>
#include <weft/engine/resolver.hpp>
#include <weft/sinks/fold.hpp>
#include <weft/support/device_callable.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class Out, class Value>
inline constexpr bool zips_like = false;
template <class... V, class... T>
inline constexpr bool zips_like<zip_view<V...>, tuple<T...>> = sizeof...(V) == sizeof...(T);

/// Assigning to Out reads the old element, so a host output must be copied to the device first.
template <class Out, class Value>
inline constexpr bool reads_target = is_span<Out> && !replaces_bytes<Out, Value>;
template <class... V, class... T>
  requires(sizeof...(V) == sizeof...(T))
// NOLINTNEXTLINE(misc-redundant-expression): two branches may be alike
inline constexpr bool reads_target<zip_view<V...>, tuple<T...>> = (reads_target<V, T> || ...);

template <class Sink>
inline constexpr bool updates_output = false;
template <class Value, class Out>
inline constexpr bool updates_output<copy_sink<Value, Out>> = reads_target<Out, Value>;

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
class gpu_engine : public engine_base<gpu_engine<Deterministic, Waits>, request>, public gpu_memory {
 public:
  static constexpr bool on_gpu = true;
  static constexpr bool deterministic = Deterministic;
  static constexpr bool waits = Waits;

  template <class Policy>
  gpu_engine(const char* call, const Policy& policy)
      : gpu_memory(call, policy, std::bool_constant<Waits>{}) {}

  /// One pass: takes the view through the sink, and returns the result for finish().
  template <class View, class Sink, class Into = void>
  auto run(const View& view, const Sink& sink, Into* into = nullptr) const {
    using resolved = decltype(this->resolve(view));
    require_callable<typename Sink::function_type>();
    const intent mode = sink.changes ? intent::update : intent::read;
    if constexpr (may_fuse<View>()) {
      return detail::run_fused_if_possible(*this, view, sink, into);
      // combine_tiles has no fixed grouping, and cannot use a ring of tile states.
    } else if constexpr (reducing<Sink> && !instance_of<Sink, total_sink> &&
                         ((Deterministic && Sink::grouping_matters) || resolved::traits.unbounded ||
                          resolved::traits.ends)) {
      return this->run_as_scan(view, sink, into);
    } else if constexpr (Waits && !resolved::traits.dense && updates_output<Sink>) {
      return run(stored(view), sink,
                 into);  // so that only as much of the output is copied as will be written
    } else if constexpr (Waits && !self_counting<resolved> && View::traits.stores && Sink::may_write_host) {
      return run(this->resolve(view, mode), sink, into);
    } else if constexpr (Waits && !Deterministic && !Sink::ends && Sink::needs == purpose::read &&
                         gains_by_cut<View>) {
      if (!detail::can_afford_cut(view, work_.properties()))
        return collect(run_loop(view, mode, sink, into), no_target);
      return collect(
          run(views::transform(detail::cut_early(*this, view.inner()), view.function()), sink, into),
          no_target);
    } else {
      return run_loop(view, mode, sink, into);
    }
  }

  /// Writes a view to an output that has been resolved and is large enough, and its length to the cell.
  template <class View, class Out>
  void write(const View& view, const Out& out, const length_cell<>& length = {}) const {
    write_resolved(this->resolve(view), out, length);
  }

  /// Writes as much of a resolved view as `out` has room for, waits, and returns its length.
  template <class View, class Out>
  std::size_t write_and_count(const View& source, const Out& out) const {
    const auto count = cell<std::size_t>();
    write_resolved(source, out, {{count.data()}});
    return value_in(count);
  }

  /// Takes a resolved view through a consumer.
  template <class View, class Consumer>
  void launch(const View& view, const Consumer& consumer) const {
    if constexpr (self_counting<View>) {
      view.launch(work_, consumer.out, consumer.length);
    } else {
      pass_part whole;
      detail::launch_tiles<by_tree<View>>(work_, view, consumer, whole);
    }
  }

  template <class Values, class A, class Op>
  static constexpr bool reduces_segments =
      sizeof(A) <= 64 && tile_shape<Values, segment_layout<A, Op>>::in_shared_memory;

  template <class Values, class Offsets, class Out, class A, class Op>
  void reduce_segments(const Values& values, const Offsets& offsets, const Out& out, const A& init,
                       const accumulator<A, Op>& sum) const {
    require_device_callable<Op>();
    segment_pass<false, Values, Offsets, Out, A, Op, A>::launch(work_, values, offsets, out, init, sum);
  }

  /// An engine on the same stream that frees its scratch when it goes, for which it must have waited.
  gpu_engine nested() const
    requires Waits
  {
    return gpu_engine(work_.stream());
  }

  void depend_on(const std::shared_ptr<const pending_call>& input) const { work_.depend_on(input); }

  /// A cell for the call's result, or for one of several.
  template <class T, class Into>
  cell_for<T, Into> result(Into* into) const {
    static_assert(std::is_void_v<Into> || std::is_constructible_v<Into, T>,
                  "weft: the result does not convert to the target of .into()");
    return {work_.result<T>(), static_cast<decltype(cell_for<T, Into>::target)>(into),
            !Waits || into != nullptr};
  }
  /// The same for the length of an output with so much `room`. Before a launch it is given to bound().
  template <class Into>
  auto length(Into* into, std::size_t room, const char* call) const {
    const length_cell<cell_for<std::size_t, Into>> fresh{result<std::size_t>(into), room, 0, {call}};
    if (Waits) *fresh.own = 0;
    return fresh;
  }
  template <class Cell>
  void bound(length_cell<Cell>& length, std::size_t most) const {
    length.most = most;
    if (!Waits && most > length.room) length.faults = faults(length.faults.call);
  }

  /// Makes sure that a result reaches the device, where it is needed there.
  template <class Result, class Into>
  auto post(const Result& result, [[maybe_unused]] Into* into) const {
    if constexpr (std::same_as<Result, written> && (!Waits || !std::is_void_v<Into>)) {
      auto cell = length(into, result.room, result.call);
      bound(cell, result.count);
      work_.once(put_answer<decltype(cell), known_answer>{cell, box<known_answer>({result.count})});
      return cell;
    } else {
      return result;
    }
  }

  // The CPU's engine has the rest too.

  /// What runs the jobs of views/detail/shortcut.hpp.
  static constexpr bool tries_shortcuts = true;
  template <class Job>
  using row_loop = gpu_rows<gpu_engine, Job>;
  using column_loops = gpu_columns;
  using window_loop = gpu_windows;

  /// The length of an output in one type, whether the host or a kernel has it.
  template <class Length, class Into>
  auto as_length(const Length& length, [[maybe_unused]] Into* into) const {
    if constexpr (Waits) {
      return collect(length, no_target);
    } else {
      return post(length, into);
    }
  }

  /// A view of one element, which is the carry of all the view's.
  template <class View, class A, class Op>
  auto total_of(const View& view, const accumulator<A, Op>& sum) const {
    using carry = typename accumulator<A, Op>::carry;
    const device_span<carry> total(work_.scratch<carry>(1), 1);
    run(view, carry_sink<A, Op>{{}, sum}, total.data());
    return total;
  }

  template <class T>
  static constexpr void require_element() {
    static_assert(
        device_element<T>,
        "weft: an element on the GPU needs a trivial copy constructor and destructor. Run a type such as "
        "std::string under weft::seq or weft::par");
  }
  template <class F>
  static constexpr void require_callable() {
    require_device_callable<F>();
  }
  template <class V>
  static constexpr void require_runnable() {
    require_element<typename V::value_type>();
    if constexpr (requires { typename V::function_type; }) require_callable<typename V::function_type>();
  }

  /// Resolves the first `most` elements of an output, so that a pass can write Values to them.
  template <class Value, class Out>
  auto output(const Out& whole, std::size_t most, request how = intent::overwrite) const {
    const Out out = whole.slice(0, min(whole.extent(), most));
    if constexpr (zips_like<Out, Value>) {
      return out.across([&](const auto&... branch) {
        return with_indices<sizeof...(branch)>([&](auto... i) {
          return views::zip(
              this->template output<std::tuple_element_t<i.value, Value>>(branch, most, how)...);
        });
      });
    } else if constexpr (foreign<Out>) {  // the host does the assignments
      return through_host<Value>(out, how);
    } else {
      if (!replaces_bytes<Out, Value>) how.mode = intent::update;
      return this->resolve(out, how);
    }
  }

  /// Makes a cut: writes the view's elements to scratch, and returns a view of them.
  template <class View>
  auto stored(const View& view) const {
    using value = typename View::value_type;
    const auto source = this->resolve(view);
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
      write_resolved(source, room, {});
      return detail::as_long_as(room, source);
    } else if constexpr (Waits) {
      device_span<value> room(nullptr, 0);
      const std::size_t count = detail::write_with_room(
          source, [&](std::size_t size) { return write_and_count(source, room = new_room(size)); });
      return room.slice(0, count);
    } else {
      const auto room = new_room(most_elements(source));
      auto* length = work_.scratch<std::size_t>(1);
      write_resolved(source, room, {{length, nullptr, true}});
      return detail::limited(room, length_at<std::size_t>{length, {}});
    }
  }

  /// One zeroed element for a pass to write. If the call waits, value_in() reads it.
  template <class T>
  device_span<T> cell() const {
    if constexpr (Waits) {
      return {detail::construct_at(work_.result<T>()), 1};
    } else {
      return zeroed<T>(1);
    }
  }

  /// The length at `address`, in the form that views/detail/limit.hpp takes.
  template <std::integral I>
  auto length_in(const I* address) const {
    require_reachable(address);
    const bool on_host = runtime::locate(address) == memory_kind::host;
    if constexpr (Waits) {
      return known_length{
          detail::length(on_host ? *address : work_.read(address)).checked(call_scope::name())};
    } else {
      if (on_host) workspace::refuse("the length is in host memory. Under .async(), the device reads it");
      if (address == target_) {  // the call will overwrite it while some of its blocks have yet to read it
        I* copy = work_.scratch<I>(1);
        runtime::copy(copy, address, sizeof(I), work_.stream().stream);
        address = copy;
      }
      return length_at<I>{address, std::is_signed_v<I> ? faults() : fault_reporter{}};
    }
  }

  /// The result that `value(site)` gives once the passes are done.
  template <class R, class Answer, class Into>
  auto answer(const Answer& value, Into* into) const {
    const auto cell = result<R>(into);
    work_.once(put_answer<cell_for<R, Into>, Answer>{cell, box<Answer>(value)});
    return cell;
  }

  /// The value of a result, for which it waits if a kernel has it.
  template <class Result, class Into>
  auto collect(const Result& result, Into* into) const {
    const auto posted = post(result, into);
    if constexpr (requires { posted.reports; }) {
      return wait(), posted.value();
    } else {
      return posted;
    }
  }

 private:
  explicit gpu_engine(stream_state& stream) : gpu_memory(stream) {}

  template <class V>
  static constexpr bool by_tree = Deterministic && V::traits.grouping_matters;

  template <class View, class Out>
  void write_resolved(const View& source, const Out& out, const length_cell<>& length) const {
    launch(detail::with_offsets(source), copy_consumer<View, Out, length_cell<>>{{{}, out}, length});
  }

  template <class View, class Sink, class Into>
  auto run_loop(const View& view, intent mode, const Sink& sink, Into* into) const {
    using resolved = decltype(this->resolve(view));
    gpu_loop<Sink, resolved, Into> loop(*this, sink, into);
    if constexpr (Waits && !self_counting<resolved> && !View::traits.stores &&
                  (View::traits.may_read_host || Sink::may_write_host)) {
      run_in_chunks(view, mode, loop);
    } else {
      pass_part whole;
      launch_part(this->resolve(view, mode), loop, whole);
    }
    return loop.result(*this);
  }

  template <class View, class Loop, class Part>
  void launch_part(const View& source, Loop& loop, Part& part) const {
    if constexpr (Loop::own_kernel) {
      loop.launch(*this, source, part);
    } else if constexpr (self_counting<View>) {
      launch(source, loop.consumer(*this, most_elements(source), part));
    } else {
      const auto steps = Loop::steps(source);
      detail::launch_tiles<by_tree<decltype(steps)>>(work_, steps,
                                                     loop.consumer(*this, most_elements(source), part), part);
    }
  }

  // The view is resolved again for each chunk, while the kernel of the one before runs.
  template <class View, class Loop>
  void run_in_chunks(const View& view, intent mode, Loop& loop) const {
    chunked_pass pass(work_, staged_);
    auto source = this->resolve(view, pass.measured_input(mode));
    if constexpr (Loop::own_kernel) {
      pass.divide(source.extent(), tuning::table_least_slots);
    } else {
      using steps = decltype(Loop::steps(source));
      const auto measured = loop.consumer(*this, most_elements(source), pass);
      pass.divide(source.extent(), tile_unit<by_tree<steps>, steps, std::remove_const_t<decltype(measured)>>);
    }
    const auto load = [&] { detail::overwrite(source, this->resolve(view, pass.next_input(mode))); };
    load();
    do {
      pass.open_chunk();
      launch_part(source, loop, pass);
      pass.stopped =
          (pass.is_divided() && pass.last >= pass.needed) || (!pass.is_last() && loop.is_over(*this));
      if (!pass.is_last()) load();
    } while (pass.advance());
  }
};

}  // namespace weft::inline WEFT_ABI::detail

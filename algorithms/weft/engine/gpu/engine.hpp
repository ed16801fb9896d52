// Runs one call on the GPU to its end: it waits and returns the result, or returns a deferred one.
#pragma once

#include <weft/engine/gpu/passes.hpp>
#include <weft/views/scan.hpp>
#include <weft/views/zip.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class Out, class Value>
inline constexpr bool zips_like = false;
template <class... V, class... T>
inline constexpr bool zips_like<zip_view<V...>, tuple<T...>> = sizeof...(V) == sizeof...(T);

/// Assigning to Out reads the old element, so a host output must be copied to the device first. A filtered
/// view is then stored first, so that only as much of the output is copied as will be written.
template <class Out, class Value>
inline constexpr bool reads_target = is_span<Out> && !replaces_bytes<Out, Value>;
template <class... V, class... T>
  requires(sizeof...(V) == sizeof...(T))
// NOLINTNEXTLINE(misc-redundant-expression): two branches may be alike
inline constexpr bool reads_target<zip_view<V...>, tuple<T...>> = (reads_target<V, T> || ...);

/// Into is the type of the target of .into(), or void.
template <bool Deterministic, bool Waits, class Into>
class gpu_engine : public gpu_passes<Deterministic, Waits> {
  using passes = gpu_passes<Deterministic, Waits>;

 public:
  using passes::resolve;
  using passes::work;

  template <class Policy>
  explicit gpu_engine(const Policy& policy)
      : passes(state_of(policy),
               Waits ? nullptr : std::make_shared<pending_call>(call_scope::name(), queue_of(policy)),
               target_of(policy)),
        into_(target_of(policy)) {}

  /// Writes the view's elements to the start of `out`, and returns their number.
  template <class View, class Out>
  auto copy(const View& view, const Out& out) {
    using value = typename View::value_type;
    if constexpr (self_writing<View>) {
      const bool fits = view.extent() <= out.extent();
      if (fits && view.extent() != 0)
        view.write_to(static_cast<passes&>(*this), target<value>(out, view.extent()));
      return wrote(view.extent(), fits || Waits ? out.extent() : 0);
    } else if constexpr (!Waits) {
      const auto source = resolve(view);
      const std::size_t most = most_elements(source);
      const auto length = length_for(most, out.extent());
      this->write(source, target<value>(out, most), length);
      return deferred_length(length, most);
    } else if constexpr (!decltype(resolve(view))::traits.dense && reads_target<Out, value>) {
      return copy(this->stored(view), out);
    } else if constexpr (self_counting<decltype(resolve(view))>) {
      return wrote(write_whole(resolve(view), out), out.extent());
    } else {
      return wrote(write_in_chunks(view, out), out.extent());
    }
  }

  template <class View, class A, class Op>
  auto fold(const View& view, const A& init, const Op& op) {
    require_device_element<A>();
    require_device_callable<Op>();
    static_assert(std::is_void_v<Into> || std::is_constructible_v<Into, A>,
                  "weft: the result does not convert to the target of .into()");
    using cell_type = result_cell<A, !Waits || !std::is_void_v<Into>, Into>;
    const cell_type result{work().template result<A>(), into_};
    if constexpr (Waits) std::construct_at(result.own, init);  // nothing is launched for no elements
    if constexpr ((Deterministic && accumulator<A, Op>::grouping_matters) ||
                  decltype(resolve(view))::traits.unbounded || decltype(resolve(view))::traits.ends) {
      this->take(detail::scan_in<A, scan_kind::total>(view, op, init),
                 total_sink<A, cell_type>{{{}, init, result}});
    } else {
      this->take(view, fold_sink<A, Op, cell_type>{{{}, init, result}, accumulator<A, Op>(op)});
    }
    if constexpr (Waits) {
      work().wait();
      return *result.own;
    } else {
      return deferred<A>(work().leave(), result.own, into_);
    }
  }

  template <class View, class F>
  auto for_each(const View& view, const F& f) {
    require_device_callable<F>();
    this->visit(view, f, intent::update);
    return finish();
  }

  /// Lets `change(passes, the resolved view)` work on the view in place. If Counts, returns the view's size.
  template <bool Counts, class View, class Change>
  auto update(const View& view, const Change& change) {
    const auto data = resolve(view, intent::update);
    change(static_cast<passes&>(*this), data);
    if constexpr (Counts) {
      return wrote(data.extent(), data.extent());
    } else {
      return finish();
    }
  }

  /// Ends a call that has no result. If the output is host data, `written` elements are copied back to it.
  auto finish([[maybe_unused]] std::size_t written = 0) {
    if constexpr (Waits) {
      this->staged().write_back(written);
      work().wait();
    } else {
      return deferred<void>(work().leave());
    }
  }

 private:
  template <class View, class Out>
  std::size_t write_whole(const View& source, const Out& out) {
    const std::size_t most = most_elements(source);
    const auto room = [&] { return target<typename View::value_type>(out, most); };
    if constexpr (View::traits.dense) {
      if (most <= out.extent()) this->write(source, room(), no_cell{});
      return most;
    } else {
      return this->write_and_count(source, room());
    }
  }

  // Returns the view's length. If it is dense and too long, nothing is written.
  template <class View, class Out>
  std::size_t write_in_chunks(const View& view, const Out& out) {
    using resolved = decltype(resolve(view));
    using value = typename View::value_type;
    constexpr bool dense = resolved::traits.dense;
    using cell = std::conditional_t<dense, no_cell, result_cell<std::size_t>>;
    using sink = sink_for<resolved, decltype(target<value>(out, 0)), cell>;

    std::size_t most = 0;
    cell length{};
    const auto launch = [&](const resolved& source, chunked_pass& pass) {
      most = most_elements(source);
      pass.stopped = most == 0 || (dense && most > out.extent());
      if (pass.stopped) return;
      if constexpr (!dense) {
        if (length.own == nullptr) pass.count = length.own = work().template result<std::size_t>();
      }
      // Each level may close a group that an earlier chunk opened, besides the one open at the end.
      const auto room = target<value>(out, most, pass.output(dense ? 0 : resolved::traits.depth));
      this->launch(detail::with_offsets(source), sink{{{}, room}, length}, pass);
    };
    constexpr std::size_t unit =
        passes::template chunk_unit<decltype(detail::with_offsets(std::declval<resolved>())), sink>;
    if constexpr (Out::traits.may_read_host) {
      this->in_chunks(view, intent::read, unit, launch, [&](const resolved& source, chunked_pass& pass) {
        target<value>(out, most_elements(source), pass.measured_output());
      });
    } else {
      this->in_chunks(view, intent::read, unit, launch);
    }
    if constexpr (!dense) {
      if (most != 0) return work().wait(), *length.own;
    }
    return most;
  }

  // Resolves the first `most` elements of an output, so that a kernel can write them.
  template <class Value, class Out>
  auto target(const Out& whole, std::size_t most, request how = intent::overwrite) {
    const Out out = whole.slice(0, min(whole.extent(), most));
    if constexpr (zips_like<Out, Value>) {
      return out.across([&](const auto&... branch) {
        return with_indices<sizeof...(branch)>([&](auto... i) {
          return views::zip(target<std::tuple_element_t<i.value, Value>>(branch, most, how)...);
        });
      });
    } else if constexpr (foreign<Out>) {  // the host does the assignments
      return this->template through_host<Value>(out, how);
    } else {
      if (!replaces_bytes<Out, Value>) how.mode = intent::update;
      return resolve(out, how);
    }
  }

  length_cell<Into> length_for(std::size_t most, std::size_t room) {
    return {{work().template result<std::size_t>(), into_},
            room,
            most > room ? work().faults() : fault_reporter{}};
  }

  deferred<std::size_t> deferred_length(const length_cell<Into>& length, std::size_t most) {
    const auto pending = work().leave();
    pending->most_written = min(most, length.room);
    return {pending, length.own, into_};
  }

  // Ends a write whose length the host knows.
  auto wrote(std::size_t count, std::size_t room) {
    if constexpr (Waits) {
      if (count > room) work().wait();  // throws first if bad input was the cause
      require_room(call_scope::name(), count, room);
      if constexpr (!std::is_void_v<Into>)
        work().once(put_length<length_cell<Into>>{length_for(count, room), count});
      finish(count);
      return count;
    } else {
      const auto length = length_for(count, room);
      work().once(put_length<length_cell<Into>>{length, count});
      return deferred_length(length, count);
    }
  }

  Into* into_;
};

}  // namespace weft::inline WEFT_ABI::detail

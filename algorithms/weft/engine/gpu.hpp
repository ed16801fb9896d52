// Runs one call on the GPU: stages host data, makes the cuts, launches the pass and waits.
#pragma once

#include <weft/engine/read_sinks.hpp>
#include <weft/engine/tile_pass.hpp>
#include <weft/engine/write_sinks.hpp>
#include <weft/views/foreign.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class T>
using device_span = span_view<T, space::device>;

/// Finds out whether all of a view's columns start at one address, as in zip(x | scan(), x).
struct column_comparison {
  const void* start = nullptr;
  bool same = true;

  template <class V>
  V operator()(const V& view) {
    if constexpr (is_span<V>) {
      same = same && (start == nullptr || start == view.data());
      start = view.data();
    } else if constexpr (V::traits.leaf) {
      same = same && std::same_as<typename V::columns, type_list<>>;
    } else {
      view.rebuild(*this);
    }
    return view;
  }
  template <class V>
  V dense(const V& view) {
    return (*this)(view);
  }
};

template <class T>
constexpr void require_device_element() {
  static_assert(
      device_element<T>,
      "weft: an element on the GPU needs a trivial copy constructor and destructor. Run a type such as "
      "std::string under weft::seq or weft::par");
}

class gpu_engine {
 public:
  template <class Policy>
  gpu_engine(const char* call, const Policy& policy) : scope_(call), work_(state_of(policy)) {}

  /// Writes as many elements as `out` has room for, and returns how many there are.
  template <class View, class Out>
  std::size_t copy(const View& view, const Out& out) {
    using value = typename View::value_type;
    if constexpr (is_span<Out> && !replaces_bytes<Out, value> && !View::traits.dense) {
      // Such an assignment reads its target, which would have to be staged past its unknown end.
      const auto stored = cut(reach(view, intent::read));
      return copy(stored, out.slice(0, lesser(out.extent(), stored.extent())));
    } else {
      const std::size_t count = write(reach(view, intent::read), reach_output<value>(out));
      work_.finish(count <= out.extent() ? count : 0);
      return count;
    }
  }

  template <class View, class A, class Op>
  A fold(const View& view, const A& init, const Op& op) {
    require_device_element<A>();
    require_device_callable<Op>();
    const auto source = reach(view, intent::read);
    if (source.extent() == 0) return init;
    A* result = work_.scratch<A>(1, scratch_use::result);
    launch(source, fold_sink<A, Op>{accumulator<A, Op>(op), init, result});
    work_.wait();
    return *result;
  }

  template <class View, class F>
  void for_each(const View& view, const F& f) {
    require_device_callable<F>();
    const auto source = reach(view, intent::update);
    if (source.extent() == 0) return;
    if constexpr (decltype(source)::traits.depth == 0) {
      visit_pass<std::remove_const_t<decltype(source)>, F>::launch(work_, source, f);
    } else {
      launch(source, visit_sink<F>{box<F>(f)});
    }
    work_.finish(0);
  }

  /// For an algorithm with kernels of its own: a dense view's elements, where a kernel can index them.
  template <class View>
  auto indexable(const View& view) {
    if constexpr (View::traits.indexable) {
      return reach(view, intent::read);
    } else {
      return cut(reach(view, intent::read));
    }
  }
  workspace& work() { return work_; }

 private:
  struct reacher {
    gpu_engine* engine;
    intent mode;

    template <class V>
    auto operator()(const V& view) const {
      return engine->reach(view, mode);
    }
    template <class V>
    auto dense(const V& view) const {
      if constexpr (decltype((*this)(view))::traits.dense) {
        return (*this)(view);
      } else {
        return engine->cut(engine->reach(view, intent::read));
      }
    }
  };

  /// The same pipeline, over device memory only and with every branch of a zip dense.
  template <class V>
  auto reach(const V& view, intent mode) {
    using value = typename V::value_type;
    require_device_element<value>();
    if constexpr (requires { typename V::function_type; })
      require_device_callable<typename V::function_type>();
    if constexpr (is_span<V>) {
      using element = std::remove_reference_t<typename V::reference>;
      return device_span<element>(
          V::traits.on_device ? view.data() : work_.reach(view.data(), view.extent(), mode), view.extent());
    } else if constexpr (foreign<V>) {
      return device_span<value>(work_.reach_through_host<value>(view, view.extent(), mode), view.extent());
    } else {
      const reacher map{this, mode};
      return view.rebuild(map);
    }
  }

  template <class Value, class Out>
  auto reach_output(const Out& out) {
    if constexpr (foreign<Out>) {  // the host does the assignments
      return device_span<Value>(work_.reach_through_host<Value>(out, out.extent(), intent::overwrite),
                                out.extent());
    } else {
      return reach(out, replaces_bytes<Out, Value> ? intent::overwrite : intent::update);
    }
  }

  /// Stores a stream in scratch, so that it can be read by position.
  template <class View>
  auto cut(const View& view) {
    using value = typename View::value_type;
    auto* stored = view.extent() == 0 ? nullptr : work_.scratch<value>(view.extent());
    return device_span<const value>(stored, write(view, device_span<value>(stored, view.extent())));
  }

  template <class View, class Out>
  std::size_t write(const View& view, const Out& out) {
    using value = typename View::value_type;
    if (view.extent() == 0) return 0;
    if constexpr (View::traits.dense) {
      if (view.extent() <= out.extent()) launch(view, dense_sink<Out, value>{{out}});
      return view.extent();
    } else {
      auto* total = work_.scratch<std::size_t>(1, scratch_use::result);
      launch(offset_stage::over(view, {}), compact_sink<Out, value>{{out}, total});
      work_.wait();
      return *total;
    }
  }

  template <class View, class Sink>
  void launch(const View& view, const Sink& sink) {
    if constexpr (View::traits.depth > 0 && first_column<typename View::columns>::all_alike) {
      column_comparison columns;
      columns(view);
      if (columns.same) return tile_pass<View, Sink, true>::launch(work_, view, sink);
    }
    tile_pass<View, Sink, false>::launch(work_, view, sink);
  }

  call_scope scope_;
  workspace work_;
};

}  // namespace weft::inline WEFT_ABI::detail

// How the CPU runs a row_job: a thread applies the steps to a row, and runs that as `seq` would a whole
// range.
#pragma once

#include <weft/engine/cpu/fold.hpp>
#include <weft/sinks/copy.hpp>
#include <weft/views/detail/foreign.hpp>
#include <weft/views/detail/rows.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Calls `f(first, last)` for runs of the `count` things, each of about `weight` elements. Threads take them
/// if the engine has threads and may share the Views.
template <class... View, class Engine, class F>
void in_runs(const Engine& engine, std::size_t count, std::size_t weight, const F& f) {
  std::size_t run = count;
  if constexpr (Engine::parallel && (View::traits.concurrent && ...)) {
    const std::size_t share = count * weight / (4 * static_cast<std::size_t>(cpu_threads()));
    run = ceil_div(std::clamp(share, tuning::cpu_tile_least, tuning::cpu_row_run), max(weight, 1));
  }
  cpu_team team(count, run);
  engine.in_tiles(team, [&](std::size_t /*tile*/, std::size_t first, std::size_t last)
                            WEFT_INLINE_HOST { f(first, last); });
}

/// Calls `sweep_with(push)`, where `push(i, f)` passes the element in slot i to f. The slots go in order.
template <class Row, class F>
WEFT_INLINE_HOST inline void each_in_row(const Row& row, const F& sweep_with) {
  direct_tile<> tile;
  cursor_t<Row, direct_tile<>> cursor(row, tile);
  detail::seed_carries<Row>(cursor);
  constexpr sweep<on_host, only_level, purpose::read> only;
  cursor.begin(only);
  sweep_with([&](std::size_t i, const auto& f) WEFT_INLINE_HOST { cursor.push(only, i, f); });
}

/// The carry of a row's elements. Unless Regroups, they are combined from left to right, as `seq` promises.
template <bool Regroups, class Row, class A, class Op>
WEFT_INLINE_HOST inline auto carry_of_row(const Row& row, const accumulator<A, Op>& sum) {
  typename accumulator<A, Op>::carry total{};
  // GCC would warn when the bytes of an empty one are copied.
  if constexpr (instance_of<decltype(total), flagged>)
    std::memset(static_cast<void*>(&total), 0, sizeof(total));
  detail::each_in_row(row, [&](const auto& push) WEFT_INLINE_HOST {
    if constexpr (Regroups) {
      detail::absorb_all<Row::traits.dense>(sum, total, row.extent(), push);
    } else {
      for (std::size_t i = 0; i < row.extent(); ++i)
        push(i, [&](auto&& x) { sum.absorb(on_host{}, total, std::forward<decltype(x)>(x)); });
    }
  });
  return total;
}

/// Maps a resolved view to one that is valid only as long as that lives. A slice of it counts no references,
/// for which the threads would contend at every row.
struct borrow_sources {
  template <class V>
  auto operator()(const V& view) const {
    if constexpr (foreign<V>) {
      return view.borrow();
    } else {
      return view.rebuild(*this);
    }
  }
  template <class V>
  auto dense(const V& view) const {
    return (*this)(view);
  }
  template <class V>
  auto indexable(const V& view) const {
    return (*this)(view);
  }
};

struct runs_users_function {
  template <class Step>
  static constexpr bool holds() {
    return memoisable<Step>;
  }
};

/// Resolves one thread's rows. What a step reads twice is kept if a user's function gave it, in buffers that
/// serve row after row.
template <class Alone, bool Regroups>
class row_resolver {
 public:
  explicit row_resolver(const char* call) : alone_(call) {}

  [[nodiscard]] const Alone& engine() const { return alone_; }
  void next_row() { used_ = 0; }

  template <class V, class A, class Op>
  WEFT_INLINE_HOST static auto total_of(const V& view, const accumulator<A, Op>& sum) {
    return repeat_view(detail::carry_of_row<Regroups>(view, sum), 1);
  }

  template <class V>
  WEFT_INLINE_HOST auto operator()(const V& view) {
    if constexpr (V::traits.stores) {
      return view.rebuild(*this);
    } else {
      return view;
    }
  }
  template <class V>
  WEFT_INLINE_HOST auto dense(const V& view) {
    return (*this)(view);
  }

  template <class V>
  WEFT_INLINE_HOST auto indexable(const V& view) {
    auto source = (*this)(view);
    using resolved = decltype(source);
    using T = typename V::value_type;
    if constexpr (resolved::traits.indexable && steps_in<resolved, runs_users_function>::size == 0) {
      return source;
    } else if constexpr (device_element<T> && alignof(T) <= alignof(std::max_align_t)) {
      if (used_ == buffers_.size()) buffers_.emplace_back();
      std::vector<std::byte>& buffer = buffers_[used_++];
      if (buffer.size() < source.extent() * sizeof(T)) buffer.resize(source.extent() * sizeof(T));
      T* const first = reinterpret_cast<T*>(buffer.data());
      std::size_t count = 0;
      detail::each_in_row(source, [&, first, extent = source.extent()](const auto& push) WEFT_INLINE_HOST {
        for (std::size_t i = 0; i < extent; ++i)
          push(i, [&](auto&& x) {
            detail::construct_at(first + (resolved::traits.dense ? i : count++),
                                 std::forward<decltype(x)>(x));
          });
      });
      return span_view<const T, space::host>(first, resolved::traits.dense ? source.extent() : count);
    } else {
      return alone_.indexable(source);
    }
  }

 private:
  Alone alone_;
  std::vector<std::vector<std::byte>> buffers_;
  std::size_t used_ = 0;
};

/// Alone is the engine of one thread.
template <class Engine, class Alone, class Job>
class cpu_rows {
 public:
  static constexpr bool always = false, fits = true;

  template <class Out>
  static bool write(const Engine& engine, const Job& job, const Out& out) {
    const row_grid grid = job.grid;
    if (grid.step != 1) return false;
    if constexpr (Engine::parallel) {
      const bool too_few = grid.count < 2 * static_cast<std::size_t>(cpu_threads()) && cpu_threads() > 1;
      if (too_few && grid.width > tuning::cpu_row_run) return by_all_threads(engine, job, out);
    }
    const auto owning = engine.indexable(job.source);
    const auto shared = borrow_sources{}(owning);
    const std::size_t kept = job.output_grid().width;
    detail::in_runs<decltype(shared), typename Job::pipeline_type, Out>(
        engine, grid.count, grid.width, [&](std::size_t first, std::size_t last) WEFT_INLINE_HOST {
          // No store can alias these copies, so they stay in registers.
          auto [source, steps, ending, to] = std::tuple(shared, *job.steps, *job.ending, out);
          row_resolver<Alone, Engine::parallel> resolver(engine.name());
          for (std::size_t r = first; r < last; ++r, resolver.next_row()) {
            const auto row = resolver(steps(source.slice(r * grid.pitch, grid.width_of(r))));
            write_row(row, ending, to, Job::joins ? r * kept : r);
          }
        });
    return true;
  }

 private:
  // A few long rows are taken one after another, unless a single pass can take them all.
  template <class Out>
  static bool by_all_threads([[maybe_unused]] const Engine& engine, [[maybe_unused]] const Job& job,
                             [[maybe_unused]] const Out& out) {
    constexpr bool by_rows = Job::joins && kinds_in<typename Job::pipeline_type>.stores;
    if constexpr (by_rows) {
      const auto source = engine.indexable(job.source);
      const row_grid to = job.output_grid();
      for (std::size_t r = 0; r < to.count; ++r) {
        engine.write((*job.steps)(source.slice(r * job.grid.pitch, job.grid.width_of(r))),
                     out.slice(r * to.pitch, to.width_of(r)));
      }
    }
    return by_rows;
  }

  template <class Row, class Out>
  WEFT_INLINE_HOST static void write_row(const Row& row, row_elements /*ending*/, const Out& out,
                                         std::size_t position) {
    detail::each_in_row(row, [&](const auto& push) WEFT_INLINE_HOST {
      for (std::size_t i = 0; i < row.extent(); ++i) {
        push(i, [&](auto&& x) {
          detail::assign_at<typename Row::value_type>(out, position + i, std::forward<decltype(x)>(x));
        });
      }
    });
  }

  template <class Row, class A, class Op, class After, class Out>
  WEFT_INLINE_HOST static void write_row(const Row& row, const row_total<A, Op, After>& ending,
                                         const Out& out, std::size_t position) {
    using value = typename row_total<A, Op, After>::value_type;
    // A carry's union would keep a struct in memory, which costs a short row more than its elements do.
    if constexpr (Row::traits.indexable && device_element<A> && !has_identity<Op, A>) {
      if (row.extent() != 0) {
        A total = detail::convert<A>(row.at(on_host{}, 0));
        for (std::size_t i = 1; i < row.extent(); ++i)
          detail::overwrite(total, ending.sum.extended(on_host{}, total, row.at(on_host{}, i)));
        if (ending.seed) detail::overwrite(total, ending.sum.extended(on_host{}, *ending.seed, total));
        return detail::assign_at<value>(out, position,
                                        value(detail::invoke(on_host{}, *ending.after, std::move(total))));
      }
    }
    detail::assign_at<value>(
        out, position, ending.result(on_host{}, detail::carry_of_row<Engine::parallel>(row, ending.sum)));
  }
};

}  // namespace weft::inline WEFT_ABI::detail

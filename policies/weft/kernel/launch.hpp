// The kernels behind parallel_for and launch.
#pragma once

#include <weft/kernel/launch_checks.hpp>
#include <weft/kernel/reduction.hpp>
#include <weft/scratch/call_scratch.hpp>
#include <weft/support/device_callable.hpp>

namespace weft::inline WEFT_ABI::detail {

template <int Threads, class Body>
struct block_kernel {
  Body body;
  WEFT_DEVICE_INLINE void operator()() { body(block<Threads>{}); }
};

// The next two are kernels by themselves. With reductions, reducing_kernel runs them a row at a time. A row
// is a work-item for each thread of a block, and `rows()` counts those that have one for the calling thread.

template <int D, class Body>
struct over_range {
  static constexpr int max_threads = 256;
  range<D> space;
  Body body;

  WEFT_DEVICE_INLINE void operator()() {
    const std::size_t stride = hardware::block_count() * max_threads;
    for (std::size_t i = hardware::block_index() * max_threads + thread(); i < space.size(); i += stride)
      body(item<D>(position(i, space), space));
  }

  WEFT_DEVICE_INLINE std::size_t rows() const {
    return (space.size() + (max_threads - 1 - thread())) / max_threads;
  }

  template <class... Reducer>
  WEFT_DEVICE_INLINE void run(std::size_t row, Reducer&... reducers) {
    body(item<D>(position(row * max_threads + thread(), space), space), reducers...);
  }

  WEFT_DEVICE_INLINE static unsigned thread() { return static_cast<unsigned>(hardware::thread_index()); }
};

template <int D, class Body>
struct over_groups {
  static constexpr int max_threads = 1024;
  range<D> groups, local;
  Body body;

  // A body that may hold a local_accessor with rows is compiled twice, once knowing that those are aligned.
  WEFT_DEVICE_INLINE void operator()() {
    const group<D> own(hardware::block_index(), groups, local);
    if constexpr (alignof(Body) >= 16) {
      if (hardware::has_aligned_rows()) {
        body(nd_item<D>(own));
        return;
      }
    }
    body(nd_item<D>(own));
  }

  WEFT_DEVICE_INLINE std::size_t rows() const { return groups.size(); }

  template <class... Reducer>
  WEFT_DEVICE_INLINE void run(std::size_t row, Reducer&... reducers) const {
    Body own = body;  // a body that changes itself must not pass that on to the next group
    own(nd_item<D>({row, groups, local}), reducers...);
  }
};

/// The loads that a thread of a reduction has in flight: with 4-byte elements, enough to keep memory busy.
inline constexpr std::size_t reduction_batch = 8;

/// Calls `take(make(i))` from `first` up to `last`. A whole batch is made before any of it is taken, so that
/// its loads overlap. There is no pragma, so that the compiler leaves the loops of a large `make` rolled.
template <class Make, class Take>
WEFT_DEVICE_INLINE void run_in_batches(std::size_t first, std::size_t last, Make make, Take take) {
  using made = decltype(make(first));
  if constexpr (sizeof(made) <= 32) {
    for (; first + reduction_batch <= last; first += reduction_batch) {
      uninitialized_slot<made> batch[reduction_batch];
      for (std::size_t k = 0; k < reduction_batch; ++k)
        detail::construct_at(&batch[k].value, make(first + k));
      for (std::size_t k = 0; k < reduction_batch; ++k) take(batch[k].value);
    }
  }
  for (; first < last; ++first) take(make(first));
}

/// Each block runs `block_rows` consecutive rows, and then stores its total for each reduction.
template <class Work, class... Target>
struct reducing_kernel {
  Work work;
  std::size_t block_rows;
  tuple<Target...> targets;

  WEFT_DEVICE_INLINE void operator()() { run(std::index_sequence_for<Target...>{}); }

  template <std::size_t... I>
  WEFT_DEVICE_INLINE void run(std::index_sequence<I...> /*targets*/) {
    tuple<typename Target::reducer_type...> own{weft::get<I>(targets).fresh()...};
    const std::size_t first = hardware::block_index() * block_rows;
    // Each row has reducers of its own, so that a load under an `if` is not awaited inside that branch.
    run_in_batches(
        first, min(first + block_rows, work.rows()),
        [&](std::size_t row) { return totals_of(row, weft::get<I>(targets).fresh()...); },
        [&](const auto& totals) { (Target::absorb(weft::get<I>(own), weft::get<I>(totals)), ...); });
    (weft::get<I>(targets).store_partial(weft::get<I>(own)), ...);
  }

  WEFT_DEVICE_INLINE tuple<typename Target::partial...> totals_of(std::size_t row,
                                                                  typename Target::reducer_type... reducers) {
    work.run(row, reducers...);
    return {reducers.total()...};
  }
};

inline constexpr int final_reduce_threads = 1024;

/// One block combines the totals of `blocks` blocks.
template <class Target>
struct final_reduce_kernel {
  Target target;
  std::size_t blocks;

  WEFT_DEVICE_INLINE void operator()() {
    const auto thread = static_cast<std::size_t>(hardware::thread_index());
    auto own = target.fresh();
    run_in_batches(
        0, (blocks + (final_reduce_threads - 1 - thread)) / final_reduce_threads,
        [&](std::size_t row) { return target.partials[row * final_reduce_threads + thread]; },
        [&](const auto& total) { Target::absorb(own, total); });
    const auto total = target.across_block(own);
    if (thread == 0) target.store_result(total);
  }
};

/// How many rows a block takes, so that few totals are left to combine. A small launch fills the device once.
/// A large one fills it up to eight times, which lets the hardware even out rows of unequal cost.
inline std::size_t rows_per_block(const launch_shape& rows, const device_properties& device) {
  const int resident =
      device.compute_units * max(device.threads_per_unit / round_up(rows.threads, device.warp_size), 1);
  const std::size_t once = max(ceil_div(rows.blocks, static_cast<std::size_t>(resident)), 1);
  return min(once, max(round_up(ceil_div(once, 8), reduction_batch), 2 * reduction_batch));
}

/// `shape` has a block for each row. If `joins_rows` is set, the launch may have fewer.
template <class Work, class... Target>
void launch_reducing(stream_state& stream, launch_shape shape, bool joins_rows, const Work& work,
                     Target... targets) {
  (require_reachable(targets.variable), ...);
  const std::size_t block_rows = joins_rows ? rows_per_block(shape, properties_of(stream.device)) : 1;
  shape.blocks = ceil_div(shape.blocks, block_rows);
  const stream_scope on(stream);
  call_scratch scratch(on, false);
  ((targets.partials = scratch.take<typename Target::partial>(shape.blocks + 1)), ...);
  launch_checked<Work::max_threads>(stream, shape,
                                    reducing_kernel<Work, Target...>{work, block_rows, {targets...}});
  (stream.launch<final_reduce_threads>({1, final_reduce_threads},
                                       final_reduce_kernel<Target>{targets, shape.blocks}),
   ...);
}

/// A plain parallel_for on the CPU's threads, which take runs of the range in turn.
template <int D, class Body, class... Target>
void run_on_cpu(const range<D>& space, const Body& body, const Target&... targets) {
  const std::size_t size = checked_size(space);
  const std::size_t run = max(size / (8 * static_cast<std::size_t>(cpu_threads())), 1);
  std::atomic<std::size_t> next{0};
  std::mutex mutex;
  std::exception_ptr error;
  std::tuple totals{targets.fresh()...};
  on_cpu_threads(static_cast<int>(min(max(size, 1), static_cast<std::size_t>(cpu_threads()))), [&] {
    try {
      [&](auto... own) {
        for (std::size_t first = next.fetch_add(run); first < size; first = next.fetch_add(run)) {
          for (std::size_t i = first, end = min(first + run, size); i < end; ++i)
            body(item<D>(position(i, space), space), own...);
        }
        const std::scoped_lock lock(mutex);
        std::apply([&](auto&... total) { (Target::absorb(total, own.total()), ...); }, totals);
      }(targets.fresh()...);
    } catch (...) {
      const std::scoped_lock lock(mutex);
      error = std::current_exception();
    }
  });
  if (error) std::rethrow_exception(error);
  std::apply([&](const auto&... total) { (targets.store_result(total.total()), ...); }, totals);
}

template <int D, class Body, class... Target>
void launch_over(stream_state& stream, const range<D>& space, std::size_t shared_bytes, const Body& body,
                 const Target&... targets) {
  if (shared_bytes != 0) call_scope::fail("a local_accessor needs an nd_range");
  if constexpr (config::has_gpu) {
    require_kernel_body<Body>();
    const over_range<D, Body> work{space, body};
    constexpr int threads = over_range<D, Body>::max_threads;
    const std::size_t rows = ceil_div(checked_size(space), threads);
    if constexpr (sizeof...(Target) == 0) {
      launch_checked<threads>(stream, {min(rows, runtime::max_blocks(threads)), threads}, work);
    } else {
      launch_reducing(stream, {rows, threads}, true, work, targets...);
    }
  } else {
    run_on_cpu(space, body, targets...);
    ++stream.launches;
  }
}

template <int D, class Body, class... Target>
void launch_over(stream_state& stream, const nd_range<D>& space, std::size_t shared_bytes, const Body& body,
                 const Target&... targets) {
  require_kernel_body<Body>();
  launch_shape shape = checked_shape(space, properties_of(stream.device));
  shape.shared_bytes = shared_bytes;
  const over_groups<D, Body> work{space.get_group_range(), space.get_local_range(), body};
  if constexpr (sizeof...(Target) == 0) {
    launch_checked<over_groups<D, Body>::max_threads>(stream, shape, work);
  } else {
    // No barrier parts the groups that one block runs, so they cannot share local memory. More groups than
    // one launch can have are left for the launch to refuse.
    const bool joins_rows = shared_bytes == 0 && shape.blocks <= runtime::max_blocks(shape.threads);
    launch_reducing(stream, shape, joins_rows, work, targets...);
  }
}

template <class T>
struct fill_element {
  T* data;
  T value;
  WEFT_FN void operator()(id<1> i) const { detail::construct_at(data + i[0], value); }
};

/// Enqueues the construction of `count` copies of `value`.
template <class T>
void enqueue_fill(stream_state& stream, T* data, std::size_t count, const T& value) {
  if (count != 0) require_reachable(data);
  launch_over(stream, range<1>(count), 0, fill_element<T>{data, value});
}

}  // namespace weft::inline WEFT_ABI::detail

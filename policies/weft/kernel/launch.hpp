// The kernels behind parallel_for and launch.
#pragma once

#include <exception>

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

/// Calls the body on each thread's share of a range.
template <int D, class Body>
struct over_range {
  static constexpr int max_threads = 256;
  range<D> space;
  std::size_t stride;
  Body body;

  template <class... Reducer>
  WEFT_DEVICE_INLINE void operator()(Reducer&... reducers) {
    std::size_t i =
        hardware::block_index() * max_threads + static_cast<std::size_t>(hardware::thread_index());
    for (const std::size_t size = space.size(); i < size; i += stride)
      body(item<D>(position(i, space), space), reducers...);
  }
};

template <int D, class Body>
struct over_groups {
  static constexpr int max_threads = 1024;
  group<D> each;
  Body body;

  template <class... Reducer>
  WEFT_DEVICE_INLINE void operator()(Reducer&... reducers) {
    body(nd_item<D>(each), reducers...);
  }
};

/// Runs the kernel's body, and stores each block's total for each reduction in that reduction's `partials`.
template <class Work, class... Target>
struct reducing_kernel {
  Work work;
  tuple<Target...> targets;

  WEFT_DEVICE_INLINE void operator()() {
    with_indices<sizeof...(Target)>([&](auto... i) {
      [[maybe_unused]] tuple<typename Target::reducer_type...> reducers{
          weft::get<i.value>(targets).fresh()...};
      work(weft::get<i.value>(reducers)...);
      (store_partial(weft::get<i.value>(targets), weft::get<i.value>(reducers).total()), ...);
    });
  }

  template <class One>
  WEFT_DEVICE_INLINE static void store_partial(One& target, const typename One::partial& own) {
    const auto total = target.across_block(own);
    if (hardware::thread_index() == 0) std::construct_at(target.partials + hardware::block_index(), total);
  }
};

inline constexpr int final_reduce_threads = 1024;

template <class Target>
struct final_reduce_kernel {
  Target target;
  std::size_t count;

  WEFT_DEVICE_INLINE void operator()() {
    auto own = target.fresh();
    for (auto i = static_cast<std::size_t>(hardware::thread_index()); i < count; i += final_reduce_threads) {
      if (target.partials[i]) own.combine(*target.partials[i]);
    }
    const auto total = target.across_block(own.total());
    if (hardware::thread_index() == 0) target.store_result(total);
  }
};

template <class Work, class... Target>
void launch_reducing(stream_state& stream, const launch_shape& shape, const Work& work, Target... targets) {
  if constexpr (sizeof...(Target) == 0) {
    launch_checked<Work::max_threads>(stream, shape, reducing_kernel<Work>{work, {}});
  } else {
    (require_reachable(targets.variable), ...);
    const stream_scope on(stream);
    call_scratch scratch(on, false);
    ((targets.partials = scratch.take<typename Target::partial>(shape.blocks + 1)), ...);
    launch_checked<Work::max_threads>(stream, shape, reducing_kernel<Work, Target...>{work, {targets...}});
    (stream.launch<final_reduce_threads>({1, final_reduce_threads},
                                         final_reduce_kernel<Target>{targets, shape.blocks}),
     ...);
  }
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
        std::apply([&](auto&... total) { ((own.total() ? void(total.combine(*own.total())) : void()), ...); },
                   totals);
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
    constexpr int threads = over_range<D, Body>::max_threads;
    // With reductions, only as many blocks as fill the device, so that there are few totals to combine.
    const auto most = sizeof...(Target) == 0
                          ? runtime::max_blocks(threads)
                          : 8 * static_cast<std::size_t>(properties_of(stream.device).compute_units);
    const std::size_t blocks = min(ceil_div(checked_size(space), threads), most);
    launch_reducing(stream, {blocks, threads}, over_range<D, Body>{space, blocks * threads, body},
                    targets...);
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
  launch_reducing(stream, shape,
                  over_groups<D, Body>{{space.get_group_range(), space.get_local_range()}, body}, targets...);
}

template <class T>
struct fill_element {
  T* data;
  T value;
  WEFT_FN void operator()(id<1> i) const { std::construct_at(data + i[0], value); }
};

/// Enqueues the construction of `count` copies of `value`.
template <class T>
void enqueue_fill(stream_state& stream, T* data, std::size_t count, const T& value) {
  if (count != 0) require_reachable(data);
  launch_over(stream, range<1>(count), 0, fill_element<T>{data, value});
}

}  // namespace weft::inline WEFT_ABI::detail

// copy_batched and memcpy_batched: many copies in one call, of any mix of sizes and alignments.
//
// The three ranges may lie on the host or on the device; the buffers lie where the policy runs, and are never
// staged. No destination overlaps a source or another destination. Ranges of unequal length throw
// std::invalid_argument before anything is copied. So does a negative size, but only once the other buffers
// have been.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/algorithm/copy.hpp>
#include <weft/algorithm/detail/batched/kernels.hpp>
#include <weft/warp/load_store.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

template <class It>
WEFT_ANYWHERE auto unwrapped(const It& it) {
  if constexpr (instance_of<It, device_iterator>) {
    return it.get();
  } else if constexpr (std::contiguous_iterator<It>) {
    return std::to_address(it);
  } else {
    return it;
  }
}

enum class batch_unit { elements, bytes };

/// View yields (source, destination, size).
template <batch_unit Unit, class View>
struct batch {
  View view;

  template <class Site>
  WEFT_ANYWHERE auto mover(Site site, std::size_t i) const {
    const typename View::value_type job = view.at(site, i);
    const auto from = unwrapped(weft::get<0>(job));
    const auto to = unwrapped(weft::get<1>(job));
    const auto size = detail::as_size(weft::get<2>(job));
    using source_type = std::remove_const_t<decltype(from)>;
    using target_type = std::remove_const_t<decltype(to)>;
    using element = std::remove_pointer_t<target_type>;
    if constexpr (Unit == batch_unit::bytes) {
      return as_bytes(from, to, size);
    } else if constexpr (std::is_pointer_v<target_type> && pointer_to<source_type, element> &&
                         device_element<element>) {
      return as_bytes(from, to, size > PTRDIFF_MAX / sizeof(element) ? SIZE_MAX : size * sizeof(element));
    } else {
      return element_mover<source_type, target_type>{from, to, size};
    }
  }

  static WEFT_ANYWHERE byte_mover as_bytes(const void* from, void* to, std::size_t size) {
    return {static_cast<const std::byte*>(from), static_cast<std::byte*>(to), size};
  }
};

/// Checks that the buffers lie where the call runs. Querying a pointer costs more than copying a small
/// buffer, so only the first copy that is not empty is checked.
template <class Batch>
void require_buffers(const char* call, const Batch& all, bool on_gpu) {
  for (std::size_t i = 0; i < all.view.extent(); ++i) {
    const auto mover = all.mover(on_host{}, i);
    if (mover.size == 0) continue;
    const auto misplaced = [&](const auto& it) {
      if constexpr (std::is_pointer_v<std::remove_cvref_t<decltype(it)>>) {
        if (on_gpu) require_reachable(it);
        return runtime::locate(it) == (on_gpu ? memory_kind::host : memory_kind::device);
      } else {
        return false;
      }
    };
    if (misplaced(mover.from) || misplaced(mover.to)) {
      refuse_argument(call,
                      on_gpu ? "a buffer is in host memory, which is not staged; its position"
                             : "a buffer is in device memory, which the CPU cannot read; its position",
                      i);
    }
    return;
  }
}

template <batch_unit Unit, class Engine, class View>
  requires(Engine::on_gpu)
void run_batch(const char* call, const Engine& engine, const View& jobs) {
  auto reached = engine.indexable(jobs);
  if constexpr (View::traits.on_host) require_buffers(call, batch<Unit, View>{jobs}, true);
  copy_batch(engine.work(), batch<Unit, decltype(reached)>{reached}, jobs.extent());
}

/// It writes single bits, so two buffers may share a word, and threads must not write them concurrently.
template <class It>
concept writes_bits = requires(It it) { requires refers_to_bits<decltype(*it)>; };

/// On the CPU, the threads share out the small buffers, and then copy each large one together.
template <batch_unit Unit, bool Parallel, bool Deterministic, class View>
void run_batch(const char* call, const cpu_engine<Parallel, Deterministic>& engine, const View& jobs) {
  if constexpr (!View::traits.indexable) {
    std::vector<typename View::value_type> stored;
    engine.store(jobs, stored);
    run_batch<Unit>(call, engine, views::all(stored));
  } else {
    const batch<Unit, decltype(engine.resolve(jobs))> all{engine.resolve(jobs)};
    require_buffers(call, all, false);
    constexpr std::size_t large = 4 * tuning::cpu_tile_most;
    const auto copy_if_small = [&](std::size_t i) {
      const auto mover = all.mover(on_host{}, i);
      if (mover.size < large) std::copy_n(mover.from, mover.size, mover.to);
    };
    using destination = std::tuple_element_t<1, typename View::value_type>;
    const cpu_engine<Parallel && View::traits.concurrent && !writes_bits<destination>> over_buffers(call);
    over_buffers.visit(views::iota(std::size_t{0}, jobs.extent()), copy_if_small);
    std::size_t negative = jobs.extent();
    for (std::size_t i = 0; i < jobs.extent(); ++i) {
      const auto mover = all.mover(on_host{}, i);
      if (mover.size > PTRDIFF_MAX) negative = min(negative, i);
      if (mover.size >= large && mover.size <= PTRDIFF_MAX)
        engine.write(detail::view_at(mover.from, mover.size), detail::view_at(mover.to, mover.size));
    }
    if (negative != jobs.extent()) engine.faults().report(on_host{}, fault::size_negative, negative);
  }
}

template <batch_unit Unit, class Policy, class From, class To, class Sizes>
auto copy_batches(const char* call, const Policy& policy, const From& from, const To& to,
                  const Sizes& sizes) {
  if (from.extent() != to.extent() || from.extent() != sizes.extent()) {
    throw std::invalid_argument(std::string("weft::") + call + ": there are " +
                                std::to_string(from.extent()) + " sources, " + std::to_string(to.extent()) +
                                " destinations and " + std::to_string(sizes.extent()) + " sizes");
  }
  if constexpr (!own_policy<Policy>::is_async) {
    if (from.extent() == 0) return;
  }
  return detail::run_call(call, policy, [&](const auto& engine, auto* /*into*/) {
    detail::run_batch<Unit>(call, engine, views::zip(from, to, sizes));
    return no_result{};
  });
}

template <class R>
concept sized_source = source<R> && view_t<R>::traits.dense;

}  // namespace detail

/// Copies `sizes[i]` elements from the iterator `sources[i]` to the iterator `destinations[i]`, for every i.
template <execution_policy Policy, detail::sized_source From, detail::sized_source To,
          detail::sized_source Sizes>
  requires detail::random_access<detail::value_t<From>> && detail::random_access<detail::value_t<To>> &&
           std::integral<detail::value_t<Sizes>>
auto copy_batched(const Policy& policy, From&& sources, To&& destinations, Sizes&& sizes) {
  return detail::copy_batches<detail::batch_unit::elements>("copy_batched", policy, views::all(sources),
                                                            views::all(destinations), views::all(sizes));
}

/// Copies `sizes[i]` bytes from the pointer `sources[i]` to the pointer `destinations[i]`, for every i.
template <execution_policy Policy, detail::sized_source From, detail::sized_source To,
          detail::sized_source Sizes>
  requires std::convertible_to<detail::value_t<From>, const void*> &&
           std::convertible_to<detail::value_t<To>, void*> && std::integral<detail::value_t<Sizes>>
auto memcpy_batched(const Policy& policy, From&& sources, To&& destinations, Sizes&& sizes) {
  return detail::copy_batches<detail::batch_unit::bytes>("memcpy_batched", policy, views::all(sources),
                                                         views::all(destinations), views::all(sizes));
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>

// The common implementation of every sort, under any policy: it chooses how each processor sorts a view.
#pragma once

#include <weft/engine/arguments.hpp>
#include <weft/engine/write.hpp>
#include <weft/sorting/cpu/sort.hpp>
#include <weft/sorting/merge/sort.hpp>
#include <weft/sorting/radix/sort.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class V>
inline constexpr bool sortable_view = writable_with<V, typename V::value_type>;
template <class... V>
// NOLINTNEXTLINE(misc-redundant-expression): two branches may be alike
inline constexpr bool sortable_view<zip_view<V...>> = (sortable_view<V> && ...);
template <class It, bool Sized>
inline constexpr bool sortable_view<deferred_range<It, Sized>> = sortable_view<iterator_view_t<It>>;
template <class It, class Owner>
inline constexpr bool sortable_view<foreign_view<It, Owner>> =
    random_access<It> && writable_with<foreign_view<It, Owner>, typename foreign_view<It, Owner>::value_type>;

/// R is writable and has random access, and Comp orders its elements as Proj gives them.
template <class R, class Comp, class Proj = std::identity>
concept sortable = source<R> && sortable_view<view_t<R>> && orders<Comp, result_t<Proj, reference_t<R>&>>;

template <class It, class Comp>
concept sortable_from = iterator<It> && sortable<iterator_view_t<It>, Comp>;

WEFT_ANYWHERE bounds all_positions() { return {0, unknown_extent}; }

/// The projection of the record at a position.
template <class Data, class Proj>
struct key_at_position : composite {
  Data data;
  Proj proj;

  template <class Site>
  WEFT_ANYWHERE decltype(auto) operator()(Site site, std::uint32_t i) {
    if constexpr (std::is_reference_v<typename Data::reference> || instance_of<Proj, key_of_pair>) {
      return detail::invoke(site, proj, data.at(site, i));
    } else {
      auto&& record = data.at(site, i);
      return owned_t<result_t<Proj, decltype(record)&>>(detail::invoke(site, proj, record));
    }
  }
};

/// Copies `from[positions[i]]` to `to[i]`, or `from[i]` if `positions` is null.
template <class From, class To>
struct record_mover : composite {
  From from;
  To to;
  const std::uint32_t* positions;

  WEFT_DEVICE_INLINE void operator()(on_device /*site*/, std::size_t i) const {
    detail::put_record(to, i, detail::record_at(from, positions != nullptr ? positions[i] : i));
  }
};

/// The spare buffer is at `spare_address`, or is allocated if that is 0.
template <bool Stable, class Engine, class Data, class Comp, class Proj, class Parts>
void sort_on_gpu(Engine& engine, const Data& data, const ordering<Comp, Proj>& order, const Parts& parts,
                 bounds wanted, std::uintptr_t spare_address = 0) {
  require_device_callable<ordering<Comp, Proj>>();
  workspace& work = engine.work();
  if constexpr (sizeof(typename Data::value_type) > tuning::sort_record_bytes) {
    if (data.extent() >> 32U != 0) workspace::refuse("records of more than 88 bytes must be fewer than 2^32");
    spare_address = detail::allocate_spare(work, data);
    const device_span<std::uint32_t> positions(work.scratch<std::uint32_t>(data.extent()), data.extent());
    const auto all = detail::as_long_as(iota_view<std::size_t>(0, data.extent()), data);
    engine.write(all, positions);
    using key = key_at_position<Data, Proj>;
    detail::sort_on_gpu<Stable>(engine, detail::as_long_as(positions, data),
                                ordering<Comp, key>(order.comparator(), {{}, data, order.projection()}),
                                parts, wanted, spare_address);
    auto spare = sort_buffers<Data>::of(work, data, spare_address).spare;
    engine.visit(all, record_mover<Data, decltype(spare)>{{}, data, spare, positions.data()});
    engine.visit(all, record_mover<decltype(spare), Data>{{}, spare, data, nullptr});
  } else if constexpr (radix_coder<typename Data::value_type, Comp, Proj, Stable>::exists &&
                       !std::same_as<Parts, adjacent_runs>) {
    const auto [records, coder] = detail::canonical_sort<Stable>(data, order);
    radix_sorter(work, records, coder, parts, wanted, spare_address).run();
  } else {
    detail::sort_by_merging(work, data, order, parts, spare_address);
  }
}

/// Calls `sort(segment, whether all threads may share it)`. A thread takes the short segments that start in
/// its share of the positions; all threads then sort each long one together.
template <class Offsets, class Sort>
void sort_segments(const cpu_executor& executor, const Offsets& offsets, std::size_t size, bool threaded,
                   const Sort& sort) {
  const auto start = [&](std::size_t s) { return detail::as_size(offsets.at(on_host{}, s)); };
  const std::size_t shares = threaded && Offsets::traits.concurrent ? cpu_parts(size) : 1;
  const std::size_t share = ceil_div(size, shares);
  std::vector<bounds> long_ones(shares);
  executor.each(shares, [&](std::size_t p) {
    const std::size_t count = segment_count(offsets);
    std::size_t s =
        detail::bisect(std::size_t{0}, count, [&](std::size_t k) { return start(k) < p * share; });
    for (; s < count && start(s) < (p + 1) * share; ++s) {
      const bounds segment{start(s), start(s + 1)};
      if (segment.size() > share) long_ones[p] = segment;
      if (segment.size() <= share) sort(segment, false);
    }
  });
  for (const bounds segment : long_ones) sort(segment, threaded);
}

template <bool Stable, class Engine, class Data, class Comp, class Proj, class Parts>
void sort_on_cpu(const Engine& engine,
                 const in_place_steps<movable_records<Data>, ordering<Comp, Proj>>& steps, const Parts& parts,
                 bounds wanted) {
  const cpu_executor executor(&engine);
  const std::size_t size = steps.records.view.extent();
  const bool threaded = on_threads<Engine, Data>;
  const heap_array<buffer_slot<typename Data::value_type>> room(size > steps.short_run ? size : 0);
  const spare_records<typename Data::value_type> spare{room.data()};
  if constexpr (std::same_as<Parts, adjacent_runs>) {
    const merge_steps<movable_records<Data>, ordering<Comp, Proj>> merger{executor, steps, spare};
    merger.inplace_merge({0, size}, parts.middle, threaded ? cpu_workers(size) : 1);
  } else {
    const auto sort = [&](bounds range, bool shared) {
      detail::sort_records<Stable>(executor, steps,
                                   {range, wanted, spare, shared ? cpu_workers(range.size()) : 1});
    };
    if constexpr (segmenting<Parts>) {
      detail::sort_segments(executor, parts, size, threaded, sort);
    } else {
      sort({0, size}, threaded);
    }
  }
}

/// Sorts a resolved view, at least until the positions `wanted` hold their sorted records. `parts` is
/// unsegmented, adjacent_runs, or resolved offsets that have been checked.
template <bool Stable, class Engine, class Data, class Order, class Parts = unsegmented>
WEFT_ANYWHERE void sort_resolved([[maybe_unused]] Engine& engine, const Data& data, const Order& order,
                                 const Parts& parts = {}, bounds wanted = all_positions()) {
  if (data.extent() < 2) return;
  if constexpr (Engine::on_gpu) {
    detail::sort_on_gpu<Stable || Engine::deterministic>(engine, data, order, parts, wanted);
  } else {
    const in_place_steps<movable_records<Data>, Order> steps{{data}, order};
    if constexpr (!config::device_pass) {
      detail::sort_on_cpu<Stable || Engine::deterministic>(engine, steps, parts, wanted);
    } else if constexpr (std::same_as<Parts, adjacent_runs>) {
      steps.merge({0, data.extent()}, parts.middle);
    } else if constexpr (segmenting<Parts>) {
      for (std::size_t s = 0; s < segment_count(parts); ++s)
        steps.sort(segment_at(checker<on_host>{{}, engine.faults()}, parts, s, data.extent()));
    } else {
      steps.sort({0, data.extent()});
    }
  }
}

/// Sorts the view, or each of its segments. If `Counts`, it returns the view's size, as run_copy does.
template <bool Stable, bool Counts, class Policy, class View, class Order, class Parts = unsegmented>
WEFT_ANYWHERE auto run_sort(const char* call, const Policy& policy, const View& view, const Order& order,
                            const Parts& parts = {}, bounds wanted = all_positions()) {
  detail::require_distinct_branches(call, view, view.extent(), overlap::in_step);
  // NOLINTNEXTLINE(readability-suspicious-call-argument): the offsets are read while any key may move
  if constexpr (pipeline<Parts>) detail::require_apart_from_all(call, parts, view);
  if constexpr (!reporting<Policy> && !pipeline<Parts>) {
    if (is_surely_empty(view)) return std::conditional_t<Counts, std::size_t, void>();
  }
  return detail::run_call(call, policy, [&](const auto& engine, auto* /*into*/) {
    const auto data = engine.resolve(view, intent::update);
    if constexpr (pipeline<Parts>) {
      const auto offsets = engine.indexable(parts);
      engine.visit(detail::tabulated(segment_count(offsets), segment_size{}, offsets, data), ignore{});
      if (segment_count(offsets) != 0) detail::sort_resolved<Stable>(engine, data, order, offsets);
    } else if (wanted.size() != 0) {
      detail::sort_resolved<Stable>(engine, data, order, parts, wanted);
    }
    if constexpr (Counts) {
      return written{data.extent(), data.extent(), call};
    } else {
      return no_result{};
    }
  });
}

template <bool Stable, bool Counts, joining Policy, class View, class Order, class Parts = unsegmented>
auto run_sort(const char* /*call*/, const Policy& policy, const View& view, const Order& order,
              const Parts& /*parts*/ = {}, bounds /*wanted*/ = all_positions()) {
  policy.template sort<Stable>(view, order);
  if constexpr (Counts) return view.extent();
}

/// For the overloads that take ranges. `view` is made of `ranges`; returns the part of each that it covers.
template <bool Stable, class... R, class Policy, class View, class Order, class Parts>
WEFT_ANYWHERE auto sort_ranges(const char* call, const Policy& policy, const View& view, const Order& order,
                               const Parts& parts, bounds wanted, R&... ranges) {
  if constexpr (View::traits.deferred) {
    return detail::run_sort<Stable, false>(call, policy, view, order, parts, wanted);
  } else {
    const auto count = detail::run_sort<Stable, true>(call, policy, view, order, parts, wanted);
    if constexpr (sizeof...(R) == 1) {
      return detail::part_from<View>(detail::start_of<R...>(ranges...), count);
    } else {
      return std::make_pair(detail::part_from<View>(detail::start_of<R>(ranges), count)...);
    }
  }
}

template <class Comp, class Proj = std::identity>
WEFT_ANYWHERE ordering<Comp, function_object_t<Proj>> order_by(Comp comp, Proj proj = {}) {
  return {std::move(comp), detail::as_function_object(std::move(proj))};
}

template <class Comp, class Proj = std::identity>
WEFT_ANYWHERE ordering<Comp, key_of_pair<function_object_t<Proj>>> order_by_key(Comp comp, Proj proj = {}) {
  require_visible_result<Proj>();
  return {std::move(comp), {{}, detail::as_function_object(std::move(proj))}};
}

/// A copy of a view's elements in scratch, which can be sorted.
template <class Engine, class View>
auto sortable_copy(Engine& engine, const View& view) {
  if constexpr (Engine::on_gpu) {
    return engine.stored(view);
  } else {
    const auto elements = std::make_shared<std::vector<typename View::value_type>>();
    engine.store(view, *elements);
    return foreign_view(elements->begin(), elements->size(), elements);
  }
}

}  // namespace weft::inline WEFT_ABI::detail

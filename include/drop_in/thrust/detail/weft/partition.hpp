// The partitions.
#pragma once

#include <thrust/detail/weft/overlap.hpp>
#include <thrust/detail/weft/rearranging.hpp>
#include <thrust/detail/weft/replace.hpp>
#include <thrust/partition.h>

#include <weft/algorithm/partition.hpp>
#include <weft/algorithm/partition_copy.hpp>
#include <weft/algorithm/partitioned.hpp>
#include <weft/algorithm/reverse.hpp>
#include <weft/views/discard.hpp>

namespace weft::inline WEFT_ABI::drop_in {

/// Brings the elements that satisfy the predicate to the start. Thrust's `partition` on a GPU leaves the rest
/// in reverse order, and so does this unless it is Stable.
template <bool Stable, class Exec, class It, class Pred, class... Stencil>
It partition_in_place(context<Exec>& on, const It& first, const It& last, const Pred& pred,
                      const Stencil&... stencil) {
  const std::size_t count = drop_in::size_between(first, last);
  const auto keeps = drop_in::returning<bool>(pred);
  std::size_t kept = 0;
  const auto job = [&](const auto& policy, const auto& all, [[maybe_unused]] auto proj) {
    if constexpr (sizeof...(Stencil) == 0) {
      kept = weft::stable_partition(policy, all, keeps, proj).size();
    } else {
      // The predicate's results are stored first, since the stencil may be the range itself, and they then
      // move with their elements.
      const auto results = views::transform(drop_in::input<Exec>(stencil, count)..., keeps);
      auto marks = weft::store(policy, drop_in::as<unsigned char>(results));
      kept =
          weft::stable_partition(policy, views::zip(marks, all), drop_in::of_first(std::identity{})).size();
    }
    if constexpr (!Stable && stock_gpu_policy<Exec>) weft::reverse(policy, views::drop(all, kept));
  };
  drop_in::rearrange(on, on.waiting(), first, count, job);
  return drop_in::after(first, kept);
}

template <class Exec, permutable It, class Pred>
It partition(context<Exec>& on, It first, It last, Pred pred) {
  return drop_in::partition_in_place<false>(on, first, last, pred);
}

template <class Exec, permutable It, readable Stencil, class Pred>
It partition(context<Exec>& on, It first, It last, Stencil stencil, Pred pred) {
  return drop_in::partition_in_place<false>(on, first, last, pred, stencil);
}

template <class Exec, permutable It, class Pred>
It stable_partition(context<Exec>& on, It first, It last, Pred pred) {
  return drop_in::partition_in_place<true>(on, first, last, pred);
}

template <class Exec, permutable It, readable Stencil, class Pred>
It stable_partition(context<Exec>& on, It first, It last, Stencil stencil, Pred pred) {
  return drop_in::partition_in_place<true>(on, first, last, pred, stencil);
}

/// Copies each element to `kept` or `rest`, as the predicate says of it, or of its stencil if there is one.
template <class Exec, class In, class Kept, class Rest, class Pred, class... Stencil>
thrust::pair<Kept, Rest> copy_sides(context<Exec>& on, const In& first, const In& last, const Kept& kept,
                                    const Rest& rest, const Pred& pred, const Stencil&... stencil) {
  const auto in = drop_in::input<Exec>(first, last);
  const auto keeps = drop_in::returning<bool>(pred);
  const auto job = [&](const auto&... to) {
    std::size_t count = 0;
    if constexpr (sizeof...(Stencil) == 0) {
      count = weft::partition_copy(on.waiting(), in, to..., keeps).first.size();
    } else {
      const auto pairs = views::zip(drop_in::input<Exec>(stencil, in.size())..., in);
      count = weft::partition_copy(on.waiting(), pairs, views::zip(discard, to)..., drop_in::of_first(keeps))
                  .first.size();
    }
    return std::array{count, in.size() - count};
  };
  const auto counts = drop_in::write(on, in.size(), job, drop_in::output<Exec, value_t<In>>(kept),
                                     drop_in::output<Exec, value_t<In>>(rest));
  return {drop_in::after(kept, counts[0]), drop_in::after(rest, counts[1])};
}

template <class Exec, readable In, writable<value_t<In>> Kept, writable<value_t<In>> Rest, class Pred>
thrust::pair<Kept, Rest> stable_partition_copy(context<Exec>& on, In first, In last, Kept kept, Rest rest,
                                               Pred pred) {
  return drop_in::copy_sides(on, first, last, kept, rest, pred);
}

template <class Exec, readable In, readable Stencil, writable<value_t<In>> Kept, writable<value_t<In>> Rest,
          class Pred>
thrust::pair<Kept, Rest> stable_partition_copy(context<Exec>& on, In first, In last, Stencil stencil,
                                               Kept kept, Rest rest, Pred pred) {
  return drop_in::copy_sides(on, first, last, kept, rest, pred, stencil);
}

template <class Exec, class In, class... Rest>
auto partition_copy(context<Exec>& on, In first, Rest... rest)
    -> decltype(drop_in::stable_partition_copy(on, first, rest...)) {
  return drop_in::stable_partition_copy(on, first, rest...);
}

template <class Exec, readable It, class Pred>
bool is_partitioned(context<Exec>& on, It first, It last, Pred pred) {
  return weft::is_partitioned(on.waiting(), drop_in::input<Exec>(first, last),
                              drop_in::returning<bool>(pred));
}

}  // namespace weft::inline WEFT_ABI::drop_in

WEFT_THRUST_REPLACE(partition)
WEFT_THRUST_REPLACE(stable_partition)
WEFT_THRUST_REPLACE(stable_partition_copy)
WEFT_THRUST_REPLACE(partition_copy)
WEFT_THRUST_REPLACE_SEARCH(is_partitioned)

// The binary searches for many values. The search for a single value is left to Thrust.
#pragma once

#include <thrust/binary_search.h>
#include <thrust/detail/weft/overlap.hpp>
#include <thrust/detail/weft/replace.hpp>

#include <weft/algorithm/binary_search.hpp>
#include <weft/algorithm/for_each.hpp>
#include <weft/views/iota.hpp>

namespace weft::inline WEFT_ABI::drop_in {

enum class bound { lower, upper, present };

/// Below this many needles per multiprocessor, weft's tiles underfill the GPU, so each thread takes one.
inline constexpr std::size_t least_tiled_needles = std::size_t{1} << 16U;

template <class Kind, class Haystack, class Needles, class Out, class Comp>
struct search_for_one : site_aware {
  Haystack haystack;
  Needles needles;
  Out out;
  Comp comp;

  template <class Site>
  WEFT_ANYWHERE void operator()(Site site, std::size_t i) {
    const typename Needles::value_type needle = needles[i];
    const std::size_t first = bisect(std::size_t{0}, haystack.size(), [&](std::size_t at) {
      if constexpr (Kind::value == bound::upper) {
        return !comp(site, needle, haystack[at]);
      } else {
        return comp(site, haystack[at], needle);
      }
    });
    if constexpr (Kind::value == bound::present) {
      out[i] = static_cast<typename Out::value_type>(first < haystack.size() &&
                                                     !comp(site, needle, haystack[first]));
    } else {
      out[i] = static_cast<typename Out::value_type>(first);
    }
  }
};

template <class Kind, class... Part>
search_for_one<Kind, Part...> searching(Kind /*kind*/, const Part&... parts) {
  return {{}, parts...};
}

template <bound Kind, class Policy, class Haystack, class Needles, class Out, class Comp>
void search_each(const Policy& policy, const Haystack& haystack, const Needles& needles, const Out& out,
                 const Comp& comp) {
  if constexpr (!std::same_as<Policy, par_policy>) {
    const auto multiprocessors = static_cast<std::size_t>(queue_of(policy).get_device().max_compute_units());
    if (needles.size() < least_tiled_needles * multiprocessors) {
      weft::for_each(policy, views::iota(std::size_t{0}, needles.size()),
                     drop_in::searching(std::integral_constant<bound, Kind>{}, haystack, needles, out, comp));
      return;
    }
  }
  if constexpr (Kind == bound::lower) {
    weft::lower_bounds(policy, haystack, needles, out, comp);
  } else if constexpr (Kind == bound::upper) {
    weft::upper_bounds(policy, haystack, needles, out, comp);
  } else {
    weft::binary_searches(policy, haystack, needles, out, comp);
  }
}

/// Writes what is found for each needle, as a Result.
template <bound Kind, class Result, class Exec, class Haystack, class Needles, class Out, class Comp>
Out write_bounds(context<Exec>& on, const Haystack& first, const Haystack& last, const Needles& first_needle,
                 const Needles& last_needle, const Out& out, const Comp& comp) {
  const auto needles = drop_in::input<Exec>(first_needle, last_needle);
  const auto job = [&](const auto& to) {
    drop_in::search_each<Kind>(on.enqueuing(), drop_in::input<Exec>(first, last), needles, to,
                               drop_in::returning<bool>(comp));
    return needles.size();
  };
  // weft reports a position that is too large for an array's elements, where Thrust truncates it.
  if constexpr (Kind != bound::present && requires { requires sizeof(value_t<Out>) < sizeof(int); }) {
    return drop_in::after(out, job(drop_in::assigned_output<Result>(out)));
  } else {
    return drop_in::after(out, drop_in::write(on, needles.size(), job, drop_in::output<Exec, Result>(out)));
  }
}

template <class Exec, readable Haystack, readable Needles, writable<difference_t<Haystack>> Out,
          class Comp = thrust::less<>>
Out lower_bound(context<Exec>& on, Haystack first, Haystack last, Needles first_needle, Needles last_needle,
                Out out, Comp comp = {}) {
  return drop_in::write_bounds<bound::lower, difference_t<Haystack>>(on, first, last, first_needle,
                                                                     last_needle, out, comp);
}

template <class Exec, readable Haystack, readable Needles, writable<difference_t<Haystack>> Out,
          class Comp = thrust::less<>>
Out upper_bound(context<Exec>& on, Haystack first, Haystack last, Needles first_needle, Needles last_needle,
                Out out, Comp comp = {}) {
  return drop_in::write_bounds<bound::upper, difference_t<Haystack>>(on, first, last, first_needle,
                                                                     last_needle, out, comp);
}

template <class Exec, readable Haystack, readable Needles, writable<bool> Out, class Comp = thrust::less<>>
Out binary_search(context<Exec>& on, Haystack first, Haystack last, Needles first_needle, Needles last_needle,
                  Out out, Comp comp = {}) {
  return drop_in::write_bounds<bound::present, bool>(on, first, last, first_needle, last_needle, out, comp);
}

}  // namespace weft::inline WEFT_ABI::drop_in

WEFT_THRUST_REPLACE(lower_bound)
WEFT_THRUST_REPLACE(upper_bound)
WEFT_THRUST_REPLACE(binary_search)

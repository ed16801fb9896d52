// Pipelines with a filter.
#pragma once

#include "fused.hpp"

namespace bench::field {

/// Counts one result in 256, by its high bits: enough to check a for_each by, and too few to slow it.
template <class F>
struct count_some {
  static constexpr int bins = 1 << 16;
  F f;
  u32* counts;

  WEFT_FN void operator()(u32 x) const {
    const u32 result = f(x);
    if (result % 256 == 0) weft::atomic_ref<u32>(counts[result >> 16U]).fetch_add(1);
  }
};

template <class F>
void fused_filters(const std::string& callable) {
  const auto later = weft::gpu.async();
  const F f;
  const int n = pipeline_size<F>();
  const auto in = random_keys<u32>(n);
  const array<u32> first(n), second(n), out(n), counts(count_some<F>::bins);
  const count_some<F> count{f, counts.data()};
  const below keep_half = keeping_share(0.5);

  for (const double share : shares_kept()) {
    const std::string setting = with_share(callable, share);
    const below keep = keeping_share(share);
    const auto filtered = in | views::filter(keep);
    const auto store_filtered = [&] {
      return first.part(0, weft::copy_if(weft::gpu, in, first, keep).size());
    };

    run({.job = "transform | filter, " + setting,
         .elements = n,
         .outputs = {out},
         .weft =
             [&] {
               return weft::copy(weft::gpu, in | views::transform(f) | views::filter(keep), out).size();
             },
         .peer =
             [&] {
               (void)weft::transform(later, in, first, f);
               return weft::copy_if(weft::gpu, first, out, keep).size();
             },
         .peer_name = "apart"});
    run({.job = "filter | transform, " + setting,
         .elements = n,
         .outputs = {out},
         .weft = [&] { return weft::copy(weft::gpu, filtered | views::transform(f), out).size(); },
         .peer =
             [&] {
               const auto kept = store_filtered();
               return weft::transform(weft::gpu, kept, out, f).size();
             },
         .peer_name = "apart"});
    run({.job = "filter | transform | reduce, " + setting,
         .elements = n,
         .weft = [&] { return weft::reduce(weft::gpu, filtered | views::transform(f), 0U); },
         .peer =
             [&] {
               const auto kept = store_filtered();
               return weft::transform_reduce(weft::gpu, kept, 0U, std::plus{}, f);
             },
         .peer_name = "apart"});
    run({.job = "filter | transform | filter, " + setting,
         .elements = n,
         .outputs = {out},
         .weft =
             [&] {
               return weft::copy(weft::gpu, filtered | views::transform(f) | views::filter(keep_half), out)
                   .size();
             },
         .peer =
             [&] {
               const auto kept = store_filtered();
               const auto results = second.part(0, kept.size());
               (void)weft::transform(later, kept, results, f);
               return weft::copy_if(weft::gpu, results, out, keep_half).size();
             },
         .peer_name = "apart"});
    run({.job = "filter | for_each, " + setting,
         .elements = n,
         .outputs = {counts},
         .weft = [&] { return weft::for_each(weft::gpu, filtered, count), 0; },
         .peer =
             [&] {
               const auto kept = store_filtered();
               return weft::for_each(weft::gpu, kept, count), 0;
             },
         .peer_name = "apart",
         .prepare = [&] { clear_bytes(counts); }});
  }
}

}  // namespace bench::field

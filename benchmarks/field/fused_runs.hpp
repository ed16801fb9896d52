// Pipelines that look at neighbours.
#pragma once

#include "fused.hpp"

namespace bench::field {

template <class F>
struct of_difference {
  F f;
  WEFT_FN u32 operator()(u32 a, u32 b) const { return f(b - a); }
};

template <class F>
void fused_runs(const std::string& callable) {
  const F f;
  const int n = pipeline_size<F>();
  const auto values = random_keys<u32>(n);
  const array<u32> first(n), second(n), out(n);

  const auto differences = views::pairwise | views::transform(of_difference<cheap_hash>{});
  run({.job = "transform | pairwise | transform, " + callable,
       .elements = n,
       .outputs = {out},
       .weft = [&] { return weft::copy(weft::gpu, values | views::transform(f) | differences, out).size(); },
       .peer =
           [&] {
             (void)weft::transform(weft::gpu.async(), values, first, f);
             return weft::copy(weft::gpu, first | differences, out).size();
           },
       .peer_name = "apart"});

  for (const double share : shares_kept()) {
    const auto keys = run_numbers(n, share);
    run({.job = "unique | transform, " + with_share(callable, share),
         .elements = n,
         .outputs = {out},
         .weft =
             [&] { return weft::copy(weft::gpu, keys | views::unique | views::transform(f), out).size(); },
         .peer =
             [&] {
               const auto heads = first.part(0, weft::unique_copy(weft::gpu, keys, first).size());
               return weft::transform(weft::gpu, heads, out, f).size();
             },
         .peer_name = "apart"});

    const of_difference<F> of_run{f};
    const auto results = views::zip(keys, values) | views::reduce_by_key() | views::transform(of_run);
    run({.job = "reduce_by_key | transform, " + with_share(callable, share),
         .elements = n,
         .outputs = {out},
         .weft = [&] { return weft::copy(weft::gpu, results, out).size(); },
         .peer =
             [&] {
               const std::size_t runs =
                   weft::reduce_by_key(weft::gpu, keys, values, first, second).first.size();
               const auto heads = first.part(0, runs);
               const auto totals = second.part(0, runs);
               return weft::transform(weft::gpu, heads, totals, out, of_run).size();
             },
         .peer_name = "apart"});
  }
}

}  // namespace bench::field

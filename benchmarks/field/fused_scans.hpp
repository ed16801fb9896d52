// Pipelines with a scan.
#pragma once

#include "fused.hpp"

namespace bench::field {

template <class F>
void fused_scans(const std::string& callable) {
  const auto later = weft::gpu.async();
  const F f;
  const int n = pipeline_size<F>();
  const auto in = random_keys<u32>(n);
  const array<u32> first(n), second(n), out(n);

  run({.job = "transform | scan, " + callable,
       .elements = n,
       .outputs = {out},
       .weft = [&] { return weft::copy(weft::gpu, in | views::transform(f) | views::scan(), out).size(); },
       .peer =
           [&] {
             (void)weft::transform(later, in, first, f);
             return weft::scan(weft::gpu, first, out).size();
           },
       .peer_name = "apart"});
  run({.job = "scan | transform, " + callable,
       .elements = n,
       .outputs = {out},
       .weft = [&] { return weft::copy(weft::gpu, in | views::scan() | views::transform(f), out).size(); },
       .peer =
           [&] {
             (void)weft::scan(later, in, first);
             return weft::transform(weft::gpu, first, out, f).size();
           },
       .peer_name = "apart"});

  for (const double share : shares_kept()) {
    const below keep = keeping_share(share);
    run({.job = "filter | transform | scan, " + with_share(callable, share),
         .elements = n,
         .outputs = {out},
         .weft =
             [&] {
               return weft::copy(weft::gpu, in | views::filter(keep) | views::transform(f) | views::scan(),
                                 out)
                   .size();
             },
         .peer =
             [&] {
               const auto kept = first.part(0, weft::copy_if(weft::gpu, in, first, keep).size());
               const auto results = second.part(0, kept.size());
               (void)weft::transform(later, kept, results, f);
               return weft::scan(weft::gpu, results, out).size();
             },
         .peer_name = "apart"});
  }
}

}  // namespace bench::field

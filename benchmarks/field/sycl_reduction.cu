// A sum as SYCL spells it, beside weft::reduce.
#include <weft/weft.hpp>

#include "data.hpp"

namespace bench::field {
namespace {

struct add_element {
  const float* in;
  WEFT_FN void operator()(weft::id<1> i, weft::reducer<float>& sum) const { sum += in[i[0]]; }
};

void sycl_reduction() {
  const auto queue = weft::queue::default_queue();
  float* const sum = pinned<float>();
  const auto into_sum =
      weft::reduction(sum, std::plus<>{}, weft::property::reduction::initialize_to_identity{});

  for (const int n : {drawn_size(1'000'000), drawn_size(100'000'000)}) {
    const auto in = steps<float>(n);
    run({.job = "parallel_for with a reduction",
         .elements = n,
         .weft =
             [&] {
               queue.parallel_for(weft::range<1>(in.size()), into_sum, add_element{in.data()}).wait();
               return digest(*sum);
             },
         .peer = [&] { return digest<float>(weft::reduce(weft::gpu, in, 0.F)); },
         .peer_name = "reduce"});
  }
}

const suite added(family::cliffs, sycl_reduction);

}  // namespace
}  // namespace bench::field

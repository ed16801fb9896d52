// Few elements, each of which takes long, beside a for_each that calls the same function.
#include <weft/weft.hpp>

#include "data.hpp"

namespace bench::field {
namespace {

/// Takes several times as long as a launch does.
using slow_hash = hash_rounds<4'000>;

struct hash_at {
  const u32* in;
  WEFT_FN u32 operator()(std::size_t i) const { return slow_hash{}(in[i]); }
};

struct store_hash_at {
  hash_at hash;
  u32* out;
  WEFT_FN void operator()(int i) const { out[i] = hash(static_cast<std::size_t>(i)); }
};

void few_elements() {
  const int n = drawn_near(10'000);
  const random_stream random = stream("keys");
  const result_below<slow_hash> keep{{}, keeping_share(0.5)};

  std::vector<u32> keys(n), kept;
  u32 sum = 0;
  for (int i = 0; i < n; ++i) {
    keys[i] = static_cast<u32>(random(i));
    const u32 hash = keep.f(keys[i]);
    sum += hash;
    if (keep.test(hash)) kept.push_back(keys[i]);
  }

  const auto in = uploaded(keys);
  const array<u32> out(n);
  const hash_at hash{in.data()};
  const auto race_for_each = [&](const std::string& algorithm, std::vector<region> outputs,
                                 const contender& call, const contender& expected = {}) {
    run({.job = algorithm + ", few costly elements",
         .elements = n,
         .outputs = std::move(outputs),
         .weft = call,
         .peer =
             [&] {
               return weft::for_each(weft::gpu, weft::views::iota(0, n), store_hash_at{hash, out.data()}), 0;
             },
         .peer_name = "for_each",
         .expected = expected});
  };

  race_for_each("tabulate", {out}, [&] { return weft::tabulate(weft::gpu, out, hash), 0; });
  race_for_each("transform", {out}, [&] { return weft::transform(weft::gpu, in, out, slow_hash{}), 0; });
  race_for_each(
      "transform_reduce", {},
      [&] { return weft::transform_reduce(weft::gpu, in, 0U, std::plus{}, slow_hash{}); },
      [&] { return sum; });
  race_for_each(
      "copy_if", {out}, [&] { return weft::copy_if(weft::gpu, in, out, keep).size(); },
      [&] {
        check(cudaMemcpy(out.data(), kept.data(), kept.size() * sizeof(u32), cudaMemcpyHostToDevice));
        return kept.size();
      });
}

const suite added(family::cliffs, few_elements);

}  // namespace
}  // namespace bench::field

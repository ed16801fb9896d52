// A sum, a histogram and a filtered copy from one pass, beside each call alone and all three in turn.
#include <weft/weft.hpp>

#include "data.hpp"

namespace bench::field {
namespace {

struct is_hot {
  WEFT_FN bool operator()(float x) const { return x > 0.9F; }
};

/// Multiples of 2^-24 in [0, 1), whose sum in a double is exact in any order.
array<float> random_fractions(int n) {
  const random_stream random = stream("fractions");
  return generated<float>(
      n, [=] __device__(std::size_t i) { return static_cast<float>(random(i) >> 40U) * 0x1p-24F; });
}

void several_results() {
  namespace sinks = weft::sinks;
  const int n = drawn_size(100'000'000);
  const auto in = random_fractions(n);
  const array<u32> counts(256);
  const array<float> out(n);

  const contender one_pass = [&] {
    const auto [total, bins, hot] =
        weft::run(weft::gpu, in, sinks::reduce(0.0), sinks::histogram(counts, 0.F, 1.F),
                  weft::views::filter(is_hot{}) | sinks::copy(out));
    return digest<double>(total) + bins.size() + hot.size();
  };
  const contender sum = [&] { return digest<double>(weft::reduce(weft::gpu, in, 0.0)); };
  const contender count = [&] { return weft::histogram(weft::gpu, in, counts, 0.F, 1.F).size(); };
  const contender select = [&] { return weft::copy_if(weft::gpu, in, out, is_hot{}).size(); };
  const contender in_turn = [&] { return sum() + count() + select(); };

  const auto race_against = [&](const std::string& peer_name, const contender& peer) {
    run({.job = "several results: sum, histogram, filtered copy",
         .elements = n,
         .outputs = {counts, out},
         .weft = one_pass,
         .peer = peer,
         .peer_name = peer_name,
         .expected = in_turn});
  };
  race_against("reduce alone", sum);
  race_against("histogram alone", count);
  race_against("copy_if alone", select);
  race_against("the three in turn", in_turn);
}

const suite added(family::cliffs, several_results);

}  // namespace
}  // namespace bench::field

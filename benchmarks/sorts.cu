// The sorts, and top_k.
#include <vector>

#include <weft/weft.hpp>

#include "sort_peers.hpp"

namespace bench {
namespace {

__host__ __device__ double uniform(u64 i) {
  return (static_cast<double>(mix(i) >> 11U) + 0.5) / (1ULL << 53U);
}

struct normal {
  __device__ float operator()(std::size_t i) const { return static_cast<float>(normcdfinv(uniform(i))); }
};

enum class shape { uniform, narrow, zipf, scattered_zipf, equal, sorted, reversed, nearly_sorted, sixteen };

struct keys_of {
  shape kind;
  std::size_t size;

  __device__ u32 operator()(std::size_t i) const {
    const auto step = static_cast<u32>((1ULL << 32U) / size);
    // Zipf with exponent 1.
    const auto rank = [&] { return static_cast<u32>(pow(static_cast<double>(size), uniform(i))); };
    switch (kind) {
      case shape::narrow:
        return static_cast<u32>(mix(i)) & 0xFFFFU;
      case shape::zipf:
        return rank();
      case shape::scattered_zipf:
        return static_cast<u32>(mix(rank()));
      case shape::equal:
        return 0x1234'5678;
      case shape::sorted:
        return static_cast<u32>(i) * step;
      case shape::reversed:
        return static_cast<u32>(size - 1 - i) * step;
      case shape::nearly_sorted:
        return mix(i) % 100 == 0 ? static_cast<u32>(mix(i) >> 32U) : static_cast<u32>(i) * step;
      case shape::sixteen:
        return static_cast<u32>(mix(mix(i) % 16));
      default:
        return static_cast<u32>(mix(i));
    }
  }
};

/// Equal keys have equal payloads, so that every right order gives the same bytes.
struct rows_of {
  __device__ order_row operator()(std::size_t i) const {
    const auto price = static_cast<u32>(mix(i));
    return {~price, price, mix(price)};
  }
};

struct pairs_of {
  bool stable;
  __device__ u32 operator()(std::size_t i) const {
    return static_cast<u32>(i < large ? mix(i) : stable ? i : ~mix(i - large));
  }
};

/// Times `ours(data)` and `others(data)`, which work in place on elements made by `make`.
template <class Make, class Ours, class Others>
void in_place(const std::string& name, std::size_t size, Make make, Ours ours, Others others) {
  if (!wanted(name)) return;
  using T = decltype(make(0));
  const array<T> original(size, 0, make);
  const array<T> data(size);
  const peers p = others(data);
  const std::size_t bytes = size * sizeof(T);
  run({.name = name,
       .bytes = 2.0 * static_cast<double>(bytes),
       .output = data,
       .weft = [=] { return ours(data), u64{0}; },
       .thrust = p.thrust,
       .cub = p.cub,
       .refill =
           [=] { check(cudaMemcpyAsync(data.begin(), original.begin(), bytes, cudaMemcpyDeviceToDevice)); }});
}

template <class Make>
void plain_sort(const std::string& name, std::size_t size, Make make) {
  in_place(
      name, size, make, [](const auto& keys) { weft::sort(weft::gpu, keys); },
      [](const auto& keys) { return peer::sort(keys); });
}

void sorts_of_keys() {
  plain_sort("sort u32", large, random_bits<u32>{});
  plain_sort("sort float, normal", large, normal{});
  plain_sort("sort u64, 2^27", large / 2, random_bits<u64>{});
  plain_sort("sort, 16 bits in use", large, keys_of{shape::narrow, large});
  const std::pair<shape, std::string> shapes[] = {
      {shape::zipf, "Zipf"},     {shape::scattered_zipf, "Zipf, hashed"}, {shape::equal, "all equal"},
      {shape::sorted, "sorted"}, {shape::reversed, "reversed"},           {shape::sixteen, "16 distinct"}};
  for (const auto& [kind, name] : shapes) plain_sort("sort, " + name, large, keys_of{kind, large});
  plain_sort("sort, 99% sorted", large, keys_of{shape::nearly_sorted, large});
  for (unsigned bits = 10; bits < 28; ++bits)
    plain_sort("sort at 2^" + std::to_string(bits), std::size_t{1} << bits, random_bits<u32>{});
  for (const unsigned bits : {12U, 16U, 20U, 24U}) {
    for (const auto& [kind, name] : shapes) {
      const std::size_t size = std::size_t{1} << bits;
      plain_sort("sort of 2^" + std::to_string(bits) + ", " + name, size, keys_of{kind, size});
    }
  }
  in_place(
      "sort, opaque comparator", large, random_bits<u32>{},
      [](const auto& keys) { weft::sort(weft::gpu, keys, opaque_less{}); }, peer::sort_opaque);
}

void sorts_of_records() {
  const auto theirs = [](const array<u32>& both) {
    return peer::sort_by_key(both.part(0, large), both.part(large, large));
  };
  in_place(
      "sort_by_key u32, u32", 2 * large, pairs_of{false},
      [](const array<u32>& both) {
        weft::sort_by_key(weft::gpu, both.part(0, large), both.part(large, large));
      },
      theirs);
  in_place(
      "stable_sort_by_key", 2 * large, pairs_of{true},
      [](const array<u32>& both) {
        weft::stable_sort_by_key(weft::gpu, both.part(0, large), both.part(large, large));
      },
      theirs);
  in_place(
      "sort 16-byte structs by a member, 2^26", large / 4, rows_of{},
      [](const auto& rows) { weft::sort(weft::gpu, rows, std::less<>{}, &order_row::price); },
      peer::sort_by_price);
}

template <class Length>
void segmented(const std::string& name, Length length) {
  if (!wanted(name)) return;
  std::vector<u32> ends{0};
  while (ends.back() < large)
    ends.push_back(static_cast<u32>(std::min<u64>(ends.back() + length(ends.size()), large)));
  const array<u32> offsets = uploaded(ends);
  in_place(
      name, large, random_bits<u32>{},
      [=](const auto& keys) { weft::segmented_sort(weft::gpu, keys, offsets); },
      [=](const auto& keys) { return peer::segmented_sort(keys, offsets, array<u32>(large)); });
}

void selection() {
  if (!wanted("top_k, k = 1,000")) return;
  const array<u32> in(large, 0, random_bits<u32>{});
  const array<u32> out(1000);
  run({.name = "top_k, k = 1,000",
       .bytes = 4.0 * large,
       .output = out,
       .weft = [=] { return weft::top_k(weft::gpu, in, out), u64{0}; },
       .cub = peer::top_k(in, out).cub});
}

const suite sorts([] {
  sorts_of_keys();
  sorts_of_records();
  segmented("segmented_sort, length 16", [](u64) { return u64{16}; });
  segmented("segmented_sort, length 4,096", [](u64) { return u64{4096}; });
  segmented("segmented_sort, power law",
            [](u64 s) { return static_cast<u64>(std::min(2 * std::pow(uniform(s), -1 / 1.1) - 2, 0x1p22)); });
  selection();
});

}  // namespace
}  // namespace bench

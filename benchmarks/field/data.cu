#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "data.hpp"

namespace bench::field {
namespace {

void sum_in_place(const array<u32>& a) {
  WITH_SCRATCH(cub::DeviceScan::InclusiveSum, a.data(), a.data(), static_cast<int>(a.size()));
  finished();
}

struct multiples {
  int step;
  __device__ int operator()(std::size_t i) const { return static_cast<int>(i) * step; }
};

/// A field of the CSV text, in which # stands for a digit.
__device__ const char* field_pattern(random_stream random, std::size_t index) {
  const std::size_t column = index % csv_columns;
  if (column == 2) return "\"###,###.##\"";
  const char* eight_digits = "########";
  return column % 3 == 1 ? eight_digits + 5 + random(index) % 3 : eight_digits;
}

/// With its delimiter.
struct field_length {
  random_stream random;

  __device__ u32 operator()(std::size_t index) const {
    u32 length = 1;
    for (const char* c = field_pattern(random, index); *c != '\0'; ++c) ++length;
    return length;
  }
};

__global__ void write_fields(random_stream random, const u32* ends, int fields, char* text) {
  const int index = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (index >= fields) return;
  u32 at = index == 0 ? 0 : ends[index - 1];
  for (const char* c = field_pattern(random, index); *c != '\0'; ++c, ++at)
    text[at] = *c == '#' ? static_cast<char>('0' + random(~u64{at}) % 10) : *c;
  text[at] = index % csv_columns == csv_columns - 1 ? '\n' : ',';
}

}  // namespace

array<u64> sorted_keys(int n, const std::string& name) {
  const auto keys = random_keys<u64>(n, spread::uniform, name);
  const array<u64> sorted(n);
  WITH_SCRATCH(cub::DeviceRadixSort::SortKeys, keys.data(), sorted.data(), n);
  finished();
  return sorted;
}

array<u32> run_numbers(int n, double share_of_heads) {
  const random_stream random = stream("heads");
  const auto heads = generated<u32>(
      n, [=] __device__(std::size_t i) { return random.fraction(i) < share_of_heads ? 1U : 0U; });
  sum_in_place(heads);
  return heads;
}

std::vector<matrix> matrices() {
  std::vector<matrix> all;
  for (const int usual_size : {2'000'000, 240'000'000}) {
    for (const int usual_width : {4, 32, 300, 5'000, 128'000}) {
      const int width = drawn_near(usual_width);
      const int rows = std::max(drawn_size(usual_size) / width, 1);
      all.push_back({rows, width, rows * width, generated<int>(rows + 1, multiples{width})});
    }
  }
  return all;
}

array<char> csv_text(int lines) {
  const random_stream random = stream("text");
  const int fields = lines * csv_columns;
  const auto ends = generated<u32>(fields, field_length{random});
  sum_in_place(ends);
  const array<char> text(element(ends, fields - 1));
  write_fields<<<(fields + 255) / 256, 256>>>(random, ends.data(), fields, text.data());
  finished();
  return text;
}

}  // namespace bench::field

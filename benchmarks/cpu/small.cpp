// Times a small call. Every round has inputs of its own, so that no branch predictor can learn them; a call
// goes through a pointer and its sizes are variables, so that the optimiser can neither drop it nor
// specialise it.
#include "small.hpp"

#include <cstdio>

namespace bench {
namespace {

constexpr std::ptrdiff_t small_size = 1000;
constexpr std::size_t batch = 16;  // calls between two readings of the clock; their data fits L2
constexpr std::size_t rounds = 101;

class small_workload {
 public:
  small_workload(shape input, u64 seed) : data_(5 * small_size) {
    const operands o = at();
    for (u32* p = o.x; p != o.y_end; ++p)
      *p = static_cast<u32>(mix(seed << 32U | static_cast<u64>(p - o.x))) & ~1U;
    switch (input) {
      case shape::random:
        break;
      case shape::equal:
        std::copy(o.x, o.x_end, o.y);
        break;
      case shape::few_values:
        for (u32* p = o.x; p != o.y_end; ++p) *p >>= 31U;
        break;
      case shape::sorted:
      case shape::subset:
        for (u32* p = o.x; p != o.y_end; ++p) *p = *p / 2 % (2 * small_size);
        if (input == shape::subset) std::copy(o.x, o.middle, o.y);
        std::sort(o.x, o.x_end);
        std::sort(o.y, input == shape::subset ? o.y + small_size / 2 : o.y_end);
        break;
      case shape::haystack:
        std::sort(o.x, o.x_end);
        break;
      case shape::sorted_halves:
        std::sort(o.x, o.middle);
        std::sort(o.middle, o.x_end);
        break;
      case shape::heap:
        std::make_heap(o.x, o.x_end);
        break;
      case shape::partitioned:
        std::partition(o.x, o.x_end, half);
        break;
    }
  }

  operands at() {
    u32* x = data_.data();
    return {x,
            x + small_size / 2,
            x + small_size,
            x + small_size,
            x + small_size + 4,
            x + 2 * small_size,
            x + 2 * small_size,
            x + 4 * small_size,
            small_size,
            1};
  }

  /// The call's result and all the data after it, with what is unspecified put in one form.
  std::pair<u64, std::vector<u32>> outcome(small_call call, unspecified open) && {
    const operands o = at();
    const u64 result = call(o);
    if (open == unspecified::past_result) std::fill(o.x + result, o.x_end, 0);
    if (open == unspecified::before_result) std::fill(o.x, o.x + result, 0);
    if (open == unspecified::order) std::sort(o.x, o.x_end);
    if (open == unspecified::order_of_sides) std::sort(o.x, o.x + result), std::sort(o.x + result, o.x_end);
    if (open == unspecified::order_of_halves) std::sort(o.x, o.middle), std::sort(o.middle + 1, o.x_end);
    if (open == unspecified::order_past_tenth) std::sort(o.x + small_size / 10, o.x_end);
    return {result, std::move(data_)};
  }

 private:
  std::vector<u32> data_;
};

void print_heading_once() {
  static bool printed = false;
  if (std::exchange(printed, true)) return;
  std::printf("Times are in nanoseconds.\n\n| Job | weft::par | std | Ratio |\n|---|--:|--:|--:|\n");
}

}  // namespace

void compare(const std::string& name, shape input, unspecified open, small_call with_weft,
             small_call with_std) {
  if (!wanted(name + ", 1,000")) return;
  print_heading_once();
  const small_call calls[]{with_weft, with_std};
  std::vector<double> times[2];
  std::vector<small_workload> fresh;
  std::vector<small_workload> used;
  bool same = true;
  for (std::size_t round = 0; round < rounds; ++round) {
    fresh.clear();
    for (std::size_t i = 0; i < batch; ++i) fresh.emplace_back(input, round * batch + i);
    for (const std::size_t turn : {round % 2, 1 - round % 2}) {
      used = fresh;
      const double seconds = seconds_of([&] {
        for (small_workload& data : used) calls[turn](data.at());
      });
      times[turn].push_back(1e9 * seconds / batch);
    }
    same = same && small_workload(fresh[0]).outcome(with_weft, open) ==
                       small_workload(fresh[0]).outcome(with_std, open);
  }
  std::printf("| %s, 1,000 | %.0f | %.0f |", name.c_str(), median(times[0]), median(times[1]));
  end_row(median(times[1]) / median(times[0]), same);
}

void print_small_table() {
  small_reads();
  small_writes();
  small_sorts();
}

}  // namespace bench

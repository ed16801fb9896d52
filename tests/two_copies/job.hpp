// The calls that both the program and its plug-in make.
#pragma once

#include <weft/weft.hpp>

namespace two_copies {

struct is_odd {
  WEFT_FN bool operator()(unsigned x) const { return x % 2 != 0; }
};

/// Sorts the numbers, and then gives the running totals of the odd ones. Each binary keeps its own copy of
/// this, while the dynamic linker may share out the functions of weft's beneath it.
static void run(std::vector<unsigned>& numbers) {
  weft::device_vector<unsigned> x(numbers);
  weft::sort(weft::device, x, weft::radix_bits(0, 32));
  numbers = weft::store(weft::device, x | weft::views::filter(is_odd{}) | weft::views::scan()).to_host();
}

}  // namespace two_copies

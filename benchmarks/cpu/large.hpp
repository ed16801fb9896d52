// The large jobs, as one library spells them.
#pragma once

#include "harness.hpp"

namespace bench {

/// Does a job on `n` elements, and returns its scalar result or the length that it wrote.
using large_call = u64 (*)(const u32* in, std::size_t n, u32* out);

/// `sort` works in place on `out`.
struct library {
  large_call copy, transform, reduce, scan, copy_if, filter_scan, sort;
};

/// Each spelling of a peer, of which the fastest counts; none if it is not installed.
std::vector<library> std_spellings();
std::vector<library> thrust_spellings();

}  // namespace bench

// The terms of a call are the arguments and types that must be the same on all ranks. Each rank hashes its
// own as it goes, and the communicator compares the hashes before every collective.
#pragma once

#include <weft/mpi/digest.hpp>

namespace weft::inline WEFT_ABI::detail {

/// If several terms differ, the error names the first in this order.
enum class term { call, deterministic, types, operators, init, values, output_size, order, steps };

struct terms {
  static constexpr std::size_t count = static_cast<std::size_t>(term::steps) + 1;

  std::array<digest, count> each;

  digest& operator[](term which) { return each[static_cast<std::size_t>(which)]; }

  [[nodiscard]] std::uint64_t all() const {
    digest whole;
    for (const digest& one : each) whole.add(one.value());
    return whole.value();
  }

  /// The error message for ranks that differ in the term `which`.
  static const char* mismatch_message(std::size_t which) {
    constexpr std::array<const char*, count> texts{
        "the ranks make different calls",
        "only some ranks are .deterministic()",
        "the ranks' elements or totals have different types",
        "the ranks give different operators, or scan in different ways",
        "the ranks give different inits",
        "the ranks give different bounds, edges, sought values or lengths",
        "the output must have one size on all ranks",
        "the ranks' comparators or projections give different orders",
        "the ranks' pipelines have different steps"};
    return texts[which];
  }
};

}  // namespace weft::inline WEFT_ABI::detail

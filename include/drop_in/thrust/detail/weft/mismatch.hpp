// The first position at which two ranges differ.
#pragma once

#include <thrust/detail/weft/replace.hpp>
#include <thrust/mismatch.h>

#include <weft/algorithm/mismatch.hpp>

namespace weft::inline WEFT_ABI::drop_in {

template <class Exec, readable A, readable B, class Same = thrust::equal_to<>>
  requires(!std::same_as<Same, B>)  // newer Thrusts also take the end of the second range there
thrust::pair<A, B> mismatch(context<Exec>& on, A first, A last, B other, Same same = {}) {
  const auto a = drop_in::input<Exec>(first, last);
  const auto b = drop_in::input<Exec>(other, a.size());
  const auto found =
      weft::mismatch(on.waiting(), a.begin(), a.end(), b.begin(), drop_in::returning<bool>(same));
  return {drop_in::after(first, found.first - a.begin()), drop_in::after(other, found.first - a.begin())};
}

}  // namespace weft::inline WEFT_ABI::drop_in

WEFT_THRUST_REPLACE_SEARCH(mismatch)

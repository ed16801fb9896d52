// Support for the algorithms that permute a range in place: the sorts and partitions.
#pragma once

#include <thrust/detail/weft/operands.hpp>

#include <weft/algorithm/copy.hpp>
#include <weft/algorithm/store.hpp>

namespace weft::inline WEFT_ABI::drop_in {

/// Calls `job(policy, elements, projection)`, where the projection gives the iterator's values. Elements that
/// do not lie in arrays go through a copy, as they do in Thrust. The job then gets a policy that waits.
template <class Exec, class Policy, class It, class Job>
void rearrange(context<Exec>& on, const Policy& policy, const It& first, std::size_t count, const Job& job) {
  if constexpr (lies_in_arrays<It>) {
    job(policy, drop_in::arrays_at<Exec>(first, count), to_value<It>{});
  } else {
    auto held = weft::store(on.waiting(), drop_in::input<Exec>(first, count));
    job(on.waiting(), views::all(held), std::identity{});
    weft::copy(on.waiting(), held, drop_in::output<Exec, value_t<It>>(first));
  }
}

}  // namespace weft::inline WEFT_ABI::drop_in

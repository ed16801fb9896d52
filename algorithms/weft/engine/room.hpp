// How much room the elements of a view get, where a call has to find that room itself.
#pragma once

#include <weft/engine/tuning.hpp>
#include <weft/pipeline/view.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Returns the number of elements. `write(n)` writes as many as fit new room for n, and counts them all. It
/// runs again if the first room was too small.
template <class View, class Write>
std::size_t write_with_room(const View& source, const Write& write) {
  // The first room is capped for take_while, whose bound may far exceed its length, or memory.
  constexpr std::size_t trial = tuning::trial_room_bytes / sizeof(typename View::value_type);
  std::size_t room = min(most_elements(source), View::traits.open_ended ? trial : unknown_extent);
  std::size_t count = write(room);
  if constexpr (View::traits.open_ended) {
    while (count > room) count = write(room = count);
  }
  return count;
}

}  // namespace weft::inline WEFT_ABI::detail

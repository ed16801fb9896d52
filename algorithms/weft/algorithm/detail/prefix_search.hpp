// A search over ranges that must be stored first. It stores ever longer prefixes of them, so that its time
// and memory depend on the position of the match and not on the length of the ranges.
#pragma once

#include <weft/engine/write.hpp>
#include <weft/views/take.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The outcome of searching some stored prefixes. `answer(site)` gives the call's result, and `where(site)`
/// the position of the match, which is `searched` or more if there is none.
template <class Answer, class Where>
struct search_outcome {
  Answer answer;
  Where where;
  std::size_t searched;  // the length of the shortest table
};

template <class Answer, class Where, class... Table>
WEFT_ANYWHERE search_outcome<Answer, Where> outcome_of(const Answer& answer, const Where& where,
                                                       const Table&... table) {
  std::size_t searched = unknown_extent;
  ((searched = min(searched, table.extent())), ...);
  return {answer, where, searched};
}

/// Returns the position of the match to the host, which on a GPU means waiting for the search.
template <class Engine, class Where>
WEFT_ANYWHERE std::size_t position_now([[maybe_unused]] Engine& engine, Where where) {
  if constexpr (Engine::on_gpu) {
    return engine.collect(engine.template answer<std::size_t>(where, no_target), no_target);
  } else {
    return where(on_host{});
  }
}

/// Returns the answer of `search(view...)`. Stores means that the search stores some of the views, and that a
/// match in their prefixes is also the match in the whole. The views are searched whole if the call does not
/// wait, and so cannot read the position, or if one has passes of its own, which would be repeated.
template <bool Stores, class Engine, class Search, class... V>
WEFT_ANYWHERE auto search_prefixes([[maybe_unused]] Engine& engine, const Search& search, const V&... view) {
  if constexpr (!Stores || !Engine::waits || (V::traits.stores || ...)) {
    return search(view...).answer;
  } else {
    // One element past the shortest range tells whether the others are longer.
    std::size_t enough = unknown_extent;
    ((enough = min(enough, most_elements(view) + 1)), ...);
    for (std::size_t size = tuning::search_prefix_least;; size *= tuning::search_prefix_growth) {
      if (size >= enough / tuning::search_prefix_growth) size = enough;
      const auto found = search(detail::first_of(view, known_length{size})...);
      if (size == enough || found.searched < size || detail::position_now(engine, found.where) < size)
        return found.answer;
    }
  }
}

}  // namespace weft::inline WEFT_ABI::detail

// A search that has to store its ranges first. It stores ever longer starts of them, so that its time and
// memory follow the place of its find and not the length of the ranges.
#pragma once

#include <weft/engine/results.hpp>
#include <weft/views/take.hpp>

namespace weft::inline WEFT_ABI::detail {

/// What a search makes of some tables. `answer` and `where` are functions of the site: the call's result, and
/// the position of the find, which is `searched` or more if there is none.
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

/// Waits for a GPU.
template <class Engine, class Where>
WEFT_ANYWHERE std::size_t position_now([[maybe_unused]] Engine& engine, Where where) {
  if constexpr (Engine::on_gpu) {
    using cell = result_cell<std::size_t, true>;
    const auto position = engine.template cell<std::size_t>();
    engine.work().once(put_answer<cell, Where>{cell{position.data()}, box<Where>(where)});
    return engine.value_in(position);
  } else {
    return where(on_host{});
  }
}

/// Returns the answer of `search(view...)`. Stores: it stores some of the views, and a find in their starts
/// is its find in the whole. A call that does not wait cannot look, and a view with passes of its own would
/// repeat them.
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

// Yields (mark, element), where the mark is a predicate's result. The predicate runs once per element.
#pragma once

#include <weft/views/filter.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class V, class Pred>
using mark_view = predicate_view<V, Pred, false>;

template <class V, class Pred>
WEFT_ANYWHERE mark_view<V, function_object_t<Pred>> marked_by(const V& view, Pred pred) {
  return {view, detail::as_function_object(std::move(pred))};
}

/// Whether a marked element's mark is Wanted.
template <bool Wanted>
struct mark_is {
  template <class Marked>
  WEFT_ANYWHERE bool operator()(const Marked& x) const {
    return weft::get<0>(x) == Wanted;
  }
};

}  // namespace weft::inline WEFT_ABI::detail

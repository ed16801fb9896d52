// Each element with a predicate's answer in front, asked once: a filter that drops nothing.
#pragma once

#include <weft/views/filter.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class V, class Pred>
class mark_view : public view_interface<mark_view<V, Pred>> {
 public:
  using value_type = tuple<bool, typename V::value_type>;
  using reference = tuple<bool, member_reference_t<typename V::reference>>;
  using columns = typename V::columns;
  using function_type = Pred;
  static constexpr view_traits traits = [] {
    view_traits t = V::traits;
    t.masked = true;
    t.indexable = t.leaf = t.on_host = false;
    return t;
  }();

  WEFT_ANYWHERE mark_view(V base, Pred pred) : base_(std::move(base)), pred_(std::move(pred)) {}

  [[nodiscard]] WEFT_ANYWHERE std::size_t extent() const { return base_.extent(); }
  [[nodiscard]] WEFT_ANYWHERE std::size_t live() const { return base_.live(); }
  [[nodiscard]] const V& inner() const { return base_; }
  [[nodiscard]] const Pred& question() const { return *pred_; }
  template <class Map>
  WEFT_ANYWHERE auto rebuild(Map& map) const {
    return mark_view<decltype(map(base_)), Pred>(map(base_), *pred_);
  }

  template <class Tile>
  struct cursor : asking_cursor<V, Pred, Tile, false> {
    WEFT_ANYWHERE cursor(const mark_view& view, Tile& tile)
        : asking_cursor<V, Pred, Tile, false>(view.base_, *view.pred_, tile) {}
  };

 private:
  V base_;
  box<Pred> pred_;
};

template <class V, class Pred>
WEFT_ANYWHERE mark_view<V, Pred> marked_by(const V& view, Pred pred) {
  return {view, std::move(pred)};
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

// Lets the CPU's threads run a filter without branching on its predicate, which would often be mispredicted.
#pragma once

#include <weft/engine/cpu/tuning.hpp>
#include <weft/pipeline/direct_tile.hpp>
#include <weft/views/elements.hpp>
#include <weft/views/filter.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The filter that a view ends in, perhaps followed by taking a tuple's member, as in `unique` and `take`.
template <class View>
struct last_filter {
  static constexpr bool exists = false;
};
template <class V, class Pred>
struct last_filter<filter_view<V, Pred>> {
  static constexpr bool exists = true;
  using view = filter_view<V, Pred>;
  using base = V;
  template <class X>
  static X& element(X& x) {
    return x;  // NOLINT(bugprone-return-const-ref-from-parameter): never given a temporary
  }
};
template <class V, class Pred, std::size_t I>
struct last_filter<transform_view<filter_view<V, Pred>, member<I>>> : last_filter<filter_view<V, Pred>> {
  template <class X>
  static decltype(auto) element(X& x) {
    return member<I>{}(on_host{}, x);
  }
};

/// A tile that is swept several times. Its first filter lists the slots that it keeps, and the sweeps go by
/// that list.
struct listing_tile : direct_tile<tuning::cpu_tile_most> {};

using listed_slot = std::uint16_t;
static_assert(tuning::cpu_tile_most <= 1U << 16U);

/// The cursor of that filter. After list() it is given only the slots that it keeps, so it tests nothing.
template <class V, class Pred, class Tile>
class listing_cursor : public filter_view<V, Pred>::template cursor<Tile> {
  using filter_cursor = typename filter_view<V, Pred>::template cursor<Tile>;

  struct counted {
    unsigned kept = 0;
    [[nodiscard]] unsigned count() const { return kept; }
  };

 public:
  using filter_cursor::filter_cursor;

  /// Asks the predicate about every slot, and returns how many it has listed.
  WEFT_INLINE_HOST std::size_t list(std::size_t slots, listed_slot* kept) {
    constexpr sweep<on_host, 0, purpose::read> once;
    filter_cursor::begin(once);
    std::size_t count = 0;
    for (std::size_t i = 0; i < slots; ++i) {
      bool holds = false;
      filter_cursor::push(once, i, [&holds](const auto& /*x*/) { holds = true; });
      kept[count] = static_cast<listed_slot>(i);
      count += static_cast<std::size_t>(holds);
    }
    mask_.kept = static_cast<unsigned>(count);
    return count;
  }

  template <class Sweep, class Next>
  void push(Sweep s, std::size_t slot, Next&& next) {
    cursor_t<V, Tile>::push(s, slot, next);
  }
  template <class Sweep>
  void probe(Sweep /*s*/, std::size_t /*slot*/) {}
  [[nodiscard]] const counted& mask() const { return mask_; }

 private:
  counted mask_;
};

template <class V, class Pred, std::derived_from<listing_tile> Tile>
  requires(V::traits.dense && V::traits.depth == 0 && !V::traits.masked)
struct cursor_of<filter_view<V, Pred>, Tile> {
  using type = listing_cursor<V, Pred, Tile>;
};

/// The pipeline has a listing_cursor. Cursors derive from their sources', so they inherit list(). A zip's
/// does not, but its branches have no filters.
template <class Cursor>
concept lists_slots = requires(Cursor& cursor, listed_slot* kept) { cursor.list(0, kept); };

}  // namespace weft::inline WEFT_ABI::detail

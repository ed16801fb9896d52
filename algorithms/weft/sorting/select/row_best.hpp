// The first element of each row in the order of a stable sort, as a reduction of the rows: an arg-min.
#pragma once

#include <weft/engine/gpu/row_pass.hpp>
#include <weft/sorting/select/row_select.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Maps (position, element) to its entry.
template <class Ranking>
struct as_entry : composite {
  Ranking ranking;

  template <class Site, class Numbered>
  WEFT_ANYWHERE typename Ranking::entry operator()(Site site, const Numbered& x) const {
    return ranking.entry_of(site, weft::get<1>(x), weft::get<0>(x));
  }
};

template <class Ranking>
struct earlier_best : composite {
  using entry = typename Ranking::entry;
  Ranking ranking;

  template <class Site>
  WEFT_ANYWHERE entry operator()(Site site, entry a, const entry& b) const {
    if (ranking.is_less(site, b, a)) detail::overwrite(a, b);
    return a;
  }
};

/// The ending of a row_pass that totals entries. It reads the winner again, so that only its key travels.
template <class Leaf, class Row, class Ranking>
struct row_best {
  using value_type = typename Row::value_type;
  using carry = typename accumulator<typename Ranking::entry, earlier_best<Ranking>>::carry;

  accumulator<typename Ranking::entry, earlier_best<Ranking>> sum;
  Leaf source;
  Row row;
  std::size_t pitch, step;

  WEFT_DEVICE_INLINE value_type of_row(on_device /*site*/, const carry& best, std::size_t number) const {
    return detail::row_element(source, row, (*best).position, number * pitch + (*best).position * step);
  }
};

/// Writes the first of each row. Returns false, having done nothing, if the keys or the rows are too large.
template <class Leaf, class Row, class Comp, class Proj, class Out>
bool select_best([[maybe_unused]] workspace& work, [[maybe_unused]] const Leaf& source,
                 [[maybe_unused]] const Row& row, [[maybe_unused]] const ordering<Comp, Proj>& order,
                 [[maybe_unused]] const row_grid& grid, [[maybe_unused]] const Out& out) {
  using ranking = row_ranking<typename Row::value_type, Comp, Proj>;
  if constexpr (ranking::fits) {
    if (grid.width >= UINT32_MAX) return false;
    using ending = row_best<Leaf, Row, ranking>;
    const auto entries = views::transform(views::zip(iota_view<std::uint32_t>(0, grid.width), row),
                                          as_entry<ranking>{{}, {order}});
    const ending best{decltype(ending::sum)({{}, {order}}), source, row, grid.pitch, grid.step};
    return detail::write_row_pass(work, source, grid, entries, best, out);
  } else {
    return false;
  }
}

}  // namespace weft::inline WEFT_ABI::detail

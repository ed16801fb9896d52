// search_n, the search for a run. It stops early, and returns what the searches of search.hpp do.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/algorithm/search.hpp>
#include <weft/views/detail/mark.hpp>
#include <weft/views/scan.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// Gives position + 1 for an element that does not match, and 0 for one that does. The running maximum of
/// those is where the current run of matches starts.
struct after_miss {
  static constexpr bool is_trivial = true;

  template <class Marked>
  WEFT_ANYWHERE std::size_t operator()(std::size_t position, const Marked& x) const {
    return weft::get<0>(x) ? 0 : position + 1;
  }
};

struct run_reaches {
  std::size_t count;
  WEFT_ANYWHERE bool operator()(std::size_t position, std::size_t start) const {
    return position + 1 - start >= count;
  }
};

/// A scan carries the start of the current run, so the work is linear whatever `count` is.
template <class Engine, class Table, class Matches>
WEFT_ANYWHERE slot_as_position run_by_scans(Engine& engine, const Table& table, std::size_t count,
                                            const Matches& matches) {
  const auto marks = detail::marked_by(table, matches);
  const auto run_starts =
      views::scan(views::transform(located_view(marks), after_miss{}), maximum<std::size_t>{});
  const auto ends_run = views::transform(located_view(run_starts), run_reaches{count});
  return {count > table.extent() ? found_slot{} : detail::first_slot(engine, ends_run), 1 - count, 1};
}

/// Every run of `count` elements includes one of the positions count - 1, 2 * count - 1 and so on, so only
/// those are probed. A probe that matches costs at most `count` more reads.
template <class Engine, class Table, class Matches>
slot_as_position run_by_probes(const Engine& engine, const Table& table, std::size_t count,
                               const Matches& matches) {
  auto matches_at = [table, own = matches](std::size_t i) mutable {
    return detail::invoke_r<bool>(on_host{}, own, table[i]);
  };
  auto start_of = [matches_at, count](std::size_t probe) mutable {
    std::size_t start = (probe + 1) * count - 1;
    while (start > probe * count && matches_at(start - 1)) --start;
    return start;
  };
  const auto probes =
      views::transform(iota_view<std::size_t>(1, table.extent() / count),
                       [matches_at, count](std::size_t k) mutable { return matches_at(k * count - 1); });
  const std::size_t probe = detail::first_confirmed(
      engine, probes, [start_of, matches_at, count, size = table.extent()](std::size_t k) mutable {
        const std::size_t end = start_of(k) + count;
        std::size_t i = (k + 1) * count;
        while (i < min(end, size) && matches_at(i)) ++i;
        return i == end;
      });
  return {{probe == no_slot ? no_slot : start_of(probe)}, 0, 1};
}

template <class T, class Same, class Proj = std::identity>
WEFT_ANYWHERE auto where_run(std::size_t count, const T& value, const Same& same, const Proj& proj = {}) {
  const auto matches = detail::projected(detail::same_as_sought(same, value), proj);
  return [count, matches]<class Engine, class Table>(Engine& engine, const Table& table) {
    if (count == 0) return slot_as_position{{0}, 0, 1};
    if constexpr (on_threads<Engine, Table>) {
      return detail::run_by_probes(engine, table, count, matches);
    } else {
      return detail::run_by_scans(engine, table, count, matches);
    }
  };
}

}  // namespace detail

/// The first of `count` elements in a row for which `same(element, value)` holds.
template <execution_policy Policy, source In, std::integral N, class T, class Same = std::equal_to<>,
          callable<detail::reference_t<In>> Proj = std::identity>
  requires predicate<Same, detail::projected_lvalue_t<Proj, In>, const T&>
[[nodiscard]] WEFT_ANYWHERE auto search_n(const Policy& policy, In&& in, N count, const T& value,
                                          Same same = {}, Proj proj = {}) {
  return detail::locate_in<In>("search_n", policy, in,
                               detail::where_run(detail::count_or_none(count), value, same, proj));
}

template <execution_policy Policy, iterator It, std::integral N, class T,
          predicate<detail::iterator_reference_t<It>&, const T&> Same = std::equal_to<>>
[[nodiscard]] WEFT_ANYWHERE auto search_n(const Policy& policy, It first, It last, N count, const T& value,
                                          Same same = {}) {
  return detail::locate_between("search_n", policy, first, last,
                                detail::where_run(detail::count_or_none(count), value, same));
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>

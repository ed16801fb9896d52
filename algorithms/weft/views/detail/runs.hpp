// Groups that are found during the pass, by marking the element at which each new one starts (a head flag).
#pragma once

#include <weft/views/adjacent.hpp>
#include <weft/views/detail/group_stage.hpp>
#include <weft/views/detail/grouping.hpp>
#include <weft/views/detail/located.hpp>
#include <weft/views/detail/lookup.hpp>
#include <weft/views/detail/mark.hpp>
#include <weft/views/detail/numbering.hpp>
#include <weft/views/detail/previous.hpp>
#include <weft/views/elements.hpp>
#include <weft/views/scan.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Maps (mark, (anything, x)) to (mark, member_of(x)).
template <class MemberOf>
struct keep_mark : composite {
  MemberOf member_of;

  template <class Site, class Mark, class Pair>
  WEFT_ANYWHERE auto operator()(Site site, const tuple<Mark, Pair>& x)
      -> tuple<bool, owned_t<result_t<MemberOf, decltype(weft::get<1>(weft::get<1>(x)))>>> {
    return {weft::get<0>(x), detail::invoke(site, member_of, weft::get<1>(weft::get<1>(x)))};
  }
};

/// Yields (mark, (previous key, element)), with the mark set where `same(previous key, key)` is false.
template <class V, class Same, class KeyOf>
WEFT_ANYWHERE auto changes_of(const V& view, Same same, KeyOf key_of) {
  return detail::marked_by(detail::with_previous(view, key_of),
                           key_changes<Same, KeyOf, std::false_type>{{}, std::move(same), key_of});
}

/// Yields (mark, member_of(element)), with the marks of changes_of.
template <class V, class Same, class KeyOf, class MemberOf>
WEFT_ANYWHERE auto marked_at_changes(const V& view, Same same, KeyOf key_of, MemberOf member_of) {
  return views::transform(detail::changes_of(view, std::move(same), std::move(key_of)),
                          keep_mark<MemberOf>{{}, std::move(member_of)});
}

struct place {
  std::size_t first, size;
};

struct marked_one {
  static constexpr bool is_trivial = true;

  template <class X>
  WEFT_ANYWHERE tuple<bool, std::size_t> operator()(const X& x) const {
    return {weft::get<0>(x), 1U};
  }
};

struct place_of {
  static constexpr bool is_trivial = true;

  WEFT_ANYWHERE place operator()(std::size_t size) const { return {0, size}; }
};

template <bool Delimited>
struct next_place {
  WEFT_ANYWHERE place operator()(const place& a, const place& b) const {
    return {a.first + a.size + (Delimited ? 1 : 0) + b.first, b.size};
  }
};

struct span_at {
  template <class Site, class Table>
  WEFT_ANYWHERE group_span<Table> operator()(Site /*site*/, const place& p, const Table& table) const {
    return {table.data() + p.first, p.size};
  }
};

/// Group i as a span, given the positions of the head flags.
template <bool Delimited>
struct span_between {
  template <class Site, class Table, class Heads>
  WEFT_ANYWHERE group_span<Table> operator()(Site site, std::size_t i, const Table& table,
                                             const Heads& heads) const {
    const std::size_t first = i == 0 ? 0 : heads.at(site, i - 1) + std::size_t{Delimited ? 1 : 0};
    return {table.data() + first, (i == heads.extent() ? table.extent() : heads.at(site, i)) - first};
  }
};

struct head_position {
  static constexpr bool is_trivial = true;

  template <class Located>
  WEFT_ANYWHERE std::uint32_t operator()(const Located& x) const {
    return static_cast<std::uint32_t>(weft::get<0>(x));
  }
};

struct is_head {
  template <class Located>
  WEFT_ANYWHERE bool operator()(const Located& x) const {
    return weft::get<0>(weft::get<1>(x));
  }
};

/// span_at, in a pipeline whose groups come of head flags.
template <bool Delimited, class V>
struct marked_span : with_tables<span_at, V> {
  /// See engine/gpu/early_cut.hpp: the positions of the flags are enough.
  template <class Engine, class Spans>
  static auto from_cut(const Engine& engine, const Spans& spans) {
    const auto& table = weft::get<0>(spans.function().tables);
    const located_view marked(spans.inner().inner().inner().inner());
    const auto heads = engine.stored(views::transform(views::filter(marked, is_head{}), head_position{}));
    return detail::tabulated(table.extent() == 0 ? 0 : heads.extent() + 1, span_between<Delimited>{}, table,
                             heads);
  }
};

/// Whether a (number, (head flag, element)) is no delimiter.
struct is_member {
  template <class Numbered>
  WEFT_ANYWHERE bool operator()(const Numbered& x) const {
    return !is_head{}(x);
  }
};

/// Maps that to (number, element).
struct without_mark : composite {
  template <class Site, class Numbered>
  WEFT_ANYWHERE auto operator()(Site /*site*/, const Numbered& x) const
      -> tuple<std::size_t, owned_t<decltype(weft::get<1>(weft::get<1>(x)))>> {
    return {weft::get<0>(x), weft::get<1>(weft::get<1>(x))};
  }
};

/// Marked yields (head flag, element) for V. If Delimited, a flagged element belongs to no group.
template <class V, class Marked, bool Delimited>
struct marked_groups : grouping_base {
  using element = typename V::value_type;
  static constexpr bool may_be_empty = Delimited;

  V base;
  Marked marked;

  template <class A, class Op, class... Init>
  WEFT_ANYWHERE auto totals(Op op, Init... init) const {
    return detail::per_group_in<A, group_yield::totals, Delimited>(marked, std::move(op), std::move(init)...);
  }

  [[nodiscard]] WEFT_ANYWHERE Marked headed() const
    requires(!Delimited)
  {
    return marked;
  }

  template <class... Cell>
  WEFT_ANYWHERE auto numbered(const Cell&... count) const {
    const auto all = detail::numbered_by_heads(marked, count...);
    if constexpr (Delimited) {
      return views::transform(views::filter(all, is_member{}), without_mark{});
    } else {
      return views::transform(all, without_mark{});
    }
  }

  template <class Map>
  auto counted(Map& map) const {
    const auto& engine = map.engine();
    const auto count = engine.template cell<std::size_t>();
    const std::size_t most = min(most_elements(marked) + 1, unknown_extent);
    const auto numbers = [=, &engine] {
      if constexpr (std::remove_cvref_t<decltype(engine)>::waits) {
        return iota_view<std::size_t>(0, engine.value_in(count));
      } else {
        return detail::limited(iota_view<std::size_t>(0, most), engine.length_in(count.data()));
      }
    };
    return counted_groups<decltype(numbered(count)), decltype(numbers)>{numbered(count), numbers, most};
  }

  [[nodiscard]] WEFT_ANYWHERE auto sizes() const {
    return detail::per_group_in<std::size_t, group_yield::totals, Delimited>(
        views::transform(marked, marked_one{}), std::plus<>{});
  }

  [[nodiscard]] WEFT_ANYWHERE auto joined() const {
    if constexpr (Delimited) {
      return detail::second_members(views::filter(marked, mark_is<false>{}));
    } else {
      return base;
    }
  }

  [[nodiscard]] WEFT_ANYWHERE auto spans() const {
    require_contiguous<V>();
    const auto places = views::scan(views::transform(sizes(), place_of{}), next_place<Delimited>{});
    return transform_view<std::remove_const_t<decltype(places)>, marked_span<Delimited, V>>(
        places, {{{}, {}, {base}}});
  }
};

template <bool Delimited, class V, class Marked>
WEFT_ANYWHERE marked_groups<V, Marked, Delimited> groups_of(const V& view, const Marked& marked) {
  return {{}, view, marked};
}

}  // namespace weft::inline WEFT_ABI::detail

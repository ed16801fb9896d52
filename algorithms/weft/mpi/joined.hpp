// Rewrites a pipeline over one rank's part of the data, so that it yields this rank's share of what the
// pipeline would yield over all ranks' parts, concatenated in rank order.
#pragma once

#include <weft/hashing/join_plan.hpp>
#include <weft/mpi/aggregate.hpp>
#include <weft/mpi/noted.hpp>
#include <weft/mpi/resumed.hpp>
#include <weft/views/detail/grid_groups.hpp>
#include <weft/views/detail/located.hpp>

namespace weft::inline WEFT_ABI::detail {

/// A predicate on (slot, element) that stores its results, so that it runs once per element however many
/// passes read the view. If Flushes, several elements may have the slot `end`, and each gets its own entry.
template <class Pred, class Flushes>
struct memoised_predicate : composite {
  enum : std::uint8_t { unknown, no, yes };

  Pred pred;
  std::uint8_t* answers;
  std::size_t end, past = 0;

  template <class Site, class Located>
  WEFT_ANYWHERE bool operator()(Site site, Located& x) {
    std::size_t slot = weft::get<0>(x);
    if constexpr (Flushes::value) slot += slot == end ? past++ : 0;
    std::uint8_t& answer = answers[slot];
    if (answer == unknown) answer = detail::invoke_r<bool>(site, pred, weft::get<1>(x)) ? yes : no;
    return answer == yes;
  }
};

/// Maps (mark, (slot, element)) to (mark, element).
struct without_slot : composite {
  static constexpr bool keeps_references = true;

  template <class Site, class Marked>
  WEFT_ANYWHERE auto operator()(Site site, Marked&& x) const {
    using element = decltype(member<1>{}(site, weft::get<1>(std::forward<Marked>(x))));
    const bool mark = weft::get<0>(x);
    return tuple<bool, element>(mark, member<1>{}(site, weft::get<1>(std::forward<Marked>(x))));
  }
};

template <class F>
inline constexpr bool makes_spans = false;
template <class F, class Table>
inline constexpr bool makes_spans<with_tables<F, Table>> =
    std::same_as<F, span_at> || std::same_as<F, chunk_at> || std::same_as<F, row_span>;

template <bool Delimited, class V>
inline constexpr bool makes_spans<marked_span<Delimited, V>> = true;

template <class F>
inline constexpr bool reads_grid = false;
template <class Table>
inline constexpr bool reads_grid<with_tables<at_grid, Table>> = true;

template <class V>
inline constexpr bool is_cut =
    V::traits.stores && !instance_of<V, transform_view> && !instance_of<V, located_view>;
template <class... V>
// NOLINTNEXTLINE(misc-redundant-expression): two branches may be alike
inline constexpr bool is_cut<zip_view<V...>> = !(V::traits.dense && ...);

/// The map that rebuild() applies to each view of the pipeline. Again means that several passes will read the
/// view, so predicates must be memoised and cuts stored only once.
template <class Call, bool Again = false>
struct join_parts {
  Call& call;

  template <class V, class Stage>
  auto operator()(const carry_view<V, Stage>& view) const {
    const auto input = join_parts<Call, true>{call}(view.inner());
    detail::note_stage(call.ranks.own, view.stage());
    if constexpr (Stage::counts && decltype(input)::traits.dense) {
      return views::zip(iota_view<std::ptrdiff_t>(before(input), input.extent()), input);
    } else {
      return detail::resumed(call, input, view.stage());
    }
  }

  template <class V, class Pred, bool Drops>
  auto operator()(const predicate_view<V, Pred, Drops>& view) const {
    detail::note_callable(call.ranks.own, view.test());
    if constexpr (Again) {
      const located_view input((*this)(view.inner()));
      if constexpr (Drops) {
        return detail::second_members(views::filter(input, memoised(input, view.test())));
      } else {
        return views::transform(detail::marked_by(input, memoised(input, view.test())), without_slot{});
      }
    } else {
      return view.rebuild(*this);
    }
  }

  template <class V>
  auto operator()(const limit_view<V, known_length>& view) const {
    const auto input = (*this)(view.inner());
    call.ranks.own[term::values].add(view.limit());
    return views::take(input, view.limit() - min(static_cast<std::size_t>(before(input)), view.limit()));
  }

  // A shortcut would see only this rank's rows.
  template <class General, class Job>
  auto operator()(const shortcut_view<General, Job>& view) const {
    return (*this)(view.inner());
  }
  template <class General, class Job>
  auto operator()(const shortcut_plan<General, Job>& view) const {
    return (*this)(view.general());
  }

  template <class V, class Rule>
  auto operator()(const aggregate_plan<V, Rule>& view) const {
    return detail::aggregated_share(call, join_parts<Call>{call}(view.input()), view.rule());
  }

  template <join_kind Kind, class V, class Find, bool Fused>
  auto operator()(const join_plan<Kind, V, Find, Fused>& view) const {
    const auto own = view.with_input(join_parts<Call>{call}(view.inner()));
    if constexpr (Again) {
      return views::all(call.keep(weft::store(call.local, own)));
    } else {
      return own;
    }
  }

  auto operator()(const iota_view<std::ptrdiff_t, numbering>& view) const {
    return iota_view<std::ptrdiff_t>(view[0] + before(view), view.extent());
  }

  template <class V>
  auto operator()(const V& view) const {
    if constexpr (instance_of<V, transform_view>) {
      static_assert(
          !makes_spans<typename V::function_type>,
          "weft: across ranks a group may lie on several, so it is no std::span. Follow the grouping "
          "view by reduce_each, scan_each, size_each or join");
      static_assert(!reads_grid<typename V::function_type>,
                    "weft: views::rows, columns and slide cannot read across ranks. Store their result by a "
                    "call of its own first");
      detail::note_callable(call.ranks.own, view.function());
    }
    if constexpr (is_cut<V> || instance_of<V, take_plan>) {
      static_assert(!V::traits.carries && !instance_of<V, take_plan>,
                    "weft: this view makes passes of its own, which cannot carry across ranks. Store what it "
                    "reads by a call of its own first");
      if constexpr (Again) {
        return views::all(call.keep(weft::store(call.local, view)));
      } else {
        return view;
      }
    } else if constexpr (instance_of<V, transform_view> || instance_of<V, zip_view> ||
                         instance_of<V, located_view>) {
      return view.rebuild(*this);
    } else {
      return view;
    }
  }

  template <class V>
  auto dense(const V& view) const {
    return (*this)(view);
  }

 private:
  template <class V>
  std::ptrdiff_t before(const V& view) const {
    return static_cast<std::ptrdiff_t>(call.before(view.extent()));
  }

  template <class V, class Pred>
  auto memoised(const V& input, const Pred& pred) const {
    const auto answers =
        call.template room<std::uint8_t>(input.extent() + static_cast<std::size_t>(V::traits.depth));
    detail::run_copy<false>(call.name, call.local, views::repeat(std::uint8_t{0}, answers.extent()), answers);
    return memoised_predicate<Pred, std::bool_constant<V::traits.flushes>>{
        {}, pred, answers.data(), input.extent()};
  }
};

}  // namespace weft::inline WEFT_ABI::detail

// Continues a stage's carry across ranks. Each rank reduces its own part to a carry in an extra pass. All
// ranks gather those, and each seeds its stage with the carries of the ranks before it.
#pragma once

#include <weft/mpi/joint_call.hpp>
#include <weft/views/detail/previous.hpp>
#include <weft/views/take.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class Stage>
struct resumed_stage : Stage {
  box<typename Stage::carry> before;
  bool closes;  // whether this rank yields the group that is open at the end of its part

  [[nodiscard]] WEFT_ANYWHERE typename Stage::carry seed() const { return *before; }

  template <class Sweep, class Source, class Next>
  WEFT_ANYWHERE void flush(Sweep s, const typename Stage::carry& open, const Source& source,
                           Next& next) const {
    if (closes) Stage::flush(s, open, source, next);
  }

  template <class V>
  static WEFT_ANYWHERE carry_view<V, resumed_stage> over(V base, const resumed_stage& stage) {
    return {std::move(base), stage};
  }
};

/// The carry of a run of a stage's input, and whether that run starts a new group.
template <class Stage>
struct summary {
  enum : unsigned { nothing, continues, breaks };

  typename Stage::carry carry{};
  unsigned start = nothing;  // `nothing` if the run is empty
};

/// Makes the summary of one element, or combines the summaries of two neighbouring runs.
template <class Stage>
struct summarise : composite {
  Stage stage;

  template <class Site, class X>
  WEFT_ANYWHERE summary<Stage> operator()(Site site, X&& x) const {
    summary<Stage> one{{}, summary<Stage>::continues};
    if constexpr (Stage::selects) {
      if (weft::get<0>(x)) one.start = summary<Stage>::breaks;
    }
    if constexpr (Stage::counts) {
      one.carry = 1;
    } else {
      stage.absorb(site, one.carry, std::forward<X>(x));
    }
    return one;
  }

  template <class Site>
  WEFT_ANYWHERE summary<Stage> operator()(Site site, const summary<Stage>& a, const summary<Stage>& b) const {
    return {stage.join(site, a.carry, b.carry), a.start != summary<Stage>::nothing ? a.start : b.start};
  }
};

template <class Call, class V, class Stage>
summary<Stage> fold_summaries(Call& call, const V& summaries, const Stage& stage,
                              const summary<Stage>& first = {}) {
  return detail::run_fold<summary<Stage>>(call.name, call.local, summaries, first,
                                          summarise<Stage>{{}, stage});
}

/// Reduces this rank's part of the stage's input to its summary.
template <class Call, class V, class Stage>
summary<Stage> summary_of(Call& call, const V& input, const Stage& stage) {
  using carry = typename Stage::carry;
  require_sendable<carry>();
  const auto of = [&](const auto& part) {
    return detail::fold_summaries(call, views::transform(part, summarise<Stage>{{}, stage}), stage);
  };
  if constexpr (instance_of<carry, from_identity>) {  // a plain reduce gives this carry, and is faster
    using A = decltype(carry::value);
    return {
        {detail::run_fold<A>(call.name, call.local, input, carry{}.value, typename Stage::function_type{})},
        summary<Stage>::continues};
  } else if constexpr (Stage::keeps_latest && sliceable<V>) {
    return of(views::drop(input, max(input.extent(), 1) - 1));
  } else {
    return of(input);
  }
}

/// Collective. Returns the stage over `input`, seeded from the earlier ranks. It reads `input` once.
template <class Call, class V, class Stage>
auto resumed(Call& call, const V& input, const Stage& stage) {
  using part = summary<Stage>;
  const auto all = call.ranks.gather(detail::summary_of(call, input, stage));
  const std::size_t rank = call.ranks.rank();
  const span_view<const part, space::host> earlier(&all[0].value, rank);
  const auto before = detail::fold_summaries(call, earlier, stage, {stage.seed()}).carry;

  const auto later = std::find_if(all.begin() + static_cast<std::ptrdiff_t>(rank) + 1, all.end(),
                                  [](const auto& other) { return other.value.start != part::nothing; });
  // A stage normally yields a group's total at the first element of the next group. Here the rank that has
  // the group's last element yields it, so that no rank yields more totals than it has elements.
  constexpr bool yields_runs = Stage::selects && Stage::surplus == 0;
  const unsigned start = all[rank].value.start;
  const bool closes =
      start != part::nothing && (later == all.end() || (yields_runs && later->value.start == part::breaks));
  const auto view = resumed_stage<Stage>::over(input, {stage, box(before), closes});
  if constexpr (yields_runs) {
    return views::drop(view, start == part::breaks ? 1 : 0);
  } else {
    return view;
  }
}

}  // namespace weft::inline WEFT_ABI::detail

// A stage that goes on from where the ranks before this one left it. Each rank sums the carry of its own part
// in a pass, and all gather those sums.
#pragma once

#include <weft/mpi/joint_call.hpp>
#include <weft/views/detail/previous.hpp>
#include <weft/views/take.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class Stage>
struct resumed_stage : Stage {
  box<typename Stage::carry> before;
  bool closes;  // the group that is open at the end of this rank's part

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

/// Of a run of a stage's input.
template <class Stage>
struct summary {
  enum : unsigned { nothing, continues, breaks };

  typename Stage::carry carry{};
  unsigned start = nothing;  // how its first element meets the one before
};

/// Of one element, or of two neighbouring runs.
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

/// Of this rank's part of the stage's input.
template <class Call, class V, class Stage>
summary<Stage> summary_of(Call& call, const V& input, const Stage& stage) {
  using carry = typename Stage::carry;
  require_sendable<carry>();
  const auto of = [&](const auto& part) {
    return detail::fold_summaries(call, views::transform(part, summarise<Stage>{{}, stage}), stage);
  };
  if constexpr (instance_of<carry, from_identity>) {  // as quick as any reduce
    using A = decltype(carry::value);
    return {
        {detail::run_fold<A>(call.name, call.local, input, carry{}.value, typename Stage::function_type{})},
        summary<Stage>::continues};
  } else if constexpr (Stage::replaces && sliceable<V>) {
    return of(views::drop(input, max(input.extent(), 1) - 1));
  } else {
    return of(input);
  }
}

/// The stage over this rank's `input`, which is read once more for it.
template <class Call, class V, class Stage>
auto resumed(Call& call, const V& input, const Stage& stage) {
  using part = summary<Stage>;
  const auto all = call.ranks.gather(detail::summary_of(call, input, stage));
  const std::size_t rank = call.ranks.rank();
  const span_view<const part, space::host> earlier(&all[0].value, rank);
  const auto before = detail::fold_summaries(call, earlier, stage, {stage.seed()}).carry;

  const auto later = std::find_if(all.begin() + static_cast<std::ptrdiff_t>(rank) + 1, all.end(),
                                  [](const auto& other) { return other.value.start != part::nothing; });
  // A stage yields a run at the start of the next. Here the rank with its last element does, so that none
  // yields more runs than it has elements.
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

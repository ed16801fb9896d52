// The total of each group, from (group number, element) pairs.
#pragma once

#include <weft/views/by_key.hpp>
#include <weft/views/detail/numbering.hpp>
#include <weft/views/detail/restarting.hpp>
#include <weft/views/detail/rows.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Yields (number, total) for each group that has an element.
template <class A, class Numbered, class Op>
WEFT_ANYWHERE auto totals_of_runs(const Numbered& members, const Op& op) {
  return detail::keyed_totals<A, group_yield::totals>(members, std::equal_to<>{}, op);
}

/// Gives the total of a (number, total), after the init if there is one.
template <class A, class Op>
struct after_seed : composite {
  row_total<A, Op> ending;

  template <class Site>
  WEFT_ANYWHERE A operator()(Site site, const tuple<std::size_t, A>& total) const {
    return ending.result(site, ending.sum.holding(weft::get<1>(total)));
  }
};

/// Finds a group's total among the stored (number, total) pairs, which leave out the empty groups.
template <class A, class Op>
struct total_of_group {
  after_seed<A, Op> finish;

  template <class Site, class Totals>
  WEFT_ANYWHERE A operator()(Site site, std::size_t group, const Totals& totals) const {
    const auto number_at = [&](std::size_t i) { return weft::get<0>(totals.at(site, i)); };
    const std::size_t end = min(group + 1, live_extent(totals));
    const std::size_t found =
        end != 0 && number_at(end - 1) == group
            ? end - 1
            : detail::bisect(std::size_t{0}, end, [&](auto i) { return number_at(i) < group; });
    return found < end && number_at(found) == group ? finish(site, totals.at(site, found))
                                                    : *finish.ending.seed;
  }
};

/// The totals of groups that may be empty, after Pipeline's steps. One pass stores those of the others.
template <class Groups, class Pipeline, class A, class Op>
class group_totals_plan : public view_interface<group_totals_plan<Groups, Pipeline, A, Op>> {
  using members = decltype(detail::regrouped(std::declval<Pipeline>(), std::declval<Groups>().numbered()));

 public:
  using value_type = A;
  using reference = A;
  using columns = type_list<>;
  using function_type = Op;
  static constexpr view_traits traits = carrying_plan_traits<members>(Groups::is_counted);

  group_totals_plan(Groups groups, Pipeline steps, after_seed<A, Op> finish)
      : groups_(std::move(groups)), steps_(std::move(steps)), finish_(std::move(finish)) {}

  [[nodiscard]] std::size_t extent() const {
    if constexpr (Groups::is_counted) {
      return groups_.count();
    } else {
      return unknown_extent;
    }
  }

  template <class Map>
  auto rebuild(Map& map) const {
    const auto& engine = map.engine();
    const auto all = groups_.counted(map);
    const auto runs = detail::totals_of_runs<A>(detail::regrouped(steps_, all.members, groups_.most_stored()),
                                                (*finish_).ending.sum.function());
    const auto totals = engine.stored(detail::storable(engine, runs, all.most_groups));
    return map(detail::look_up(all.numbers(), total_of_group<A, Op>{*finish_}, totals));
  }

 private:
  Groups groups_;
  Pipeline steps_;
  box<after_seed<A, Op>> finish_;
};

}  // namespace weft::inline WEFT_ABI::detail

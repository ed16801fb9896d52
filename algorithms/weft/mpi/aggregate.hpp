// An aggregate across ranks. Each rank totals its own part, and sends each key's total to the rank that the
// key's hash chooses, which totals what it receives.
#pragma once

#include <weft/algorithm/aggregate.hpp>
#include <weft/mpi/noted.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Maps an element of an aggregate to (the rank that is to have its key, element).
template <class Rule>
struct with_owning_rank : composite {
  Rule rule;
  std::size_t ranks;

  template <class Site, class X>
  WEFT_ANYWHERE tuple<std::uint32_t, X> operator()(Site site, const X& x) const {
    // The hash is mixed again, or a rank's keys would crowd into a part of its tables.
    const std::uint64_t hash = mix_bits(rule.keys.hash(site, Rule::keys_type::store(Rule::key_of(x))));
    return {static_cast<std::uint32_t>(home_slot(hash, ranks)), x};
  }
};

/// The number of owners, which are sorted, that lie below a rank.
struct count_below_rank {
  template <class Site, class Owners>
  WEFT_ANYWHERE std::size_t operator()(Site site, std::size_t rank, const Owners& owners) const {
    return detail::bisect(std::size_t{0}, owners.extent(),
                          [&](std::size_t i) { return owners.at(site, i) < rank; });
  }
};

/// Collective. Returns this rank's keys of the aggregate of all ranks' inputs, in memory that the call keeps.
template <class Call, class V, class Rule>
auto aggregated_share(Call& call, const V& input, const Rule& rule) {
  using element = typename aggregate_plan<V, Rule>::value_type;
  call.ranks.own[term::types].template add_type<typename Rule::keys_type::key>();
  detail::note_operator<typename Rule::total_type, typename Rule::function_type>(call.ranks.own);

  const auto own = weft::store(call.local, aggregate_plan<V, Rule>(input, rule));
  const auto owners = call.template room<std::uint32_t>(own.size());
  const auto sent = call.template room<element>(own.size());
  const auto by_owner = views::zip(owners, sent);
  detail::run_copy<false>(call.name, call.local,
                          views::transform(own, with_owning_rank<Rule>{{}, rule, call.ranks.size()}),
                          by_owner);
  detail::run_sort<false, false>(call.name, call.local, by_owner, detail::order_by_key(std::less<>{}));

  std::vector<std::size_t> starts(call.ranks.size() + 1);
  detail::run_copy<false>(call.name, call.local, detail::tabulated(starts.size(), count_below_rank{}, owners),
                          views::all(starts));
  std::vector<bounds> parts(call.ranks.size());
  for (std::size_t r = 0; r < parts.size(); ++r) parts[r] = {starts[r], starts[r + 1]};
  const auto arrived = call.exchange(sent, parts);
  return views::all(call.keep(
      weft::store(call.local, aggregate_plan<std::remove_const_t<decltype(arrived)>, Rule>(arrived, rule))));
}

}  // namespace weft::inline WEFT_ABI::detail

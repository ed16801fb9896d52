// run_length_encode and run_length_decode.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/algorithm/by_key.hpp>
#include <weft/views/detail/counts.hpp>
#include <weft/views/expand.hpp>
#include <weft/views/gather.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

template <class Count>
struct with_one {
  static constexpr bool is_trivial = true;

  template <class X>
  WEFT_ANYWHERE tuple<owned_t<X>, Count> operator()(const X& x) const {
    return {x, Count{1}};
  }
};

template <class Count, class V, class Same>
WEFT_ANYWHERE auto run_lengths(const V& view, Same same) {
  return detail::keyed_totals<Count, group_yield::totals>(views::transform(view, with_one<Count>{}),
                                                          std::move(same), std::plus<>{});
}

/// Returns `write(the view of (element, length))`. A narrow carry is quicker, so lengths are counted in the
/// output's own type if none can overflow it. Under MPI a run may be longer than this rank's input.
template <class Count, class Policy, class V, class Same, class Write>
WEFT_ANYWHERE auto encode_runs(const V& view, const Same& same, const Write& write) {
  if constexpr (integer<Count> && !std::same_as<Count, bool> && is_narrow<Count> && !joining<Policy>) {
    if (most_elements(view) <= max_count<Count>()) return write(detail::run_lengths<Count>(view, same));
  }
  using counted = std::conditional_t<integer<Count> && !is_narrow<Count>, Count, std::size_t>;
  return write(detail::fitted<Count>(detail::run_lengths<counted>(view, same)));
}

template <class Pairs>
WEFT_ANYWHERE auto repeated_values(const Pairs& pairs) {
  return views::keys(views::keys(views::expand(pairs, member<1>{})));
}

}  // namespace detail

/// Writes the first element of each run of equal ones and the run's length, and returns the parts written as
/// a pair. One pass. Throws std::invalid_argument if a length is too large for the type of `counts`.
template <execution_policy Policy, source In, output_for<In> Values, output_of<std::size_t> Counts,
          detail::compares<detail::reference_t<In>&> Same = std::equal_to<>>
WEFT_ANYWHERE auto run_length_encode(const Policy& policy, In&& in, Values&& values, Counts&& counts,
                                     Same same = {}) {
  return detail::encode_runs<detail::value_t<Counts>, Policy>(views::all(in), same, [&](const auto& runs) {
    return detail::write_ranges<Values, Counts>("run_length_encode", policy, runs, values, counts);
  });
}

template <execution_policy Policy, iterator In, iterator Values, iterator Counts,
          detail::compares<detail::iterator_reference_t<In>&> Same = std::equal_to<>>
WEFT_ANYWHERE auto run_length_encode(const Policy& policy, In first, In last, Values values, Counts counts,
                                     Same same = {}) {
  const auto in = detail::view_between("run_length_encode", first, last);
  return detail::encode_runs<detail::iterator_value_t<Counts>, Policy>(in, same, [&](const auto& runs) {
    return detail::write_iterators("run_length_encode", policy, runs, values, counts);
  });
}

/// Writes `values[i]` `counts[i]` times, for each i. Throws std::invalid_argument if a count is negative.
template <execution_policy Policy, source Values, detail::integer_source Counts, output_for<Values> Out>
WEFT_ANYWHERE auto run_length_decode(const Policy& policy, Values&& values, Counts&& counts, Out&& out) {
  return detail::write_range<Out>("run_length_decode", policy,
                                  detail::repeated_values(views::zip(values, counts)), out);
}

template <execution_policy Policy, iterator Values, iterator Counts, iterator Out>
WEFT_ANYWHERE auto run_length_decode(const Policy& policy, Values first, Values last, Counts counts,
                                     Out out) {
  const auto pairs = detail::pairs_between("run_length_decode", first, last, counts);
  return detail::write_iterator("run_length_decode", policy, detail::repeated_values(pairs), out);
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>

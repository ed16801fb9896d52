// run_length_encode and run_length_decode.
#pragma once

#include <weft/algorithm/by_key.hpp>
#include <weft/views/expand.hpp>
#include <weft/views/gather.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// The type that counts are kept in: the output's, unless it has none or one that is no number.
template <class Out>
using count_t =
    std::conditional_t<std::is_arithmetic_v<typename Out::value_type>, typename Out::value_type, std::size_t>;

template <class Count>
struct with_one {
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

template <class Pairs>
WEFT_ANYWHERE auto repeated_values(const Pairs& pairs) {
  return views::keys(views::keys(views::expand(pairs, member<1>{})));
}

}  // namespace detail

/// Writes the first element of each run of equal ones and the run's length, and returns the parts written as
/// a pair. One pass. Lengths are counted in the type of `counts`.
template <execution_policy Policy, source In, output_for<In> Values, output_of<std::size_t> Counts,
          detail::compares<detail::reference_t<In>&> Same = std::equal_to<>>
WEFT_ANYWHERE auto run_length_encode(const Policy& policy, In&& in, Values&& values, Counts&& counts,
                                     Same same = {}) {
  return detail::write_ranges(
      "run_length_encode", policy,
      detail::run_lengths<detail::count_t<detail::view_t<Counts>>>(views::all(in), same), values, counts);
}

template <execution_policy Policy, iterator In, iterator Values, iterator Counts,
          detail::compares<detail::iterator_reference_t<In>&> Same = std::equal_to<>>
WEFT_ANYWHERE auto run_length_encode(const Policy& policy, In first, In last, Values values, Counts counts,
                                     Same same = {}) {
  const auto in = detail::view_between("run_length_encode", first, last);
  return detail::write_iterators(
      "run_length_encode", policy,
      detail::run_lengths<detail::count_t<detail::iterator_view_t<Counts>>>(in, same), values, counts);
}

/// Writes `values[i]` `counts[i]` times, for each i. Throws std::invalid_argument if a count is negative.
template <execution_policy Policy, source Values, detail::integer_source Counts, output_for<Values> Out>
WEFT_ANYWHERE auto run_length_decode(const Policy& policy, Values&& values, Counts&& counts, Out&& out) {
  return detail::write_range("run_length_decode", policy, detail::repeated_values(views::zip(values, counts)),
                             out);
}

template <execution_policy Policy, iterator Values, iterator Counts, iterator Out>
WEFT_ANYWHERE auto run_length_decode(const Policy& policy, Values first, Values last, Counts counts,
                                     Out out) {
  const auto pairs = detail::pairs_between("run_length_decode", first, last, counts);
  return detail::write_iterator("run_length_decode", policy, detail::repeated_values(pairs), out);
}

}  // namespace weft::inline WEFT_ABI

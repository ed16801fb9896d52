// The sink of histogram and reduce_by_index. It combines each bin's values in order, after `init`, and writes
// the totals.
#pragma once

#include <vector>

#include <weft/pipeline/accumulator.hpp>
#include <weft/pipeline/sink.hpp>
#include <weft/thread/atomic_ref.hpp>
#include <weft/views/detail/counts.hpp>

namespace weft::inline WEFT_ABI::detail {

/// A value that is always 1, so that the compiler sees a count.
struct one {
  template <std::integral Count>
  WEFT_ANYWHERE explicit operator Count() const {
    return 1;
  }
};

/// Says where an element goes: `place(site, x, add)` calls `add(bin, value)`. This one takes pairs of a valid
/// bin and a value.
struct by_pair {
  using bin_type = std::size_t;

  template <class Site, class Pair, class Add>
  WEFT_ANYWHERE void operator()(Site /*site*/, const Pair& x, Add&& add) const {
    add(weft::get<0>(x), weft::get<1>(x));
  }
};

/// This one counts x in `bin_of(x)`, unless that is past the last bin.
template <class BinOf, class Bin>
struct by_count {
  using bin_type = Bin;

  BinOf bin_of;
  Bin bins;

  template <class Site, class X, class Add>
  WEFT_ANYWHERE void operator()(Site site, const X& x, Add&& add) const {
    if (const Bin bin = detail::invoke(site, bin_of, x); bin < bins) add(bin, one{});
  }
};

/// Op on A is one atomic operation, or a short loop of them, and has an identity to start from.
template <class A, class Op>
concept atomic_operator = atomic_value<A> && has_identity<Op, A>;

/// `out` has been resolved, and has an element for each bin.
template <class Out, class A, class Op, class Place = by_pair>
struct bins_sink : sink_base {
  using total_type = A;
  using function_type = Op;
  using cell = typename accumulator<A, Op>::carry;
  using carry = std::vector<cell>;
  static constexpr bool counts = instance_of<Place, by_count>;

  Out out;
  A init;
  accumulator<A, Op> sum;
  Place place;
  written outcome;
  fault_reporter faults{};  // for a count that may be too large for the output's type

  [[nodiscard]] carry seed() const { return carry(out.extent()); }
  template <class Site, class Table, class X>
  WEFT_ANYWHERE void absorb(Site site, Table&& table, const X& x) const {
    place(site, x, [&](auto bin, const auto& value) {
      sum.absorb(site, table[static_cast<std::size_t>(bin)], value);
    });
  }
  [[nodiscard]] written result(on_host site, const carry& table) const {
    for (std::size_t bin = 0; bin < table.size(); ++bin) put(site, bin, sum.after(site, init, table[bin]));
    return outcome;
  }

  template <class Site>
  WEFT_ANYWHERE void put(Site site, std::size_t bin, A total) const {
    using element = typename Out::value_type;
    if constexpr (counts && is_narrow<element>) {
      out.at(site, bin) = fitting_count<element>{}(checker<Site>{site, faults}, total);
    } else if constexpr (std::is_arithmetic_v<element> && std::is_arithmetic_v<A>) {
      out.at(site, bin) = detail::convert<element>(total);
    } else {
      detail::require_at<assignment, typename Out::reference, A>(site);
      detail::assign_to(out.at(site, bin), std::move(total));
    }
  }
};

/// Stands for the totals in part_from(), which needs to know only that the host has their number.
using all_bins = iota_view<std::size_t>;

/// Writes the (bin, total) that it is called with.
template <class Sink>
struct put_total : composite {
  static constexpr bool concurrent = decltype(Sink::out)::traits.concurrent;

  Sink sink;

  template <class Site, class Pair>
  WEFT_ANYWHERE void operator()(Site site, const Pair& x) const {
    sink.put(site, static_cast<std::size_t>(weft::get<0>(x)), weft::get<1>(x));
  }
};

}  // namespace weft::inline WEFT_ABI::detail

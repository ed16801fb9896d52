// views::stride: every nth element.
#pragma once

#include <weft/config/begin.hpp>

#include <bit>

#include <weft/views/detail/lookup.hpp>
#include <weft/views/elements.hpp>
#include <weft/views/enumerate.hpp>
#include <weft/views/filter.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// Tests whether the index of an (index, element) is a multiple of n, without dividing: multiplying by the
/// inverse modulo 2^64 of n's odd part maps exactly that part's multiples to the smallest numbers.
class numbered_multiple {
 public:
  WEFT_ANYWHERE explicit numbered_multiple(std::uint64_t n) : low_bits_((n & (0 - n)) - 1) {
    const std::uint64_t odd = n / (low_bits_ + 1);
    most_ = UINT64_MAX / odd;
    inverse_ = odd;
    for (int exact_bits = 3; exact_bits < 64; exact_bits *= 2) inverse_ *= 2 - odd * inverse_;
  }

  template <class Numbered>
  WEFT_ANYWHERE bool operator()(const Numbered& x) const {
    const auto number = static_cast<std::uint64_t>(weft::get<0>(x));
    return (number & low_bits_) == 0 && number * inverse_ <= most_;
  }

 private:
  std::uint64_t low_bits_, inverse_ = 1, most_ = 0;
};

struct at_multiple {
  std::size_t step;

  template <class Site, class Table>
  WEFT_ANYWHERE typename Table::reference operator()(Site site, std::size_t i, const Table& table) const {
    return table.at(site, i * step);
  }
  template <class Table>
  std::array<window, 1> reads(window w, const Table& /*table*/) const {
    return {w.spread(step, 1)};
  }

  template <class F, class Table>
  void touch(const element_access& at, F& f, const Table& table) const {
    table.touch(at.through(0, step), f);
  }
};

WEFT_ANYWHERE std::size_t positive(const char* call, length n) {
  if (n.checked(call) == 0) refuse_argument(call, "the length is 0, and must be positive");
  return n.checked(call);
}

}  // namespace detail

namespace views {

/// Elements 0, n, 2n and so on. Writable if its source is. Throws std::invalid_argument unless n is positive.
template <source R>
WEFT_ANYWHERE auto stride(R&& range, detail::length n) {
  const std::size_t step = detail::positive("views::stride", n);
  const auto base = views::all(std::forward<R>(range));
  if constexpr (decltype(base)::traits.indexable) {
    return detail::tabulated(detail::ceil_div(base.extent(), step), detail::at_multiple{step}, base);
  } else {
    return detail::second_members(
        views::filter(detail::make_enumerate{}(base), detail::numbered_multiple(step)));
  }
}

template <std::integral N>
WEFT_ANYWHERE auto stride(N n) {
  return detail::adaptor(
      [step = detail::positive("views::stride", n)](const auto& view) { return views::stride(view, step); });
}

}  // namespace views
}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>

// Maps a value to one of several equal-width bins over [lo, hi). A value outside, or NaN, maps to `bins` or
// more.
#pragma once

#include <cmath>

#include <weft/support/numbers.hpp>
#include <weft/views/detail/lookup.hpp>

namespace weft::inline WEFT_ABI::detail {

/// `to - from`, or the largest value if that is negative or needs more than 128 bits.
template <integer From, integer To>
WEFT_ANYWHERE wide_unsigned distance_up(From from, To to) {
  const wide_unsigned distance = static_cast<wide_unsigned>(to) - static_cast<wide_unsigned>(from);
  const bool wraps = is_negative(from) && !is_negative(to) && distance < static_cast<wide_unsigned>(to);
  return detail::is_less(to, from) || wraps ? ~wide_unsigned{0} : distance;
}

/// Computes floor((x - lo) * bins / (hi - lo)) exactly, by multiplying by bins / (hi - lo) in fixed point.
/// That factor is rounded up, with twice as many fraction bits as hi - lo needs, so its error never carries a
/// quotient to the next integer. Narrow means that hi - lo is at most 2^32.
template <std::integral T, bool Narrow>
class even_integer_bins {
 public:
  even_integer_bins(wide_signed lo, wide_signed hi, std::uint32_t bins) : lo_(static_cast<offset>(lo)) {
    const auto first = max<wide_signed>(lo, std::numeric_limits<T>::lowest());
    const auto last = min<wide_signed>(hi - 1, std::numeric_limits<T>::max());
    if (first <= last) {
      first_ = static_cast<T>(first);
      last_ = static_cast<T>(last);
    }
    const auto width = static_cast<wide_unsigned>(hi - lo);
    whole_ = static_cast<std::uint32_t>(bins / width);
    wide_unsigned left = bins % width;
    for (int word = 0; word < (Narrow ? 1 : 2); ++word) {
      fraction_ = fraction_ << 64U | (left << 64U) / width;
      left = (left << 64U) % width;
    }
    fraction_ += left != 0 ? 1 : 0;
  }

  WEFT_ANYWHERE std::uint32_t operator()(T x) const {
    using product = std::conditional_t<Narrow, std::uint64_t, wide_unsigned>;
    constexpr unsigned bits = 8 * sizeof(offset);
    const offset from_lo = static_cast<offset>(x) - lo_;
    const product low = product{static_cast<offset>(fraction_)} * from_lo;
    const product high = product{static_cast<offset>(fraction_ >> bits)} * from_lo + (low >> bits);
    // With a choice between the two results, compilers put a branch around the multiplications.
    const std::uint32_t outside = x >= first_ && x <= last_ ? 0 : UINT32_MAX;
    return static_cast<std::uint32_t>(whole_ * from_lo + static_cast<offset>(high >> bits)) | outside;
  }

 private:
  using offset = std::conditional_t<Narrow, std::uint32_t, std::uint64_t>;

  offset lo_;
  T first_ = 1, last_ = 0;  // the values of T that are inside: none, at first
  std::uint32_t whole_ = 0;
  wide_unsigned fraction_ = 0;
};

/// For bounds whose types do not tell whether they are narrow.
template <std::integral T>
class even_either_bins {
 public:
  even_either_bins(wide_signed lo, wide_signed hi, std::uint32_t bins)
      : is_narrow_(hi - lo <= wide_signed{1} << 32U),
        narrow_(lo, is_narrow_ ? hi : lo + 1, bins),
        wide_(lo, hi, bins) {}

  WEFT_ANYWHERE std::uint32_t operator()(T x) const { return is_narrow_ ? narrow_(x) : wide_(x); }

 private:
  bool is_narrow_;
  even_integer_bins<T, true> narrow_;
  even_integer_bins<T, false> wide_;
};

/// Equal-width bins for 128-bit values or bounds. It bins the distance from lo, since hi - lo fits 64 bits.
template <integer Lo>
class even_wide_bins {
 public:
  even_wide_bins(Lo lo, std::uint64_t width, std::uint32_t bins) : lo_(lo), of_distance_(0, width, bins) {}

  template <integer T>
  WEFT_ANYWHERE std::uint32_t operator()(T x) const {
    return of_distance_(static_cast<std::uint64_t>(min(detail::distance_up(lo_, x), UINT64_MAX)));
  }

 private:
  Lo lo_;
  even_integer_bins<std::uint64_t, false> of_distance_;
};

/// Bins in double precision. It divides last, so a value exactly on an edge falls in the bin above.
class even_real_bins {
 public:
  even_real_bins(double lo, double hi, std::uint32_t bins)
      : lo_(lo), hi_(hi), scale_(std::isfinite((hi - lo) * 0x1p64) ? 1 : 0x1p-66), bins_(bins) {
    // This bounds the rounding of the factor, the shift and two operations, with room to spare.
    const double factor = bins / (hi - lo);
    const double error = (std::abs(lo) + std::abs(hi) + (hi - lo)) * factor * 0x1p-22;
    const bool fits_floats = error < 0.1 && factor > 0x1p-100 && factor < 0x1p100;
    if (!fits_floats) return;
    factor_ = static_cast<float>(factor);
    shift_ = static_cast<float>(-lo * factor - 0.5);
    sure_within_ = static_cast<float>(0.5 - error - 0x1p-20);
  }

  template <class T>
  using performs = operation<construction<double>, T>;

  template <class T>
  WEFT_ANYWHERE std::uint32_t operator()(T value) const {
    if constexpr (config::has_gpu && (std::same_as<T, float> || short_float<T>)) {
      // A GPU divides doubles slowly, so it uses floats for a value that is clearly inside a bin. Adding
      // `rounder` leaves the nearest integer in the low bits.
      constexpr float rounder = 0x1.8p23F;
      const float from_middle = detail::convert<float>(value) * factor_ + shift_;
      const auto bin =
          std::bit_cast<std::uint32_t>(from_middle + rounder) - std::bit_cast<std::uint32_t>(rounder);
      if (bin < bins_ && std::abs(from_middle - static_cast<float>(bin)) < sure_within_) return bin;
    }
    return exact_bin(detail::convert<double>(value), lo_, hi_, scale_, bins_);
  }

 private:
  // A tile has dozens of calls, and with a division in each it would overflow the instruction cache.
  WEFT_OUT_OF_LINE static std::uint32_t exact_bin(double x, double lo, double hi, double scale,
                                                  std::uint32_t bins) {
    const bool inside = x >= lo && x < hi;
    if (!inside) return bins;
    const double bin = (x * scale - lo * scale) * static_cast<double>(bins) / (hi * scale - lo * scale);
    return min(static_cast<std::uint32_t>(bin), bins - 1);
  }

  double lo_, hi_;
  double scale_;  // a power of two that keeps the widest ranges finite
  std::uint32_t bins_;
  float factor_ = 0, shift_ = 0, sure_within_ = 0;
};

/// The function for `count` bins of values of the type T. Throws std::invalid_argument unless lo < hi.
template <class T, class Lo, class Hi>
auto even_bins(const char* call, Lo lo, Hi hi, std::size_t count) {
  if (count > UINT32_MAX) throw_invalid(call, "there are more than 2^32 - 1 even bins", count);
  const auto bins = static_cast<std::uint32_t>(count);
  if constexpr (integer<T> && integer<Lo> && integer<Hi>) {
    if (!detail::is_less(lo, hi)) throw_invalid(call, "the range is empty: lo >= hi");
    const wide_unsigned width = detail::distance_up(lo, hi);
    if (width > UINT64_MAX) throw_invalid(call, "the range has more than 2^64 - 1 values");
    if constexpr (sizeof(T) > 8 || sizeof(Lo) > 8 || sizeof(Hi) > 8) {
      return even_wide_bins<Lo>(lo, static_cast<std::uint64_t>(width), bins);
    } else if constexpr (sizeof(Lo) <= 4 && sizeof(Hi) <= 4 && std::is_signed_v<Lo> == std::is_signed_v<Hi>) {
      return even_integer_bins<T, true>(lo, hi, bins);
    } else {
      return even_either_bins<T>(lo, hi, bins);
    }
  } else {
    const auto low = detail::convert<double>(lo);
    const auto high = detail::convert<double>(hi);
    if (low >= high) throw_invalid(call, "the range is empty: lo >= hi");
    if (!std::isfinite(low) || !std::isfinite(high)) throw_invalid(call, "lo or hi is infinite or NaN");
    return even_real_bins(low, high, bins);
  }
}

}  // namespace weft::inline WEFT_ABI::detail

// A hash of values and types that is the same in every process that has the same ones. What cannot be
// compared between processes is left out: addresses, padding, and the names of lambdas.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <ranges>
#include <string>
#include <typeinfo>

#include <weft/support/invoke.hpp>
#include <weft/support/words.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Whether bytes First up to Last of a T survive a round trip through bit_cast at compile time. It is not a
/// constant expression if one of them is padding, or if T holds a pointer or a union.
template <class T, std::size_t First, std::size_t Last>
constexpr bool keeps_bytes() {
  std::array<unsigned char, sizeof(T)> ones{};
  for (unsigned char& byte : ones) byte = 1;
  const auto back = std::bit_cast<std::array<unsigned char, sizeof(T)>>(std::bit_cast<T>(ones));
  for (std::size_t i = First; i != Last; ++i) {
    if (back[i] != 1) return false;
  }
  return true;
}

template <class T, std::size_t First, std::size_t Last>
concept value_bytes =
    std::is_trivially_copyable_v<T> && std::bool_constant<keeps_bytes<T, First, Last>()>::value;

class digest {
 public:
  [[nodiscard]] std::uint64_t value() const { return state_; }
  bool operator==(const digest&) const = default;

  /// All NaNs hash alike, and so do +0 and -0.
  template <class T>
  void add(const T& x) {
    if constexpr (std::floating_point<T>) {
      int exponent = 0;
      const T fraction = std::isfinite(x) ? std::frexp(x, &exponent) : T{0};
      mix(std::isnan(x) ? 1U : 0U);
      mix(x < 0 ? 1U : 0U);
      mix(static_cast<std::uint64_t>(std::isinf(x) ? INT32_MAX : exponent));
      mix(static_cast<std::uint64_t>(std::ldexp(std::abs(fraction), 64)));
    } else if constexpr (std::integral<T> && sizeof(T) <= 8) {
      mix(static_cast<std::uint64_t>(+x));
    } else if constexpr (std::is_pointer_v<T> || std::is_empty_v<T>) {
      return;
    } else if constexpr (requires { std::tuple_size<T>::value; } && !std::ranges::range<T>) {
      with_indices<std::tuple_size_v<T>>([&](auto... i) { (add(get<i.value>(x)), ...); });
    } else if constexpr (instance_of<T, std::optional>) {
      add(x.has_value());
      if (x) add(*x);
    } else if constexpr (owns_elements<T>) {
      add_each(x);
    } else if constexpr (value_bytes<T, 0, 0>) {
      add_bytes<T, 0, sizeof(T)>(reinterpret_cast<const unsigned char*>(std::addressof(x)));
    } else if constexpr (std::is_trivially_copyable_v<T> && !is_literal<T>) {
      add_words(x);
    }
  }

  template <class Range>
  void add_each(const Range& range) {
    for (const auto& element : range) add(element);
    add(std::ranges::size(range));
  }

  template <class T>
  void add_type() {
    if constexpr (std::is_arithmetic_v<T>) {  // long and long long may be one type in all but name
      add(tuple(sizeof(T), std::is_signed_v<T>, std::floating_point<T>));
    } else if constexpr (instance_of<T, tuple>) {
      with_indices<std::tuple_size_v<T>>(
          [&](auto... i) { (add_type<std::tuple_element_t<i.value, T>>(), ...); });
    } else {
      add(sizeof(T));
      add_name<T>();
    }
  }

  template <class T>
  void add_name() {
    static const std::uint64_t name = of_mangled(typeid(T).name());
    mix(name);
  }

 private:
  // Views are left out, except for strings, because they may point to memory that the host cannot read.
  template <class T>
  static constexpr bool owns_elements =
      std::ranges::sized_range<const T> && std::ranges::contiguous_range<const T> &&
      (!std::ranges::view<T> || std::is_convertible_v<T, std::string_view>);

  // Hashes a mangled name. Lambdas and types in unnamed namespaces give 0, since compilers name them
  // differently. weft's inline namespace is removed, since it depends on the back end.
  static std::uint64_t of_mangled(std::string name) {
    for (const char* local : {"Ul", "$_", "_GLOBAL__N", "__nv_dl_", "__nv_hdl_"}) {
      if (name.find(local) != std::string::npos) return 0;
    }
    const std::string_view abi = WEFT_QUOTE(WEFT_ABI);
    const std::string spelled = std::to_string(abi.size()).append(abi);
    for (std::size_t at = 0; (at = name.find(spelled, at)) != std::string::npos;)
      name.erase(at, spelled.size());
    digest all;
    all.add(name);
    return all.value();
  }

  template <class T, std::size_t First, std::size_t Last>
  void add_bytes(const unsigned char* bytes) {
    if constexpr (value_bytes<T, First, Last>) {
      for (std::size_t i = First; i < Last; ++i) mix(bytes[i]);
    } else if constexpr (Last - First > 1) {
      add_bytes<T, First, (First + Last) / 2>(bytes);
      add_bytes<T, (First + Last) / 2, Last>(bytes);
    }
  }

  // For types that cannot be inspected at compile time. A word whose value looks like an address hashes as 0.
  template <class T>
  void add_words(const T& x) {
    uninitialized_slot<T> copy;
    if (!detail::clear_padding(detail::construct_at(&copy.value, x))) return;
    std::array<std::uint64_t, ceil_div(sizeof(T), 8)> words{};
    std::memcpy(words.data(), static_cast<const void*>(&copy), sizeof(T));
    for (const std::uint64_t word : words) {
      const bool may_be_address = alignof(T) >= alignof(void*) && word >> 40U != 0 && word >> 48U == 0;
      mix(may_be_address ? 0 : word);
    }
  }

  // SplitMix64's step.
  void mix(std::uint64_t word) {
    std::uint64_t z = (state_ ^ word) + 0x9E37'79B9'7F4A'7C15U;
    z = (z ^ z >> 30U) * 0xBF58'476D'1CE4'E5B9U;
    z = (z ^ z >> 27U) * 0x94D0'49BB'1331'11EBU;
    state_ = z ^ z >> 31U;
  }

  std::uint64_t state_ = 0;
};

}  // namespace weft::inline WEFT_ABI::detail

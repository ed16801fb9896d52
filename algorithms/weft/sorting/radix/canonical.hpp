// Reduces a radix sort to a form that many share, so that they share kernels too. Its direction and its keys'
// signedness become run-time masks, and contiguous integers and values keep only their size and alignment.
#pragma once

#include <weft/sorting/keys/ordering.hpp>
#include <weft/sorting/tile.hpp>

namespace weft::inline WEFT_ABI::detail {

/// All that a sort needs to know of a value.
template <std::size_t Bytes, std::size_t Alignment>
struct WEFT_RAW_BYTES(Alignment) raw_value {
  using unit = std::conditional_t<Alignment % 8 == 0, std::uint64_t, word_for<Alignment>>;
  unit units[Bytes / sizeof(unit)];
};

/// The same memory, with arrays of integer keys as unsigned words and arrays of values as raw ones. `Proj`
/// finds a record's key, and is void for a view of values. Floats keep their type, since choosing their code
/// at run time would cost integers three instructions where a mask costs one. The casts break no aliasing
/// in practice: a kernel sees only the new type, and even the emulator's launch is opaque to the compiler.
template <class Proj, class View>
auto as_words(const View& view) {
  using T = typename View::value_type;
  constexpr bool integers =
      std::same_as<Proj, std::identity> && coded_number<T> && !binary_float<T> && sizeof(T) <= 8;
  if constexpr (instance_of<View, zip_view> && instance_of<Proj, key_of_pair>) {
    return view.across([](const auto& keys, const auto& values) {
      return views::zip(detail::as_words<std::identity>(keys), detail::as_words<void>(values));
    });
  } else if constexpr (instance_of<View, zip_view>) {
    return view.across([](const auto&... branch) { return views::zip(detail::as_words<Proj>(branch)...); });
  } else if constexpr (is_span<View> &&
                       (integers || (std::is_void_v<Proj> && std::is_trivially_copyable_v<T>))) {
    using word = std::conditional_t<integers, number_bits<T>, raw_value<sizeof(T), alignof(T)>>;
    return device_span<word>(reinterpret_cast<word*>(view.data()), view.extent());
  } else {
    return view;
  }
}

/// The key is a float, an unsigned word or a tuple of such words, so flipping bits of it reverses its order.
template <class Record, class Proj = std::identity>
inline constexpr bool maskable =
    std::same_as<Proj, std::identity> && (binary_float<Record> || std::same_as<Record, number_bits<Record>>);
template <class... T>
// NOLINTNEXTLINE(misc-redundant-expression): two members may be alike
inline constexpr bool maskable<tuple<T...>> = ((maskable<T> && std::integral<T>) && ...);
template <class Key, class Value>
inline constexpr bool maskable<tuple<Key, Value>, key_of_pair<std::identity>> = maskable<Key>;

/// Flips the bits of `key` that are set just below bit `top` of `mask`, and lowers `top` past them.
template <class Key, class Code>
WEFT_DEVICE_INLINE void flip_bits(Key& key, Code mask, int& top) {
  if constexpr (instance_of<Key, tuple>) {
    with_indices<std::tuple_size_v<Key>>(
        [&](auto... i) { (detail::flip_bits(weft::get<i.value>(key), mask, top), ...); });
  } else {
    top -= code_bits<Key>;
    number_bits<Key> raw = 0;
    WEFT_COPY_BYTES(&raw, static_cast<const void*>(&key), sizeof(Key));
    raw ^= static_cast<number_bits<Key>>(mask >> top);
    WEFT_COPY_BYTES(static_cast<void*>(&key), &raw, sizeof(Key));
  }
}

/// An ascending coder with a mask. If `MasksKeys`, that is applied to a key as its record is loaded and again
/// as it is stored. Otherwise it is applied to the code, each of the many times that a block asks for it.
template <class Record, class Comp, class Proj, bool Stable, bool MasksKeys = false>
struct masked_coder : radix_coder<Record, Comp, Proj, Stable> {
  using code = typename radix_coder<Record, Comp, Proj, Stable>::code;

  code mask;

  /// Converts a record in memory to one that a block holds, or back.
  template <class X>
  WEFT_DEVICE_INLINE decltype(auto) masked(X&& x) const {
    if constexpr (MasksKeys) {
      Record record = x;
      int top = masked_coder::bits;
      detail::flip_bits(detail::invoke(on_device{}, this->order.projection(), record), mask, top);
      return record;
    } else {
      return std::forward<X>(x);
    }
  }

  /// Converts an ascending code to one in the sort's direction, or back.
  WEFT_DEVICE_INLINE code masked_code(code c) const { return MasksKeys ? c : c ^ mask; }
};

/// Returns the view to sort and its masked_coder.
template <bool Stable, class Data, class Comp, class Proj>
auto canonical_sort(const Data& data, const ordering<Comp, Proj>& order) {
  using given = radix_coder<typename Data::value_type, Comp, Proj, Stable>;
  using key = typename given::key;
  using comp = typename given::ascending;
  using record = typename decltype(detail::as_words<Proj>(data))::value_type;
  const ordering<comp, Proj> ascending(detail::ascending_form(order.comparator()), order.projection());
  const auto reversal = low_bits<typename given::code>(code_direction<Comp, key> < 0 ? given::bits : 0);
  // A float descends if it is negated. That would not reverse the other comparators, which give the NaNs or
  // the zeros a fixed code. An integer's mask also has its sign bit, which is the code of 0.
  if constexpr (std::same_as<comp, std::less<>> && given::words == 1 && maskable<record, Proj>) {
    key zero{};  // nvcc 12.0 crashes if it can fold the code of a constant
    const auto mask = reversal ^ (binary_float<key> ? reversal >> 1U : detail::code_of<given::ties>(zero));
    return std::pair(detail::as_words<Proj>(data),
                     masked_coder<record, comp, Proj, given::stable, true>{{ascending}, mask});
  } else {
    return std::pair(
        data, masked_coder<typename Data::value_type, comp, Proj, given::stable>{{ascending}, reversal});
  }
}

}  // namespace weft::inline WEFT_ABI::detail

// The proxy for an element of a std::vector<bool>. Neighbours share a word, so only one thread may write
// them.
#pragma once

#include <vector>

#include <weft/support/tuple.hpp>

namespace weft::inline WEFT_ABI::detail {

using bit_reference = std::vector<bool>::reference;

template <>
struct owned<bit_reference> : std::type_identity<bool> {};

/// Reference is such a proxy, or a pair or a tuple of any library's with one in it.
template <class Reference>
inline constexpr bool refers_to_bits = std::same_as<Reference, bit_reference>;
template <template <class...> class Proxy, class... Member>
inline constexpr bool refers_to_bits<Proxy<Member...>> =
    // NOLINTNEXTLINE(misc-redundant-expression): two members may be alike
    std::same_as<Proxy<Member...>, bit_reference> || (refers_to_bits<Member> || ...);

}  // namespace weft::inline WEFT_ABI::detail

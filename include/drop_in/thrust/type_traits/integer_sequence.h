// The sequences of integers.
#pragma once

#include <weft/config/compiler.hpp>

#if defined(WEFT_BACKEND_CUDA)
#include_next <thrust/type_traits/integer_sequence.h>
#endif

#include <thrust/detail/weft/vocabulary.hpp>

namespace thrust {

using detail::standard::index_sequence;
using detail::standard::integer_sequence;
using detail::standard::make_index_sequence;
using detail::standard::make_integer_sequence;

namespace detail {

template <class T, T... I>
integer_sequence<T, static_cast<T>(sizeof...(I) - 1 - I)...> reversed(integer_sequence<T, I...>);
template <class T, T Front, T... I>
integer_sequence<T, Front, I...> with_front(integer_sequence<T, I...>);
template <class T, T Back, T... I>
integer_sequence<T, I..., Back> with_back(integer_sequence<T, I...>);

}  // namespace detail

template <class T, std::size_t N>
using make_reversed_integer_sequence =
    decltype(detail::reversed(make_integer_sequence<T, static_cast<T>(N)>{}));
template <std::size_t N>
using make_reversed_index_sequence = make_reversed_integer_sequence<std::size_t, N>;

template <class T, T Value, class Sequence>
using integer_sequence_push_front = decltype(detail::with_front<T, Value>(Sequence{}));
template <class T, T Value, class Sequence>
using integer_sequence_push_back = decltype(detail::with_back<T, Value>(Sequence{}));

}  // namespace thrust

// A memo keeps the results of a user's transform from one sweep of a tile to the next, so that the function
// runs once on each element. This finds a pipeline's transforms; each engine has a cursor that keeps their
// results.
#pragma once

#include <weft/views/detail/windows.hpp>
#include <weft/views/transform.hpp>
#include <weft/views/zip.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Step is a transform whose function may be costly, and gives a value that can be kept as bytes.
template <class Step>
concept memoisable = instance_of<Step, transform_view> && !trivial_function<typename Step::function_type> &&
                     std::same_as<typename Step::reference, typename Step::value_type> &&
                     device_element<typename Step::value_type>;

template <class Step>
using source_of = std::remove_cvref_t<decltype(std::declval<const Step&>().inner())>;

template <class V, class Wants>
struct steps_beneath {
  using type = type_list<>;
};

/// The steps of the pipeline V, itself included, for which `Wants::holds<Step>()`.
template <class V, class Wants>
using steps_in = decltype(typename steps_beneath<V, Wants>::type{} +
                          std::conditional_t<Wants::template holds<V>(), type_list<V>, type_list<>>{});

template <class V, class Wants>
  requires(!V::traits.leaf && requires { typename source_of<V>; })
struct steps_beneath<V, Wants> {
  using type = steps_in<source_of<V>, Wants>;
};
template <class... V, class Wants>
struct steps_beneath<zip_view<V...>, Wants> {
  using type = decltype((type_list<>{} + ... + steps_in<V, Wants>{}));
};

template <class Zip, class Wants>
struct steps_beneath<windows_view<Zip>, Wants> {
  using type = steps_in<typename windows_view<Zip>::slice_type, Wants>;
};

template <class T, class List>
inline constexpr bool is_listed = false;
template <class T, class... U>
inline constexpr bool is_listed<T, type_list<U...>> = (std::same_as<T, U> || ...);

}  // namespace weft::inline WEFT_ABI::detail

// Thrust's iterators as weft's views, for the algorithms here and for weft's own.
#pragma once

#include <thrust/detail/weft/iterator/indirect.hpp>
#include <thrust/detail/weft/iterator/outputs.hpp>
#include <thrust/detail/weft/iterator/zip.hpp>

#include <weft/views/discard.hpp>
#include <weft/views/iota.hpp>
#include <weft/views/transform.hpp>
#include <weft/views/zip.hpp>

namespace thrust {
namespace detail {

/// What a user's function is given for one of the engine's elements.
template <class X>
WEFT_ANYWHERE decltype(auto) opened(X& x) {
  if constexpr (wd::instance_of<X, bytes_of>) {
    return x.get();
  } else if constexpr (zipped<X>) {
    return wd::owned_t<X>(x);
  } else {
    return (x);
  }
}

template <class Element, class X>
WEFT_ANYWHERE Element closed(X&& x) {
  if constexpr (wd::instance_of<Element, bytes_of>) {
    return Element::from(static_cast<typename Element::type>(static_cast<X&&>(x)));
  } else {
    return static_cast<Element>(static_cast<X&&>(x));
  }
}

/// A user's function as the engine calls it. Its result is spelled out, since nvcc hides a __device__
/// lambda's from the host.
template <class Result, class F>
struct typed_call : wd::composite {
  F f;

  template <class Site, class... X>
  WEFT_ANYWHERE typename Result::type operator()(Site /*site*/, X&&... x) {
    return detail::closed<typename Result::type>(Site::call(f, detail::opened(x)...));
  }
};

template <class Result, class F>
WEFT_ANYWHERE typed_call<std::type_identity<Result>, F> giving(const F& f) {
  return {{}, f};
}

/// Gives a zip's elements as a zip_iterator does.
struct as_zipped : wd::composite {
  static constexpr bool keeps_references = true;

  template <class Site, class... X>
  WEFT_ANYWHERE tuple_of_iterator_references<X...> operator()(Site /*site*/,
                                                              const ::weft::tuple<X...>& t) const {
    return wd::with_indices<sizeof...(X)>(
        [&](auto... i) { return tuple_of_iterator_references<X...>(::weft::get<i.value>(t)...); });
  }
};

/// Any iterator that can jump, dereferenced where the call runs.
template <class It, bool OnDevice = false>
class iterator_view : public wd::view_interface<iterator_view<It, OnDevice>> {
 public:
  using value_type = value_or_any<It>;
  using reference = std::conditional_t<std::is_rvalue_reference_v<element_t<It>>, value_type, element_t<It>>;
  using columns = wd::type_list<value_type>;
  static constexpr wd::view_traits traits{
      .leaf = true,
      .on_device = OnDevice,
      .concurrent = !std::same_as<reference, std::vector<bool>::reference>};

  WEFT_ANYWHERE iterator_view(const It& first, std::size_t size) : first_(first), size_(size) {}

  [[nodiscard]] WEFT_ANYWHERE std::size_t extent() const { return size_; }
  template <class Site>
  WEFT_ANYWHERE reference at(Site /*site*/, std::size_t i) const {
    return detail::element(detail::after(*first_, i));
  }
  [[nodiscard]] WEFT_ANYWHERE iterator_view slice(std::size_t first, std::size_t count) const {
    return {detail::after(*first_, first), count};
  }
  template <class Map>
  WEFT_ANYWHERE iterator_view rebuild(Map& /*map*/) const {
    return *this;
  }

 private:
  wd::box<It> first_;
  std::size_t size_;
};

/// Its elements, and those of every iterator that it is made of, can move through a kernel as they are.
template <class It>
inline constexpr bool plain = ::weft::device_element<value_or_any<It>>;
template <class F, class It, class R, class V>
inline constexpr bool plain<transform_iterator<F, It, R, V>> =
    plain<It> && ::weft::device_element<it_value_t<transform_iterator<F, It, R, V>>>;
template <class It>
concept plain_member = plain<It> && std::same_as<wd::owned_t<element_t<It>>, it_value_t<It>>;
template <plain_member... It>
inline constexpr bool plain<zip_iterator<tuple<It...>>> = true;
template <class Members>
inline constexpr bool plain<zip_iterator<Members>> = false;

/// Only a GPU can dereference it.
template <class It>
concept out_of_reach = gpu_system<iterator_system_t<It>> && !std::is_reference_v<it_reference_t<It>>;

/// The view of `count` elements. Runs says where the call runs, or is `unknown` if that is not decided yet.
/// A zip or a transform becomes weft's own, so that the memory beneath it is loaded in vectors.
template <wd::space Runs, class It>
WEFT_ANYWHERE auto view_of(const It& it, std::size_t count) {
  using enum wd::space;
  if constexpr (is_contiguous_iterator_v<It>) {
    constexpr wd::space lies = Runs == host && out_of_reach<It>      ? unknown  // so that it is refused
                               : Runs == unknown && out_of_reach<It> ? device
                                                                     : Runs;
    auto* data = thrust::unwrap_contiguous_iterator(it);
    return wd::span_view<std::remove_pointer_t<decltype(data)>, lies>(data, count);
  } else if constexpr (!jumps<It>) {
    return wd::foreign_view<It>(it, count);
  } else if constexpr (wd::instance_of<It, counting_iterator> && std::integral<it_value_t<It>>) {
    return wd::iota_view<it_value_t<It>>(*it, count);
  } else if constexpr (wd::instance_of<It, constant_iterator>) {
    return wd::repeat_view<it_value_t<It>>(*it, count);
  } else if constexpr (wd::instance_of<It, discard_iterator>) {
    return wd::discard_view(count);
  } else if constexpr (wd::instance_of<It, transform_iterator> && plain<It> &&
                       std::same_as<it_reference_t<It>, it_value_t<It>>) {
    return ::weft::views::transform(detail::view_of<Runs>(it.base(), count),
                                    detail::giving<it_value_t<It>>(it.functor()));
  } else if constexpr (wd::instance_of<It, zip_iterator> && plain<It>) {
    return wd::with_indices<tuple_size<it_value_t<It>>::value>([&](auto... i) {
      return ::weft::views::transform(
          ::weft::views::zip(detail::view_of<Runs>(thrust::get<i.value>(it.get_iterator_tuple()), count)...),
          as_zipped{});
    });
  } else {
    constexpr bool on_gpu = Runs == unknown && out_of_reach<It>;
    return iterator_view<It, on_gpu>(it, count);
  }
}

}  // namespace detail

/// How weft's algorithms take Thrust's iterators. What only the host can read is left to them to stage.
template <class It>
  requires detail::tagged_pointer<It> ||
           (std::derived_from<It, detail::facade_base<It>> &&
            (is_contiguous_iterator_v<It> || !std::same_as<iterator_system_t<It>, host_system_tag>))
WEFT_ANYWHERE auto weft_view_at(const It& it, std::size_t count) {
  return detail::view_of<detail::wd::space::unknown>(it, count);
}

}  // namespace thrust

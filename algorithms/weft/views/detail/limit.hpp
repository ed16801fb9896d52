// A prefix of a dense view, up to a length that may be known only on the device.
#pragma once

#include <weft/views/detail/lookup.hpp>

namespace weft::inline WEFT_ABI::detail {

/// A length that the host knows. Any other Length reads device memory, so only a kernel may call it.
struct known_length {
  std::size_t value;
  WEFT_ANYWHERE std::size_t operator()() const { return value; }
};

template <class V>
struct length_of {
  V view;
  std::size_t more;
  WEFT_ANYWHERE std::size_t operator()() const { return view.live() + more; }
};

template <class V, class Length>
class limit_view : public step_view<limit_view<V, Length>, V> {
  static constexpr bool known = std::same_as<Length, known_length>;

 public:
  using value_type = typename V::value_type;
  using reference = typename V::reference;
  static constexpr view_traits traits = [] {
    view_traits t = V::traits;
    t.leaf = false;
    t.device_sized = t.device_sized || !known;
    t.unbounded = t.unbounded && !known;
    return t;
  }();

  WEFT_ANYWHERE limit_view(V base, Length length)
      : limit_view::step_view(std::move(base)), length_(std::move(length)) {}

  [[nodiscard]] WEFT_ANYWHERE std::size_t extent() const {
    if constexpr (known) {
      return min(this->inner().extent(), length_());
    } else {
      return this->inner().extent();
    }
  }
  [[nodiscard]] WEFT_ANYWHERE std::size_t live() const { return min(live_extent(this->inner()), length_()); }
  template <class Site>
  WEFT_ANYWHERE reference at(Site site, std::size_t i) const {
    return this->inner().at(site, i);
  }
  template <class Map>
  WEFT_ANYWHERE auto rebuild(Map& map) const {
    return limit_view<decltype(map(this->inner())), Length>(map(this->inner()), length_);
  }

  [[nodiscard]] std::size_t limit() const { return length_(); }

  template <class F>
  void touch(const element_access& at, F& f) const {
    this->inner().touch(known ? at : at.first_only(), f);
  }

  template <class Tile>
  struct cursor : cursor_t<V, Tile> {
    WEFT_ANYWHERE cursor(const limit_view& view, Tile& tile) : cursor_t<V, Tile>(view.inner(), tile) {}
  };

 private:
  Length length_;
};

template <class V, class Length>
WEFT_ANYWHERE auto limited(const V& view, const Length& length) {
  if constexpr (sliceable<V> && std::same_as<Length, known_length>) {
    return view.slice(0, min(view.extent(), length()));
  } else {
    return limit_view<V, Length>(view, length);
  }
}

/// The whole buffer behind a stored view, without the device-side length that may limit it.
template <class V>
WEFT_ANYWHERE auto all_room_of(const V& stored) {
  if constexpr (V::traits.device_sized) {
    return stored.inner();
  } else {
    return stored;
  }
}

/// If `model` is device-sized, limits `view` to the true length of `model` plus `more`. The extent of `view`
/// must be that of `model` plus `more`.
template <class V, class Model>
WEFT_ANYWHERE auto as_long_as(const V& view, const Model& model, std::size_t more = 0) {
  if constexpr (Model::traits.device_sized) {
    return detail::limited(view, length_of<Model>{model, more});
  } else {
    return view;
  }
}

}  // namespace weft::inline WEFT_ABI::detail

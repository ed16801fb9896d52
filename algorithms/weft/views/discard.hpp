// An output that keeps nothing.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/pipeline/view.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

struct discarded {
  template <class T>
  // NOLINTNEXTLINE(misc-unconventional-assign-operator): stands for a reference
  WEFT_ANYWHERE const discarded& operator=(const T& /*value*/) const {
    return *this;
  }
};

class discard_view : public view_interface<discard_view> {
 public:
  using value_type = discarded;
  using reference = discarded;
  using columns = type_list<>;
  static constexpr view_traits traits{.leaf = true};

  WEFT_ANYWHERE explicit discard_view(std::size_t size) : size_(size) {}

  [[nodiscard]] WEFT_ANYWHERE std::size_t extent() const { return size_; }
  template <class Site>
  WEFT_ANYWHERE discarded at(Site /*site*/, std::size_t /*i*/) const {
    return {};
  }
  [[nodiscard]] static WEFT_ANYWHERE discard_view slice(std::size_t /*first*/, std::size_t count) {
    return discard_view(count);
  }
  template <class Map>
  WEFT_ANYWHERE discard_view rebuild(Map& /*map*/) const {
    return *this;
  }

 private:
  std::size_t size_;
};

}  // namespace detail

/// An output of any size and type, also as a member of a zip. `discard.begin()` is its iterator.
WEFT_CONSTANT detail::discard_view discard{PTRDIFF_MAX};

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>

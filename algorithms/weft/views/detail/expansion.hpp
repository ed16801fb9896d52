// The view that views::expand is rebuilt as. Each output position finds the input element that owns it by a
// load-balancing search, so work is divided evenly whatever the sizes are.
#pragma once

#include <weft/support/bisect.hpp>
#include <weft/views/detail/offsets.hpp>

namespace weft::inline WEFT_ABI::detail {

/// An input element whose size is not 0, and the first output position that it owns.
template <class T>
struct owner {
  std::size_t start;
  T element;
};

/// (element, rank). An element that is not trivially copied is held by reference.
template <class T, class Rank>
using ranked_t = tuple<std::conditional_t<device_element<T>, T, const T&>, Rank>;

/// If DeviceSized, only the device knows the number of output positions, which is `*total`.
template <class Owners, class Rank, bool DeviceSized>
class expansion : public leaf_view<expansion<Owners, Rank, DeviceSized>,
                                   tuple<decltype(Owners::value_type::element), Rank>> {
 public:
  using reference = ranked_t<decltype(Owners::value_type::element), Rank>;
  static constexpr view_traits traits{
      .leaf = true, .expansions = 1, .device_sized = DeviceSized, .unbounded = DeviceSized};

  WEFT_ANYWHERE expansion(Owners owners, std::size_t first, std::size_t size,
                          const std::size_t* total = nullptr)
      : expansion::leaf_view(size), owners_(std::move(owners)), first_(first), total_(total) {}

  [[nodiscard]] WEFT_ANYWHERE std::size_t live() const { return *total_; }

  template <class Site>
  WEFT_ANYWHERE reference at(Site site, std::size_t i) const {
    if constexpr (std::same_as<Site, on_host>) {
      // Each CPU thread has its own copy of the view and mostly reads in order, so the last owner is cached.
      if (!owns(last_, position(i))) last_ = owns(last_ + 1, position(i)) ? last_ + 1 : owner_of(position(i));
      return ranked(site, last_, i);
    } else {
      return ranked(site, owner_of(position(i)), i);
    }
  }
  [[nodiscard]] WEFT_ANYWHERE expansion slice(std::size_t first, std::size_t count) const {
    return {owners_, first_ + first, count};
  }

  [[nodiscard]] WEFT_ANYWHERE std::size_t owner_count() const { return live_extent(owners_); }
  [[nodiscard]] WEFT_ANYWHERE std::size_t start(std::size_t k) const {
    return owners_.at(on_host{}, k).start;
  }
  [[nodiscard]] WEFT_ANYWHERE std::size_t position(std::size_t i) const { return first_ + i; }

  /// Element i, whose owner is known to be number k.
  template <class Site>
  WEFT_ANYWHERE reference ranked(Site site, std::size_t k, std::size_t i) const {
    const auto& found = owners_.at(site, k);
    return {found.element, static_cast<Rank>(position(i) - found.start)};
  }

 private:
  [[nodiscard]] WEFT_ANYWHERE bool owns(std::size_t k, std::size_t p) const {
    return k < owner_count() && start(k) <= p && (k + 1 == owner_count() || p < start(k + 1));
  }

  [[nodiscard]] WEFT_ANYWHERE std::size_t owner_of(std::size_t p) const {
    return detail::bisect(std::size_t{1}, owner_count(), [&](std::size_t k) { return start(k) <= p; }) - 1;
  }

  Owners owners_;
  std::size_t first_;
  const std::size_t* total_;
  mutable std::size_t last_ = 0;
};

template <class V>
inline constexpr bool is_expansion = false;
template <class Owners, class Rank, bool DeviceSized>
inline constexpr bool is_expansion<expansion<Owners, Rank, DeviceSized>> = true;

}  // namespace weft::inline WEFT_ABI::detail

// The windows of adjacent<N> over a view that can be indexed. They are a zip of N shifted slices, under a
// type of its own so that an engine can read each element once instead of N times.
#pragma once

#include <weft/pipeline/direct_tile.hpp>
#include <weft/views/zip.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class Zip>
class windows_view : public step_view<windows_view<Zip>, Zip> {
 public:
  using value_type = typename Zip::value_type;
  using reference = typename Zip::reference;
  using slice_type = std::remove_cvref_t<decltype(std::declval<const Zip&>().template branch<0>())>;
  using columns = typename slice_type::columns;
  static constexpr view_traits traits = Zip::traits;

  WEFT_ANYWHERE explicit windows_view(Zip slices) : windows_view::step_view(std::move(slices)) {}

  template <class Site>
  WEFT_ANYWHERE reference at(Site site, std::size_t i) const {
    return this->inner().at(site, i);
  }
  [[nodiscard]] WEFT_ANYWHERE windows_view slice(std::size_t first, std::size_t count) const {
    return windows_view(this->inner().slice(first, count));
  }
  template <class Map>
  WEFT_ANYWHERE auto rebuild(Map& map) const {
    return windows_view<decltype(map(this->inner()))>(map(this->inner()));
  }
  template <std::size_t I>
  [[nodiscard]] WEFT_ANYWHERE const slice_type& branch() const {
    return this->inner().template branch<I>();
  }

  template <class Tile>
  using cursor = direct_leaf<windows_view>;
};

}  // namespace weft::inline WEFT_ABI::detail

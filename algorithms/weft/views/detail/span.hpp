// The base of a pipeline's sources, and the source for contiguous memory.
#pragma once

#include <weft/memory/device_iterator.hpp>
#include <weft/pipeline/view.hpp>
#include <weft/support/layout_check.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The base of a view that has no source, and gives each of its elements by `at(site, i)`. The view replaces
/// `reference` if that gives more than a Value, and `columns` if it reads no memory.
template <class Derived, class Value>
class leaf_view : public view_interface<Derived> {
 public:
  using value_type = Value;
  using reference = Value;
  using columns = type_list<Value>;
  static constexpr view_traits traits{.leaf = true};

  WEFT_ANYWHERE explicit leaf_view(std::size_t size) : size_(size) {}

  [[nodiscard]] WEFT_ANYWHERE std::size_t extent() const { return size_; }
  template <class Map>
  WEFT_ANYWHERE Derived rebuild(Map& /*map*/) const {
    return static_cast<const Derived&>(*this);
  }

 private:
  std::size_t size_;
};

/// Which memory a range lies in, as far as its type tells. For `unknown` the runtime is asked.
enum class space { unknown, host, device };

template <class T, space Space>
class span_view : public leaf_view<span_view<T, Space>, std::remove_const_t<T>> {
 public:
  using reference = T&;
  static constexpr view_traits traits{.leaf = true,
                                      .in_memory = true,
                                      .on_device = Space == space::device,
                                      .on_host = Space == space::host,
                                      .may_read_host = Space != space::device};

  WEFT_ANYWHERE span_view(T* data, std::size_t size) : span_view::leaf_view(size), data_(data) {}

  [[nodiscard]] WEFT_ANYWHERE T* data() const {
    check_layout<T>();
    return data_;
  }
  template <class Site>
  WEFT_ANYWHERE T& at(Site /*site*/, std::size_t i) const {
    return data()[i];
  }
  [[nodiscard]] WEFT_ANYWHERE span_view slice(std::size_t first, std::size_t count) const {
    return {data_ + first, count};
  }

  template <class F>
  void touch(const element_access& at, F& f) const {
    detail::touch_array(data_, at, f);
  }

  using iterator = std::conditional_t<Space == space::device, device_iterator<T>, T*>;
  [[nodiscard]] WEFT_ANYWHERE iterator begin() const { return iterator(data_); }
  [[nodiscard]] WEFT_ANYWHERE iterator end() const { return iterator(data_ + this->extent()); }

 private:
  T* data_;
};

template <class V>
inline constexpr bool is_span = false;
template <class T, space Space>
inline constexpr bool is_span<span_view<T, Space>> = true;

}  // namespace weft::inline WEFT_ABI::detail

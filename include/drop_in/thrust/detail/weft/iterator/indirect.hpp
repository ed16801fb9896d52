// The iterators that give another's elements in another order, from another start, or for another system.
#pragma once

#include <thrust/detail/weft/iterator/facade.hpp>
#include <thrust/detail/weft/pointer.hpp>

namespace thrust {

/// Gives `elements[*indices]`.
template <class Elements, class Indices>
class permutation_iterator
    : public iterator_adaptor<
          permutation_iterator<Elements, Indices>, Indices, detail::it_value_t<Elements>,
          detail::minimum_system_t<iterator_system_t<Elements>, iterator_system_t<Indices>>, use_default,
          detail::it_reference_t<Elements>> {
 public:
  permutation_iterator() = default;
  WEFT_ANYWHERE explicit permutation_iterator(Elements elements, Indices indices)
      : permutation_iterator::iterator_adaptor(indices), elements_(elements) {}
  template <std::convertible_to<Elements> OtherElements, std::convertible_to<Indices> OtherIndices>
  WEFT_ANYWHERE permutation_iterator(const permutation_iterator<OtherElements, OtherIndices>& other)
      : permutation_iterator(other.elements_, other.base()) {}

 private:
  friend iterator_core_access;
  template <class, class>
  friend class permutation_iterator;

  WEFT_ANYWHERE detail::it_reference_t<Elements> dereference() const {
    const detail::it_value_t<Indices> index = *this->base();
    return *(elements_ + static_cast<detail::it_difference_t<Elements>>(index));
  }

  Elements elements_;
};

template <class Elements, class Indices>
WEFT_ANYWHERE permutation_iterator<Elements, Indices> make_permutation_iterator(Elements elements,
                                                                                Indices indices) {
  return permutation_iterator<Elements, Indices>(elements, indices);
}

template <class It>
class reverse_iterator : public iterator_adaptor<reverse_iterator<It>, std::remove_const_t<It>> {
  using base_iterator = std::remove_const_t<It>;

 public:
  reverse_iterator() = default;
  WEFT_ANYWHERE explicit reverse_iterator(It end) : reverse_iterator::iterator_adaptor(end) {}
  template <std::convertible_to<base_iterator> Other>
  WEFT_ANYWHERE reverse_iterator(const reverse_iterator<Other>& other) : reverse_iterator(other.base()) {}

 private:
  friend iterator_core_access;

  WEFT_ANYWHERE detail::it_reference_t<base_iterator> dereference() const {
    return *thrust::prev(this->base());
  }
  WEFT_ANYWHERE void increment() { --this->base_reference(); }
  WEFT_ANYWHERE void decrement() { ++this->base_reference(); }
  WEFT_ANYWHERE void advance(std::ptrdiff_t n) { thrust::advance(this->base_reference(), -n); }
  template <class Other>
  WEFT_ANYWHERE detail::it_difference_t<base_iterator> distance_to(const Other& other) const {
    return this->base() - other.base();
  }
};

template <class It>
WEFT_ANYWHERE reverse_iterator<It> make_reverse_iterator(It end) {
  return reverse_iterator<It>(end);
}

/// Gives `it[offset]`. The offset is a number, or an iterator that is read at each use.
template <class It, class Offset = detail::it_difference_t<It>>
class offset_iterator : public iterator_adaptor<offset_iterator<It, Offset>, It> {
  using difference = detail::it_difference_t<It>;

 public:
  WEFT_ANYWHERE offset_iterator(It it = {}, Offset offset = {})
      : offset_iterator::iterator_adaptor(it), offset_(offset) {}

  WEFT_ANYWHERE const Offset& offset() const { return offset_; }
  WEFT_ANYWHERE Offset& offset() { return offset_; }

 private:
  friend iterator_core_access;

  WEFT_ANYWHERE It position() const {
    if constexpr (detail::iterator<Offset>) {
      return this->base() + static_cast<difference>(detail::it_value_t<Offset>(*offset_));
    } else {
      return this->base() + static_cast<difference>(offset_);
    }
  }

  WEFT_ANYWHERE detail::it_reference_t<It> dereference() const { return *position(); }
  WEFT_ANYWHERE bool equal(const offset_iterator& other) const { return position() == other.position(); }
  WEFT_ANYWHERE difference distance_to(const offset_iterator& other) const {
    return other.position() - position();
  }
  WEFT_ANYWHERE void increment() { advance(1); }
  WEFT_ANYWHERE void decrement() { advance(-1); }
  WEFT_ANYWHERE void advance(difference n) {
    if constexpr (detail::iterator<Offset>) {
      this->base_reference() += n;
    } else {
      offset_ = static_cast<Offset>(offset_ + n);
    }
  }

  Offset offset_;
};

template <class It>
WEFT_GUIDE offset_iterator(It) -> offset_iterator<It>;
template <class It, class Offset>
WEFT_GUIDE offset_iterator(offset_iterator<It, Offset>) -> offset_iterator<It, Offset>;

namespace detail {

/// It, as an iterator of System. With a pointer it is the iterator of a vector.
template <class It, class System = iterator_system_t<It>>
class normal_iterator : public iterator_adaptor<normal_iterator<It, System>, It, use_default, System> {
 public:
  using contiguous_type = std::conditional_t<is_contiguous_iterator_v<It>, normal_iterator, void>;

  normal_iterator() = default;
  WEFT_ANYWHERE normal_iterator(It it) : normal_iterator::iterator_adaptor(it) {}
  template <std::convertible_to<It> Other>
  WEFT_ANYWHERE normal_iterator(const normal_iterator<Other, System>& other)
      : normal_iterator(It(other.base())) {}
};

}  // namespace detail

/// The same iterator, which algorithms take for one of the system Tag.
template <class Tag, detail::iterator It>
WEFT_ANYWHERE auto reinterpret_tag(It it) {
  if constexpr (std::is_pointer_v<It> || detail::tagged_pointer<It>) {
    auto* raw = thrust::raw_pointer_cast(it);
    return pointer<std::remove_pointer_t<decltype(raw)>, Tag>(raw);
  } else {
    return detail::normal_iterator<It, Tag>(it);
  }
}

template <class Tag, detail::iterator It>
WEFT_ANYWHERE auto retag(It it) {
  return thrust::reinterpret_tag<Tag>(it);
}

}  // namespace thrust

// What all the vectors are: std::vector's interface over an allocator of any system.
#pragma once

#include <initializer_list>
#include <stdexcept>
#include <vector>

#include <thrust/detail/weft/algorithm/search.hpp>
#include <thrust/detail/weft/storage.hpp>

namespace thrust::detail {

template <class T, class Allocator>
class vector_base {
  using traits = std::allocator_traits<Allocator>;
  using elements = storage<T, Allocator>;

 public:
  using value_type = T;
  using allocator_type = Allocator;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using pointer = typename traits::pointer;
  using const_pointer = typename traits::const_pointer;
  using reference = it_reference_t<pointer>;
  using const_reference = it_reference_t<const_pointer>;
  using iterator = normal_iterator<pointer>;
  using const_iterator = normal_iterator<const_pointer>;
  using reverse_iterator = thrust::reverse_iterator<iterator>;
  using const_reverse_iterator = thrust::reverse_iterator<const_iterator>;

  vector_base() : vector_base(Allocator()) {}
  explicit vector_base(const Allocator& allocator) : held_(allocator) {}
  explicit vector_base(size_type count, const Allocator& allocator = Allocator()) : held_(allocator, count) {
    held_.append_default(count);
  }
  explicit vector_base(size_type count, const T& value, const Allocator& allocator = Allocator())
      : held_(allocator, count) {
    held_.append_copies(count, value);
  }
  template <detail::iterator It>
  vector_base(It first, It last, const Allocator& allocator = Allocator()) : held_(allocator) {
    assign(first, last);
  }
  vector_base(std::initializer_list<T> values, const Allocator& allocator = Allocator())
      : vector_base(values.begin(), values.end(), allocator) {}
  vector_base(const vector_base& other)
      : vector_base(other, traits::select_on_container_copy_construction(other.held_.allocator)) {}
  vector_base(const vector_base& other, const Allocator& allocator)
      : vector_base(other.begin(), other.end(), allocator) {}
  vector_base(vector_base&& other) noexcept = default;
  vector_base(vector_base&& other, const Allocator& allocator) : held_(allocator) { take(other); }
  template <class U, class OtherAllocator>
  vector_base(const vector_base<U, OtherAllocator>& other) : vector_base(other.begin(), other.end()) {}
  template <class U, class OtherAllocator>
  vector_base(const std::vector<U, OtherAllocator>& other) : vector_base(other.begin(), other.end()) {}
  ~vector_base() = default;

  vector_base& operator=(const vector_base& other) {
    if (this == &other) return *this;
    if constexpr (traits::propagate_on_container_copy_assignment::value) adopt(other.held_.allocator);
    assign(other.begin(), other.end());
    return *this;
  }
  vector_base& operator=(vector_base&& other) {  // NOLINT(performance-noexcept-move-constructor): may copy
    if (this == &other) return *this;
    if constexpr (traits::propagate_on_container_move_assignment::value) adopt(other.held_.allocator);
    take(other);
    return *this;
  }
  template <class U, class OtherAllocator>
  vector_base& operator=(const vector_base<U, OtherAllocator>& other) {
    assign(other.begin(), other.end());
    return *this;
  }
  template <class U, class OtherAllocator>
  vector_base& operator=(const std::vector<U, OtherAllocator>& other) {
    assign(other.begin(), other.end());
    return *this;
  }
  vector_base& operator=(std::initializer_list<T> values) {
    assign(values.begin(), values.end());
    return *this;
  }

  void assign(size_type count, const T& value) {
    const T kept = value;  // it may be an element
    clear();
    reserve(count);
    held_.append_copies(count, kept);
  }
  template <detail::iterator It>
  void assign(It first, It last) {
    if constexpr (!multipass<It>) {
      const std::vector<it_value_t<It>> read(first, last);
      assign(read.begin(), read.end());
    } else if (const size_type count = detail::size_between(first, last); count > capacity()) {
      elements larger(held_.allocator, count);
      larger.append(first, count);
      held_.swap_memory(larger);
    } else if constexpr (std::is_copy_assignable_v<T> && std::is_assignable_v<T&, it_value_t<It>>) {
      const size_type living = wd::lesser(count, size());
      thrust::copy_n(first, living, begin());
      held_.shrink(living);
      held_.append(detail::after(first, living), count - living);
    } else {
      clear();
      held_.append(first, count);
    }
  }

  WEFT_FN size_type size() const { return held_.size; }
  WEFT_FN size_type capacity() const { return held_.capacity; }
  WEFT_FN bool empty() const { return size() == 0; }
  size_type max_size() const { return traits::max_size(held_.allocator); }
  Allocator get_allocator() const { return held_.allocator; }

  WEFT_FN pointer data() { return held_.data; }
  WEFT_FN const_pointer data() const { return held_.data; }
  WEFT_FN reference operator[](size_type i) { return *detail::after(data(), i); }
  WEFT_FN const_reference operator[](size_type i) const { return *detail::after(data(), i); }
  WEFT_FN reference front() { return (*this)[0]; }
  WEFT_FN const_reference front() const { return (*this)[0]; }
  WEFT_FN reference back() { return (*this)[size() - 1]; }
  WEFT_FN const_reference back() const { return (*this)[size() - 1]; }

  WEFT_FN iterator begin() { return data(); }
  WEFT_FN const_iterator begin() const { return data(); }
  WEFT_FN const_iterator cbegin() const { return begin(); }
  WEFT_FN iterator end() { return detail::after(begin(), size()); }
  WEFT_FN const_iterator end() const { return detail::after(begin(), size()); }
  WEFT_FN const_iterator cend() const { return end(); }
  WEFT_FN reverse_iterator rbegin() { return reverse_iterator(end()); }
  WEFT_FN const_reverse_iterator rbegin() const { return const_reverse_iterator(end()); }
  WEFT_FN const_reverse_iterator crbegin() const { return rbegin(); }
  WEFT_FN reverse_iterator rend() { return reverse_iterator(begin()); }
  WEFT_FN const_reverse_iterator rend() const { return const_reverse_iterator(begin()); }
  WEFT_FN const_reverse_iterator crend() const { return rend(); }

  void reserve(size_type room) {
    if (room > capacity()) move_to(room);
  }
  void shrink_to_fit() {
    if (size() != capacity()) move_to(size());
  }
  void clear() { held_.shrink(0); }
  void pop_back() { held_.shrink(size() - 1); }
  void push_back(const T& value) { insert(end(), 1, value); }

  void resize(size_type count) {
    if (count <= size()) return held_.shrink(count);
    reserve(room_for(count - size()));
    held_.append_default(count - size());
  }
  void resize(size_type count, const T& value) {
    if (count <= size()) return held_.shrink(count);
    insert(end(), count - size(), value);
  }

  iterator insert(const_iterator where, const T& value) { return insert(where, 1, value); }
  iterator insert(const_iterator where, size_type count, const T& value) {
    return open(where, count, [count, value](elements& to) { to.append_copies(count, value); });
  }
  template <detail::iterator It>
  iterator insert(const_iterator where, It first, It last) {
    if constexpr (multipass<It>) {
      const size_type count = detail::size_between(first, last);
      return open(where, count, [&](elements& to) { to.append(first, count); });
    } else {
      const std::vector<it_value_t<It>> read(first, last);
      return insert(where, read.begin(), read.end());
    }
  }

  iterator erase(const_iterator where) { return erase(where, where + 1); }
  iterator erase(const_iterator first, const_iterator last) {
    const iterator gap = begin() + (first - cbegin());
    if (first == last) return gap;
    if constexpr (serial_system<iterator_system_t<iterator>>) {
      thrust::copy(last, cend(), gap);
    } else {
      const elements tail = copy_from(last);
      thrust::copy_n(tail.data, tail.size, gap);
    }
    held_.shrink(size() - detail::size_between(first, last));
    return gap;
  }

  /// Throws std::runtime_error if the allocators differ and do not travel with their memory.
  // NOLINTNEXTLINE(*-swap, bugprone-exception-escape): may throw
  void swap(vector_base& other) {
    if constexpr (traits::propagate_on_container_swap::value) {
      std::swap(held_.allocator, other.held_.allocator);
    } else if (!frees_for(other.held_.allocator)) {
      throw std::runtime_error("thrust: vectors whose allocators differ cannot be swapped");
    }
    held_.swap_memory(other.held_);
  }
  // NOLINTNEXTLINE(*-swap, bugprone-exception-escape): may throw
  friend void swap(vector_base& a, vector_base& b) { a.swap(b); }

 private:
  bool frees_for([[maybe_unused]] const Allocator& other) const {
    if constexpr (traits::is_always_equal::value || !std::equality_comparable<Allocator>) {
      return true;
    } else {
      return held_.allocator == other;
    }
  }

  void adopt(const Allocator& allocator) {
    if (!frees_for(allocator)) elements(held_.allocator).swap_memory(held_);
    held_.allocator = allocator;
  }

  void take(vector_base& other) {
    if constexpr (!traits::is_always_equal::value && std::is_copy_constructible_v<T>) {
      if (!frees_for(other.held_.allocator)) return assign(other.cbegin(), other.cend());
    }
    elements(held_.allocator).swap_memory(held_);
    held_.swap_memory(other.held_);
  }

  // The capacity that `more` elements call for. It at least doubles, so that push_back takes constant time.
  size_type room_for(size_type more) const {
    if (more > max_size() - size())
      throw std::length_error("thrust: a vector cannot hold that many elements");
    if (more <= capacity() - size()) return capacity();
    return wd::greater(size() + more, wd::lesser(2 * capacity(), max_size()));
  }

  void move_to(size_type room) {
    elements moved(held_.allocator, room);
    moved.append(cbegin(), size());
    held_.swap_memory(moved);
  }

  elements copy_from(const_iterator first) const {
    elements copy(held_.allocator, detail::size_between(first, cend()));
    copy.append(first, copy.capacity);
    return copy;
  }

  // `append(storage)` constructs the new elements.
  template <class Append>
  iterator open(const_iterator where, size_type count, const Append& append) {
    const size_type before = detail::size_between(cbegin(), where);
    if (const size_type room = room_for(count); room != capacity()) {
      elements larger(held_.allocator, room);
      larger.append(cbegin(), before);
      append(larger);
      larger.append(where, size() - before);
      held_.swap_memory(larger);
    } else if (count != 0) {
      const elements tail = copy_from(where);
      held_.shrink(before);
      append(held_);
      held_.append(const_iterator(tail.data), tail.size);
    }
    return detail::after(begin(), before);
  }

  elements held_;
};

template <class A, class B>
bool same_elements(const A& a, const B& b) {
  using systems =
      minimum_system_t<iterator_system_t<decltype(a.begin())>, iterator_system_t<decltype(b.begin())>>;
  if (a.size() != b.size()) return false;
  if constexpr (wd::instance_of<systems, cross_system>) {
    using T = typename A::value_type;
    using U = typename B::value_type;
    return detail::same_elements(vector_base<T, std::allocator<T>>(a), vector_base<U, std::allocator<U>>(b));
  } else {
    return thrust::equal(a.begin(), a.end(), b.begin());
  }
}

template <class T, class A, class U, class B>
bool operator==(const vector_base<T, A>& a, const vector_base<U, B>& b) {
  return detail::same_elements(a, b);
}
template <class T, class A, class U, class B>
bool operator==(const vector_base<T, A>& a, const std::vector<U, B>& b) {
  return detail::same_elements(a, b);
}

}  // namespace thrust::detail

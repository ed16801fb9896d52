// A vector in the memory where `weft::device` runs.
#pragma once

#include <weft/config/begin.hpp>

#include <initializer_list>

#include <weft/memory/device_buffer.hpp>
#include <weft/memory/device_iterator.hpp>

namespace weft::inline WEFT_ABI {

struct uninitialized_t {
  explicit uninitialized_t() = default;
};
/// Asks for elements that hold no particular value.
inline constexpr uninitialized_t uninitialized{};

template <class T>
class device_vector;

namespace detail {

/// An empty vector with the given capacity, on the queue of `model` or, if it has none, on `own`. Its storage
/// may be used at once on `own`, or on any stream if `own` is empty.
template <class T>
device_vector<T> empty_like(const device_vector<T>& model, std::size_t capacity,
                            const std::optional<queue>& own) {
  const auto& order = model.buffer_.order() ? model.buffer_.order() : own;
  device_vector<T> fresh;
  fresh.buffer_ = device_buffer<T>(capacity, order);
  if (order != own) fresh.buffer_.wait();
  return fresh;
}

}  // namespace detail

/// Without a queue, every operation is finished when it returns. With one, the vector is allocated, filled
/// and freed in that queue's order, and only what reads or writes host memory waits.
template <class T>
class device_vector {
  static_assert(device_element<T>,
                "weft: a device element needs a trivial copy constructor and destructor. Keep a type such as "
                "std::string in a std::vector, under weft::seq or weft::par");
  using order = std::optional<queue>;

 public:
  using value_type = T;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using iterator = std::conditional_t<config::has_gpu, device_iterator<T>, T*>;
  using const_iterator = std::conditional_t<config::has_gpu, device_iterator<const T>, const T*>;

  device_vector() = default;
  explicit device_vector(const queue& q) : buffer_(0, q) {}

  /// `n` value-initialised elements: zeros, for numbers.
  explicit device_vector(detail::length n, const order& q = {}) : buffer_(0, q) { resize(n); }
  device_vector(detail::length n, const T& value, const order& q = {}) : buffer_(0, q) { resize(n, value); }
  device_vector(detail::length n, uninitialized_t tag, const order& q = {}) : buffer_(0, q) {
    resize(n, tag);
  }

  /// A copy of a range of host data, or of device memory.
  template <std::ranges::input_range R>
    requires(!std::same_as<std::remove_cvref_t<R>, device_vector> &&
             std::is_constructible_v<T, std::ranges::range_value_t<R>>)
  explicit device_vector(R&& range, const order& q = {}) : buffer_(0, q) {
    assign_range(range);
  }
  device_vector(std::initializer_list<T> values) { assign_range(values); }

  device_vector(const device_vector& other) : buffer_(0, other.buffer_.order()) { assign_range(other); }
  device_vector(device_vector&& other) noexcept
      : buffer_(std::move(other.buffer_)), size_(std::exchange(other.size_, 0)) {}
  device_vector& operator=(device_vector other) noexcept {
    buffer_ = std::move(other.buffer_);
    size_ = other.size_;
    return *this;
  }

  [[nodiscard]] std::size_t size() const { return from_host(size_); }
  [[nodiscard]] std::size_t capacity() const { return buffer_.capacity(); }
  [[nodiscard]] bool empty() const { return size() == 0; }

  [[nodiscard]] T* data() { return from_host(buffer_.data()); }
  [[nodiscard]] const T* data() const { return from_host(buffer_.data()); }
  [[nodiscard]] iterator begin() { return iterator(data()); }
  [[nodiscard]] iterator end() { return iterator(data() + size_); }
  [[nodiscard]] const_iterator begin() const { return const_iterator(data()); }
  [[nodiscard]] const_iterator end() const { return const_iterator(data() + size_); }
  [[nodiscard]] const_iterator cbegin() const { return begin(); }
  [[nodiscard]] const_iterator cend() const { return end(); }

  /// One element. On a GPU it waits for the vector's queue, and each read or write is a copy: use to_host().
  std::remove_const_t<std::iter_reference_t<iterator>> operator[](std::size_t i) {
    const iterator element(data() + i);
    buffer_.wait();
    return *element;
  }
  std::remove_const_t<std::iter_reference_t<const_iterator>> operator[](std::size_t i) const {
    const const_iterator element(data() + i);
    buffer_.wait();
    return *element;
  }

  [[nodiscard]] std::vector<T> to_host() const {
    const detail::call_scope scope("device_vector::to_host");
    if (empty()) return {};
    if constexpr (std::is_default_constructible_v<T> && !std::same_as<T, bool>) {
      std::vector<T> host(size_);
      transfer(host.data(), data(), size_, true);
      return host;
    } else {
      const std::unique_ptr<detail::uninitialized_slot<T>[]> raw(new detail::uninitialized_slot<T>[size_]);
      T* first = &raw[0].value;
      transfer(first, data(), size_, true);
      return std::vector<T>(first, first + size_);
    }
  }

  void clear() { size_ = 0; }
  void reserve(detail::length n) {
    const std::size_t wanted = n.checked("device_vector");
    if (wanted > capacity()) reallocate(wanted);
  }
  void shrink_to_fit() {
    if (size_ < capacity()) reallocate(size_);
  }

  void resize(detail::length n, uninitialized_t /*tag*/) {
    reserve(n);
    size_ = n.checked("device_vector");
  }
  void resize(detail::length n, const T& value) {
    grow(n, [copy = value](detail::stream_state& stream, T* first, std::size_t count) {
      detail::enqueue_fill(stream, first, count, copy);
    });
  }
  void resize(detail::length n) {
    if constexpr (std::is_trivially_default_constructible_v<T>) {
      grow(n, [](detail::stream_state& stream, T* first, std::size_t count) {
        detail::runtime::set_bytes(first, 0, count * sizeof(T), stream.stream);
      });
    } else {
      resize(n, T());
    }
  }

 private:
  template <class U>
  friend device_vector<U> detail::empty_like(const device_vector<U>& model, std::size_t capacity,
                                             const std::optional<queue>& own);

  // Returns `value`. On a GPU a kernel cannot call these members, so the emulator stops one that does.
  template <class Value>
  static Value from_host(Value value) {
    if constexpr (config::backend == backend::emulator) {
      if (detail::runtime::emulating_kernel())
        detail::hardware::stop("device_vector",
                               "a kernel cannot use the vector itself. Give it data() instead");
    }
    return value;
  }

  void transfer(T* to, const T* from, std::size_t count, bool wait) const {
    if (count == 0) return;
    buffer_.submit(wait, [&](detail::stream_state& stream) {
      detail::runtime::copy(static_cast<void*>(to), from, count * sizeof(T), stream.stream);
    });
  }

  void reallocate(std::size_t capacity) {
    const detail::call_scope scope("device_vector");
    detail::device_buffer<T> fresh(capacity, buffer_.order());
    transfer(fresh.data(), data(), size_, false);
    buffer_ = std::move(fresh);
  }

  template <class Fill>
  void grow(detail::length n, Fill fill) {
    const detail::call_scope scope("device_vector");
    const std::size_t wanted = n.checked("device_vector");
    if (wanted > size_) {
      // Growth in small steps costs amortised constant time, as for std::vector.
      if (wanted > capacity()) reallocate(detail::max(wanted, size_ + size_ / 2));
      buffer_.submit(false,
                     [&](detail::stream_state& stream) { fill(stream, data() + size_, wanted - size_); });
    }
    size_ = wanted;
  }

  template <class R>
  void assign_range(R& range) {
    using element = std::ranges::range_value_t<R>;
    if constexpr (detail::flat_range<R> && std::same_as<element, T>) {
      const detail::call_scope scope("device_vector");
      resize(std::ranges::size(range), uninitialized);
      transfer(data(), detail::address_of(range), size_, true);
    } else if constexpr (detail::device_range<R>) {
      const auto host = device_vector<element>(range).to_host();
      assign_range(host);
    } else {
      static_assert(
          !requires { requires R::traits.on_device; },
          "weft: this view reads device memory. Write weft::store(weft::device, view)");
      struct cell {  // not T itself, which std::vector packs if it is bool
        T value;
      };
      std::vector<cell> host;
      if constexpr (std::ranges::sized_range<R>)
        host.reserve(static_cast<std::size_t>(std::ranges::size(range)));
      for (auto it = std::ranges::begin(range); it != std::ranges::end(range); ++it)
        host.push_back({static_cast<T>(*it)});
      resize(host.size(), uninitialized);
      transfer(data(), reinterpret_cast<const T*>(host.data()), size_, true);
    }
  }

  detail::device_buffer<T> buffer_;
  std::size_t size_ = 0;
};

template <std::ranges::input_range R, class... Queue>
device_vector(R&&, Queue...) -> device_vector<std::ranges::range_value_t<R>>;

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>

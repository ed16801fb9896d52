// What queue::submit hands out to build one command: its dependencies, its local memory (SYCL's
// local_accessor), and then the command.
#pragma once

#include <weft/execution/event.hpp>
#include <weft/kernel/launch.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

template <class Body>
struct without_index {
  Body body;
  WEFT_DEVICE_INLINE void operator()(id<1> /*only*/) const { body(); }
};

/// A number stands for a one-dimensional range.
template <class Space>
concept launchable = std::integral<Space> || std::same_as<Space, range<Space::dimensions>> ||
                     std::same_as<Space, nd_range<Space::dimensions>>;

}  // namespace detail

class handler : detail::immovable {
 public:
  explicit handler(detail::command& building) : command_(building) {}

  /// Orders the command after these events, of any queue.
  void depends_on(const event_list& events) {
    if (issued_) detail::call_scope::fail("depends_on must come before the command");
    for (const event& e : events) {
      if (e.command_) e.command_->end->make_stream_wait(stream().stream);
    }
  }

  /// `rest` is any number of reductions and then the body. Over a range the body is given an item, and over
  /// an nd_range an nd_item; then a reducer for each reduction.
  template <detail::launchable Space, class... Rest>
    requires(sizeof...(Rest) > 0)
  void parallel_for(const Space& space, const Rest&... rest) {
    const std::tuple<const Rest&...> all(rest...);
    issue();
    const std::conditional_t<std::integral<Space>, range<1>, Space> over(space);
    [&]<std::size_t... Target>(std::index_sequence<Target...>) {
      detail::launch_over(stream(), over, shared_bytes_, std::get<sizeof...(Target)>(all),
                          std::get<Target>(all)...);
    }(std::make_index_sequence<sizeof...(Rest) - 1>{});
  }

  template <class Body>
  void single_task(const Body& body) {
    detail::require_kernel_body<Body>();
    parallel_for(1, detail::without_index<Body>{body});
  }

  /// `blocks` blocks, each of whose threads calls `body(block<Threads>)`.
  template <int Threads, class Body>
  void launch(std::size_t blocks, const Body& body) {
    detail::require_kernel_body<Body>();
    issue();
    detail::launch_checked<Threads>(stream(), {blocks, Threads, shared_bytes_},
                                    detail::block_kernel<Threads, Body>{body});
  }

  void memcpy(void* to, const void* from, detail::length bytes) {
    issue();
    if (const std::size_t n = bytes.checked("memcpy"); n != 0)
      detail::runtime::copy(to, from, n, stream().stream);
  }
  void memset(void* to, int value, detail::length bytes) {
    issue();
    const std::size_t n = bytes.checked("memset");
    if (n == 0) return;
    detail::require_reachable(to);
    detail::runtime::set_bytes(to, value, n, stream().stream);
  }
  template <device_element T>
  void copy(const T* from, T* to, detail::length count) {
    memcpy(static_cast<void*>(to), from, count.checked_for<T>("copy") * sizeof(T));
  }
  template <device_element T>
  void fill(T* to, const std::type_identity_t<T>& value, detail::length count) {
    issue();
    detail::enqueue_fill(stream(), to, count.checked_for<T>("fill"), value);
  }

 private:
  friend class queue;
  template <device_element T, int D>
  friend class local_accessor;

  [[nodiscard]] detail::stream_state& stream() const { return *command_.stream; }

  void issue() {
    if (std::exchange(issued_, true)) detail::call_scope::fail("a submit takes one command");
    if (command_.origin) command_.start.emplace(command_.ran_in, stream().stream, true);
  }

  /// The offset of `count` more T in the command's local memory.
  template <class T>
  std::size_t reserve_local(std::size_t count) {
    static_assert(alignof(T) <= detail::allocation_alignment,
                  "weft: local memory is aligned to at most 256 bytes");
    if (count > std::size_t{UINT32_MAX})
      detail::call_scope::fail(count, " elements of local memory are past the device's limit");
    const std::size_t offset = detail::round_up(shared_bytes_, alignof(T));
    shared_bytes_ = offset + count * sizeof(T);
    return offset;
  }

  detail::command& command_;
  std::size_t shared_bytes_ = 0;
  bool issued_ = false;
};

/// An array in each group's shared memory, uninitialised, whose size is chosen at launch. Capture it by
/// value.
template <device_element T, int D = 1>
class local_accessor {
 public:
  using value_type = T;

  local_accessor(const range<D>& shape, handler& h)
      : shape_(shape), offset_(h.reserve_local<T>(detail::checked_size(shape))) {}

  [[nodiscard]] WEFT_FN range<D> get_range() const { return shape_; }
  [[nodiscard]] WEFT_FN std::size_t size() const { return shape_.size(); }

  WEFT_DEVICE_INLINE T* get_pointer() const {
    return reinterpret_cast<T*>(detail::hardware::dynamic_shared() + offset_);
  }
  WEFT_DEVICE_INLINE T* begin() const { return get_pointer(); }
  WEFT_DEVICE_INLINE T* end() const { return get_pointer() + size(); }

  WEFT_DEVICE_INLINE T& operator[](const id<D>& at) const {
    return get_pointer()[detail::linear(at, shape_)];
  }

  /// `a[i]`, `a[i][j]` or `a[i][j][k]`.
  template <std::integral I>
  WEFT_DEVICE_INLINE decltype(auto) operator[](I i) const {
    if constexpr (D == 1) {
      return get_pointer()[i];
    } else if constexpr (D == 2) {
      return get_pointer() + static_cast<std::size_t>(i) * shape_[1];
    } else {
      return plane{get_pointer() + static_cast<std::size_t>(i) * shape_[1] * shape_[2], shape_[2]};
    }
  }

 private:
  struct plane {
    T* first;
    std::size_t row;
    WEFT_DEVICE_INLINE T* operator[](std::size_t j) const { return first + j * row; }
  };

  range<D> shape_;
  std::size_t offset_;
};

}  // namespace weft::inline WEFT_ABI

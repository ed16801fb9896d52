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
  /// an nd_range an nd_item; then a reducer for each reduction. Name is SYCL's name for the kernel, and is
  /// ignored.
  template <class Name = void, detail::launchable Space, class... Rest>
    requires(sizeof...(Rest) > 0)
  void parallel_for(const Space& space, const Rest&... rest) {
    const std::tuple<const Rest&...> all(rest...);
    issue();
    const std::conditional_t<std::integral<Space>, range<1>, Space> over(space);
    [&]<std::size_t... Target>(std::index_sequence<Target...>) {
      detail::launch_over(stream(), over, launch_bytes(), std::get<sizeof...(Target)>(all),
                          std::get<Target>(all)...);
    }(std::make_index_sequence<sizeof...(Rest) - 1>{});
  }

  template <class Name = void, class Body>
  void single_task(const Body& body) {
    detail::require_kernel_body<Body>();
    parallel_for(1, detail::without_index<Body>{body});
  }

  /// `blocks` blocks, each of whose threads calls `body(block<Threads>)`.
  template <int Threads, class Body>
  void launch(std::size_t blocks, const Body& body) {
    detail::require_kernel_body<Body>();
    issue();
    detail::launch_checked<Threads>(stream(), {blocks, Threads, launch_bytes()},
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

  /// Starts to move shared memory to the device. It is a hint, which any other memory ignores.
  void prefetch(const void* data, detail::length bytes) {
    issue();
    if (const std::size_t n = bytes.checked("prefetch");
        n != 0 && detail::runtime::locate(data) == detail::memory_kind::managed)
      detail::runtime::prefetch(data, n, stream().device, stream().stream);
  }

  /// Waits for all that the command comes after, and calls `task()` on this thread. So the task may use the
  /// runtime and other queues, and what it throws leaves submit().
  template <std::invocable Task>
  void host_task(Task&& task) {
    issue();
    stream().wait();
    std::forward<Task>(task)();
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

  /// An odd number of bytes tells the kernel that its local rows are aligned: see hardware::has_aligned_rows.
  [[nodiscard]] std::size_t launch_bytes() const {
    constexpr std::size_t far_below_any_limit = 32768;
    const bool tells = has_aligned_rows_ && shared_bytes_ != 0 && shared_bytes_ <= far_below_any_limit;
    return detail::round_up(shared_bytes_, 2) + (tells ? 1 : 0);
  }

  /// The offset of one more array in the command's local memory.
  template <class T, int D>
  std::size_t reserve_local(const range<D>& shape) {
    const std::size_t count = detail::checked_size(shape);
    has_aligned_rows_ = has_aligned_rows_ && (D == 1 || shape[D - 1] * sizeof(T) % 16 == 0);
    static_assert(alignof(T) <= detail::allocation_alignment,
                  "weft: local memory is aligned to at most 256 bytes");
    if (count > std::size_t{UINT32_MAX})
      detail::call_scope::fail(count, " elements of local memory are past the device's limit");
    const std::size_t offset = detail::round_up(shared_bytes_, detail::max(alignof(T), 16));
    shared_bytes_ = offset + count * sizeof(T);
    return offset;
  }

  detail::command& command_;
  std::size_t shared_bytes_ = 0;
  bool has_aligned_rows_ = true;
  bool issued_ = false;
};

/// An array in each group's shared memory, uninitialised, whose size is chosen at launch. Capture it by
/// value. Its alignment shows over_groups that a body holds one that has rows.
template <device_element T, int D = 1>
class alignas(D > 1 ? 16 : alignof(std::size_t)) local_accessor {
 public:
  using value_type = T;

  local_accessor(const range<D>& shape, handler& h)
      : shape_(shape), offset_(static_cast<unsigned>(h.reserve_local<T>(shape))) {}

  [[nodiscard]] WEFT_FN range<D> get_range() const { return shape_; }
  [[nodiscard]] WEFT_FN std::size_t size() const { return shape_.size(); }

  WEFT_DEVICE_INLINE T* get_pointer() const {
    return reinterpret_cast<T*>(detail::hardware::dynamic_shared() + (offset_ & ~15U));
  }
  WEFT_DEVICE_INLINE T* begin() const { return get_pointer(); }
  WEFT_DEVICE_INLINE T* end() const { return get_pointer() + size(); }

  WEFT_DEVICE_INLINE T& operator[](const id<D>& at) const {
    if constexpr (D == 1) {
      return get_pointer()[at[0]];
    } else {
      return row(D == 2 ? at[0] : at[0] * shape_[1] + at[1])[at[D - 1]];
    }
  }

  /// `a[i]`, `a[i][j]` or `a[i][j][k]`.
  template <std::integral I>
  WEFT_DEVICE_INLINE decltype(auto) operator[](I i) const {
    if constexpr (D == 1) {
      return get_pointer()[i];
    } else if constexpr (D == 2) {
      return row(static_cast<std::size_t>(i));
    } else {
      return plane{*this, static_cast<std::size_t>(i) * shape_[1]};
    }
  }

 private:
  struct plane {
    const local_accessor& whole;
    std::size_t first_row;
    WEFT_DEVICE_INLINE T* operator[](std::size_t j) const { return whole.row(first_row + j); }
  };

  // The masks here and in get_pointer() change no address. They show the compiler that neighbouring elements
  // may be loaded 16 bytes at a time, as it knows of an array whose size is a constant.
  WEFT_DEVICE_INLINE T* row(std::size_t number) const {
    const unsigned offset =
        offset_ + static_cast<unsigned>(number) * static_cast<unsigned>(shape_[D - 1] * sizeof(T));
    return reinterpret_cast<T*>(detail::hardware::dynamic_shared() +
                                (detail::hardware::has_aligned_rows() ? offset & ~15U : offset));
  }

  range<D> shape_;
  unsigned offset_;
};

}  // namespace weft::inline WEFT_ABI

// Device copies of the host data that one GPU call was given.
#pragma once

#include <weft/memory/workspace.hpp>

namespace weft::inline WEFT_ABI::detail {

/// What a call does to a range, which decides the copies that host data needs.
enum class intent { read, update, overwrite };

inline void upload(void* to, const void* from, std::size_t bytes, native_stream stream) {
  call_trace::add(&call_costs::uploads);
  call_trace::add(&call_costs::uploaded, bytes);
  runtime::copy(to, from, bytes, stream);
}

inline void download(void* to, const void* from, std::size_t bytes, native_stream stream) {
  call_trace::add(&call_costs::downloads);
  call_trace::add(&call_costs::downloaded, bytes);
  runtime::copy(to, from, bytes, stream);
}

template <class Range, class T>
concept host_readable = std::is_constructible_v<T, decltype(std::declval<const Range&>()[0])>;
template <class Range, class T>
concept host_writable = std::is_assignable_v<decltype(std::declval<const Range&>()[0]), const T&>;

template <class Range, class T>
void read_elements(const Range& range, std::size_t first, std::size_t count, T* to) {
  for (std::size_t i = 0; i < count; ++i) detail::construct_at(to + i, range[first + i]);
}

template <class T, class Range>
void write_elements(const T* from, const Range& range, std::size_t first, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) range[first + i] = from[i];
}

class staging : immovable {
 public:
  explicit staging(workspace& work) : work_(work) {}

  ~staging() {
    try {
      if (!host_buffers_.empty()) work_.wait();  // after an exception, a copy may still be using a buffer
    } catch (...) {  // NOLINT(bugprone-empty-catch): the exception under way tells the cause
    }
  }

  /// `count` elements where the device can reach them: in place if it already can, else in a staged copy.
  /// If an output may not be filled, `*written` must hold the number of elements written by write_back().
  template <class T>
  T* reach(T* data, std::size_t count, intent mode, const std::size_t* written = nullptr) {
    if (count == 0 || !is_host(data)) return data;
    using element = std::remove_const_t<T>;
    const std::size_t bytes = count * sizeof(T);
    for (const staged_range& s : staged_) {
      if (s.host == data && s.bytes == bytes && s.mode == mode) return static_cast<T*>(s.device);
    }
    auto* copy = room<element>(count);
    staged_.push_back({data, copy, bytes, mode});
    if (mode != intent::overwrite) detail::upload(copy, data, bytes, work_.stream().stream);
    if constexpr (!std::is_const_v<T>)
      on_write_back(mode, count, written, [=, this](std::size_t changed) { download(data, copy, changed); });
    return copy;
  }

  /// A staged copy of a range that only host code can read or write, as `range[i]`.
  template <class T, class Range>
  T* reach_through_host(const Range& range, std::size_t count, intent mode, const std::size_t* written) {
    if (count == 0) return nullptr;
    T* copy = room<T>(count);
    T* buffer = host_buffer<T>(count);
    if constexpr (host_readable<Range, T>) {
      if (mode != intent::overwrite) {
        detail::read_elements(range, 0, count, buffer);
        detail::upload(copy, buffer, count * sizeof(T), work_.stream().stream);
      }
    }
    if constexpr (host_writable<Range, T>) {
      on_write_back(mode, count, written, [=, this](std::size_t changed) {
        download(buffer, copy, changed);
        work_.wait();
        detail::write_elements(buffer, range, 0, changed);
      });
    }
    return copy;
  }

  /// Copies back what the call changed.
  void write_back() {
    if (!write_backs_.empty() && work_.may_fault()) work_.wait();  // bad input leaves host data as it was
    for (const auto& step : write_backs_) step();
  }

  /// Whether `p` is host memory, pinned or not. Throws if it is on a GPU that the current one cannot reach.
  static bool is_host(const void* p) {
    const memory_kind kind = runtime::locate(p);
    if (kind == memory_kind::device) require_reachable(p);
    return kind == memory_kind::host || kind == memory_kind::pinned;
  }

 private:
  struct staged_range {
    const void* host;
    void* device;
    std::size_t bytes;
    intent mode;
  };

  // An updated range goes back whole, and so before any output that may fill another part of it.
  template <class Step>
  void on_write_back(intent mode, std::size_t count, const std::size_t* written, const Step& step) {
    if (mode == intent::update) write_backs_.emplace(write_backs_.begin(), [=] { step(count); });
    if (mode == intent::overwrite)
      write_backs_.emplace_back([=] { step(written != nullptr ? *written : count); });
  }

  template <class T>
  T* room(std::size_t count) {
    if (!work_.waits()) {
      workspace::refuse("host data would have to be staged, which waits. Under .async(), pass device memory");
    }
    return work_.scratch<T>(count);
  }

  template <class T>
  void download(T* to, const T* from, std::size_t count) {
    if (count != 0) detail::download(static_cast<void*>(to), from, count * sizeof(T), work_.stream().stream);
  }

  template <class T>
  T* host_buffer(std::size_t count) {
    const std::shared_ptr<T> buffer(std::allocator<T>().allocate(count),
                                    [count](T* p) { std::allocator<T>().deallocate(p, count); });
    host_buffers_.push_back(buffer);
    return buffer.get();
  }

  workspace& work_;
  std::vector<staged_range> staged_;
  std::vector<std::shared_ptr<void>> host_buffers_;
  std::vector<std::function<void()>> write_backs_;
};

}  // namespace weft::inline WEFT_ABI::detail

// What one GPU call holds while it runs: its stream, its scratch, and device copies of the host data it was
// given.
#pragma once

#include <functional>

#include <weft/memory/scratch.hpp>

namespace weft::inline WEFT_ABI::detail {

/// What a call does to a range, which decides the copies that host data needs.
enum class intent { read, update, overwrite };

class workspace {
 public:
  explicit workspace(stream_state& state)
      : state_(state), device_(state.device), pool_(per_device<scratch_pool>(state.device)) {}
  workspace(const workspace&) = delete;
  workspace& operator=(const workspace&) = delete;

  ~workspace() {
    if (busy_) {  // an exception is passing: let the stream finish with the scratch, and trust none of it
      try {
        state_.wait();
      } catch (...) {  // NOLINT(bugprone-empty-catch): the exception under way tells the cause
      }
      for (scratch_block& block : leased_) block.epoch = 0;
    }
    pool_.take_back(leased_);
  }

  /// The stream, to enqueue work on.
  stream_state& stream() {
    busy_ = true;
    return state_;
  }

  void wait() {
    if (busy_) state_.wait();
    busy_ = false;
  }

  scratch_block& lease(scratch_use use, std::size_t bytes) {
    return pool_.lease(use, bytes, state_, leased_);
  }

  template <class T>
  T* scratch(std::size_t count, scratch_use use = scratch_use::data) {
    return first_aligned<T>(lease(use, bytes_for<T>(count)).data);
  }

  /// `count` elements where the device can reach them: in place if it already can, else in a staged copy.
  template <class T>
  T* reach(T* data, std::size_t count, intent mode) {
    if (count == 0 || !is_host(data)) return data;
    using element = std::remove_const_t<T>;
    const std::size_t bytes = count * sizeof(T);
    for (const staged_range& s : staged_) {
      if (s.host == data && s.bytes == bytes && s.mode == mode) return static_cast<T*>(s.device);
    }
    auto* copy = scratch<element>(count);
    staged_.push_back({data, copy, bytes, mode});
    if (mode != intent::overwrite) runtime::copy(copy, data, bytes, stream().stream);
    if constexpr (!std::is_const_v<T>) {
      if (mode == intent::read) return copy;
      write_backs_.push_back(
          [=, this](std::size_t written) { download(data, copy, mode == intent::update ? count : written); });
    }
    return copy;
  }

  /// A staged copy of a range that only host code can read or write, as `range[i]`.
  template <class T, class Range>
  T* reach_through_host(const Range& range, std::size_t count, intent mode) {
    if (count == 0) return nullptr;
    T* copy = scratch<T>(count);
    T* buffer = host_buffer<T>(count);
    if constexpr (std::is_constructible_v<T, decltype(range[0])>) {
      if (mode != intent::overwrite) {
        for (std::size_t i = 0; i < count; ++i) std::construct_at(buffer + i, range[i]);
        runtime::copy(copy, buffer, count * sizeof(T), stream().stream);
      }
    }
    if constexpr (std::is_assignable_v<decltype(range[0]), const T&>) {
      if (mode == intent::read) return copy;
      write_backs_.push_back([=, this](std::size_t written) {
        const std::size_t changed = mode == intent::update ? count : written;
        download(buffer, copy, changed);
        wait();
        for (std::size_t i = 0; i < changed; ++i) range[i] = std::as_const(buffer[i]);
      });
    }
    return copy;
  }

  /// Ends the call: copies back what it changed, which is the first `written` elements of an output, and
  /// waits.
  void finish(std::size_t written) {
    for (const auto& write_back : write_backs_) write_back(written);
    wait();
  }

  static bool is_host(const void* p) {
    const memory_kind kind = runtime::locate(p);
    return kind == memory_kind::host || kind == memory_kind::pinned;
  }

 private:
  struct staged_range {
    const void* host;
    void* device;
    std::size_t bytes;
    intent mode;
  };

  template <class T>
  void download(T* to, const T* from, std::size_t count) {
    if (count != 0) runtime::copy(static_cast<void*>(to), from, count * sizeof(T), stream().stream);
  }

  template <class T>
  T* host_buffer(std::size_t count) {
    const std::shared_ptr<T> buffer(std::allocator<T>().allocate(count),
                                    [count](T* p) { std::allocator<T>().deallocate(p, count); });
    host_buffers_.push_back(buffer);
    return buffer.get();
  }

  stream_state& state_;
  device_scope device_;
  scratch_pool& pool_;
  bool busy_ = false;
  std::list<scratch_block> leased_;
  std::vector<staged_range> staged_;
  std::vector<std::shared_ptr<void>> host_buffers_;
  std::vector<std::function<void(std::size_t)>> write_backs_;
};

}  // namespace weft::inline WEFT_ABI::detail

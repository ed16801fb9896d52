// Copies the host ranges of one pass to and from the device, a window at a time. A kernel gets a pointer that
// is offset so that its usual indices fall in the window's buffer, so it need not know of windows.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <functional>
#include <vector>

#include <weft/backend/cpu/threads.hpp>
#include <weft/engine/gpu/pass_part.hpp>
#include <weft/memory/staging.hpp>
#include <weft/pipeline/view.hpp>

namespace weft::inline WEFT_ABI::detail {

/// A parallel memcpy, since one thread cannot keep up with the bus to the device.
inline void copy_on_threads(void* to, const void* from, std::size_t bytes) {
  constexpr std::size_t piece = tuning::stream_piece_bytes;
  std::atomic<std::size_t> next{0};
  on_cpu_threads(static_cast<int>(min(ceil_div(bytes, piece), static_cast<std::size_t>(cpu_threads()))), [&] {
    for (std::size_t at = next.fetch_add(piece); at < bytes; at = next.fetch_add(piece)) {
      std::memcpy(static_cast<std::byte*>(to) + at, static_cast<const std::byte*>(from) + at,
                  min(piece, bytes - at));
    }
  });
}

class host_columns {
 public:
  /// One window is being filled, one computed on, and one emptied.
  static constexpr std::size_t buffer_count = 3;

  /// Ranges of fewer than `least_bytes` are copied to the device whole.
  host_columns(workspace& work, staging& whole, std::size_t least_bytes)
      : work_(work), whole_(whole), least_bytes_(least_bytes) {}

  // Until the first open(), reach() and reach_through_host() only measure their ranges, into these.
  std::size_t bytes = 0;       // of those that would go by windows
  std::size_t slot_bytes = 0;  // ... for each slot of the pass
  bool uploads = false;        // whether any of them is read

  /// Starts a chunk. The same ranges must then be reached in the same order, and are uploaded on `stream`.
  void open(std::size_t chunk, native_stream stream) {
    measuring_ = false;
    current_ = chunk % buffer_count;
    stream_ = stream;
    reached_ = 0;
  }

  template <class T>
  T* reach(T* data, std::size_t count, const request& how) {
    const bool by_windows = is_large<T>(count, how.slots) && staging::is_host(data);
    if (measuring_) return by_windows ? measure<T>(count, how) : nullptr;
    if (!by_windows) return whole_.reach(data, count, how.mode, how.written);
    column& c = next_column<T>(count, std::is_const_v<T> ? intent::read : how.mode, how.written);
    c.memory = reinterpret_cast<std::byte*>(const_cast<std::remove_const_t<T>*>(data));
    c.pinned = runtime::locate(data) == memory_kind::pinned;
    return static_cast<T*>(load(c, how.slots));
  }

  template <class T, class Range>
  T* reach_through_host(const Range& range, std::size_t count, const request& how) {
    const bool by_windows = is_large<T>(count, how.slots);
    if (measuring_) return by_windows ? measure<T>(count, how) : nullptr;
    const bool first_time = reached_ == columns_.size();
    column& c = next_column<T>(count, how.mode, how.written);
    if (first_time && !by_windows)
      c.whole = whole_.reach_through_host<T>(range, count, how.mode, how.written);
    if (!by_windows) return static_cast<T*>(c.whole);
    if (first_time) {  // each keeps its copy of the range, which remembers how far it has walked
      if constexpr (host_readable<Range, T>) {
        c.read = [range](void* to, window w) { read_elements(range, w.first, w.count, static_cast<T*>(to)); };
      }
      if constexpr (host_writable<Range, T>) {
        c.write = [range](const void* from, window w) {
          write_elements(static_cast<const T*>(from), range, w.first, w.count);
        };
      }
      if (!c.write) c.mode = intent::read;
    }
    return static_cast<T*>(load(c, how.slots));
  }

  /// Starts to copy a chunk's changes back.
  void download(std::size_t chunk, native_stream stream) {
    for (column& c : columns_) {
      buffer& b = c.buffers[chunk % buffer_count];
      b.changed = c.mode == intent::read ? window{} : b.held;
      if (c.mode == intent::overwrite && c.written != nullptr) b.changed = b.held.within(*c.written);
      if (b.changed.count == 0) continue;
      detail::download(c.pinned ? c.at(b.changed) : b.bounce, b.device, b.changed.count * c.element_bytes,
                       stream);
    }
  }

  /// Once that copy is done, moves the changes from the pinned bounce buffers to the host ranges.
  void finish_download(std::size_t chunk) {
    for (column& c : columns_) {
      buffer& b = c.buffers[chunk % buffer_count];
      const window changed = std::exchange(b.changed, {});
      if (changed.count == 0 || c.pinned) continue;
      c.write ? c.write(b.bounce, changed)
              : copy_on_threads(c.at(changed), b.bounce, changed.count * c.element_bytes);
    }
  }

 private:
  struct buffer {
    std::byte *device = nullptr, *bounce = nullptr;
    window held{}, changed{};
  };

  /// Contiguous `memory`, or a range that only `read` and `write` can reach.
  struct column {
    std::size_t element_bytes, alignment, count;
    intent mode;
    const std::size_t* written;
    std::byte* memory = nullptr;
    bool pinned = false;
    std::function<void(void*, window)> read{};
    std::function<void(const void*, window)> write{};
    void* whole = nullptr;
    std::array<buffer, buffer_count> buffers{};

    [[nodiscard]] std::byte* at(const window& w) const { return memory + w.first * element_bytes; }
    [[nodiscard]] std::byte* aligned(std::byte* p) const {
      return p + (0 - reinterpret_cast<std::uintptr_t>(p)) % alignment;
    }
  };

  template <class T>
  [[nodiscard]] bool is_large(std::size_t count, const window& wanted) const {
    return !wanted.is_everything() && count > least_bytes_ / sizeof(T);
  }

  template <class T>
  T* measure(std::size_t count, const request& how) {
    bytes += count * sizeof(T);
    slot_bytes += min(how.slots.most, count) * sizeof(T);
    uploads = uploads || how.mode != intent::overwrite;
    return nullptr;
  }

  template <class T>
  column& next_column(std::size_t count, intent mode, const std::size_t* written) {
    if (reached_ == columns_.size()) columns_.push_back({sizeof(T), alignof(T), count, mode, written});
    return columns_[reached_++];
  }

  // Uploads the window, unless an earlier column has the same one. Returns the address that element 0 would
  // have if the whole column lay around it.
  void* load(column& c, const window& wanted) {
    const window w = wanted.within(c.count);
    const auto same = [&](const column& other) {
      const window& held = other.buffers[current_].held;
      return c.memory != nullptr && other.memory == c.memory && other.mode == c.mode &&
             other.element_bytes == c.element_bytes && held.first == w.first && held.count == w.count &&
             other.buffers[current_].device != nullptr;
    };
    c.buffers[current_].held = {};
    const auto earlier = columns_.begin() + static_cast<std::ptrdiff_t>(reached_ - 1);
    const auto duplicate = std::find_if(columns_.begin(), earlier, same);
    if (duplicate == earlier) fill(c, w);
    const auto start = reinterpret_cast<std::uintptr_t>(duplicate->buffers[current_].device);
    return reinterpret_cast<void*>(start - w.first * c.element_bytes);  // NOLINT(performance-no-int-to-ptr)
  }

  void fill(column& c, const window& w) {
    buffer& b = c.buffers[current_];
    if (b.device == nullptr) {
      const std::size_t room = min(w.most, c.count) * c.element_bytes + c.alignment;
      b.device = c.aligned(work_.scratch<std::byte>(room));
      if (!c.pinned) b.bounce = c.aligned(work_.pinned<std::byte>(room));
      work_.wait();  // an earlier call may still use this memory, and the copy streams would not wait
    }
    b.held = w;
    if (c.mode == intent::overwrite || w.count == 0) return;
    if (c.read) c.read(b.bounce, w);
    if (c.memory != nullptr && !c.pinned) copy_on_threads(b.bounce, c.at(w), w.count * c.element_bytes);
    detail::upload(b.device, c.pinned ? c.at(w) : b.bounce, w.count * c.element_bytes, stream_);
  }

  workspace& work_;
  staging& whole_;
  std::size_t least_bytes_;
  std::vector<column> columns_;
  bool measuring_ = true;
  std::size_t current_ = 0, reached_ = 0;
  native_stream stream_{};
};

}  // namespace weft::inline WEFT_ABI::detail

// What a queue is beneath its handle: a stream on a device, and a tally of what was asked of it.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include <weft/execution/memory_resource.hpp>
#include <weft/execution/trace.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Makes a device current for the length of a scope.
class device_scope {
 public:
  explicit device_scope(int device)
      : outer_(runtime::device_count() > 1 ? runtime::current_device() : device) {
    switched_ = outer_ != device;
    if (switched_) runtime::set_device(device);
  }
  device_scope(const device_scope&) = delete;
  device_scope& operator=(const device_scope&) = delete;
  ~device_scope() {
    try {
      if (switched_) runtime::set_device(outer_);
    } catch (const device_error&) {  // NOLINT(bugprone-empty-catch): a lost device fails the next call too
    }
  }

 private:
  int outer_;
  bool switched_;
};

/// The one T of a device. Never destroyed, since the runtime may be gone by the time statics are.
template <class T>
T& per_device(int device) {
  static auto& all = *[] {
    auto* made = new std::vector<std::unique_ptr<T>>;
    for (int i = 0; i < runtime::device_count(); ++i) made->push_back(std::make_unique<T>(i));
    return made;
  }();
  return *all[static_cast<std::size_t>(device)];
}

/// A device's properties, asked for once.
inline const device_properties& properties_of(int device) {
  struct cached {
    int device;
    std::once_flag asked{};
    device_properties value{};
    explicit cached(int index) : device(index) {}
  };
  auto& entry = per_device<cached>(device);
  std::call_once(entry.asked, [&] { entry.value = runtime::properties(entry.device); });
  return entry.value;
}

/// A point in a stream's order.
class marker {
 public:
  marker(native_stream stream, bool timed) : native(runtime::record(stream, timed)) {}
  marker(const marker&) = delete;
  marker& operator=(const marker&) = delete;
  ~marker() { runtime::destroy_marker(native); }

  const runtime::marker native;
};

class stream_state {
 public:
  explicit stream_state(int on_device, native_stream wrapped = {}, bool owns = false)
      : device(on_device), stream(wrapped), owns_(owns) {}
  stream_state(const stream_state&) = delete;
  stream_state& operator=(const stream_state&) = delete;
  ~stream_state() {
    if (owns_) runtime::destroy_stream(stream);
  }

  template <int MaxThreads, int MinBlocks = 1, class Body>
  void launch(const launch_shape& shape, const Body& body) {
    const std::size_t max_blocks = runtime::max_blocks(shape.threads);
    if (shape.blocks > max_blocks) {
      throw std::invalid_argument(call_scope::describe(std::to_string(shape.blocks) +
                                                       " blocks are more than the " +
                                                       std::to_string(max_blocks) + " of one launch"));
    }
    runtime::launch<MaxThreads, MinBlocks>(shape, stream, body);
    ++launches;
    call_trace::add(&call_costs::passes);
  }

  void wait() {
    ++waits;
    runtime::wait(stream);
  }

  /// Device memory in the stream's order.
  void* allocate(std::size_t bytes) {
    void* p = resource ? resource->allocate(bytes, stream) : runtime::allocate_in_order(bytes, stream);
    ++allocations;
    return p;
  }
  void deallocate(void* p, std::size_t bytes) const noexcept {
    resource ? resource->deallocate(p, bytes, stream) : runtime::deallocate_in_order(p, stream);
  }

  const int device;
  const native_stream stream;
  std::atomic<std::size_t> launches{0}, waits{0}, allocations{0};
  std::unique_ptr<any_resource> resource;  // the user's, if there is one

 private:
  bool owns_;
};

/// The current device's default stream.
inline stream_state& default_stream() { return per_device<stream_state>(runtime::current_device()); }

}  // namespace weft::inline WEFT_ABI::detail

// Devices and their contexts. A reset of a device destroys its context, and with it every stream, event and
// allocation. So the owner of such a handle also stores its context, and checks it before using the handle.
#pragma once

#include <mutex>

#include <weft/backend/backend.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Makes a device current for the length of a scope.
class device_scope : immovable {
 public:
  explicit device_scope(int device) : device_(device) {
    if (outer_ != device_) runtime::set_device(device_);
  }
  ~device_scope() {
    try {
      if (outer_ != device_) runtime::set_device(outer_);
    } catch (const device_error&) {  // NOLINT(bugprone-empty-catch): a lost device fails the next call too
    }
  }

 private:
  int device_;
  int outer_ = runtime::device_count() > 1 ? runtime::current_device() : device_;
};

template <class T>
[[gnu::noinline]] T* make_for_each_device() {
  T* all = std::allocator<T>().allocate(static_cast<std::size_t>(runtime::device_count()));
  for (int i = 0; i < runtime::device_count(); ++i) detail::construct_at(all + i, i);
  return all;
}

/// The one T of a device. Never destroyed, since the runtime may be gone by the time statics are.
template <class T>
T& per_device(int device) {
  static T* const all = make_for_each_device<T>();
  return all[device];
}

/// A device's properties, asked for once.
inline const device_properties& properties_of(int device) {
  struct cached {
    std::once_flag asked{};
    device_properties value{};
    explicit cached(int /*device*/) {}
  };
  auto& entry = per_device<cached>(device);
  std::call_once(entry.asked, [&] { entry.value = runtime::properties(device); });
  return entry.value;
}

/// One device, from one reset to the next.
struct context {
  int device = -1;
  std::uint64_t id = 0;

  /// The present context of `device`, which must be the current device.
  static context of(int device) { return {device, runtime::context_id(device)}; }

  [[nodiscard]] bool was_reset() const {
    const device_scope current(device);
    return of(device) != *this;
  }

  /// Whether the context's handles may still be destroyed: not after a reset, or the runtime's shutdown.
  [[nodiscard]] bool is_live() const noexcept {
    try {
      return !was_reset();
    } catch (...) {
      return false;
    }
  }

  friend bool operator==(const context&, const context&) = default;
};

[[noreturn]] inline void throw_reset() {
  call_scope::fail<device_error>("the device has been reset since the call, and its result is lost");
}

/// Refuses memory of another GPU that the current device's kernels cannot reach.
inline void require_reachable(const void* p) {
  if (runtime::device_count() < 2 || !runtime::out_of_reach(p)) return;
  call_scope::fail("this memory is on another GPU, which device ", runtime::current_device(),
                   " cannot reach. Run the call on a queue of that GPU, or enable peer access");
}

}  // namespace weft::inline WEFT_ABI::detail

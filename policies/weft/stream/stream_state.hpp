// What a queue is beneath its handle: a stream on a device, and a count of what was asked of it.
#pragma once

#include <atomic>

#include <weft/stream/context.hpp>
#include <weft/stream/memory_resource.hpp>
#include <weft/stream/trace.hpp>

namespace weft::inline WEFT_ABI::detail {

/// A number that no other call of this gives, and never 0.
inline std::uint64_t fresh_number() {
  static std::atomic<std::uint64_t> last{0};
  return ++last;
}

/// Tells streams apart, which their handles do not: all devices' default streams have one handle, and so have
/// all threads' own.
struct stream_id {
  int device = -1;
  native_stream handle{};
  std::uint64_t thread = 0;

  friend bool operator==(const stream_id&, const stream_id&) = default;
};

class stream_state {
 public:
  /// Wraps a stream that is someone else's.
  stream_state(int on_device, native_stream wrapped) : device(on_device), stream(wrapped), owns_(false) {}
  /// Owns a stream, which the first stream_scope makes.
  explicit stream_state(int on_device) : device(on_device), owns_(true) {}
  stream_state(const stream_state&) = delete;
  stream_state& operator=(const stream_state&) = delete;
  ~stream_state() {
    if (made_in_ != never && context{device, made_in_}.is_live()) runtime::destroy_stream(stream);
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

  /// The stream that the calling thread's work goes to.
  [[nodiscard]] stream_id id() const {
    if (stream != runtime::per_thread_stream()) return {device, stream};
    thread_local const std::uint64_t thread = fresh_number();
    return {device, stream, thread};
  }

  const int device;
  native_stream stream{};
  const std::uint64_t serial = fresh_number();
  std::atomic<std::size_t> launches{0}, waits{0}, allocations{0};
  std::unique_ptr<any_resource> resource;  // the user's, if there is one

 private:
  friend class stream_scope;
  static constexpr std::uint64_t never = ~std::uint64_t{0};

  void renew(const context& now) {
    if (!owns_ || made_in_.load(std::memory_order_acquire) == now.id) return;
    const std::scoped_lock lock(renewal_);
    if (made_in_ == now.id) return;
    stream = runtime::create_stream();
    made_in_ = now.id;
  }

  const bool owns_;
  std::atomic<std::uint64_t> made_in_{never};  // the context of a stream that it owns
  std::mutex renewal_;
};

/// Work is enqueued within one of these. It makes the stream's device current, and replaces an owned stream
/// that a reset has destroyed.
class stream_scope {
  device_scope current_;

 public:
  explicit stream_scope(stream_state& of) : current_(of.device), state(of), now(context::of(of.device)) {
    state.renew(now);
  }

  stream_state& state;
  const context now;
};

/// A point in a stream's order. After a reset it counts as reached.
class marker {
 public:
  marker(const context& in, native_stream stream, bool timed)
      : made_in(in), native(runtime::record(stream, timed)) {}
  marker(const marker&) = delete;
  marker& operator=(const marker&) = delete;
  ~marker() {
    if (made_in.is_live()) runtime::destroy_marker(native);
  }

  void wait() const {
    if (!made_in.was_reset()) runtime::wait(native);
  }
  [[nodiscard]] bool reached() const { return made_in.was_reset() || runtime::reached(native); }
  /// Makes the stream's later work wait for it.
  void hold_back(native_stream later) const {
    if (!made_in.was_reset()) runtime::order_after(later, native);
  }

  const context made_in;
  const runtime::marker native;
};

/// The end of a call that did not wait.
struct fence : marker {
  explicit fence(const stream_scope& on)
      : marker(on.now, on.state.stream, false), stream(on.state.id()), state_serial(on.state.serial) {}

  /// The same for a queue. An equal id is not enough to skip that: a new stream may get an old one's handle.
  void hold_back(const stream_state& later) const {
    if (later.serial != state_serial || later.id() != stream) marker::hold_back(later.stream);
  }

  const stream_id stream;
  const std::uint64_t state_serial;
};
using fence_list = std::vector<std::shared_ptr<const fence>>;

/// Adds a fence to a list, in place of the earlier one of its stream.
inline void add_fence(fence_list& fences, const std::shared_ptr<const fence>& latest) {
  std::erase_if(fences, [&](const auto& earlier) { return earlier->stream == latest->stream; });
  fences.push_back(latest);
}

/// The current device's default stream, of a file that has made this choice.
inline stream_state& default_stream(null_stream choice = null_stream::unknown,
                                    int device = runtime::current_device()) {
  struct both {
    explicit both(int on)
        : legacy(on, runtime::legacy_stream()), per_thread(on, runtime::per_thread_stream()) {}
    stream_state legacy, per_thread;
  };
  if (choice == null_stream::unknown) choice = null_stream_of_program();
  auto& streams = per_device<both>(device);
  return choice == null_stream::per_thread ? streams.per_thread : streams.legacy;
}

/// A stream of weft's own on each device. Nothing on it ever waits for the program's work.
inline stream_state& side_stream(int device) { return per_device<stream_state>(device); }

/// Copies from memory that kernels have finished writing, without waiting for later ones.
inline void read_finished(void* to, const void* from, std::size_t bytes, int device) {
  [[maybe_unused]] const runtime::beside_capture allowed;
  const stream_scope side(side_stream(device));
  runtime::copy(to, from, bytes, side.state.stream);
  side.state.wait();
}

}  // namespace weft::inline WEFT_ABI::detail

// The state that the copies of a queue share, which is a stream and its counters, and the events of streams.
#pragma once

#include <vector>

#include <weft/stream/context.hpp>
#include <weft/stream/memory_resource.hpp>
#include <weft/stream/trace.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Returns a different number at each call, and never 0.
inline std::uint64_t next_serial() {
  static std::atomic<std::uint64_t> last{0};
  return ++last;
}

/// Identifies a stream. Its handle alone does not: the default streams of all devices share one handle, and
/// so do the per-thread streams of all threads.
struct stream_id {
  int device = -1;
  native_stream handle{};
  std::uint64_t thread = 0;

  friend bool operator==(const stream_id&, const stream_id&) = default;
};

class stream_state : immovable {
 public:
  /// Wraps a stream without owning it.
  stream_state(int on_device, native_stream wrapped) : device(on_device), stream(wrapped), owns_(false) {}
  /// Owns a stream, which the first stream_scope makes.
  explicit stream_state(int on_device) : device(on_device), owns_(true) {}
  ~stream_state() {
    if (made_in_ != never && context{device, made_in_}.is_live()) runtime::destroy_stream(stream);
  }

  template <int MaxThreads, int MinBlocks = 1, class Body>
  void launch(const launch_shape& shape, const Body& body) {
    const std::size_t max_blocks = runtime::max_blocks(shape.threads);
    if (shape.blocks > max_blocks)
      call_scope::fail(shape.blocks, " blocks are more than the ", max_blocks, " of one launch");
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
    thread_local const std::uint64_t thread = next_serial();
    return {device, stream, thread};
  }

  const int device;
  native_stream stream{};
  const std::uint64_t serial = next_serial();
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
  std::atomic<std::uint64_t> made_in_{never};  // the id of the context that created an owned stream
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

/// Owns an event, which it records on a stream. After a reset of the device the event counts as reached.
class stream_event : immovable {
 public:
  stream_event(const context& in, native_stream stream, bool timed)
      : made_in(in), native(runtime::record(stream, timed)) {}
  ~stream_event() {
    if (made_in.is_live()) runtime::destroy_event(native);
  }

  void wait() const {
    if (!made_in.was_reset()) runtime::wait(native);
  }
  [[nodiscard]] bool reached() const { return made_in.was_reset() || runtime::reached(native); }
  /// Makes the work that is enqueued on `later` from now on wait for this event.
  void make_stream_wait(native_stream later) const {
    if (!made_in.was_reset()) runtime::order_after(later, native);
  }

  const context made_in;
  const runtime::event native;
};

/// The event that marks the end of an async call, and the stream that it was recorded on.
struct end_event : stream_event {
  explicit end_event(const stream_scope& on)
      : stream_event(on.now, on.state.stream, false), stream(on.state.id()), state_serial(on.state.serial) {}

  /// Makes a queue wait for this event, unless the event is its own. Equal stream ids do not prove that,
  /// since a new stream may get the handle of a destroyed one.
  void make_stream_wait(const stream_state& later) const {
    if (later.serial != state_serial || later.id() != stream) stream_event::make_stream_wait(later.stream);
  }

  const stream_id stream;
  const std::uint64_t state_serial;
};
using end_event_list = std::vector<std::shared_ptr<const end_event>>;

/// Adds an event to a list, and drops the earlier event of the same stream, which the new one implies.
inline void add_end_event(end_event_list& events, const std::shared_ptr<const end_event>& latest) {
  std::erase_if(events, [&](const auto& earlier) { return earlier->stream == latest->stream; });
  events.push_back(latest);
}

/// A device's default stream: the legacy or the per-thread one, as the calling file was compiled.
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

/// Copies a finished result on the side stream, so as not to wait for the program's later kernels.
inline void read_finished(void* to, const void* from, std::size_t bytes, int device) {
  [[maybe_unused]] const runtime::relaxed_capture_mode allowed;
  const stream_scope side(side_stream(device));
  runtime::copy(to, from, bytes, side.state.stream);
  side.state.wait();
}

}  // namespace weft::inline WEFT_ABI::detail

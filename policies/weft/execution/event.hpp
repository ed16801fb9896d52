// The end of one command of a queue: something to wait for, to order other commands after, and to time.
#pragma once

#include <optional>

#include <weft/stream/stream_state.hpp>

namespace weft::inline WEFT_ABI {

/// What event::get_profiling_info can tell.
namespace info::event_profiling {
struct command_submit {};
struct command_start {};
struct command_end {};
}  // namespace info::event_profiling

namespace detail {

/// One moment as both an event and a host time, which relates the device's clock to the host's.
struct time_origin {
  explicit time_origin(const stream_scope& on) : on_device(on.now, on.state.stream, true) {
    on_device.wait();
    on_host = host_nanoseconds();
  }

  stream_event on_device;
  std::int64_t on_host;
};

/// The time origin that a device's queues share. It is renewed every few seconds, since the runtime gives
/// the time since then as a float; and after a reset, which destroys its event.
class device_clock {
 public:
  explicit device_clock(int device) : idle_(device) {}

  std::shared_ptr<const time_origin> origin() {
    constexpr std::int64_t lifetime = 4'000'000'000;
    const std::scoped_lock lock(mutex_);
    const stream_scope on(idle_);
    if (!origin_ || origin_->on_device.made_in != on.now || host_nanoseconds() - origin_->on_host > lifetime)
      origin_ = std::make_shared<const time_origin>(on);
    return origin_;
  }

 private:
  std::mutex mutex_;
  stream_state idle_;  // so that an origin waits for no queue's work
  std::shared_ptr<const time_origin> origin_;
};

struct command {
  std::shared_ptr<stream_state> stream;
  context ran_in;
  std::shared_ptr<const time_origin> origin;  // null unless the queue profiles
  std::int64_t submitted = 0;
  std::optional<stream_event> start, end;
};

}  // namespace detail

class event {
 public:
  /// An event that has already happened.
  event() = default;
  explicit event(std::shared_ptr<const detail::command> command) : command_(std::move(command)) {}

  void wait() const {
    if (!command_) return;
    const detail::call_scope scope("event::wait");
    ++command_->stream->waits;
    command_->end->wait();
  }
  static void wait(const std::vector<event>& events) {
    for (const event& e : events) e.wait();
  }

  /// An event has no error of its own to throw: the queue's wait_and_throw() has those.
  void wait_and_throw() const { wait(); }
  static void wait_and_throw(const std::vector<event>& events) { wait(events); }

  /// Whether the command has finished. It does not block.
  [[nodiscard]] bool is_complete() const { return !command_ || command_->end->reached(); }

  /// Waits, then gives a time in nanoseconds of the host's steady clock. The queue must have
  /// enable_profiling.
  template <class Moment>
    requires detail::one_of<Moment, info::event_profiling::command_submit,
                            info::event_profiling::command_start, info::event_profiling::command_end>
  [[nodiscard]] std::uint64_t get_profiling_info() const {
    const detail::call_scope scope("event::get_profiling_info");
    if (!command_ || !command_->origin)
      detail::call_scope::fail("make the queue with property::queue::enable_profiling{}");
    wait();
    if (command_->ran_in.was_reset()) detail::throw_reset();
    using detail::runtime::nanoseconds_between;
    const auto& [stream, ran_in, origin, submitted, start, end] = *command_;
    auto time = static_cast<double>(submitted - origin->on_host);
    if constexpr (!std::same_as<Moment, info::event_profiling::command_submit>) {
      time = detail::max(time, nanoseconds_between(origin->on_device.native, start->native));
    }
    // The duration is measured separately, since a float of the time since the origin would lose precision.
    if constexpr (std::same_as<Moment, info::event_profiling::command_end>)
      time += nanoseconds_between(start->native, end->native);
    return static_cast<std::uint64_t>(origin->on_host + static_cast<std::int64_t>(time));
  }

 private:
  friend class handler;

  std::shared_ptr<const detail::command> command_;
};

/// The events that a command waits for: one, a braced list or a vector.
struct event_list : std::vector<event> {
  event_list() = default;
  event_list(std::initializer_list<event> several) : std::vector<event>(several) {}
  event_list(const event& one) : std::vector<event>{one} {}
  event_list(std::vector<event> several) : std::vector<event>(std::move(several)) {}
};

}  // namespace weft::inline WEFT_ABI

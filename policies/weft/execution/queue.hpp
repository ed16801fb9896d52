// An in-order queue of work on one device.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/execution/device_info.hpp>
#include <weft/execution/handler.hpp>
#include <weft/kernel/math.hpp>
#include <weft/stream/error_log.hpp>

namespace weft::inline WEFT_ABI {

/// What a queue has been asked for so far. The difference across a call is what that call cost.
struct queue_stats {
  std::size_t launches = 0;     ///< kernels; on the CPU, passes
  std::size_t waits = 0;        ///< times that the host blocked on the queue
  std::size_t allocations = 0;  ///< requests to the runtime or the resource, except pooled scratch

  friend bool operator==(const queue_stats&, const queue_stats&) = default;
  friend queue_stats operator-(const queue_stats& a, const queue_stats& b) {
    return {a.launches - b.launches, a.waits - b.waits, a.allocations - b.allocations};
  }
};

class queue;

namespace detail {
inline stream_state& state_of(const queue& q);

template <class Where>
concept chooses_device = std::same_as<Where, device_info> || device_selector<Where>;
}  // namespace detail

/// Every error that weft throws is one of these, so SYCL's `catch (const sycl::exception&)` takes them all.
using std::exception;  // NOLINT(misc-unused-using-decls)
using exception_list = std::vector<std::exception_ptr>;
using async_handler = std::function<void(exception_list)>;

/// Copies share the one stream, and any number of threads may use it at once.
class queue {
 public:
  /// Owns a new stream on a device, the current one by default. The stream does not wait for the default
  /// stream.
  queue() : queue(current_device()) {}

  explicit queue(const device_info& on_device, const property_list& properties = {})
      : profiles_(properties.has_property<property::queue::enable_profiling>()) {
    const detail::call_scope scope("queue");
    state_ = std::shared_ptr<detail::stream_state>(new detail::stream_state(on_device.index()),
                                                   [](detail::stream_state* owned) {
                                                     detail::error_log::instance().forget_stream(owned->id());
                                                     delete owned;
                                                   });
    const detail::stream_scope on(*state_);
    detail::error_log::instance().forget_stream(state_->id());
  }
  explicit queue(const property_list& properties) : queue(current_device(), properties) {}
  template <device_selector Selector>
  explicit queue(const Selector& selector, const property_list& properties = {})
      : queue(weft::select_device(selector), properties) {}

  /// Several properties need no list.
  template <queue_property First, queue_property Second, queue_property... Rest>
  explicit queue(First first, Second second, Rest... rest) : queue(property_list(first, second, rest...)) {}
  template <detail::chooses_device Where, queue_property First, queue_property Second, queue_property... Rest>
  explicit queue(const Where& where, First first, Second second, Rest... rest)
      : queue(where, property_list(first, second, rest...)) {}

  /// wait_and_throw() gives its error to `on_error`.
  template <detail::chooses_device Where, std::invocable<exception_list> Handler>
  queue(const Where& where, Handler on_error, const property_list& properties = {})
      : queue(where, properties) {
    on_error_ = std::make_shared<const async_handler>(std::move(on_error));
  }

  /// Wraps a stream of the current device, which must outlive the queue's use. Null is the default stream of
  /// the calling file.
  explicit queue(native_stream stream, detail::null_stream file = detail::null_stream_of_file) {
    const detail::call_scope scope("queue");
    const detail::stream_state& by_default = detail::default_stream(file);
    state_ = std::make_shared<detail::stream_state>(by_default.device,
                                                    stream != nullptr ? stream : by_default.stream);
  }

  /// The same, with all device scratch and results drawn from `resource`. A pointer or an lvalue is borrowed,
  /// and must outlive the queue and its results.
  template <memory_resource Resource>
  queue(native_stream stream, Resource&& resource, detail::null_stream file = detail::null_stream_of_file)
      : queue(stream, file) {
    state_->resource = detail::erase_resource(std::forward<Resource>(resource));
  }

  /// The current device's default stream, which plain `weft::gpu` uses in the calling file.
  static queue default_queue(detail::null_stream file = detail::null_stream_of_file) {
    const detail::call_scope scope("queue");
    return queue(detail::default_stream(file));
  }

  /// A handle that means this stream in every file, however that was compiled.
  [[nodiscard]] native_stream native() const { return detail::stream_scope(*state_).state.stream; }
  [[nodiscard]] device_info get_device() const { return device_info(state_->device); }
  [[nodiscard]] queue_stats stats() const { return {state_->launches, state_->waits, state_->allocations}; }

  /// Blocks until everything enqueued has finished. Then, if an async call has failed and no get() has thrown
  /// its error, throws the first such error. The next wait() throws none of them.
  void wait() const {
    const detail::call_scope scope("queue::wait");
    const detail::stream_scope on(*state_);
    state_->wait();
    detail::per_device<detail::scratch_pool>(state_->device).free_excess();
    const bool is_default = state_->stream == detail::runtime::legacy_stream() ||
                            state_->stream == detail::runtime::per_thread_stream();
    detail::error_log::instance().throw_unread(state_->id(), is_default);
  }

  /// As wait(), but an error goes to the queue's handler if it has one.
  void wait_and_throw() const {
    try {
      wait();
    } catch (...) {
      if (!on_error_) throw;
      (*on_error_)({std::current_exception()});
    }
  }

  [[nodiscard]] static bool is_in_order() { return true; }

  /// Calls `build(handler&)`, which enqueues one command, and returns its event.
  template <std::invocable<handler&> Build>
  event submit(Build&& build) const {
    return submit("queue::submit", {}, build);
  }

  // Shortcuts for submit() with one command. Each optionally takes the events that the command depends on.
  // Name is SYCL's name for a kernel, and is ignored.

  template <class Name = void, detail::launchable Space, class... Rest>
  event parallel_for(const Space& space, const event_list& after, const Rest&... rest) const {
    return submit("queue::parallel_for", after, [&](handler& h) { h.parallel_for(space, rest...); });
  }
  template <class Name = void, detail::launchable Space, class First, class... Rest>
    requires(!std::is_convertible_v<First, event_list>)
  event parallel_for(const Space& space, const First& first, const Rest&... rest) const {
    return parallel_for(space, event_list{}, first, rest...);
  }

  template <int Threads, class Body>
  event launch(std::size_t blocks, const event_list& after, const Body& body) const {
    return submit("queue::launch", after, [&](handler& h) { h.launch<Threads>(blocks, body); });
  }
  template <int Threads, class Body>
  event launch(std::size_t blocks, const Body& body) const {
    return launch<Threads>(blocks, {}, body);
  }

  template <class Name = void, class Body>
  event single_task(const event_list& after, const Body& body) const {
    return submit("queue::single_task", after, [&](handler& h) { h.single_task(body); });
  }
  template <class Name = void, class Body>
  event single_task(const Body& body) const {
    return single_task({}, body);
  }

  event memcpy(void* to, const void* from, detail::length bytes, const event_list& after = {}) const {
    return submit("queue::memcpy", after, [&](handler& h) { h.memcpy(to, from, bytes); });
  }
  event memset(void* to, int value, detail::length bytes, const event_list& after = {}) const {
    return submit("queue::memset", after, [&](handler& h) { h.memset(to, value, bytes); });
  }
  template <device_element T>
  event copy(const T* from, T* to, detail::length count, const event_list& after = {}) const {
    return submit("queue::copy", after, [&](handler& h) { h.copy(from, to, count); });
  }
  template <device_element T>
  event fill(T* to, const std::type_identity_t<T>& value, detail::length count,
             const event_list& after = {}) const {
    return submit("queue::fill", after, [&](handler& h) { h.fill(to, value, count); });
  }

  event prefetch(const void* data, detail::length bytes, const event_list& after = {}) const {
    return submit("queue::prefetch", after, [&](handler& h) { h.prefetch(data, bytes); });
  }

  friend bool operator==(const queue& a, const queue& b) { return a.state_ == b.state_; }

 private:
  friend detail::stream_state& detail::state_of(const queue& q);

  explicit queue(detail::stream_state& immortal) : state_(std::shared_ptr<void>(), &immortal) {}

  static device_info current_device() {
    const detail::call_scope scope("queue");
    return device_info(detail::runtime::current_device());
  }

  template <class Build>
  event submit(const char* call, const event_list& after, Build&& build) const {
    const detail::call_scope scope(call);
    const detail::stream_scope on(*state_);
    const auto command = std::make_shared<detail::command>();
    command->stream = state_;
    command->ran_in = on.now;
    if (profiles_) {
      command->origin = detail::per_device<detail::device_clock>(state_->device).origin();
      command->submitted = detail::host_nanoseconds();
    }
    handler h(*command);
    h.depends_on(after);
    build(h);
    if (!h.issued_) h.issue();
    command->end.emplace(on.now, state_->stream, profiles_);
    return event(command);
  }

  std::shared_ptr<detail::stream_state> state_;
  std::shared_ptr<const async_handler> on_error_;
  bool profiles_ = false;
};

inline detail::stream_state& detail::state_of(const queue& q) { return *q.state_; }

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>

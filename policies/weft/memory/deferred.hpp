// The result of an async call.
#pragma once

#include <weft/execution/queue.hpp>
#include <weft/scratch/call_scratch.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// What is left of an asynchronous call once it has returned. One that ran on the CPU has no queue.
class pending_call : immovable {
 public:
  explicit pending_call(const char* name) : name_(name) {}
  pending_call(const char* name, const queue& on)
      : order(on),
        records(std::make_shared<lease_list>(per_device<scratch_pool>(state_of(on).device))),
        name_(name) {}

  ~pending_call() {
    if (!order) return;
    for (scratch_block& block : *records) block.busy_until = users_;
    if (from_resource.empty() || !ran_in.is_live()) return;
    try {
      const stream_scope on(state_of(*order));
      for (const auto& user : users_) user->make_stream_wait(on.state);
      for (const auto& [p, bytes] : from_resource) on.state.resource->deallocate(p, bytes, on.state.stream);
    } catch (const device_error&) {  // NOLINT(bugprone-empty-catch): a lost device fails the next call too
    }
  }

  /// Runs `call` on the CPU, and stores any exception for get() and for the wait() of `stream`. Returns
  /// whether the call succeeded.
  template <class Call>
  bool run_on_cpu(const stream_id& stream, const Call& call) {
    pending_call* outer = std::exchange(running_on_cpu(), this);
    std::exception_ptr thrown;
    try {
      call();
    } catch (...) {
      thrown = std::current_exception();
    }
    running_on_cpu() = outer;
    auto error = std::exchange(error_of_input_, nullptr);
    if (error && error->exception != thrown)
      std::exchange(error, nullptr)->thrown = true;  // `call` caught it
    if (!thrown) return true;
    if (!error) {
      error = std::make_shared<call_error>();
      error->exception = thrown;
    }
    outcome = std::make_shared<call_outcome>(call_outcome{stream, std::move(error)});
    error_log::instance().add(outcome);
    return false;
  }

  /// Waits for the call, and throws what it would have thrown.
  void wait_and_rethrow() const {
    if (order) wait();
    if (!outcome) return;
    const auto error = error_log::instance().error_of(*outcome, running_on_cpu() == nullptr);
    if (!error) return;
    // Inside another async call, the error only propagates to that call, so it does not count as thrown yet.
    if (running_on_cpu() != nullptr) running_on_cpu()->error_of_input_ = error;
    std::rethrow_exception(error->exception);
  }

  /// Reads the result, after wait_and_rethrow(). It does not wait for the queue's later calls.
  template <class T>
  T read(const T* from) const {
    if constexpr (device_element<T>) {
      if (order) {
        const call_scope scope(name_);
        uninitialized_slot<T> slot;
        read_finished(static_cast<void*>(&slot), from, sizeof(T), ran_in.device);
        return slot.value;
      }
    }
    return *from;
  }

  /// Keeps the memory of the results from being reused until the event `user` is reached.
  void used_until(const std::shared_ptr<const end_event>& user) const {
    const std::scoped_lock lock(mutex_);
    add_end_event(users_, user);
  }

  std::optional<queue> order;
  context ran_in;
  std::shared_ptr<const end_event> done;  // null if the call was captured
  std::shared_ptr<lease_list> records;    // holds the results; shared with the graphs that use them
  resource_blocks from_resource;
  const std::uint64_t* fault = nullptr;   // null if it cannot fail on the device
  std::shared_ptr<call_outcome> outcome;  // null if it cannot have failed
  std::shared_ptr<const void> host_value;

 private:
  static pending_call*& running_on_cpu() {
    thread_local pending_call* call = nullptr;
    return call;
  }

  void wait() const {
    const call_scope scope(name_);
    const stream_scope on(state_of(*order));
    if (on.now != ran_in) throw_reset();
    if (done) {
      ++on.state.waits;
      runtime::wait(done->native);
    } else if (runtime::capturing(on.state.stream)) {
      throw_invalid(name_, "get() cannot wait while its graph is being captured");
    } else {
      on.state.wait();
    }
    records->pool.free_excess();
  }

  const char* name_;
  mutable std::mutex mutex_;
  mutable end_event_list users_;
  std::shared_ptr<call_error> error_of_input_;
};

}  // namespace detail

template <class T>
class deferred;

/// The end of a call that has no result. Copies share the one call.
template <>
class deferred<void> {
 public:
  deferred() = default;
  explicit deferred(std::shared_ptr<const detail::pending_call> call) : call_(std::move(call)) {}

  /// Waits, and throws what the call, or one that it depends on, would have thrown. For a call in a graph it
  /// waits for the stream of the capture, and tells of the latest replay.
  void get() const {
    if (!call_) throw std::invalid_argument("weft::deferred::get: this is the result of no call");
    call_->wait_and_rethrow();
  }

  friend const std::shared_ptr<const detail::pending_call>& call_of(const deferred& d) { return d.call_; }

 private:
  std::shared_ptr<const detail::pending_call> call_;
};

/// A scalar that stays on the device until it is asked for.
template <class T>
class deferred : public deferred<void> {
 public:
  deferred() = default;
  template <class Into>
  deferred(std::shared_ptr<const detail::pending_call> call, T* record, [[maybe_unused]] Into* into)
      : deferred<void>(std::move(call)), record_(record), data_(record) {
    if constexpr (std::same_as<Into, T>) data_ = into != nullptr ? into : record;
  }

  /// As deferred<void>::get, and then the value.
  T get() const {
    deferred<void>::get();
    return call_of(*this)->read(record_);
  }

  /// The value's address, for later kernels in the call's queue. Keep this object until they have run.
  [[nodiscard]] T* data() const { return data_; }

  friend const T* record_of(const deferred& d) { return d.record_; }

 private:
  T* record_ = nullptr;
  T* data_ = nullptr;  // the target of .into(), if it is a T
};

namespace detail {

/// The length that a call writes, of which the host knows only a bound.
struct deferred_length : deferred<std::size_t> {
  std::size_t most = 0;
};

}  // namespace detail

}  // namespace weft::inline WEFT_ABI

// The result of a call that has not waited.
#pragma once

#include <weft/execution/faults.hpp>
#include <weft/execution/queue.hpp>
#include <weft/memory/scratch.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// What is left of an asynchronous call once it has returned. One that ran on the CPU has no queue.
class pending_call {
 public:
  explicit pending_call(const char* name) : name_(name) {}
  pending_call(const char* name, const queue& on)
      : order(on),
        records(std::make_shared<lease_list>(per_device<scratch_pool>(state_of(on).device))),
        name_(name) {}
  pending_call(const pending_call&) = delete;
  pending_call& operator=(const pending_call&) = delete;

  ~pending_call() {
    if (!order) return;
    for (scratch_block& block : *records) block.busy_until = users_;
    try {
      for (const auto& [p, bytes] : from_resource) {
        for (const auto& user : users_) runtime::order_after(order->native(), user->end.native);
        state_of(*order).deallocate(p, bytes);
      }
    } catch (const device_error&) {  // NOLINT(bugprone-empty-catch): a lost device fails the next call too
    }
  }

  /// Waits for the call, and throws what it would have thrown.
  void settle() const {
    if (error) std::rethrow_exception(error);
    if (!order) return;
    const call_scope scope(name_);
    stream_state& stream = state_of(*order);
    if (done) {
      ++stream.waits;
      runtime::wait(done->end.native);
    } else if (runtime::capturing(stream.stream)) {
      throw_invalid(name_, "get() cannot wait while its graph is being captured");
    } else {
      stream.wait();
    }
    if (fault != nullptr) fault_word::raise(read(fault));
  }

  /// After settle(). The copy has a stream of its own, so it does not wait for later calls.
  template <class T>
  T read(const T* from) const {
    if constexpr (device_element<T>) {
      if (order) {
        const call_scope scope(name_);
        const device_scope current(state_of(*order).device);
        const native_stream side = per_device<side_stream>(state_of(*order).device).get();
        uninitialized_slot<T> slot;
        runtime::copy(static_cast<void*>(&slot), from, sizeof(T), side);
        runtime::wait(side);
        return slot.value;
      }
    }
    return *from;
  }

  /// The records are in use until `user` is reached.
  void used_until(const std::shared_ptr<const fence>& user) const {
    const std::scoped_lock lock(mutex_);
    std::erase_if(users_, [&](const auto& earlier) { return earlier->stream == user->stream; });
    users_.push_back(user);
  }

  std::optional<queue> order;
  std::shared_ptr<const fence> done;    // null if the call was captured
  std::shared_ptr<lease_list> records;  // shared with the graphs that use them
  std::vector<std::pair<void*, std::size_t>> from_resource;
  const std::uint64_t* fault = nullptr;  // null if it cannot fail on the device
  std::size_t most_written = 0;

  std::exception_ptr error;
  std::shared_ptr<const void> host_value;

 private:
  struct side_stream {
    explicit side_stream(int /*device*/) {}
    native_stream get() {
      std::call_once(made, [&] { stream = runtime::create_stream(); });
      return stream;
    }
    std::once_flag made;
    native_stream stream{};
  };

  const char* name_;
  mutable std::mutex mutex_;
  mutable fence_list users_;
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
    call_->settle();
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
  deferred(std::shared_ptr<const detail::pending_call> call, T* own, [[maybe_unused]] Into* users)
      : deferred<void>(std::move(call)), own_(own), shown_(own) {
    if constexpr (std::same_as<Into, T>) shown_ = users;
  }

  /// As deferred<void>::get, and then the value.
  T get() const {
    deferred<void>::get();
    return call_of(*this)->read(own_);
  }

  /// For kernels that come later in the call's queue. Keep this object until they have run.
  [[nodiscard]] T* data() const { return shown_; }

  friend const T* record_of(const deferred& d) { return d.own_; }

 private:
  T* own_ = nullptr;
  T* shown_ = nullptr;  // the target of .into(), if it is a T
};

}  // namespace weft::inline WEFT_ABI

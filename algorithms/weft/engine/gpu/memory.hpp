// The memory of one call on the GPU: its scratch, and the copies of its host data. The engine derives from
// it.
#pragma once

#include <weft/engine/gpu/consumer.hpp>
#include <weft/engine/gpu/host_columns.hpp>
#include <weft/engine/resolver.hpp>

namespace weft::inline WEFT_ABI::detail {

class gpu_memory {
 public:
  workspace& work() const { return work_; }

  /// Whether an access to the view needs no copy to the device.
  template <class V>
  static bool holds([[maybe_unused]] const V& view, [[maybe_unused]] const element_access& at) {
    bool all = true;
    const auto note = [&](const footprint& part) {
      const auto* first = reinterpret_cast<const void*>(part.first);  // NOLINT(performance-no-int-to-ptr)
      all = all && !part.is_opaque() && runtime::locate(first) == memory_kind::device;
    };
    if constexpr (V::traits.may_read_host) view.touch(at, note);
    return all;
  }

  /// A source in device memory, or its copy there.
  template <class V>
  auto reach(const V& view, const request& how) const {
    if constexpr (foreign<V>) {
      return through_host<typename V::value_type>(view, how);
    } else {
      auto* data = view.data();
      if constexpr (V::traits.may_read_host) {
        data = how.columns != nullptr ? how.columns->reach(data, view.extent(), how)
                                      : staged_.reach(data, view.extent(), how.mode, how.written);
      } else if (view.extent() != 0) {
        require_reachable(data);
      }
      return device_span<std::remove_reference_t<typename V::reference>>(data, view.extent());
    }
  }

  template <class T>
  device_span<T> zeroed(std::size_t count) const {
    return {count == 0 ? nullptr : work_.scratch<T>(count, 0), count};
  }
  template <class T>
  device_span<T> room_for(std::size_t count, const T& /*sample*/) const {
    return {work_.scratch<T>(count), count};
  }

  template <class T>
  T value_in(const device_span<T>& cell) const {
    work_.wait();
    return *cell.data();
  }

  /// Faults name `call` if it is given.
  fault_reporter faults(const char* call = nullptr) const {
    fault_reporter reporter = work_.faults();
    if (call != nullptr && call != reporter.call) reporter.call_id = fault_word::id_of(reporter.call = call);
    return reporter;
  }
  static const char* name() { return call_scope::name(); }

  void wait() const { work_.wait(); }
  void complete() const {
    staged_.write_back();
    wait();
  }

 protected:
  template <class Policy, bool Waits>
  gpu_memory(const char* call, const Policy& policy, std::bool_constant<Waits> /*waits*/)
      : scope_(call),
        work_(state_of(policy), Waits ? nullptr : std::make_shared<pending_call>(call, queue_of(policy))),
        staged_(work_),
        target_(target_of(policy)) {
    if (target_ != nullptr) require_reachable(target_);
  }
  /// For a step of a call that waits, on that call's stream.
  explicit gpu_memory(stream_state& stream)
      : scope_(name()), work_(stream), staged_(work_), target_(nullptr) {}

  template <class T, class Range>
  device_span<T> through_host(const Range& range, const request& how) const {
    return {how.columns != nullptr
                ? how.columns->template reach_through_host<T>(range, range.extent(), how)
                : staged_.reach_through_host<T>(range, range.extent(), how.mode, how.written),
            range.extent()};
  }

  call_scope scope_;
  mutable workspace work_;
  mutable staging staged_;
  const void* target_;  // of .into(), or null
};

}  // namespace weft::inline WEFT_ABI::detail

// What one GPU call holds while it runs: its stream, its scratch, its fault word, and the deferred results
// that it reads.
#pragma once

#include <weft/memory/deferred.hpp>

namespace weft::inline WEFT_ABI::detail {

/// A kernel for one thread.
struct inherit_fault {
  fault_line faults;
  const std::uint64_t* from;
  WEFT_DEVICE_INLINE void operator()() const { faults.pass_on(*from); }
};

class workspace {
 public:
  /// `pending` is given if the call will not wait, and then takes what outlives it.
  explicit workspace(stream_state& state, std::shared_ptr<pending_call> pending = {})
      : state_(state),
        device_(state.device),
        leased_(per_device<scratch_pool>(state.device)),
        pending_(std::move(pending)),
        kind_(runtime::capturing(state.stream) ? call_kind::captured
              : pending_                       ? call_kind::returns_early
                                               : call_kind::waits) {
    if (kind_ == call_kind::captured && !pending_)
      refuse("a call that waits cannot be captured. Add .async()");
  }
  workspace(const workspace&) = delete;
  workspace& operator=(const workspace&) = delete;

  ~workspace() {
    if (busy_) {  // an exception is passing: let the stream finish with the scratch, and trust none of it
      for (scratch_block& block : leased_) block.epoch = 0;
      try {
        pending_ ? static_cast<void>(leave()) : state_.wait();
      } catch (...) {  // NOLINT(bugprone-empty-catch): the exception under way tells the cause
      }
    }
    for (const auto& [p, bytes] : from_resource_) state_.deallocate(p, bytes);
  }

  [[noreturn]] static void refuse(const char* cause) {
    throw std::invalid_argument(call_scope::describe(cause));
  }

  [[nodiscard]] bool waits() const { return kind_ == call_kind::waits; }
  [[nodiscard]] const device_properties& properties() const { return properties_of(state_.device); }

  /// The stream, to enqueue work on.
  stream_state& stream() {
    busy_ = true;
    return state_;
  }

  /// Throws the first fault that the kernels have met.
  void wait() {
    if (busy_) state_.wait();
    busy_ = false;
    if (faults_.raised == nullptr || *faults_.raised == fault_word::none) return;
    *faults_.raised = fault_word::none;
    fault_word::raise(read(faults_.word));
  }

  /// Ends a call that does not wait.
  std::shared_ptr<pending_call> leave() {
    busy_ = false;
    if (kind_ == call_kind::captured) {
      const auto held = std::make_shared<lease_list>(leased_.pool);
      held->splice(held->end(), leased_);
      runtime::keep_with_graph(state_.stream, held);
      runtime::keep_with_graph(state_.stream, pending_->records);
      for (const auto& input : inputs_) runtime::keep_with_graph(state_.stream, input->records);
    } else {
      pending_->done = std::make_shared<const fence>(state_.stream);
      for (scratch_block& block : leased_) block.busy_until = {pending_->done};
      pending_->used_until(pending_->done);
      for (const auto& input : inputs_) input->used_until(pending_->done);
    }
    return pending_;
  }

  /// Whether lease() may be used: a graph would replay its tags, and a resource's memory comes back changed.
  [[nodiscard]] bool keeps_tile_states() const { return kind_ != call_kind::captured && !state_.resource; }

  scratch_block& lease(scratch_use use, std::size_t bytes) {
    scratch_block& block = leased_.pool.lease(use, bytes, state_, kind_,
                                              use == scratch_use::record ? *pending_->records : leased_);
    if (use == scratch_use::data || use == scratch_use::tile_states)
      call_trace::add(&call_costs::scratch, bytes);
    // The same handle may be another stream by now, or another thread's own.
    for (const auto& f : block.busy_until) runtime::order_after(stream().stream, f->end.native);
    block.busy_until.clear();
    return block;
  }

  template <class T>
  T* scratch(std::size_t count) {
    if (count == 0) return nullptr;
    return state_.resource ? draw<T>(count, from_resource_) : pooled<T>(count, scratch_use::data);
  }
  template <class T>
  T* scratch(std::size_t count, int every_byte) {
    T* data = scratch<T>(count);
    runtime::set_bytes(data, every_byte, count * sizeof(T), stream().stream);
    return data;
  }

  template <class T>
  T* pinned(std::size_t count) {
    return pooled<T>(count, scratch_use::bounce);
  }

  /// Where a kernel leaves a result: in pinned memory, or on the device if the call does not wait.
  template <class T>
  T* result() {
    if (waits()) return pooled<T>(1, scratch_use::result);
    return state_.resource && kind_ != call_kind::captured ? draw<T>(1, pending_->from_resource)
                                                           : pooled<T>(1, scratch_use::record);
  }

  /// Waits, and copies one value from the device.
  template <class T>
  T read(const T* from) {
    T* value = result<T>();
    runtime::copy(value, from, sizeof(T), stream().stream);
    wait();
    return *value;
  }

  [[nodiscard]] bool may_fault() const { return faults_.word != nullptr; }
  fault_line faults() {
    if (faults_.word == nullptr)
      runtime::set_bytes(open_faults(), 0xFF, sizeof(std::uint64_t), stream().stream);
    return faults_;
  }

  /// Orders this call, which does not wait, after one whose result it reads, and takes on that one's fault.
  template <class Kernel = inherit_fault>  // so that only a file that calls this compiles it
  void depend_on(const std::shared_ptr<const pending_call>& input) {
    if (!input->order) input->settle();
    if (!input->order || std::find(inputs_.begin(), inputs_.end(), input) != inputs_.end()) return;
    inputs_.push_back(input);
    if (input->done && kind_ != call_kind::captured)
      runtime::order_after(stream().stream, input->done->end.native);
    if (input->fault == nullptr) return;
    if (faults_.word == nullptr) {
      runtime::copy(open_faults(), input->fault, sizeof(std::uint64_t), stream().stream);
    } else {
      once(Kernel{faults_, input->fault});
    }
  }

  /// Runs `body()` on one thread.
  template <class Body>
  void once(const Body& body) {
    stream().template launch<1>({1, 1}, body);
  }

 private:
  using allocations = std::vector<std::pair<void*, std::size_t>>;

  template <class T>
  T* pooled(std::size_t count, scratch_use use) {
    return first_aligned<T>(lease(use, bytes_for<T>(count)).data);
  }

  template <class T>
  T* draw(std::size_t count, allocations& owner) {
    call_trace::add(&call_costs::scratch, bytes_for<T>(count));
    owner.reserve(owner.size() + 1);
    owner.emplace_back(state_.allocate(bytes_for<T>(count)), bytes_for<T>(count));
    return first_aligned<T>(owner.back().first);
  }

  std::uint64_t* open_faults() {
    faults_ = {call_scope::name(), fault_word::id_of(call_scope::name())};
    if (waits()) {
      faults_.raised = result<std::uint64_t>();
      *faults_.raised = fault_word::none;
      return faults_.word = scratch<std::uint64_t>(1);
    }
    pending_->fault = faults_.word = result<std::uint64_t>();
    return faults_.word;
  }

  stream_state& state_;
  device_scope device_;
  lease_list leased_;
  allocations from_resource_;
  std::shared_ptr<pending_call> pending_;
  std::vector<std::shared_ptr<const pending_call>> inputs_;
  call_kind kind_;
  fault_line faults_;
  bool busy_ = false;
};

}  // namespace weft::inline WEFT_ABI::detail

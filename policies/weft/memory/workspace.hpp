// What one GPU call holds while it runs: its stream, its scratch, its fault word, and the deferred results
// that it reads.
#pragma once

#include <weft/memory/deferred.hpp>

namespace weft::inline WEFT_ABI::detail {

/// A one-thread kernel that merges an earlier call's fault word into this call's.
struct inherit_fault {
  fault_reporter faults;
  const std::uint64_t* from;
  WEFT_DEVICE_INLINE void operator()() const { faults.record_min(*from); }
};

class workspace : immovable {
 public:
  /// `pending` is given for an async call, and receives whatever must outlive the call.
  explicit workspace(stream_state& state, std::shared_ptr<pending_call> pending = {})
      : on_(state), scratch_(on_, !pending), pending_(std::move(pending)) {
    if (captured() && !pending_) refuse("a call that waits cannot be captured. Add .async()");
    if (pending_) pending_->ran_in = on_.now;
  }

  ~workspace() {
    if (word_is_clear_ != nullptr && !scratch_.enqueued) *word_is_clear_ = 1;
    if (!scratch_.enqueued) return;
    scratch_.invalidate_tile_states();  // an exception is unwinding while the stream may use the scratch
    try {
      if (pending_ && pending_->outcome)
        pending_->outcome->stream = {};  // that exception is the call's error
      pending_ ? static_cast<void>(leave()) : on_.state.wait();
    } catch (...) {  // NOLINT(bugprone-empty-catch): the exception under way tells the cause
    }
  }

  [[noreturn]] static void refuse(const char* cause) { call_scope::fail(cause); }

  [[nodiscard]] bool waits() const { return scratch_.kind == call_kind::waits; }
  [[nodiscard]] const device_properties& properties() const { return properties_of(on_.state.device); }

  /// The stream, to enqueue work on.
  stream_state& stream() {
    scratch_.enqueued = true;
    return on_.state;
  }

  /// Records an event on another stream of the call's device.
  [[nodiscard]] std::unique_ptr<const stream_event> mark(native_stream other) const {
    return std::make_unique<const stream_event>(on_.now, other, false);
  }

  /// Waits for the enqueued work. Unless the call is async, it then throws the kernels' first fault.
  void wait() {
    if (scratch_.enqueued) on_.state.wait();
    scratch_.enqueued = false;
    if (!waits() || faults_.host_flag == nullptr || *faults_.host_flag == fault_word::none) return;
    *faults_.host_flag = fault_word::none;
    word_is_clear_ = nullptr;
    fault_word::raise(read(faults_.word));
  }

  /// Ends an async call: records its end event, and hands its errors to the error log.
  std::shared_ptr<pending_call> leave() {
    scratch_.enqueued = false;
    call_outcome* outcome = pending_->outcome.get();
    if (outcome != nullptr && !pending_->from_resource.empty()) {  // the result will free the word
      runtime::copy(outcome->flag, std::exchange(outcome->word, nullptr), sizeof(std::uint64_t),
                    on_.state.stream);
    }
    pending_->done = scratch_.leave();
    if (captured()) {
      scratch_.pool().keep_with_graph(on_.state.stream, pending_->records);
      for (const auto& input : inputs_) scratch_.pool().keep_with_graph(on_.state.stream, input->records);
      if (outcome != nullptr) outcome->graph = pending_->records;
    } else {
      pending_->used_until(pending_->done);
      for (const auto& input : inputs_) input->used_until(pending_->done);
      if (outcome != nullptr) {
        outcome->done = pending_->done;
        outcome->word_owner = pending_->records;
      }
    }
    if (outcome != nullptr) error_log::instance().add(pending_->outcome);
    return pending_;
  }

  /// Whether tile states may be leased and reused without clearing. A graph's replay would repeat their tags,
  /// and a user's memory resource does not preserve their contents.
  [[nodiscard]] bool keeps_tile_states() const { return !captured() && !on_.state.resource; }

  scratch_block& lease(scratch_use use, std::size_t bytes) {
    return scratch_.lease(use, bytes, pending_ && outlives_call(use) ? pending_->records.get() : nullptr);
  }

  template <class T>
  T* scratch(std::size_t count) {
    return count == 0 ? nullptr : scratch_.take<T>(count);
  }
  template <class T>
  T* scratch(std::size_t count, int every_byte) {
    T* data = scratch<T>(count);
    runtime::set_bytes(data, every_byte, count * sizeof(T), stream().stream);
    return data;
  }

  /// Scratch that a GPU-aware MPI may be given.
  template <class T>
  T* exported(std::size_t count) {
    return count == 0 ? nullptr : scratch_.take<T>(count, scratch_use::exported);
  }

  template <class T>
  T* pinned(std::size_t count) {
    return pooled<T>(count, scratch_use::bounce);
  }

  /// Where a kernel leaves a result: in pinned memory, or on the device if the call does not wait.
  template <class T>
  T* result() {
    if (waits()) return pooled<T>(1, scratch_use::result);
    return on_.state.resource && !captured() ? scratch_.take_from_resource<T>(1, pending_->from_resource)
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
  fault_reporter faults() {
    if (faults_.word == nullptr && !allocate_fault_word())
      runtime::set_bytes(faults_.word, 0xFF, sizeof(std::uint64_t), stream().stream);
    return faults_;
  }

  /// Orders this async call after a call whose result it reads, and inherits that call's fault.
  template <class Kernel = inherit_fault>  // so that only a file that calls this compiles it
  void depend_on(const std::shared_ptr<const pending_call>& input) {
    if (!input->order) input->wait_and_rethrow();
    if (!input->order || std::find(inputs_.begin(), inputs_.end(), input) != inputs_.end()) return;
    if (input->ran_in.was_reset()) throw_reset();
    inputs_.push_back(input);
    if (input->done && !captured()) input->done->make_stream_wait(stream());
    if (input->fault == nullptr) return;
    if (faults_.word == nullptr) {
      allocate_fault_word();
      runtime::copy(faults_.word, input->fault, sizeof(std::uint64_t), stream().stream);
    } else {
      fault_reporter quiet = faults_;
      quiet.host_flag = nullptr;  // the flag is for the call's own faults
      once(Kernel{quiet, record_of(*input, input->fault)});
    }
    if (!captured()) pending_->outcome->inputs.push_back(input->outcome);
  }

  /// Makes the result of an earlier call readable by this call's kernels. Peer access does not extend to
  /// another GPU's pools, so a result on another GPU is copied.
  template <class T>
  const T* record_of(const pending_call& input, const T* record) {
    if (!input.order || input.ran_in.device == on_.now.device) return record;
    T* copy = scratch<T>(1);
    runtime::copy(copy, record, sizeof(T), stream().stream);
    return copy;
  }

  /// Runs `body()` on one thread.
  template <class Body>
  void once(const Body& body) {
    stream().template launch<1>({1, 1}, body);
  }

 private:
  [[nodiscard]] bool captured() const { return scratch_.kind == call_kind::captured; }

  template <class T>
  T* pooled(std::size_t count, scratch_use use) {
    return first_aligned<T>(lease(use, bytes_for<T>(count)).data);
  }

  // Returns whether the new word is already clear. If not, the caller must initialise it.
  bool allocate_fault_word() {
    faults_ = {call_scope::name(), fault_word::id_of(call_scope::name())};
    if (waits()) {
      faults_.host_flag = result<std::uint64_t>();
      *faults_.host_flag = fault_word::none;
      if (keeps_tile_states()) return lease_fault_word(word_is_clear_);
      faults_.word = scratch<std::uint64_t>(1);
      return false;
    }
    // nvcc 12.0 would drop the last two from a designated initializer, since it skips a member.
    auto outcome = std::make_shared<call_outcome>(call_outcome{stream().id()});
    outcome->ran_in = on_.now;
    outcome->captured = captured();
    bool is_clear = false;
    if (on_.state.resource || captured()) {
      faults_.word = result<std::uint64_t>();
    } else {
      is_clear = lease_fault_word(outcome->word_is_clear);
    }
    pending_->fault = outcome->word = faults_.word;
    faults_.host_flag = outcome->flag = error_log::instance().take_flag(on_.now);
    pending_->outcome = std::move(outcome);
    return is_clear;
  }

  // A word that no kernel has touched needs no clearing for its next call. Setting `mark` says so.
  bool lease_fault_word(std::uint32_t*& mark) {
    scratch_block& block = lease(scratch_use::fault_word, sizeof(std::uint64_t));
    faults_.word = static_cast<std::uint64_t*>(block.data);
    mark = &block.epoch;
    return std::exchange(block.epoch, 0) != 0;
  }

  stream_scope on_;
  call_scratch scratch_;
  std::shared_ptr<pending_call> pending_;
  std::vector<std::shared_ptr<const pending_call>> inputs_;
  std::uint32_t* word_is_clear_ = nullptr;  // of a call that waits: see lease_fault_word
  fault_reporter faults_;
};

}  // namespace weft::inline WEFT_ABI::detail

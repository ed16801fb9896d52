// The errors of async calls. An error is thrown by the get() of its call, and by the get() of every call that
// depends on that one. If no get() has thrown it, the queue's next wait() does.
#pragma once

#include <list>

#include <weft/stream/faults.hpp>
#include <weft/stream/stream_state.hpp>

namespace weft::inline WEFT_ABI::detail {

/// One error, shared by the call that met it and those that depend on that call.
struct call_error {
  std::exception_ptr exception;
  std::uint64_t word = fault_word::none;  // if a kernel met it
  std::atomic<bool> thrown{false};
};

/// Whether one call has failed. Once it is in the log, only the log touches it.
struct call_outcome {
  stream_id stream;
  std::shared_ptr<call_error> error{};

  // The other members describe a GPU call. What they hold is released once its error is known.
  context ran_in{};
  /// In pinned memory. A kernel that meets a fault sets it, so a call that went well needs no copy.
  std::uint64_t* flag = nullptr;
  /// The fault word in device memory, which may hold an inherited fault. Null if it is copied to `flag`.
  const std::uint64_t* word = nullptr;
  std::shared_ptr<const void> word_owner{};
  /// Set to 1 if there was no fault, so that the next call to lease `word` need not clear it.
  std::uint32_t* word_is_clear = nullptr;
  std::shared_ptr<const end_event> done{};
  std::vector<std::shared_ptr<call_outcome>> inputs{};

  /// A captured call may fail again at each replay, for as long as its graph keeps `word`.
  bool captured = false;
  std::weak_ptr<const void> graph{};
};

class error_log {
 public:
  /// `seq` and `par` have no queue. Their errors are those of every default queue.
  static constexpr stream_id no_queue{.device = -2};

  static error_log& instance() {
    static error_log& only = *new error_log;
    return only;
  }

  /// A cleared flag for a call that is about to run in `now`, the current context.
  std::uint64_t* take_flag(const context& now) {
    const std::scoped_lock lock(mutex_);
    auto& [made_in, spare] = per_device<flag_store>(now.device);
    if (std::exchange(made_in, now) != now) spare.clear();
    if (spare.empty()) {
      [[maybe_unused]] const runtime::relaxed_capture_mode allowed;
      auto* page = static_cast<std::uint64_t*>(
          runtime::allocate(page_flags * sizeof(std::uint64_t), memory_kind::pinned));
      for (std::size_t i = 0; i < page_flags; ++i) spare.push_back(page + i);
    }
    std::uint64_t* flag = spare.back();
    spare.pop_back();
    *flag = fault_word::none;
    return flag;
  }

  void add(std::shared_ptr<call_outcome> call) {
    const std::scoped_lock lock(mutex_);
    if (calls_.size() >= prune_at_) prune_locked();
    calls_.push_back(std::move(call));
    empty_ = false;
  }

  /// For get(): the error of a finished call, or null. If `throws` is set, wait() will not throw it again.
  std::shared_ptr<call_error> error_of(call_outcome& call, bool throws) {
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<call_error> error;
    if (call.captured) {
      error = replayed_error(read_word(call));
    } else {
      resolve(call);
      error = call.error;
    }
    if (error && throws) error->thrown = true;
    while (!calls_.empty() && is_closed(*calls_.front())) calls_.pop_front();
    return error;
  }

  /// For wait(), once the stream has been waited for: throws the first of its errors that has not been thrown
  /// yet, and leaves the others to get().
  void throw_unread(const stream_id& stream, bool is_default) {
    if (empty_) return;
    const std::scoped_lock lock(mutex_);
    std::exception_ptr first;
    for (const auto& call : calls_) {
      if (call->stream != stream && !(is_default && call->stream == no_queue)) continue;
      update(*call);  // another thread may have enqueued it since the wait
      if (call->error && !call->error->thrown.exchange(true) && !first) first = call->error->exception;
    }
    drop_closed();
    if (first) std::rethrow_exception(first);
  }

  /// A stream's handle may be given to a later one, which must not be blamed for its errors.
  void forget_stream(const stream_id& stream) noexcept {
    if (empty_) return;
    const std::scoped_lock lock(mutex_);
    for (const auto& call : calls_) {
      if (call->stream == stream) call->stream = {};
    }
    drop_closed();
  }

  /// Releases the memory and the events that the entries of finished calls still hold.
  void prune() {
    if (empty_) return;
    const std::scoped_lock lock(mutex_);
    prune_locked();
  }

 private:
  static constexpr std::size_t page_flags = 512;
  static constexpr std::size_t least_pruned = 16;

  struct flag_store {
    explicit flag_store(int /*device*/) {}
    context made_in;
    std::vector<std::uint64_t*> spare;
  };

  [[gnu::cold]] static std::shared_ptr<call_error> error_for(std::uint64_t word) {
    auto error = std::make_shared<call_error>();
    error->word = word;
    try {
      fault_word::raise(word);
    } catch (...) {
      error->exception = std::current_exception();
    }
    return error;
  }

  static std::uint64_t read_word(const call_outcome& call) {
    std::uint64_t word = *call.flag;
    if (call.word != nullptr) read_finished(&word, call.word, sizeof(word), call.ran_in.device);
    return word;
  }

  static void release_handles(call_outcome& call) {
    auto& [made_in, spare] = per_device<flag_store>(call.ran_in.device);
    if (made_in == call.ran_in) spare.push_back(call.flag);
    call.flag = nullptr;
    call.word_owner.reset();
    call.done.reset();
    call.inputs.clear();
  }

  // Forgets the handles that a reset has destroyed.
  static bool holds_live_handles(call_outcome& call) {
    if (call.flag != nullptr && call.ran_in.was_reset()) release_handles(call);
    return call.flag != nullptr;
  }

  // Finds the error of a finished call. The calls that it depends on have finished too, so they go first.
  void resolve(call_outcome& call) {
    if (!holds_live_handles(call)) return;
    bool may_have_failed = *call.flag != fault_word::none;
    bool follows_graph = false;
    for (const auto& input : call.inputs) {
      if (!input->captured) resolve(*input);
      follows_graph = follows_graph || input->captured;
      may_have_failed = may_have_failed || input->captured || input->error;
    }
    const std::uint64_t word = may_have_failed ? read_word(call) : fault_word::none;
    if (word == fault_word::none && call.word_is_clear != nullptr) *call.word_is_clear = 1;
    for (const auto& input : call.inputs) {
      if (!call.error && input->error && input->error->word == word && !input->captured)
        call.error = input->error;
    }
    if (!call.error && word != fault_word::none)
      call.error = follows_graph ? replayed_error(word) : error_for(word);
    release_handles(call);
  }

  // Turns the flag that a replay has set into an error, unless an earlier replay's has yet to be thrown.
  [[gnu::cold]] static void collect_replay_error(call_outcome& call) {
    if (!holds_live_handles(call)) return;
    const auto graph = call.graph.lock();
    if (const std::uint64_t seen = *call.flag; seen != fault_word::none) {
      *call.flag = fault_word::none;
      const std::uint64_t latest = graph ? read_word(call) : fault_word::none;
      if (!call.error || call.error->thrown)
        call.error = error_for(latest != fault_word::none ? latest : seen);
    }
    if (!graph) release_handles(call);
  }

  // The error of the captured call that met this fault, or a new one. Null for no fault.
  [[gnu::cold]] std::shared_ptr<call_error> replayed_error(std::uint64_t word) {
    if (word == fault_word::none) return nullptr;
    std::shared_ptr<call_error> found;
    for (const auto& call : calls_) {
      if (!call->captured) continue;
      collect_replay_error(*call);
      if (call->error && call->error->word == word && (!found || found->thrown)) found = call->error;
    }
    return found ? found : error_for(word);
  }

  // Finds a call's error if the call has finished. It never waits for the call.
  void update(call_outcome& call) {
    if (call.captured) {
      collect_replay_error(call);
    } else if (call.flag != nullptr) {
      [[maybe_unused]] const runtime::relaxed_capture_mode allowed;
      if (call.done->reached()) resolve(call);
    }
  }

  static bool is_closed(const call_outcome& call) {
    return call.flag == nullptr && (!call.error || call.error->thrown || call.stream == stream_id{});
  }

  void drop_closed() {
    calls_.remove_if([](const auto& call) { return is_closed(*call); });
    empty_ = calls_.empty();
  }

  // Keeps the log bounded in a loop that never waits. Once all the deferred results that share an error are
  // destroyed, only wait() can throw it. wait() throws one error at most, so the stream's later entries can
  // be dropped, unless a deferred result still refers to them.
  [[gnu::cold]] void prune_locked() {
    std::vector<const call_error*> dropped;  // the error of each call whose deferred results are destroyed
    for (const auto& call : calls_) {
      if (!call->captured || call->graph.expired()) update(*call);
      if (call->flag == nullptr && call->error && call.use_count() == 1) dropped.push_back(call->error.get());
    }
    std::vector<std::pair<stream_id, const call_error*>> seen;  // null stands for all later errors
    for (const auto& call : calls_) {
      if (call->flag != nullptr || is_closed(*call) || call.use_count() != 1) continue;
      const call_error* error = call->error.get();
      const auto covers = [&](const auto& earlier) {
        return earlier.first == call->stream && (earlier.second == nullptr || earlier.second == error);
      };
      if (std::any_of(seen.begin(), seen.end(), covers)) {
        call->stream = {};
      } else {
        const bool only_for_wait =
            std::count(dropped.begin(), dropped.end(), error) == call->error.use_count();
        seen.emplace_back(call->stream, only_for_wait ? nullptr : error);
      }
    }
    drop_closed();
    prune_at_ = max(2 * calls_.size(), least_pruned);
  }

  std::mutex mutex_;
  std::list<std::shared_ptr<call_outcome>> calls_;  // in the order in which they were made
  std::atomic<bool> empty_{true};
  std::size_t prune_at_ = least_pruned;
};

}  // namespace weft::inline WEFT_ABI::detail

// Keeps objects alive for as long as a graph. The runtime reports a graph's end in a callback that must not
// call the runtime, so what the graph held is destroyed only by a later call of weft's.
#pragma once

#include <list>

#include <weft/stream/stream_state.hpp>

namespace weft::inline WEFT_ABI::detail {

class graph_holdings {
 public:
  /// Gives `held` to the graph that `stream` is capturing.
  [[gnu::cold]] void keep(native_stream stream, std::shared_ptr<const void> held) {
    runtime::keep_with_graph(stream, std::make_shared<const reference>(*this, std::move(held)));
  }

  /// Lets go of what the graphs that have ended held.
  void reclaim() noexcept {
    if (!any_released_) return;
    std::list<std::shared_ptr<const void>> left;  // destroyed after the lock is released
    const std::scoped_lock lock(mutex_);
    left.swap(released_);
    any_released_ = false;
  }

 private:
  struct reference : immovable {
    reference(graph_holdings& of, std::shared_ptr<const void> kept) : owner(of), held{std::move(kept)} {}
    ~reference() {
      const std::scoped_lock lock(owner.mutex_);
      owner.released_.splice(owner.released_.end(), held);
      owner.any_released_ = true;
    }

    graph_holdings& owner;
    std::list<std::shared_ptr<const void>> held;
  };

  std::mutex mutex_;
  std::list<std::shared_ptr<const void>> released_;
  std::atomic<bool> any_released_{false};
};

}  // namespace weft::inline WEFT_ABI::detail

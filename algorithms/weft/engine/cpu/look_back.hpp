// The CPU's look-back. Each tile publishes its aggregate, and each thread joins all the aggregates for
// itself, in order. So a tile never waits for another's look-back, and every run groups the operands alike.
#pragma once

#include <weft/engine/cpu/tile_records.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class T>
struct cpu_tile_states {
  struct state {
    std::atomic<bool> published{false};
    T value{};
  };

  explicit cpu_tile_states(const cpu_team& of) : team(of), states(of, of.alone() ? 0 : of.tiles()) {}

  const cpu_team& team;
  tile_records<state> states;
};

/// One thread's running total of the published aggregates.
template <class T, class Total = T>
class cpu_look_back {
 public:
  // GCC 13 and 14 take the copy of a large empty optional for a read of something unset.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
  cpu_look_back(cpu_tile_states<T>& shared, Total seed = {}) : shared_(&shared), total_(std::move(seed)) {}
#pragma GCC diagnostic pop

  /// Publishes `own`, calls `add(total, tile, its aggregate)` for each tile through this one that the total
  /// lacks, and returns the last call's result. A team of one thread may call this for each piece of its
  /// tile.
  template <class Add>
  WEFT_INLINE_HOST auto publish_and_join(std::size_t tile, const T& own, const Add& add) {
    if (!shared_->team.alone()) {
      detail::overwrite(shared_->states[tile].value, own);
      shared_->states[tile].published.store(true, std::memory_order_release);
      for (; added_ < tile; ++added_) {
        shared_->team.await(shared_->states[added_].published, tile);
        add(total_, added_, std::as_const(shared_->states[added_].value));
      }
      ++added_;
    }
    return add(total_, tile, own);
  }

  /// The same for an array of counts. Returns the sums of the earlier ones.
  T place(std::size_t tile, const T& own) {
    return publish_and_join(tile, own, [](T& sums, std::size_t /*tile*/, const T& counts) {
      const T before = sums;
      for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += counts[i];
      return before;
    });
  }

 private:
  cpu_tile_states<T>* shared_;
  std::size_t added_ = 0;
  Total total_;
};

}  // namespace weft::inline WEFT_ABI::detail

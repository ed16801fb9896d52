// One record for each tile of a CPU pass.
#pragma once

#include <array>
#include <atomic>
#include <memory>

#include <weft/engine/cpu/heap_array.hpp>
#include <weft/engine/cpu/team.hpp>

namespace weft::inline WEFT_ABI::detail {

/// A pass that may end early can have more tiles than fit in memory, so after the first few its records are
/// allocated on demand, in blocks that double. Any other pass allocates them all before it starts.
template <class T>
class tile_records {
 public:
  tile_records(const cpu_team& team, std::size_t count)
      : ready_(team.may_end() ? min(count, first_block) : count),
        first_(ready_),
        later_(ready_ < count ? std::make_unique<blocks>() : nullptr) {}

  /// Several threads may ask at once.
  T& operator[](std::size_t i) const { return i < ready_ ? first_[i] : in_later_block(i); }

 private:
  static constexpr std::size_t first_block = 256;

  struct blocks {
    std::array<std::atomic<T*>, 64> starting_at_power{};

    ~blocks() {
      for (const auto& block : starting_at_power) delete[] block.load();
    }
  };

  T& in_later_block(std::size_t i) const {
    const std::size_t start = std::bit_floor(i);
    auto& block = later_->starting_at_power[static_cast<std::size_t>(highest_bit(i))];
    T* records = block.load(std::memory_order_acquire);
    if (records == nullptr) {
      auto fresh = std::make_unique<T[]>(start);
      if (block.compare_exchange_strong(records, fresh.get())) records = fresh.release();
    }
    return records[i - start];
  }

  std::size_t ready_;
  heap_array<T> first_;
  std::unique_ptr<blocks> later_;
};

}  // namespace weft::inline WEFT_ABI::detail

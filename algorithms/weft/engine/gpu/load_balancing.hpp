// The load-balancing search, which finds the owner of each position of an expansion: the element that it came
// from. A warp searches once for its run's first owner, and sets a bit where each later owner starts. A
// position then finds its owner by counting bits.
#pragma once

#include <weft/views/detail/expansion.hpp>
#include <weft/warp/lanes.hpp>
#include <weft/warp/search.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Which of 32 positions start an owner.
struct alignas(8) start_bits {
  std::uint32_t here;
  std::uint32_t before;  // how many are set in earlier words
};

/// An expansion whose at() takes constant time within one warp's run.
template <class V>
class load_balanced : public view_interface<load_balanced<V>> {
 public:
  using value_type = typename V::value_type;
  using reference = value_type;
  using columns = typename V::columns;
  static constexpr view_traits traits = V::traits;

  /// The whole warp constructs it, for the `count` elements from `first`, at least one. `bits` needs a word
  /// for each 32 of them.
  template <class Warp, std::size_t Words>
  WEFT_DEVICE_INLINE load_balanced(Warp w, const V& view, std::size_t first, unsigned count,
                                   start_bits (&bits)[Words])
      : view_(view),
        bits_(bits),
        first_(first),
        owner_(warp_search(w, view.owner_count(),
                           [&](std::size_t k) { return view.start(k) <= view.position(first); })) {
    const auto lane = static_cast<unsigned>(w.thread_id());
    for (unsigned k = lane; k < Words; k += Warp::size) bits[k].here = 0;
    w.sync();
    constexpr unsigned batch = 4;
    for (std::size_t next = owner_ + 1 + lane;; next += batch * Warp::size) {
      std::size_t slots[batch];
      WEFT_UNROLL
      for (unsigned i = 0; i < batch; ++i) {
        const std::size_t k = next + i * Warp::size;
        slots[i] = k < view.owner_count() ? view.start(k) - view.position(first) : count;
      }
      WEFT_UNROLL
      for (const std::size_t slot : slots) {
        if (slot < count)
          atomics::fetch(&bits[slot / 32].here, std::bit_or<>{}, 1U << slot % 32, memory_scope::device);
      }
      if (weft::warp_ballot(w, slots[batch - 1] >= count) != 0) break;
    }
    w.sync();
    unsigned before = 0;
    WEFT_UNROLL
    for (unsigned row = 0; row < Words; row += Warp::size) {
      const unsigned own = row + lane < Words ? static_cast<unsigned>(count_bits(bits[row + lane].here)) : 0;
      std::plus<unsigned> add;
      const unsigned through = before + scan_lanes(w, own, add, 0, Warp::size);
      if (row + lane < Words) bits[row + lane].before = through - own;
      before = weft::warp_broadcast(w, through, Warp::size - 1);
    }
    w.sync();
  }

  [[nodiscard]] WEFT_ANYWHERE std::size_t extent() const { return view_.extent(); }
  template <class Site>
  WEFT_ANYWHERE reference at(Site site, std::size_t i) const {
    const auto slot = static_cast<unsigned>(i - first_);
    const start_bits word = bits_[slot / 32];
    return view_.ranked(
        site, owner_ + (word.before + static_cast<unsigned>(count_bits(word.here << (31 - slot % 32)))), i);
  }

 private:
  V view_;
  const start_bits* bits_;
  std::size_t first_, owner_;
};

/// A map for rebuild() that makes each expansion load_balanced. It leaves lookup tables alone, since they are
/// not read in order.
template <class Tile, int Most>
struct load_balancer {
  struct storage {
    start_bits bits[std::size_t{Most}][Tile::shape::threads / config::warp_size]
                   [Tile::shape::warp_slots / 32];
  };

  const Tile& tile;
  int used = 0;

  template <class V>
  WEFT_DEVICE_INLINE auto operator()(const V& view) {
    if constexpr (is_expansion<V>) {
      auto& bits = hardware::shared<storage, load_balancer>().bits[used++][tile.warp().id()];
      tile.warp().sync();  // another leaf may have been reading them
      return load_balanced<V>(tile.warp(), view, tile.warp_first(), tile.warp_valid(), bits);
    } else if constexpr (V::traits.expansions > 0) {
      return view.rebuild(*this);
    } else {
      return view;
    }
  }
  template <class V>
  WEFT_DEVICE_INLINE auto dense(const V& view) {
    return (*this)(view);
  }
};

}  // namespace weft::inline WEFT_ABI::detail

// One emulated block: its threads, its shared memory, its barriers and its warp operations.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include <weft/backend/common.hpp>
#include <weft/backend/emulator/fiber.hpp>

namespace weft::inline WEFT_ABI::detail::emulator {

inline constexpr std::size_t width = config::warp_size;

/// What fresh device and shared memory hold: a large odd integer, a NaN, an invalid bool.
inline constexpr int junk = 0xFF;

struct thread {
  fiber stack;
  std::size_t index = 0;
  std::vector<std::function<void()>> pending_copies;

  // The thread's last atomic store, while no other thread can have seen it. `swap` undoes or redoes it.
  struct {
    const void* at = nullptr;
    std::function<void()> swap;
  } buffered_store;

  // The warp operation that the thread waits in, and its outcome.
  bool lenient = false;  // as on an AMD GPU, it goes ahead without partners that took another branch
  lane_mask partners = 0;
  std::uint32_t offered = 0;
  std::size_t source = 0;
  std::uint32_t received = 0;
  lane_mask votes = 0;

  [[nodiscard]] lane_mask bit() const { return lane_mask{1} << index % width; }
};

/// Calls `f(lane)` for each set bit.
template <class F>
void each_lane(lane_mask lanes, F f) {
  for (; lanes != 0; lanes &= lanes - 1) f(static_cast<std::size_t>(std::countr_zero(lanes)));
}

class block {
 public:
  struct warp {
    lane_mask present = 0, ready = 0, meeting = 0;
  };

  block(std::size_t block_index, std::vector<std::unique_ptr<thread>> members)
      : index(block_index), threads(std::move(members)), warps(ceil_div(threads.size(), width)) {
    for (std::size_t i = 0; i < threads.size(); ++i) {
      threads[i]->index = i;
      threads[i]->pending_copies.clear();
      warps[i / width].ready = warps[i / width].present |= threads[i]->bit();
    }
  }

  /// The shared memory named `key`. Each piece is its own allocation, so a sanitizer sees an overrun.
  void* shared(const void* key, std::size_t bytes, std::size_t alignment) {
    auto& piece = shared_[key];
    if (!piece) {
      const std::align_val_t aligned{alignment};
      piece.reset(::operator new(bytes, aligned), [aligned](void* p) { ::operator delete(p, aligned); });
      std::memset(piece.get(), junk, bytes);
    }
    return piece.get();
  }

  void barrier(thread& self) {
    warps[self.index / width].ready &= ~self.bit();
    if (++at_barrier_ == threads.size()) {
      at_barrier_ = 0;
      for (warp& w : warps) w.ready = w.present;
    }
    self.stack.suspend();
  }

  /// Waits for the lanes in `partners`, then gives each `received`, as a shuffle, and `votes`, as a ballot.
  void meet(thread& self, lane_mask partners, std::uint32_t offered, std::size_t source) {
    warp& w = warps[self.index / width];
    self.partners = partners & w.present;
    self.offered = offered;
    self.source = source % width;
    w.ready &= ~self.bit();
    w.meeting |= self.bit();
    if ((w.meeting & self.partners) == self.partners) exchange(self.index / width, self.partners);
    self.stack.suspend();
  }

  /// When no thread can run: lets the narrowest lenient warp operation go ahead with the lanes that came.
  bool release_lenient() {
    const thread* narrowest = nullptr;
    for (const auto& t : threads) {
      const bool waits = t->lenient && (warps[t->index / width].meeting & t->bit()) != 0;
      if (waits &&
          (narrowest == nullptr || std::popcount(t->partners) < std::popcount(narrowest->partners))) {
        narrowest = t.get();
      }
    }
    if (narrowest == nullptr) return false;
    const std::size_t w = narrowest->index / width;
    lane_mask came = 0;
    each_lane(warps[w].meeting, [&](std::size_t lane) {
      if (at(w, lane).lenient && at(w, lane).partners == narrowest->partners) came |= at(w, lane).bit();
    });
    each_lane(came, [&](std::size_t lane) { at(w, lane).partners = came; });
    exchange(w, came);
    return true;
  }

  void retire(thread& self) {
    warps[self.index / width].ready &= ~self.bit();
    ++retired_;
  }

  [[nodiscard]] bool finished() const { return retired_ == threads.size(); }

  /// Tells why no thread of an unfinished block can run.
  [[noreturn]] void throw_deadlock() const {
    call_scope::fail<device_error>("block ", index, " has a barrier that some threads never reach: of ",
                                   threads.size(), " threads, ", at_barrier_, " wait at a block barrier, ",
                                   threads.size() - at_barrier_ - retired_, " wait in a warp operation and ",
                                   retired_, " have returned");
  }

  std::size_t index;
  std::vector<std::unique_ptr<thread>> threads;
  std::vector<warp> warps;

 private:
  thread& at(std::size_t w, std::size_t lane) { return *threads[w * width + lane]; }

  void exchange(std::size_t w, lane_mask lanes) {
    lane_mask votes = 0;
    bool agreed = true;
    each_lane(lanes, [&](std::size_t lane) {
      agreed = agreed && at(w, lane).partners == lanes;
      if (at(w, lane).offered != 0) votes |= at(w, lane).bit();
    });
    if (!agreed) return;  // some wait in another operation
    each_lane(lanes, [&](std::size_t lane) {
      thread& t = at(w, lane);
      t.received = (lanes >> t.source & 1U) != 0 ? at(w, t.source).offered : ~std::uint32_t{0};
      t.votes = votes;
    });
    warps[w].meeting &= ~lanes;
    warps[w].ready |= lanes;
  }

  std::map<const void*, std::shared_ptr<void>> shared_;
  std::size_t at_barrier_ = 0;
  std::size_t retired_ = 0;
};

}  // namespace weft::inline WEFT_ABI::detail::emulator

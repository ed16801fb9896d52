// Runs one kernel. Several blocks are in flight, and a seeded choice says which warp moves next, how far
// its block runs ahead of the others, and in which order its lanes go.
#pragma once

#include <algorithm>
#include <exception>
#include <numeric>
#include <random>

#include <weft/backend/emulator/block.hpp>

namespace weft::inline WEFT_ABI::detail::emulator {

/// Width 32 starts blocks as NVIDIA GPUs do; width 64 in any order, which is all that AMD GPUs promise.
inline constexpr bool starts_blocks_in_order = width == 32;

class grid : immovable {
 public:
  grid(const launch_shape& shape, const std::function<void()>& body, std::uint64_t seed)
      : shape_(shape), body_(body), random_(seed), start_order_(shape.blocks) {
    std::iota(start_order_.rbegin(), start_order_.rend(), std::size_t{0});
    if (!starts_blocks_in_order) std::shuffle(start_order_.begin(), start_order_.end(), random_);
    current() = this;
  }
  ~grid() { current() = nullptr; }

  /// The kernel that this host thread is inside, or null.
  static grid*& current() {
    thread_local grid* running = nullptr;
    return running;
  }

  void run() {
    const std::size_t in_flight = max(resident_threads / static_cast<std::size_t>(shape_.threads), 2);
    while (!start_order_.empty() || !resident_.empty()) {
      while (!start_order_.empty() && resident_.size() < in_flight) start_block();
      const auto chosen = resident_.begin() + static_cast<std::ptrdiff_t>(random_() % resident_.size());
      block_ = chosen->get();
      for (auto steps = std::uint64_t{1} << random_() % 8; steps > 0 && !block_->finished(); --steps) step();
      if (block_->finished()) {
        std::move(block_->threads.begin(), block_->threads.end(), std::back_inserter(spare_threads()));
        resident_.erase(chosen);
      }
    }
  }

  [[nodiscard]] const launch_shape& shape() const { return shape_; }
  [[nodiscard]] block& this_block() const { return *block_; }
  [[nodiscard]] thread& this_thread() const { return *thread_; }

 private:
  static constexpr std::size_t resident_threads = 80 * width;  // more one-warp blocks than a look-back sees

  // Stacks are costly to map, so they outlive the kernel. One kernel runs at a time.
  static std::vector<std::unique_ptr<thread>>& spare_threads() {
    static auto& spare = *new std::vector<std::unique_ptr<thread>>;
    return spare;
  }

  static void run_body() {
    try {
      current()->body_();
    } catch (...) {
      current()->error_ = std::current_exception();
    }
  }

  void start_block() {
    std::vector<std::unique_ptr<thread>> members(static_cast<std::size_t>(shape_.threads));
    for (auto& member : members) {
      if (spare_threads().empty()) spare_threads().push_back(std::make_unique<thread>());
      member = std::move(spare_threads().back());
      spare_threads().pop_back();
      member->stack.reset(&run_body);
    }
    resident_.push_back(std::make_unique<block>(start_order_.back(), std::move(members)));
    start_order_.pop_back();
  }

  // Runs each ready lane of one warp until it next suspends.
  void step() {
    const std::size_t count = block_->warps.size();
    const std::size_t from = random_() % count;
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t w = (from + i) % count;
      const lane_mask ready = block_->warps[w].ready;
      if (ready == 0) continue;
      const std::size_t flip = random_() % width;
      for (std::size_t k = 0; k < width; ++k) {
        if ((ready >> (k ^ flip) & 1U) != 0) resume(*block_->threads[w * width + (k ^ flip)]);
      }
      return;
    }
    if (!block_->release_lenient()) block_->throw_deadlock();
  }

  void resume(thread& t) {
    thread_ = &t;
    t.buffered_store.at = nullptr;
    t.stack.resume();
    if (error_) std::rethrow_exception(error_);
    if (t.stack.finished()) block_->retire(t);
  }

  launch_shape shape_;
  const std::function<void()>& body_;
  std::mt19937_64 random_;
  std::vector<std::size_t> start_order_;  // taken from the back
  std::vector<std::unique_ptr<block>> resident_;
  block* block_ = nullptr;
  thread* thread_ = nullptr;
  std::exception_ptr error_;
};

}  // namespace weft::inline WEFT_ABI::detail::emulator

// Keeps `par` working in a forked child.
//
// GCC's OpenMP runtime keeps a team for each thread that has started a parallel region. A child has only the
// thread that forked, whose next region would wait for ever for its old team. So a helper thread, the
// stand-in, starts that thread's regions with a new team. LLVM's runtime reinitialises itself in the child.
#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>

#include <weft/config/compiler.hpp>

#if !defined(__clang__) && __has_include(<pthread.h>) && !defined(_WIN32)
#include <pthread.h>
#define WEFT_WATCHES_FORKS 1
#endif
#if __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>
#define WEFT_NEVER_HAD_THREADS (__libc_single_threaded != 0)
#else
#define WEFT_NEVER_HAD_THREADS false
#endif

namespace weft::inline WEFT_ABI::detail {

class stand_in {
 public:
  /// The calling thread may have lost its team in a fork.
  static bool is_needed() { return watching && own().lost_team; }
  /// The calling thread is inside beside(), which counts as a parallel region.
  static bool is_busy() { return own().busy; }

  /// Runs `there()` on the stand-in while this thread runs `here()`. Where no thread can be started, only
  /// `here()` runs. Neither may throw.
  template <class There, class Here>
  static void beside(const There& there, const Here& here) {
    stand_in* other = own().other != nullptr ? own().other : own().other = started();
    own().busy = true;
    if (other != nullptr) other->give(std::cref(there));
    here();
    if (other != nullptr) other->await_idle();
    own().busy = false;
  }

 private:
  struct thread_state {
    bool had_threads, lost_team, busy;
    stand_in* other;  // never destroyed, since its thread never ends
  };
  static thread_state& own() {
    thread_local thread_state state{};
    return state;
  }

  // The handlers run on the thread that forks. They are set before main, since the program may start a region
  // and fork before its first call of weft's.
  static bool watch() noexcept {
#if defined(WEFT_WATCHES_FORKS)
    const auto before = [] { own().had_threads = !WEFT_NEVER_HAD_THREADS; };
    const auto in_child = [] {
      own().lost_team = own().lost_team || own().had_threads;
      own().other = nullptr;
    };
    return pthread_atfork(before, nullptr, in_child) == 0;
#else
    return false;
#endif
  }
  static inline const bool watching = watch();

  static stand_in* started() noexcept {
    try {
      auto made = std::make_unique<stand_in>();
      std::thread([self = made.get()] { self->serve(); }).detach();
      return made.release();
    } catch (const std::exception&) {
      return nullptr;
    }
  }

  void give(std::function<void()> job) {
    const std::scoped_lock lock(mutex_);
    job_ = std::move(job);
    changed_.notify_one();
  }

  void await_idle() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !job_; });
  }

  [[noreturn]] void serve() {
    for (std::unique_lock lock(mutex_);; changed_.notify_one()) {
      changed_.wait(lock, [&] { return static_cast<bool>(job_); });
      lock.unlock();
      job_();
      lock.lock();
      job_ = nullptr;
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::function<void()> job_;
};

}  // namespace weft::inline WEFT_ABI::detail

#undef WEFT_NEVER_HAD_THREADS
#undef WEFT_WATCHES_FORKS

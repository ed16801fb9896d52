// A stack that a function can be suspended on. It uses Boost.Context's raw switch, because a kernel that
// fails is abandoned where it stands rather than unwound.
#pragma once

#include <new>

#include <boost/context/detail/fcontext.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>

#include <weft/support/meta.hpp>

#if defined(WEFT_ADDRESS_SANITIZER)
#include <sanitizer/asan_interface.h>
#include <sanitizer/common_interface_defs.h>
#endif

namespace weft::inline WEFT_ABI::detail::emulator {

class fiber : immovable {
 public:
  fiber() : stack_(allocator().allocate()) {}
  ~fiber() {
    forget_frames();
    allocator().deallocate(stack_);
  }

  /// Makes the next resume() call `work`, dropping whatever was suspended here.
  void reset(void (*work)()) {
    forget_frames();
    work_ = work;
    finished_ = false;
    context_ = boost::context::detail::make_fcontext(stack_.sp, stack_.size, &enter);
  }

  /// Runs the fiber until it suspends or finishes.
  void resume() {
    void* frames = nullptr;
    leaving(&frames, bottom(), stack_.size);
    context_ = boost::context::detail::jump_fcontext(context_, this).fctx;
    arrived(frames, nullptr, nullptr);
  }

  /// Called on the fiber: returns to whoever resumed it.
  void suspend() {
    void* frames = nullptr;
    leaving(finished_ ? nullptr : &frames, caller_bottom_, caller_size_);
    caller_ = boost::context::detail::jump_fcontext(caller_, nullptr).fctx;
    arrived(frames, &caller_bottom_, &caller_size_);
  }

  [[nodiscard]] bool finished() const { return finished_; }

 private:
  static constexpr std::size_t stack_bytes = std::size_t{512} * 1024;  // a GPU's limit for one thread

  static boost::context::protected_fixedsize_stack allocator() { return {stack_bytes}; }

  static void enter(boost::context::detail::transfer_t from) {
    auto& self = *static_cast<fiber*>(from.data);
    arrived(nullptr, &self.caller_bottom_, &self.caller_size_);
    self.caller_ = from.fctx;
    self.work_();
    self.finished_ = true;
    self.suspend();
  }

  [[nodiscard]] char* bottom() const { return static_cast<char*>(stack_.sp) - stack_.size; }

#if defined(WEFT_ADDRESS_SANITIZER)
  static void leaving(void** frames, const void* bottom, std::size_t size) {
    __sanitizer_start_switch_fiber(frames, bottom, size);
  }
  static void arrived(void* frames, const void** bottom, std::size_t* size) {
    __sanitizer_finish_switch_fiber(frames, bottom, size);
  }
  void forget_frames() const {
    if (context_ == nullptr) return;
    char* deepest = static_cast<char*>(context_);
    __asan_unpoison_memory_region(deepest, static_cast<std::size_t>(static_cast<char*>(stack_.sp) - deepest));
  }
#else
  static void leaving(void** /*frames*/, const void* /*bottom*/, std::size_t /*size*/) {}
  static void arrived(void* /*frames*/, const void** /*bottom*/, std::size_t* /*size*/) {}
  void forget_frames() const {}
#endif

  boost::context::stack_context stack_;
  boost::context::detail::fcontext_t context_ = nullptr;
  boost::context::detail::fcontext_t caller_ = nullptr;
  const void* caller_bottom_ = nullptr;
  std::size_t caller_size_ = 0;
  void (*work_)() = nullptr;
  bool finished_ = false;
};

}  // namespace weft::inline WEFT_ABI::detail::emulator

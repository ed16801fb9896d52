// The execution policies: where a call runs, and how it ends.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/config/standard_policies.hpp>
#include <weft/execution/queue.hpp>

namespace weft::inline WEFT_ABI {

template <class Local>
class across_policy;

namespace detail {

enum class processor {
  this_thread,
  threads,
  threads_of_queue,  // `device` under the cpu back end
  gpu,
};

struct no_queue {};

/// The queue given to .on(), or else the calling file's default queue. It counts references itself, since a
/// std::optional<queue> or a std::shared_ptr is not a literal type, and policies must be constexpr.
class queue_choice {
 public:
  constexpr queue_choice() = default;
  constexpr explicit queue_choice(null_stream file) : file_(file) {}
  queue_choice(const queue& q, null_stream file) : named_(new shared_queue{q}), file_(file) {}
  constexpr queue_choice(const queue_choice& other) noexcept : named_(other.named_), file_(other.file_) {
    if (named_ != nullptr) ++named_->owners;
  }
  constexpr queue_choice& operator=(queue_choice other) noexcept {
    std::swap(named_, other.named_);
    file_ = other.file_;
    return *this;
  }
  constexpr ~queue_choice() {
    if (named_ != nullptr) release(named_);
  }

  [[nodiscard]] null_stream file() const { return file_; }
  [[nodiscard]] stream_state& state() const {
    return named_ != nullptr ? state_of(named_->value) : default_stream(file_);
  }
  [[nodiscard]] queue get() const { return named_ != nullptr ? named_->value : queue::default_queue(file_); }

 private:
  struct shared_queue {
    queue value;
    std::atomic<std::size_t> owners{1};
  };

  // If this were inlined, GCC would warn of a use after free where two owners release the queue in turn.
  [[gnu::noinline]] static void release(shared_queue* named) noexcept {
    if (--named->owners == 0) delete named;
  }

  shared_queue* named_ = nullptr;
  null_stream file_ = null_stream::unknown;
};

/// Each modifier gives the same policy with one thing changed, so they chain in any order.
template <processor Where, bool Deterministic = false, bool Async = false, class Into = void>
class policy {
 public:
  static constexpr processor where = Where;
  static constexpr bool queued = Where == processor::threads_of_queue || Where == processor::gpu;
  static constexpr bool is_deterministic = Deterministic;
  static constexpr bool is_async = Async;
  using into_type = Into;
  using queue_if_any = std::conditional_t<queued, queue_choice, no_queue>;

  policy() = default;
  constexpr explicit policy(null_stream file)
    requires queued
      : queue_(file) {}
  WEFT_ANYWHERE policy(const queue_if_any& q, Into* target) : queue_(q), into_(target) {}

  /// In the order of `q`.
  [[nodiscard]] policy on(const queue& q) const
    requires queued
  {
    return {{q, queue_.file()}, into_};
  }
  [[nodiscard]] policy on(native_stream stream) const
    requires queued
  {
    return on(queue(stream, queue_.file()));
  }

  /// Reductions and scans group their operands by one fixed tree, so floats get the same bits everywhere.
  [[nodiscard]] WEFT_ANYWHERE policy<Where, true, Async, Into> deterministic() const {
    return {queue_, into_};
  }

  /// Calls do not wait for the GPU, and return a weft::deferred or a weft::deferred_range.
  [[nodiscard]] constexpr policy<Where, Deterministic, true, Into> async() const { return {queue_, into_}; }

  /// A call's scalar result, or the length that it wrote, also goes to `*target`, where the policy runs.
  template <device_element T>
    requires(!std::is_const_v<T>)
  [[nodiscard]] policy<Where, Deterministic, Async, T> into(T* target) const {
    if (target == nullptr) throw std::invalid_argument("weft: the target of .into() is a null pointer");
    if ((runtime::locate(target) == (Where == processor::gpu ? memory_kind::host : memory_kind::device))) {
      throw std::invalid_argument(
          Where == processor::gpu
              ? "weft: the target of .into() is host memory, which a GPU cannot write"
              : "weft: the target of .into() is device memory, which the CPU cannot write");
    }
    return {queue_, target};
  }

  /// Each rank of an MPI communicator passes its own part, and the call acts on the parts joined in rank
  /// order.
  template <class Comm>
  [[nodiscard]] auto across(const Comm& comm) const {
    using spanning = across_policy<std::conditional_t<true, policy, Comm>>;
    static_assert(requires { sizeof(spanning); }, "weft: .across() needs #include <weft/mpi.hpp>");
    return spanning(*this, comm);
  }

  friend policy<Where, Deterministic, Async> without_target(const policy& p) { return {p.queue_, nullptr}; }
  friend stream_state& state_of(const policy& p) { return p.queue_.state(); }
  friend queue queue_of(const policy& p) { return p.queue_.get(); }
  friend WEFT_ANYWHERE Into* target_of(const policy& p) { return p.into_; }

 private:
  queue_if_any queue_{};
  Into* into_ = nullptr;
};

template <processor Where, bool Deterministic, bool Async, class Into>
void is_policy(const policy<Where, Deterministic, Async, Into>&);

}  // namespace detail

struct seq_policy : detail::policy<detail::processor::this_thread> {};
struct par_policy : detail::policy<detail::processor::threads> {};
using gpu_policy = detail::policy<detail::processor::gpu>;
using device_policy =
    detail::policy<config::has_gpu ? detail::processor::gpu : detail::processor::threads_of_queue>;

/// On the calling thread, in order. It can be called inside a kernel.
WEFT_CONSTANT seq_policy seq{};
/// On the CPU's threads.
inline constexpr par_policy par{};
inline namespace WEFT_STREAM_ABI {
/// On the GPU, or on the emulator.
inline constexpr gpu_policy gpu{detail::null_stream_of_file};
/// Where a device_vector lives: as `par` under the cpu back end, and as `gpu` under the others.
inline constexpr device_policy device{detail::null_stream_of_file};
}  // namespace WEFT_STREAM_ABI

/// One of weft's, or of std::execution's: `seq` and `unseq` are weft::seq, `par` and `par_unseq` weft::par.
template <class P>
concept execution_policy = requires(const P& p) {
  detail::is_policy(p);
} || detail::standard_seq<std::remove_cvref_t<P>> || detail::standard_par<std::remove_cvref_t<P>>;

namespace detail {

template <class P>
using own_policy =
    std::conditional_t<standard_seq<P>, seq_policy, std::conditional_t<standard_par<P>, par_policy, P>>;

/// The policy that an MPI call passes to the algorithm that it wraps. Such a policy carries out the writes,
/// reductions and sorts itself.
template <class P>
concept joining = requires { typename P::joint_call_type; };

}  // namespace detail

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>

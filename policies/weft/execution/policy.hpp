// The execution policies: where a call runs, and how it ends.
#pragma once

#include <optional>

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

/// Each modifier gives the same policy with one thing changed, so they chain in any order.
template <processor Where, bool Deterministic = false, bool Async = false, class Into = void>
class policy {
 public:
  static constexpr processor where = Where;
  static constexpr bool queued = Where == processor::threads_of_queue || Where == processor::gpu;
  static constexpr bool is_deterministic = Deterministic;
  static constexpr bool is_async = Async;
  using into_type = Into;

  policy() = default;

  /// In the order of `q`.
  [[nodiscard]] policy on(const queue& q) const
    requires queued
  {
    return {q, into_};
  }
  [[nodiscard]] policy on(native_stream stream) const
    requires queued
  {
    return on(queue(stream));
  }

  /// Reductions and scans group their operands by one fixed tree, so floats get the same bits everywhere.
  [[nodiscard]] WEFT_ANYWHERE policy<Where, true, Async, Into> deterministic() const {
    return {queue_, into_};
  }

  /// Calls do not wait for the GPU, and return a weft::deferred or a weft::deferred_range.
  [[nodiscard]] policy<Where, Deterministic, true, Into> async() const { return {queue_, into_}; }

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
    return with(target);
  }

  /// Each rank of an MPI communicator passes its own part, and the call acts on the parts joined in rank
  /// order.
  template <class Comm>
  [[nodiscard]] auto across(const Comm& comm) const {
    using spanning = across_policy<std::conditional_t<true, policy, Comm>>;
    static_assert(requires { sizeof(spanning); }, "weft: .across() needs #include <weft/mpi.hpp>");
    return spanning(*this, comm);
  }

  friend policy<Where, Deterministic, Async> without_target(const policy& p) {
    return p.template with<void>(nullptr);
  }
  friend stream_state& state_of(const policy& p) { return p.queue_ ? state_of(*p.queue_) : default_stream(); }
  friend queue queue_of(const policy& p) { return p.queue_ ? *p.queue_ : queue::default_queue(); }
  friend WEFT_ANYWHERE Into* target_of(const policy& p) { return p.into_; }

 private:
  template <processor, bool, bool, class>
  friend class policy;
  using queue_if_any = std::conditional_t<queued, std::optional<queue>, no_queue>;

  WEFT_ANYWHERE policy(queue_if_any q, Into* target) : queue_(std::move(q)), into_(target) {}

  template <class T>
  policy<Where, Deterministic, Async, T> with(T* target) const {
    return {queue_, target};
  }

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
/// On the GPU, or on the emulator.
inline const gpu_policy gpu{};
/// Where a device_vector lives: as `par` under the cpu back end, and as `gpu` under the others.
inline const device_policy device{};

/// One of weft's, or of std::execution's: `seq` and `unseq` are weft::seq, `par` and `par_unseq` weft::par.
template <class P>
concept execution_policy = requires(const P& p) {
  detail::is_policy(p);
} || detail::standard_seq<std::remove_cvref_t<P>> || detail::standard_par<std::remove_cvref_t<P>>;

namespace detail {

template <class P>
using own_policy =
    std::conditional_t<standard_seq<P>, seq_policy, std::conditional_t<standard_par<P>, par_policy, P>>;

/// What a call across ranks gives to the algorithm beneath it. Such a policy does the writing, folding and
/// sorting itself.
template <class P>
concept joining = requires { typename P::joint_call_type; };

}  // namespace detail

}  // namespace weft::inline WEFT_ABI

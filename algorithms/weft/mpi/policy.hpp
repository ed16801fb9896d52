// across_policy, which .across() returns, and joining_policy, which it passes to the ordinary algorithm.
#pragma once

#include <weft/algorithm/histogram.hpp>
#include <weft/algorithm/top_k.hpp>
#include <weft/mpi/joined.hpp>
#include <weft/mpi/sort.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// Intercepts an algorithm's copy, reduction, for_each, histogram or sort of this rank's view, and performs
/// it across the ranks. The last step of each is a call under Local, so .into() works as usual.
template <class Local>
class joining_policy : public Local {
 public:
  using joint_call_type = joint_call<decltype(without_target(std::declval<Local>()))>;

  joining_policy(const Local& local, joint_call_type& call) : Local(local), call_(call) {}

  template <class View, class Out>
  std::size_t copy(const View& view, const Out& out) const {
    return call_.ranks.required = detail::run_copy<false>(call_.name, local(), agreed(view), out);
  }

  template <class View, class A, class Op>
  A run(const View& view, const fold_sink<A, Op>& sink) const {
    const A& init = *sink.init;
    const Op& op = sink.function();
    const scan_stage<A, Op, scan_kind::inclusive> stage(op, {});
    detail::note_operator<A, Op>(call_.ranks.own);
    call_.ranks.own[term::init].add(init);
    const auto totals = call_.template host_room<A>(call_.ranks.size());
    std::size_t count = 0;
    for (const auto& part : call_.ranks.gather(detail::summary_of(call_, joined(view), stage).carry)) {
      if (part.value) detail::construct_at(totals.data() + count++, *part.value);
    }
    A total = detail::run_fold<A>(call_.name, local(), totals.slice(0, count), init, op);
    // Lambdas cannot be compared by name, so the ranks compare their results. Totals that round are left out,
    // since they may differ between processors.
    if constexpr (exact<A>) call_.ranks.own[term::operators].add(total);
    return total;
  }

  template <class View, class F>
  void run(const View& view, const for_each_sink<F>& sink) const {
    detail::run_sink(call_.name, local(), agreed(view), sink);
  }

  /// Counts this rank's elements, and sums the counts over all ranks.
  template <class View, class Out, class Binning>
  std::size_t histogram(const View& view, const Out& out, const Binning& binning) const {
    if constexpr (requires { binning.edges; }) detail::note_elements(call_, term::values, binning.edges);
    call_.ranks.own[term::output_size].add(std::size_t{binning.bins});
    const auto counts = call_.template room<std::uint64_t>(binning.bins);
    detail::run_histogram(call_.local, joined(view), counts, binning);
    call_.sum(counts);
    return copy(detail::fitted<typename Out::value_type>(counts), out);
  }

  template <bool Stable, class View, class Order>
  void sort(const View& view, const Order& order) const {
    call_.ranks.own[term::types].template add_type<typename View::value_type>();
    const auto share = detail::sorted_share<Stable>(call_, view, order);
    call_.ranks.agree("write");  // all ranks overwrite their input or none does, so a failure loses nothing
    // NOLINTNEXTLINE(readability-suspicious-call-argument): the share replaces what was sorted
    detail::run_copy<false>(call_.name, local(), share, view);
  }

  /// Collective. Returns this rank's share of `view`, after checking that no rank has failed so far.
  template <class View>
  auto agreed(const View& view) const {
    auto own = share_of(view);
    call_.ranks.agree("write");
    return own;
  }

  [[nodiscard]] const Local& local() const { return *this; }
  [[nodiscard]] joint_call_type& call() const { return call_; }

 private:
  /// Collective. Returns this rank's share of `view` over all ranks' parts.
  template <class View>
  auto joined(const View& view) const {
    return join_parts<joint_call_type>{call_}(view);
  }

  /// This rank's output: its own part of a pipeline, but the whole result of a top-k.
  template <class View>
  auto share_of(const View& view) const {
    if constexpr (instance_of<View, first_sorted_plan>) {
      call_.ranks.own[term::output_size].add(view.most());
      const auto plan = view.with_input([this](const auto& input) { return this->joined(input); });
      const auto best = call_.template room<typename View::value_type>(plan.extent());
      const bounds found{0, detail::run_copy<false>(call_.name, call_.local, plan, best)};
      const auto of_all = call_.exchange(best, std::vector(call_.ranks.size(), found));
      detail::note_order(call_, of_all, view.order());
      return view.with_input([&](const auto& /*input*/) { return of_all; });
    } else {
      return joined(view);
    }
  }

  joint_call_type& call_;
};

}  // namespace detail

/// Runs calls across MPI ranks. It has the modifiers of Local except .async(), since collectives block.
template <class Local>
class across_policy {
  static_assert(!Local::is_async, "weft: a call across ranks waits for MPI. Leave out .async()");

 public:
  across_policy(Local local, MPI_Comm comm) : local_(std::move(local)), comm_(comm) {}

  [[nodiscard]] across_policy on(const queue& q) const
    requires Local::queued
  {
    return {local_.on(q), comm_};
  }
  [[nodiscard]] across_policy on(native_stream stream) const
    requires Local::queued
  {
    return {local_.on(stream), comm_};
  }
  [[nodiscard]] auto deterministic() const { return local_.deterministic().across(comm_); }
  [[nodiscard]] auto async() const { return local_.async().across(comm_); }
  template <device_element T>
  [[nodiscard]] auto into(T* target) const {
    return local_.into(target).across(comm_);
  }

  /// Returns `job(joining_policy)`, which makes the call on `arguments`. If any rank throws, all do.
  template <class Job, class... Argument>
  friend decltype(auto) on_all_ranks(const char* name, const across_policy& policy, const Job& job,
                                     Argument&... arguments) {
    using joining = detail::joining_policy<Local>;
    const detail::call_scope scope(name);
    const detail::call_trace trace(name, "this rank");
    detail::communicator ranks(policy.comm_);
    try {
      detail::note_arguments(ranks.own, name, arguments...);
      ranks.own[detail::term::deterministic].add(Local::is_deterministic);
      typename joining::joint_call_type call(name, without_target(policy.local_), ranks);
      if constexpr (std::is_void_v<decltype(job(joining(policy.local_, call)))>) {
        job(joining(policy.local_, call));
        ranks.agree("return");
      } else {
        decltype(auto) result = job(joining(policy.local_, call));
        ranks.agree("return");
        return result;
      }
    } catch (...) {
      ranks.report_failure();
      throw;
    }
  }

 private:
  Local local_;
  MPI_Comm comm_;
};

}  // namespace weft::inline WEFT_ABI

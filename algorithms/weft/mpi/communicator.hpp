// MPI's collectives for one call. Each starts with an all-reduce, agree(), which checks that no rank has
// failed and that all have the same terms (terms.hpp). A rank that has thrown takes part in the next such
// all-reduce. So all ranks throw, none is left waiting, and MPI never sees two ranks make different
// collectives.
#pragma once

#include <algorithm>
#include <array>
#include <cstdio>
#include <span>
#include <tuple>
#include <vector>

#include <weft/backend/mpi.hpp>
#include <weft/mpi/terms.hpp>
#include <weft/views/detail/offsets.hpp>

namespace weft::inline WEFT_ABI::detail {

/// An exception as bytes that other ranks can throw again.
class remote_error {
 public:
  /// Captures the exception being handled. It allocates nothing, since memory may be what ran out.
  static remote_error current() noexcept {
    remote_error error;
    try {
      throw;
    } catch (const std::exception& e) {
      error.set_message(e.what());
      with_indices<kind_count>([&](auto... i) {
        static_cast<void>(
            ((error.kind_ = i.value, dynamic_cast<const kind<i.value>*>(&e) != nullptr) || ...));
      });
      if (const auto* of_device = dynamic_cast<const device_error*>(&e)) error.status_ = of_device->status();
    } catch (...) {
      error.set_message("something was thrown that is no std::exception");
    }
    return error;
  }

  /// Throws the most derived of `kinds` that the original exception was. `required` is for a capacity_error.
  [[noreturn]] void raise(int rank, std::size_t required) const {
    const std::string message = message_.data() + (", on rank " + std::to_string(rank));
    if (kind_ == 0) throw capacity_error(message, required);
    if (kind_ == 1) throw device_error(message, status_);
    if (kind_ == 2) throw out_of_memory(message);
    with_indices<kind_count - 3>([&](auto... i) { (raise_if<i.value + 3>(message), ...); });
    throw std::runtime_error(message);
  }

 private:
  // The first match wins, so each type is listed before its bases.
  using kinds = std::tuple<capacity_error, device_error, std::bad_alloc, std::invalid_argument,
                           std::domain_error, std::length_error, std::out_of_range, std::logic_error,
                           std::range_error, std::overflow_error, std::underflow_error, std::runtime_error>;
  static constexpr std::size_t kind_count = std::tuple_size_v<kinds>;
  template <std::size_t I>
  using kind = std::tuple_element_t<I, kinds>;

  template <std::size_t I>
  void raise_if(const std::string& message) const {
    if (kind_ == I) throw kind<I>(message);
  }

  void set_message(const char* text) { std::snprintf(message_.data(), message_.size(), "%s", text); }

  std::size_t kind_ = kind_count - 1;
  int status_ = 0;
  std::array<char, 1012> message_{};
};

/// MPI counts in int, so more bytes than this go in several collectives. Tests lower it.
inline std::size_t& most_message_bytes() {
  static std::size_t bytes = std::size_t{1} << 30U;
  return bytes;
}

class communicator {
 public:
  explicit communicator(MPI_Comm comm) : comm_(comm) {
    int started = 0;
    int ended = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    if (started == 0 || ended != 0) refuse("a call across ranks must come between MPI_Init and MPI_Finalize");
    if (comm == MPI_COMM_NULL) refuse("the communicator is MPI_COMM_NULL");
    int between_groups = 0;
    check(MPI_Comm_test_inter(comm, &between_groups));
    if (between_groups != 0) refuse("an intercommunicator has no one order of ranks. Merge it first");
    check(MPI_Comm_rank(comm, &rank_));
    check(MPI_Comm_size(comm, &size_));
  }

  [[nodiscard]] std::size_t rank() const { return static_cast<std::size_t>(rank_); }
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(size_); }

  /// The output size that this rank needed, for the capacity_error that it throws if another overflows.
  std::size_t required = 0;

  /// The hashes of the terms that this rank has recorded so far.
  terms own;

  /// Collective. Throws if another rank has failed, or has different terms. `next` names what all ranks do
  /// after this, and `size` is an argument of that step which must be equal on all of them.
  void agree(std::string_view next, std::size_t size = 0) {
    own[term::steps].add(tuple(next, size));
    const std::uint64_t mine = own.all() >> 2U | healthy;
    const auto [least, greatest] = extremes(mine);
    if (least == greatest && least >= healthy) return;
    if (least >= healthy) refuse_terms();
    const auto failed = static_cast<int>(least);
    remote_error error;
    check(MPI_Bcast(&error, sizeof error, MPI_BYTE, failed, comm_));
    error.raise(failed, required);
  }

  /// Sends the exception being handled to the other ranks, unless they already know of a failure.
  void report_failure() {
    if (failed_) return;
    remote_error error = remote_error::current();
    const auto failed = static_cast<int>(extremes(rank()).first);
    check(MPI_Bcast(&error, sizeof error, MPI_BYTE, failed, comm_));
  }

  /// Every rank's value, in rank order.
  template <class T>
  std::vector<uninitialized_slot<T>> gather(const T& value) {
    std::vector<uninitialized_slot<T>> all(size());
    agree("gather", sizeof(T));
    check(MPI_Allgather(&value, sizeof(T), MPI_BYTE, all.data(), sizeof(T), MPI_BYTE, comm_));
    return all;
  }

  /// Replaces each number by its sum over all ranks.
  template <std::integral I>
    requires(sizeof(I) == 4 || sizeof(I) == 8)
  void sum(std::span<I> numbers) {
    reduce(numbers, sizeof(I) == 4 ? MPI_UINT32_T : MPI_UINT64_T, MPI_SUM);
  }

  /// A bitwise OR over all ranks. It shares bytes that one rank has set and the others have left zero.
  void overlay(std::span<std::byte> bytes) { reduce(bytes, MPI_BYTE, MPI_BOR); }

  /// An exclusive scan over the ranks: each number's sum over the ranks before this one.
  std::vector<std::uint64_t> sums_before(std::span<const std::uint64_t> numbers) {
    std::vector<std::uint64_t> sums(numbers.size());
    agree("scan", sums.size());
    check(
        MPI_Exscan(numbers.data(), sums.data(), static_cast<int>(sums.size()), MPI_UINT64_T, MPI_SUM, comm_));
    if (rank_ == 0) std::fill(sums.begin(), sums.end(), 0);
    return sums;
  }

  /// An all-to-all: sends `for_each[r]` to rank r, and returns the number that each rank sent to this one.
  std::vector<std::uint64_t> transpose(std::span<const std::uint64_t> for_each) {
    std::vector<std::uint64_t> from_each(size());
    agree("transpose");
    check(MPI_Alltoall(for_each.data(), 1, MPI_UINT64_T, from_each.data(), 1, MPI_UINT64_T, comm_));
    return from_each;
  }

  /// Sends each rank its part of `from`, and puts what each sends in its part of `to`. No part has more than
  /// most_message_bytes().
  void exchange(const std::byte* from, std::span<const bounds> sent, std::byte* to,
                std::span<const bounds> received) {
    const layout out(sent);
    const layout in(received);
    agree("exchange");
    check(MPI_Alltoallw(from, out.counts.data(), out.places.data(), out.types.data(), to, in.counts.data(),
                        in.places.data(), in.types.data(), comm_));
  }

 private:
  /// The arguments of MPI_Alltoallw. An offset that may not fit an int is put in a derived datatype.
  struct layout {
    std::vector<int> counts, places;
    std::vector<MPI_Datatype> types;

    explicit layout(std::span<const bounds> parts)
        : counts(parts.size()), places(parts.size()), types(parts.size(), MPI_BYTE) {
      for (std::size_t r = 0; r < parts.size(); ++r) {
        counts[r] = static_cast<int>(parts[r].size());
        if (counts[r] == 0) continue;
        if (parts[r].first < most_message_bytes()) {
          places[r] = static_cast<int>(parts[r].first);
        } else {
          const auto place = static_cast<MPI_Aint>(parts[r].first);
          check(MPI_Type_create_hindexed_block(1, std::exchange(counts[r], 1), &place, MPI_BYTE, &types[r]));
          check(MPI_Type_commit(&types[r]));
        }
      }
    }
    layout(const layout&) = delete;
    layout& operator=(const layout&) = delete;
    ~layout() {
      for (MPI_Datatype& type : types) {
        if (type != MPI_BYTE) MPI_Type_free(&type);
      }
    }
  };

  [[noreturn]] static void refuse(const std::string& cause) {
    throw std::invalid_argument(call_scope::describe(cause));
  }

  // Reached only if the communicator's error handler returns.
  static void check(int status) {
    if (status == MPI_SUCCESS) return;
    std::array<char, MPI_MAX_ERROR_STRING + 1> text{};
    int length = 0;
    MPI_Error_string(status, text.data(), &length);
    throw std::runtime_error(call_scope::describe(std::string("MPI failed: ") + text.data()));
  }

  // A failed rank votes its rank number. Any other votes the hash of its terms, with this bit set.
  static constexpr std::uint64_t healthy = std::uint64_t{1} << 62U;

  // The min and max of the ranks' votes. Unless all votes are equal and healthy, or if MPI fails here, the
  // call has failed on every rank and must make no further vote.
  std::pair<std::uint64_t, std::uint64_t> extremes(std::uint64_t vote) {
    failed_ = true;
    std::array votes{static_cast<std::int64_t>(vote), -static_cast<std::int64_t>(vote)};
    check(MPI_Allreduce(MPI_IN_PLACE, votes.data(), 2, MPI_INT64_T, MPI_MIN, comm_));
    const std::pair found(static_cast<std::uint64_t>(votes[0]), static_cast<std::uint64_t>(-votes[1]));
    failed_ = found.first != found.second || found.first < healthy;
    return found;
  }

  // Collective. Finds the first term in which some rank differs from rank 0, and throws on every rank.
  [[noreturn]] void refuse_terms() {
    auto first = own.each;
    check(MPI_Bcast(&first, sizeof first, MPI_BYTE, 0, comm_));
    std::array<int, 2> odd{
        static_cast<int>(std::mismatch(first.begin(), first.end(), own.each.begin()).first - first.begin()),
        rank_};
    check(MPI_Allreduce(MPI_IN_PLACE, odd.data(), 1, MPI_2INT, MPI_MINLOC, comm_));
    refuse(terms::mismatch_message(static_cast<std::size_t>(odd[0])) +
           (": compare ranks 0 and " + std::to_string(odd[1])));
  }

  template <class T>
  void reduce(std::span<T> values, MPI_Datatype type, MPI_Op op) {
    agree(op == MPI_SUM ? "sum" : "overlay", values.size_bytes());
    const std::size_t piece = most_message_bytes() / sizeof(T);
    for (std::size_t at = 0; at < values.size(); at += piece) {
      const auto count = static_cast<int>(min(piece, values.size() - at));
      check(MPI_Allreduce(MPI_IN_PLACE, values.data() + at, count, type, op, comm_));
    }
  }

  MPI_Comm comm_;
  int rank_ = 0, size_ = 1;
  bool failed_ = false;
};

}  // namespace weft::inline WEFT_ABI::detail

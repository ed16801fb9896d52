// MPI's collectives for one call. Each starts by agreeing that no rank has failed and that all have the same
// terms, and a rank that has failed joins the next such agreement instead: so all ranks throw, none is left
// waiting, and MPI never sees two ranks make different collectives.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include <weft/backend/mpi.hpp>
#include <weft/mpi/remote_error.hpp>
#include <weft/mpi/terms.hpp>
#include <weft/views/detail/offsets.hpp>

namespace weft::inline WEFT_ABI::detail {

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

  /// The room that this rank's output needed, for another rank's capacity_error to tell here.
  std::size_t required = 0;

  /// This rank's terms so far.
  terms own;

  /// Throws if another rank has failed, or has other terms. `next` names what all ranks do after this, and
  /// `size` is what they must give it alike.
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

  /// Tells the other ranks of the exception being handled, unless it came from them.
  void report_failure() {
    if (over_) return;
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

  /// Gives all ranks the bytes that one has set and the others left zero.
  void overlay(std::span<std::byte> bytes) { reduce(bytes, MPI_BYTE, MPI_BOR); }

  /// Each number's sum over the ranks before this one.
  std::vector<std::uint64_t> sums_before(std::span<const std::uint64_t> numbers) {
    std::vector<std::uint64_t> sums(numbers.size());
    agree("scan", sums.size());
    check(
        MPI_Exscan(numbers.data(), sums.data(), static_cast<int>(sums.size()), MPI_UINT64_T, MPI_SUM, comm_));
    if (rank_ == 0) std::ranges::fill(sums, 0);
    return sums;
  }

  /// Given a number for each rank, returns the one that each has for this.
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
  /// A part that starts too far out for an int gets a type that holds its place.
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

  // A rank that has failed votes its number, and any other its terms with this bit.
  static constexpr std::uint64_t healthy = std::uint64_t{1} << 62U;

  // The least and the greatest of the ranks' votes. Once they are not one healthy vote, or MPI fails here,
  // the call is over for all.
  std::pair<std::uint64_t, std::uint64_t> extremes(std::uint64_t vote) {
    over_ = true;
    std::array votes{static_cast<std::int64_t>(vote), -static_cast<std::int64_t>(vote)};
    check(MPI_Allreduce(MPI_IN_PLACE, votes.data(), 2, MPI_INT64_T, MPI_MIN, comm_));
    const std::pair found(static_cast<std::uint64_t>(votes[0]), static_cast<std::uint64_t>(-votes[1]));
    over_ = found.first != found.second || found.first < healthy;
    return found;
  }

  // Every rank comes here at once.
  [[noreturn]] void refuse_terms() {
    const auto mine = own.each();
    auto first = mine;
    check(MPI_Bcast(first.data(), terms::count, MPI_UINT64_T, 0, comm_));
    std::array<int, 2> odd{static_cast<int>(std::ranges::mismatch(mine, first).in1 - mine.begin()), rank_};
    check(MPI_Allreduce(MPI_IN_PLACE, odd.data(), 1, MPI_2INT, MPI_MINLOC, comm_));
    refuse(terms::complaint(static_cast<std::size_t>(odd[0])) +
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
  bool over_ = false;
};

}  // namespace weft::inline WEFT_ABI::detail

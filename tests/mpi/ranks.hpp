// Every rank makes the same whole input, takes its own part, and compares with the whole result.
#pragma once

#include <weft/mpi.hpp>

#include "../support/runs.hpp"

namespace test {

inline std::size_t rank() {
  int number = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &number);
  return static_cast<std::size_t>(number);
}

inline std::size_t ranks() {
  int count = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  return static_cast<std::size_t>(count);
}

inline bool is_last_rank() { return rank() + 1 == ranks(); }

inline auto everywhere() { return weft::device.across(MPI_COMM_WORLD); }

/// Where this rank's part of `size` elements lies.
struct share {
  std::size_t size, first, last;

  template <class T>
  std::vector<T> of(const std::vector<T>& whole) const {
    return {whole.begin() + static_cast<std::ptrdiff_t>(first),
            whole.begin() + static_cast<std::ptrdiff_t>(last)};
  }
};

/// Even parts; all on the first rank, or on the last; every other rank empty; fewer elements than ranks;
/// none.
inline std::vector<share> shares(std::size_t size = 30'011) {
  std::vector<share> all;
  const auto add = [&](std::size_t n, auto start_of) {
    all.push_back({n, rank() == 0 ? 0 : start_of(rank()), is_last_rank() ? n : start_of(rank() + 1)});
  };
  add(size, [&](std::size_t r) { return size * r / ranks(); });
  add(1001, [](std::size_t /*r*/) { return std::size_t{1001}; });
  add(1001, [](std::size_t /*r*/) { return std::size_t{0}; });
  add(3001, [](std::size_t r) { return 3001 * (r / 2 * 2) / ranks(); });
  for (const std::size_t few : {3U, 0U}) add(few, [&](std::size_t r) { return few * r / ranks(); });
  return all;
}

/// The ranks' parts in rank order, by plain MPI.
template <class T>
std::vector<T> from_all(const std::vector<T>& own) {
  std::vector<T> whole;
  for (std::size_t r = 0; r < ranks(); ++r) {
    u64 size = own.size();
    MPI_Bcast(&size, 1, MPI_UINT64_T, static_cast<int>(r), MPI_COMM_WORLD);
    std::vector<weft::detail::uninitialized_slot<T>> part(size);
    if (r == rank() && size != 0) std::memcpy(static_cast<void*>(part.data()), own.data(), size * sizeof(T));
    MPI_Bcast(part.data(), static_cast<int>(size * sizeof(T)), MPI_BYTE, static_cast<int>(r), MPI_COMM_WORLD);
    for (const auto& slot : part) whole.push_back(slot.value);
  }
  return whole;
}

}  // namespace test

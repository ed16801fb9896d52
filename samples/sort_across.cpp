// mpirun -n RANKS sort_across [KEYS]   sorts random keys across the ranks, each of which has KEYS of them.
#include <weft/mpi.hpp>

#include "program.hpp"
#include "random.hpp"

namespace {

namespace views = weft::views;
using key = std::uint32_t;

struct random_key {
  WEFT_FN key operator()(std::uint64_t position) const {
    return sample::random_at(position).below(UINT32_MAX);
  }
};

struct scrambled {
  WEFT_FN std::uint64_t operator()(key k) const { return sample::random_at(k).below(UINT32_MAX); }
};

struct falls {
  WEFT_FN bool operator()(key now, key before) const { return now < before; }
};

void sort(std::span<char*> arguments) {
  const std::size_t each =
      arguments.empty() ? 100'000 : sample::number_argument(arguments[0], "KEYS", 1, UINT32_MAX);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const auto first = static_cast<std::size_t>(rank) * each;
  auto keys = weft::store(weft::device, views::iota(first, first + each) | views::transform(random_key{}));

  const auto everywhere = weft::device.across(MPI_COMM_WORLD);
  const std::uint64_t checksum = weft::reduce(everywhere, keys | views::transform(scrambled{}));
  weft::sort(everywhere, keys);

  // The running maximum goes on from rank to rank, so this compares keys on different ranks too.
  const auto peaks = keys | views::scan(weft::maximum{});
  const auto misplaced = weft::count_if(everywhere, views::zip(keys, peaks), falls{});
  if (misplaced != 0 || checksum != weft::reduce(everywhere, keys | views::transform(scrambled{})))
    throw std::logic_error("the keys are out of order, or are not those that there were");
  std::cout << "rank " + std::to_string(rank) + " has the keys from " + std::to_string(key(keys[0])) +
                   " to " + std::to_string(key(keys[each - 1])) + '\n';
}

}  // namespace

int main(int argc, char** argv) {
  // Under par other threads run beside the one that calls MPI.
  int level = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
  const int status = sample::run("sort_across", "[KEYS]", {argv, argv + argc}, 1, sort);
  if (status != 0)
    MPI_Abort(MPI_COMM_WORLD, status);  // an error outside a call across ranks is one rank's alone
  MPI_Finalize();
}

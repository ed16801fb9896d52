// weft_cpu_benchmarks [TEXT...]   runs the jobs whose names contain one of the texts, or all.
#include <cstdio>
#include <exception>

#if defined(__GLIBC__)
#include <malloc.h>
#endif

#include "harness.hpp"

namespace bench {
namespace {

std::vector<std::string> filters;
bool outputs_differ = false;

/// Freed memory stays mapped, so that no contender pays for page faults in its scratch.
void keep_freed_memory() {
#if defined(__GLIBC__)
  mallopt(M_MMAP_MAX, 0);         // NOLINT(concurrency-mt-unsafe): no other thread has started
  mallopt(M_TRIM_THRESHOLD, -1);  // NOLINT(concurrency-mt-unsafe)
#endif
}

}  // namespace

bool wanted(const std::string& name) {
  return filters.empty() || std::any_of(filters.begin(), filters.end(), [&](const std::string& text) {
           return name.find(text) != std::string::npos;
         });
}

void end_row(double ratio, bool same_outputs) {
  outputs_differ = outputs_differ || !same_outputs;
  if (ratio > 0) std::printf(" %.2f", ratio);
  std::printf("%s |\n", same_outputs ? "" : " OUTPUTS DIFFER");
  std::fflush(stdout);
}

}  // namespace bench

int main(int argc, char** argv) try {
  bench::filters.assign(argv + 1, argv + argc);
  bench::keep_freed_memory();
  bench::print_large_table();
  bench::print_small_table();
  bench::print_keys_table();
  bench::print_rows_table();
  return bench::outputs_differ ? 1 : 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "weft_cpu_benchmarks: %s\n", error.what());
  return 1;
}

// weft_field [--seed N] [--family NAME]... [TEXT...]
//
// Runs the races of those families whose jobs' names contain one of the texts, or all. The seed draws the
// data and, unless it is 0, the sizes, the lengths of runs and rows, and the shares that filters keep.
//
// Each race prints a row of tab-separated values, and every other line but the columns' names starts with #.
// Times are wall-clock medians in microseconds, from the call until its result is complete and on the host.
// The two contenders take turns, and CUB has its scratch beforehand. The ratio is weft's speed as a multiple
// of the peer's. If a result or the checksum of an output differs, or a call throws, the exit status is 1.
#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <set>
#include <stdexcept>

#include <cub/version.cuh>

#include "race.hpp"

namespace bench::field {
namespace {

using clock = std::chrono::steady_clock;

constexpr double slow_ratio = 0.9;

struct row {
  std::string description;
  double ratio;
};

/// A family's suites, and what they have measured.
struct family_record {
  const char* name;
  std::vector<void (*)()> suites = {};
  bool chosen = false;
  std::vector<row> rows = {};
  int wrong = 0;
};

/// In the order of the enumeration.
std::array<family_record, 6>& families() {
  static std::array<family_record, 6> all{
      {{"engine"}, {"sorts"}, {"rows"}, {"matrices"}, {"pipelines"}, {"cliffs"}}};
  return all;
}

u64 seed = 0;
std::vector<std::string> filters;
family_record* running = nullptr;
std::set<std::string> left_out;

u64 seed_in(const std::string& text) {
  u64 number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || *end != '\0')
    throw std::invalid_argument("the seed is '" + text + "', but must be a whole number from 0");
  return number;
}

family_record& family_named(const std::string& name) {
  for (family_record& f : families())
    if (name == f.name) return f;
  throw std::invalid_argument("the family is '" + name +
                              "', but must be engine, sorts, rows, matrices, pipelines or cliffs");
}

void read_arguments(const std::vector<std::string>& arguments) {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const bool has_value = i + 1 < arguments.size();
    if (arguments[i] == "--seed" && has_value) {
      seed = seed_in(arguments[++i]);
    } else if (arguments[i] == "--family" && has_value) {
      family_named(arguments[++i]).chosen = true;
    } else if (arguments[i].starts_with("--")) {
      throw std::invalid_argument("the arguments are [--seed N] [--family NAME]... [TEXT...]");
    } else {
      filters.push_back(arguments[i]);
    }
  }
  if (std::ranges::none_of(families(), &family_record::chosen))
    for (family_record& f : families()) f.chosen = true;
}

bool wanted(const std::string& job) {
  return filters.empty() || std::ranges::any_of(filters, [&](const std::string& text) {
           return job.find(text) != std::string::npos;
         });
}

/// The contender's result, and a checksum of the whole of each output, which holds junk beforehand.
std::vector<u64> outcome(const contender& c, const race& r) {
  for (const region output : r.outputs) check(cudaMemset(output.data, 0xA5, output.bytes));
  if (r.prepare) r.prepare();
  std::vector<u64> found{c()};
  check(cudaGetLastError());
  for (const region output : r.outputs) found.push_back(checksum(output));
  return found;
}

double time_once(const contender& c, const race& r) {
  if (r.prepare) r.prepare();
  check(cudaDeviceSynchronize());
  const auto start = clock::now();
  c();
  return std::chrono::duration<double, std::micro>(clock::now() - start).count();
}

double median(std::vector<double> times) {
  std::ranges::sort(times);
  return (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
}

struct measurement {
  double weft_us, peer_us;
  bool right;
};

/// Times as many rounds as fit in 25 ms, from 3 to 101. Before them each contender has run once, which loads
/// its kernels.
measurement measure(const race& r) {
  const auto of_peer = outcome(r.peer, r);
  const bool right = outcome(r.weft, r) == (r.expected ? outcome(r.expected, r) : of_peer);

  std::vector<double> ours, theirs;
  const auto deadline = clock::now() + std::chrono::milliseconds(25);
  while (ours.size() < 3 || (ours.size() < 101 && clock::now() < deadline)) {
    ours.push_back(time_once(r.weft, r));
    theirs.push_back(time_once(r.peer, r));
  }
  return {median(ours), median(theirs), right};
}

void print_heading() {
  cudaDeviceProp device{};
  check(cudaGetDeviceProperties(&device, 0));
  std::printf("# %s, CUDA %d.%d, CCCL %d.%d.%d, seed %s\n", device.name, CUDART_VERSION / 1000,
              CUDART_VERSION % 1000 / 10, CUB_MAJOR_VERSION, CUB_MINOR_VERSION, CUB_SUBMINOR_VERSION,
              std::to_string(seed).c_str());
  std::printf("family\tjob\telements\tpeer\tweft_us\tpeer_us\tratio\tcheck\n");
}

void print_summary(const family_record& f) {
  if (f.wrong != 0) std::printf("# %s: %d WRONG or FAILED, which the summary leaves out\n", f.name, f.wrong);
  if (f.rows.empty()) return;
  double logarithms = 0;
  int slow = 0;
  for (const row& r : f.rows) {
    logarithms += std::log(r.ratio);
    slow += r.ratio < slow_ratio ? 1 : 0;
  }
  const row& least = *std::ranges::min_element(f.rows, {}, &row::ratio);
  std::printf("# %s: geometric mean %.2f, %d of %zu rows below %.1f, least %.2f (%s)\n", f.name,
              std::exp(logarithms / static_cast<double>(f.rows.size())), slow, f.rows.size(), slow_ratio,
              least.ratio, least.description.c_str());
}

/// Returns whether every result was right.
bool run_families() {
  print_heading();
  for (family_record& f : families()) {
    if (!f.chosen) continue;
    running = &f;
    for (const auto races : f.suites) races();
  }

  for (const std::string& job : left_out) std::printf("# left out: %s\n", job.c_str());
  std::size_t right = 0;
  int wrong = 0;
  for (const family_record& f : families()) {
    print_summary(f);
    right += f.rows.size();
    wrong += f.wrong;
  }
  if (right == 0 && wrong == 0 && left_out.empty())
    throw std::invalid_argument("no job's name contains any of the texts");
  return wrong == 0;
}

}  // namespace

suite::suite(family of, void (*races)()) { families()[static_cast<std::size_t>(of)].suites.push_back(races); }

void run(const race& r) {
  if (!wanted(r.job)) return;
  std::printf("%s\t%s\t%d\t%s\t", running->name, r.job.c_str(), r.elements, r.peer_name.c_str());
  try {
    const auto [weft_us, peer_us, right] = measure(r);
    const double ratio = peer_us / weft_us;
    std::printf("%.1f\t%.1f\t%.3f\t%s\n", weft_us, peer_us, ratio, right ? "ok" : "WRONG");
    if (right) {
      running->rows.push_back({r.job + "; " + std::to_string(r.elements) + "; " + r.peer_name, ratio});
    } else {
      ++running->wrong;
    }
  } catch (const std::exception& error) {
    std::printf("\t\t\tFAILED: %s\n", error.what());
    ++running->wrong;
  }
  std::fflush(stdout);
}

void leave_out(const std::string& job, const std::string& missing_peer) {
  if (wanted(job)) left_out.insert(job + ", since this CCCL lacks " + missing_peer);
}

random_stream stream(const std::string& name) {
  u64 salt = mix(seed);
  for (const char c : name) salt = mix(salt + static_cast<u8>(c));
  return {salt};
}

double drawn(double usual, double least, double most) {
  if (seed == 0) return usual;
  return least * std::pow(most / least, stream("draws").fraction(digest(std::array{usual, least, most})));
}

}  // namespace bench::field

int main(int argc, char** argv) try {
  bench::field::read_arguments({argv + 1, argv + argc});
  return bench::field::run_families() ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "weft_field: %s\n", error.what());
  return 1;
}

// Runs a suite under each policy that this back end is there to test, on containers that the policy can
// reach.
#pragma once

#include "data.hpp"

namespace test {

using policies = std::conditional_t<weft::config::has_gpu, testing::Types<weft::gpu_policy>,
                                    testing::Types<weft::seq_policy, weft::device_policy>>;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define POLICY_SUITE(name)              \
  template <class Policy>               \
  class name : public testing::Test {}; \
  TYPED_TEST_SUITE(name, test::policies, )
// NOLINTEND(bugprone-macro-parentheses)

/// Every policy in `policies` can reach a device_vector.
template <class T>
weft::device_vector<T> put(const std::vector<T>& values) {
  return weft::device_vector<T>(values);
}

template <class T>
std::vector<T> fetch(const weft::device_vector<T>& values) {
  return values.to_host();
}
template <class T>
std::vector<T> fetch(const std::vector<T>& values) {
  return values;
}
template <class It>
auto fetch(const weft::subrange<It>& part) {
  return weft::device_vector<std::iter_value_t<It>>(part).to_host();
}

/// The elements of a pipeline, on the host.
template <class Policy, class View>
auto evaluate(const Policy& policy, const View& view) {
  return fetch(weft::store(policy, view));
}

template <class Call>
weft::queue_stats cost_of(const weft::queue& q, Call call) {
  const weft::queue_stats before = q.stats();
  call();
  return q.stats() - before;
}

/// Counts the calls on each element, which must be its own position.
struct counting_odd {
  u32* calls;
  WEFT_FN bool operator()(u32 i) const {
    ++calls[i];
    return i % 2 != 0;
  }
};

inline std::vector<u32> positions(std::size_t n) {
  std::vector<u32> values(n);
  std::iota(values.begin(), values.end(), 0U);
  return values;
}

}  // namespace test

// Runs a suite of primitives twice, on the vendor's versions and on the portable ones.
#pragma once

#include "policies.hpp"

namespace test {

struct vendor_lowering : weft::detail::constant<weft::primitives::vendor> {};
struct portable_lowering : weft::detail::constant<weft::primitives::portable> {};

template <class Library>
concept has_vendor = requires { Library::combines; };
using lowerings =
    std::conditional_t<has_vendor<weft::detail::vendor::warp<32>>,
                       testing::Types<vendor_lowering, portable_lowering>, testing::Types<portable_lowering>>;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define LOWERING_SUITE(name)            \
  template <class Lowering>             \
  class name : public testing::Test {}; \
  TYPED_TEST_SUITE(name, test::lowerings, )
// NOLINTEND(bugprone-macro-parentheses)

template <class Lowering, class Body, class T>
struct on_data {
  Body body;
  T* data;

  template <class Block>
  WEFT_DEVICE void operator()(Block b) const {
    body(b.template with<Lowering::value>(), data);
  }
};

/// `data` after one block has called `body(block, pointer)` on it.
template <int Threads, class Lowering, class Body, class T>
std::vector<T> in_block(const Body& body, const std::vector<T>& data) {
  auto on_device = put(data);
  weft::queue::default_queue().launch<Threads>(1, on_data<Lowering, Body, T>{body, on_device.data()}).wait();
  return fetch(on_device);
}

template <class T, std::size_t N>
WEFT_DEVICE std::array<T, N> items_at(const T* first) {
  return weft::detail::make_items<N>([&](std::size_t i) { return first[i]; });
}

template <class T, std::size_t N>
WEFT_DEVICE void put_items(T* first, const std::array<T, N>& items) {
  for (std::size_t i = 0; i < N; ++i) first[i] = items[i];
}

/// The widest warp that every device of this build has: the host cannot tell an AMD GPU's.
inline constexpr int widest_warp = weft::config::backend == weft::backend::hip ? 32 : weft::config::warp_size;

template <class F>
void each_width(F f) {
  f(weft::detail::constant<1>{});
  f(weft::detail::constant<2>{});
  f(weft::detail::constant<widest_warp / 4>{});
  f(weft::detail::constant<widest_warp>{});
}

}  // namespace test

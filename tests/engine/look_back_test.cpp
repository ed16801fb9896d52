// The protocol between tiles on its own, with blocks of one warp, so that many are in flight at once.
#include "../support/policies.hpp"

namespace test {

using carry = std::optional<interval>;
constexpr int lanes = weft::config::backend == weft::backend::hip ? 64 : weft::config::warp_size;

struct join_carries {
  join_intervals join;
  WEFT_FN carry operator()(const carry& a, const carry& b) const { return a && b ? join(*a, *b) : a ? a : b; }
};

/// Each tile's prefix by look-back, then the total by the tree.
std::vector<interval> chain_tiles(u32 tiles, u32* misuses, u32 first = 0, std::uint32_t epoch = 0) {
  using namespace weft::detail;
  const weft::queue q;
  weft::device_vector<interval> found(tiles + 1);
  interval* out = found.data();
  constexpr unsigned carry_words = state_words<carry>;
  if (epoch != 0) workspace(state_of(q)).lease(scratch_use::tile_states, 1).epoch = epoch;
  workspace work(state_of(q));
  const tile_states states(work, tiles, tile_states::line_words);
  const join_carries join{{misuses}};
  q.launch<lanes>(tiles, [=] WEFT_DEVICE(weft::block<lanes> b) {
    const auto tile = static_cast<u32>(states.take_tile(b));
    if (b.warp().id() != 0) return;
    carry own = as_interval{}(first + tile + 1);
    const carry before = look_back(b.warp(), states, 0, tile, carry(as_interval{}(first)), own, join);
    if (b.thread_id() == 0) out[tile] = *before;
    if (combine_tiles(b.warp(), states, carry_words, tile, own, join) && b.thread_id() == 0)
      out[tiles] = *own;
  });
  q.wait();
  work.wait();
  return fetch(found);
}

std::vector<interval> expected_for(u32 tiles) {
  auto expected = mapped(positions(tiles), [](u32 tile) { return interval{1, tile + 2}; });
  expected.push_back({2, tiles + 2});
  return expected;
}

TEST(look_back, joins_each_tile_once_and_in_order) {
  weft::device_vector<u32> misuses(1);
  for (const u32 tiles : {4200U, 1U, 2U, 31U, 32U, 33U, 63U, 64U, 65U, 1023U, 1024U, 1025U, 4096U, 4097U}) {
    EXPECT_TRUE(same(chain_tiles(tiles, misuses.data()), expected_for(tiles)));
  }
  EXPECT_EQ(fetch(misuses)[0], 0U);
}

TEST(look_back, tile_states_are_cleared_when_their_epochs_run_out) {
  weft::device_vector<u32> misuses(1);
  weft::release_scratch();
  chain_tiles(200, misuses.data(), 7);  // leaves other totals behind, tagged with the first epoch
  EXPECT_TRUE(same(chain_tiles(200, misuses.data(), 0, (1U << 30U) - 1), expected_for(200)));
}

}  // namespace test

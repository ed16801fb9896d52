// The cpu back end runs no blocks. Their operations are declared so that the templates that name them parse.
#pragma once

#include <weft/backend/common.hpp>

namespace weft::inline WEFT_ABI::detail::hardware {

inline constexpr bool starts_blocks_in_order = true;
inline constexpr std::size_t tile_shared_bytes = 0;

int thread_index();
int block_threads();
std::byte* dynamic_shared();
bool has_aligned_rows();
std::size_t block_index();
std::size_t block_count();
std::uint32_t cycles();
void sync_block();
void sync_lanes(lane_mask lanes);
std::uint32_t shuffle(lane_mask lanes, std::uint32_t value, int source);
lane_mask ballot(lane_mask lanes, bool vote);
template <class T, class Tag>
T& shared();
std::uint64_t load_relaxed(const std::uint64_t* from);
void store_relaxed(std::uint64_t* to, std::uint64_t value);
void load_two_relaxed(const std::uint64_t* from, std::uint64_t& first, std::uint64_t& second);
void store_two_relaxed(std::uint64_t* to, std::uint64_t first, std::uint64_t second);
void prefetch_line(const void* at);
void prefetch_run(const quad* from, unsigned count);
template <cache_hint Hint, class Word>
Word load_hinted(const Word* from);
template <cache_hint Hint, class Word>
void store_hinted(Word* to, Word value);
void pause();
void sleep(unsigned nanoseconds);
template <class Word>
void copy_to_shared(Word* to, const Word* from);
void await_copies();
[[noreturn]] void stop(const char* call, const char* cause);

}  // namespace weft::inline WEFT_ABI::detail::hardware

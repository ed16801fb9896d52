// Where a warp's or a block's primitive finds its shared memory.
#pragma once

#include <weft/support/tuple.hpp>
#include <weft/warp/warp.hpp>

namespace weft::inline WEFT_ABI::detail {

/// A T in shared memory for one warp or block, for the length of a scope. It is the primitive's own, or part
/// of the caller's shared_storage. Its barriers let any other primitive follow at once.
template <class T, class Group>
class group_storage : immovable {
  using block_type = typename Group::block_type;
  static constexpr bool borrowed = block_type::storage_bytes != 0;
  // The storage is divided per thread, so that a narrow warp's part lies inside that of the warp around it.
  static constexpr std::size_t share =
      warp_group<Group> ? block_type::storage_bytes / block_type::size / 16 * 16 * Group::size
                        : block_type::storage_bytes;
  static_assert(!borrowed ||
                    (sizeof(T) <= share && alignof(T) <= min(warp_group<Group> ? 16 * Group::size : 64, 64)),
                "weft: the shared_storage is too small, or too little aligned, for this primitive");

 public:
  WEFT_DEVICE_INLINE explicit group_storage(Group g) : group_(g) {
    if constexpr (borrowed) group_.sync();
  }
  WEFT_DEVICE_INLINE ~group_storage() { group_.sync(); }

  WEFT_DEVICE_INLINE T& operator*() const {
    if constexpr (borrowed && warp_group<Group>) {
      return *reinterpret_cast<T*>(group_.block().storage() + static_cast<std::size_t>(group_.id()) * share);
    } else if constexpr (borrowed) {
      return *reinterpret_cast<T*>(group_.storage());
    } else if constexpr (warp_group<Group>) {
      return hardware::shared<T[ceil_div(block_type::size, Group::size)], group_storage>()[group_.id()];
    } else {
      return hardware::shared<T, group_storage>();
    }
  }
  WEFT_DEVICE_INLINE T* operator->() const { return &**this; }

 private:
  Group group_;
};

/// Runs a wrapped CUB or rocPRIM primitive (see backend/cuda/library.hpp) with shared memory for it.
template <class Tool, class Group, class... Arguments>
WEFT_DEVICE_INLINE void run_tool(Group g, Arguments&&... arguments) {
  const group_storage<typename Tool::storage, Group> storage(g);
  Tool::run(*storage, arguments...);
}

/// Count elements, with a gap after every 32 so that threads a power of two apart meet different banks.
template <class T, int Count>
struct padded_slots {
  uninitialized_slot<T> slots[Count + Count / 32];

  WEFT_DEVICE_INLINE const T& get(int i) const { return slots[i + (i >> 5)].value; }
  WEFT_DEVICE_INLINE void set(int i, const T& x) { detail::construct_at(&slots[i + (i >> 5)].value, x); }
};

/// Calls `f(i, items[i])` for each item.
template <class Items, class F>
WEFT_DEVICE_INLINE void each_item(Items& items, F f) {
  WEFT_UNROLL
  for (std::size_t i = 0; i < std::tuple_size_v<std::remove_const_t<Items>>; ++i)
    f(static_cast<int>(i), items[i]);
}

/// The items `f(0)` to `f(N - 1)`.
template <std::size_t N, class F>
WEFT_DEVICE_INLINE auto make_items(F f) {
  return with_indices<N>(
      [&](auto... i) { return std::array<decltype(f(std::size_t{0})), N>{f(i.value)...}; });
}

}  // namespace weft::inline WEFT_ABI::detail

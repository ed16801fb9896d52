// Where a thread is in an nd_range: SYCL's group (a block), sub_group (a hardware warp) and nd_item.
#pragma once

#include <weft/block/block.hpp>
#include <weft/kernel/index.hpp>

namespace weft::inline WEFT_ABI {

template <int D = 1>
class group {
 public:
  static constexpr int dimensions = D;
  static constexpr memory_scope fence_scope = memory_scope::work_group;
  using id_type = id<D>;
  using range_type = range<D>;
  using linear_id_type = std::size_t;

  WEFT_FN group(std::size_t number, const range<D>& groups, const range<D>& local)
      : number_(static_cast<unsigned>(number)), groups_(groups), local_(local) {}

  WEFT_DEVICE_INLINE std::size_t get_group_linear_id() const { return number_; }
  WEFT_DEVICE_INLINE id<D> get_group_id() const { return detail::position(number_, groups_); }
  WEFT_DEVICE_INLINE std::size_t get_group_id(int dimension) const { return get_group_id()[dimension]; }
  WEFT_DEVICE_INLINE std::size_t operator[](int dimension) const { return get_group_id(dimension); }
  WEFT_DEVICE_INLINE range<D> get_group_range() const { return groups_; }
  WEFT_DEVICE_INLINE std::size_t get_group_range(int dimension) const { return groups_[dimension]; }
  WEFT_DEVICE_INLINE std::size_t get_group_linear_range() const { return groups_.size(); }

  WEFT_DEVICE_INLINE std::size_t get_local_linear_id() const {
    return static_cast<std::size_t>(detail::hardware::thread_index());
  }
  WEFT_DEVICE_INLINE id<D> get_local_id() const {
    return detail::position(static_cast<unsigned>(get_local_linear_id()), local_);
  }
  WEFT_DEVICE_INLINE std::size_t get_local_id(int dimension) const { return get_local_id()[dimension]; }
  WEFT_DEVICE_INLINE range<D> get_local_range() const { return local_; }
  WEFT_DEVICE_INLINE std::size_t get_local_range(int dimension) const { return local_[dimension]; }
  WEFT_DEVICE_INLINE range<D> get_max_local_range() const { return local_; }
  WEFT_DEVICE_INLINE std::size_t get_local_linear_range() const { return local_.size(); }

  WEFT_DEVICE_INLINE bool leader() const { return get_local_linear_id() == 0; }

 private:
  unsigned number_;  // not the block's own, since with a reduction a block may run several groups in turn
  range<D> groups_, local_;
};

/// The last one of a group is smaller if the warp width does not divide the group's size.
class sub_group {
 public:
  static constexpr int dimensions = 1;
  static constexpr memory_scope fence_scope = memory_scope::sub_group;
  using id_type = id<1>;
  using range_type = range<1>;
  using linear_id_type = std::uint32_t;

  WEFT_DEVICE_INLINE std::uint32_t get_group_linear_id() const { return thread() / width; }
  WEFT_DEVICE_INLINE std::uint32_t get_group_linear_range() const {
    return detail::ceil_div(threads(), width);
  }
  WEFT_DEVICE_INLINE std::uint32_t get_local_linear_id() const { return thread() % width; }
  WEFT_DEVICE_INLINE std::uint32_t get_local_linear_range() const {
    return detail::min(threads() - thread() / width * width, width);
  }

  WEFT_DEVICE_INLINE id<1> get_group_id() const { return get_group_linear_id(); }
  WEFT_DEVICE_INLINE range<1> get_group_range() const { return get_group_linear_range(); }
  WEFT_DEVICE_INLINE id<1> get_local_id() const { return get_local_linear_id(); }
  WEFT_DEVICE_INLINE range<1> get_local_range() const { return get_local_linear_range(); }
  WEFT_DEVICE_INLINE range<1> get_max_local_range() const { return width; }

  WEFT_DEVICE_INLINE bool leader() const { return get_local_linear_id() == 0; }

 private:
  static constexpr std::uint32_t width = config::warp_size;
  WEFT_DEVICE_INLINE static std::uint32_t thread() {
    return static_cast<std::uint32_t>(detail::hardware::thread_index());
  }
  WEFT_DEVICE_INLINE static std::uint32_t threads() {
    return static_cast<std::uint32_t>(detail::hardware::block_threads());
  }
};

namespace access {
/// Accepted for SYCL's sake: a barrier orders the group's accesses to both spaces.
enum class fence_space { local_space, global_space, global_and_local };
}  // namespace access

template <int D = 1>
class nd_item : private group<D> {
 public:
  static constexpr int dimensions = D;

  WEFT_FN explicit nd_item(const group<D>& own) : group<D>(own) {}

  WEFT_DEVICE_INLINE std::size_t get_global_id(int dimension) const {
    return get_group(dimension) * get_local_range(dimension) + get_local_id(dimension);
  }
  WEFT_DEVICE_INLINE id<D> get_global_id() const {
    id<D> result;
    for (int d = 0; d < D; ++d) result[d] = get_global_id(d);
    return result;
  }
  WEFT_DEVICE_INLINE std::size_t get_global_linear_id() const {
    return detail::linear(get_global_id(), get_global_range());
  }
  WEFT_DEVICE_INLINE range<D> get_global_range() const { return get_group_range() * get_local_range(); }
  WEFT_DEVICE_INLINE std::size_t get_global_range(int dimension) const {
    return get_global_range()[dimension];
  }

  using group<D>::get_local_id;
  using group<D>::get_local_linear_id;
  using group<D>::get_local_range;
  using group<D>::get_group_linear_id;
  using group<D>::get_group_range;

  WEFT_DEVICE_INLINE group<D> get_group() const { return *this; }
  WEFT_DEVICE_INLINE std::size_t get_group(int dimension) const { return this->get_group_id(dimension); }
  WEFT_DEVICE_INLINE sub_group get_sub_group() const { return {}; }
  WEFT_DEVICE_INLINE nd_range<D> get_nd_range() const { return {get_global_range(), get_local_range()}; }

  WEFT_DEVICE_INLINE void barrier(
      access::fence_space /*space*/ = access::fence_space::global_and_local) const {
    detail::hardware::sync_block();
  }
};

template <class G>
concept sycl_group = std::same_as<G, sub_group> || std::same_as<G, group<G::dimensions>>;

}  // namespace weft::inline WEFT_ABI

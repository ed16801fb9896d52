// What the sorts' kernels share: a block's tile, and the spare buffer. A record is an element being sorted: a
// key, with its value if it has one.
#pragma once

#include <weft/block/collectives.hpp>
#include <weft/engine/gpu/engine.hpp>
#include <weft/sorting/tuning.hpp>
#include <weft/views/zip.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The shared memory that a block can have on every GPU, less what its scans declare.
inline constexpr std::size_t sorter_bytes = 63 * 1024;

/// The largest tile that fits shared memory when each record needs `Extra` more bytes, up to `Most` a thread.
template <class Record, std::size_t Extra, std::size_t Most = tuning::sort_items, bool Merges = true>
struct sort_shape {
  using record = Record;
  static constexpr unsigned threads = tuning::sort_threads;
  static constexpr auto fitting = static_cast<unsigned>(
      std::min({tuning::sort_thread_bytes / (sizeof(Record) + Extra), Most, tuning::sort_items}));
  // An odd count avoids bank conflicts when each thread takes consecutive items, as in a merge.
  static constexpr unsigned items = Merges && sizeof(Record) <= 16 ? (fitting - 1) | 1U : fitting;
  static constexpr unsigned size = threads * items;
  static constexpr int min_blocks = sizeof(Record) <= 32 ? tuning::sort_blocks : 1;
};

WEFT_DEVICE_INLINE unsigned own_thread() { return static_cast<unsigned>(hardware::thread_index()); }

/// These add to a counter in shared or in global memory, and return what was there.
WEFT_DEVICE_INLINE std::uint32_t shared_fetch_add(std::uint32_t& counter, std::uint32_t more = 1) {
  return atomics::fetch(&counter, std::plus<std::uint32_t>{}, more, memory_scope::work_group);
}
template <class T>
WEFT_DEVICE_INLINE T global_fetch_add(T& counter, std::type_identity_t<T> more) {
  return atomics::fetch(&counter, std::plus<T>{}, more, memory_scope::device);
}

/// The dynamic shared memory that launch_sorter() asked for.
template <class Storage>
WEFT_DEVICE_INLINE Storage& sorter_storage() {
  return *reinterpret_cast<Storage*>(hardware::dynamic_shared());
}

template <class Shape, class Kernel>
void launch_sorter(workspace& work, std::size_t blocks, const Kernel& kernel) {
  constexpr std::size_t bytes = sizeof(typename Kernel::storage);
  static_assert(bytes <= sorter_bytes, "weft: a sort's tile must fit every GPU");
  work.stream().template launch<Shape::threads, Shape::min_blocks>(
      launch_shape{.blocks = blocks,
                   .threads = Shape::threads,
                   .shared_bytes = bytes,
                   .opts_in = bytes > 32 * 1024 ? bytes : 0},
      kernel);
}

/// Calls `f(item, position)` for each of this thread's items whose position, `first + item * Step`, is below
/// `size`. A batch that is wholly in range runs without bounds checks, so its accesses overlap.
template <unsigned Items, unsigned Step, unsigned Batch = Items, class F>
WEFT_DEVICE_INLINE void each_slot(unsigned first, unsigned size, const F& f) {
  const unsigned count = (max(size, first) - first + Step - 1) / Step;
  WEFT_UNROLL
  for (unsigned start = 0; start < Items; start += Batch) {
    const unsigned end = min(start + Batch, Items);
    if (count >= end) {
      WEFT_UNROLL
      for (unsigned i = start; i < end; ++i) f(i, first + i * Step);
    } else if (count > start) {
      WEFT_UNROLL
      for (unsigned i = start; i + 1 < end; ++i) {
        if (i < count) f(i, first + i * Step);
      }
    }
  }
}

/// A thread's items, set to zero bytes. An item left uninitialised would occupy its registers throughout a
/// kernel's loop.
template <class Slot, unsigned Items>
class zeroed_items {
 public:
  WEFT_DEVICE_INLINE zeroed_items() {
    WEFT_UNROLL
    for (Slot& item : items_) detail::overwrite(item, words<Slot>{}.value());
  }
  WEFT_DEVICE_INLINE Slot& operator[](unsigned i) { return items_[i]; }

 private:
  Slot items_[Items];
};

template <class T>
struct sum_place {
  T before, total;
};

/// An exclusive sum over the first `Threads` threads, with their total. It is shorter than a block scan,
/// since lanes add the warps' totals in parallel. It has one barrier; the caller needs another before the
/// next call.
template <unsigned Threads, class T>
WEFT_DEVICE_INLINE sum_place<T> sum_of_threads(T own) {
  constexpr unsigned warps = ceil_div(Threads, config::warp_size);
  const block<tuning::sort_threads> b;
  auto& of_warps = b.template shared<std::array<T, warps>, sum_place<T>>();
  const auto w = static_cast<unsigned>(b.warp().id());
  T through = 0;
  if (w < warps) {
    through = weft::warp_inclusive_scan(b.warp(), own, std::plus<T>{});
    if (b.warp().thread_id() == config::warp_size - 1) of_warps[w] = through;
  }
  b.sync();
  if (w >= warps) return {0, 0};
  const unsigned lane = own_thread() % config::warp_size;
  const T of_lane = lane < warps ? of_warps[lane] : 0;
  return {weft::warp_reduce(b.warp(), lane < w ? of_lane : 0, std::plus<T>{}) + through - own,
          weft::warp_reduce(b.warp(), of_lane, std::plus<T>{})};
}

/// The bytes of one element of a view, without the padding that a zip's tuple has.
template <class View>
inline constexpr std::size_t stored_bytes = sizeof(typename View::value_type);
template <class... V>
inline constexpr std::size_t stored_bytes<zip_view<V...>> = (stored_bytes<V> + ...);

/// Places an aligned array of `size` elements at the address `next` or just after, and moves `next` past it.
template <class T>
T* next_array(std::uintptr_t& next, std::size_t size) {
  const std::uintptr_t start = round_up(next, max(alignof(T), allocation_alignment));
  next = start + bytes_for<T>(size);
  return reinterpret_cast<T*>(start);  // NOLINT(performance-no-int-to-ptr)
}

/// Lays out a column from `next` on for each branch of a zip, or for the whole of any other view.
template <class View>
auto spare_columns(const View& view, std::size_t size, std::uintptr_t& next) {
  if constexpr (instance_of<View, zip_view>) {
    return view.across([&](const auto&... branch) {
      return zip_view<decltype(detail::spare_columns(branch, size, next))...>{
          detail::spare_columns(branch, size, next)...};
    });
  } else {
    return device_span<typename View::value_type>(next_array<typename View::value_type>(next, size), size);
  }
}

/// Allocates scratch for one copy of the view's elements, and returns its address.
template <class View>
std::uintptr_t allocate_spare(workspace& work, const View& view) {
  std::uintptr_t bytes = 1;
  detail::spare_columns(view, view.extent(), bytes);
  return reinterpret_cast<std::uintptr_t>(work.scratch<std::byte>(bytes));
}

/// A double buffer: a sort moves records back and forth between the caller's data and a spare copy.
template <class Data>
struct sort_buffers {
  using spare_view =
      decltype(detail::spare_columns(std::declval<Data>(), 0, std::declval<std::uintptr_t&>()));

  Data data;
  spare_view spare;

  /// The spare is at `address`. If that is 0 and a spare is `needed`, it is allocated here.
  static sort_buffers of(workspace& work, const Data& data, std::uintptr_t address, bool needed = true) {
    if (needed && address == 0) address = detail::allocate_spare(work, data);
    return {data, detail::spare_columns(data, data.extent(), address)};
  }

  /// Calls `f(spare, data)` if `in_spare`, and otherwise `f(data, spare)`.
  template <class F>
  WEFT_ANYWHERE void from(bool in_spare, const F& f) const {
    if constexpr (std::same_as<Data, spare_view>) {
      f(in_spare ? Data(spare) : Data(data), in_spare ? Data(data) : Data(spare));
    } else if (in_spare) {
      f(spare, data);
    } else {
      f(data, spare);
    }
  }
};

template <class View>
WEFT_DEVICE_INLINE typename View::value_type record_at(const View& view, std::size_t i) {
  return view.at(on_device{}, i);
}

template <class View, class Record>
WEFT_DEVICE_INLINE void put_record(const View& view, std::size_t i, const Record& record) {
  if constexpr (replaces_bytes<View, Record>) {
    detail::construct_at(view.data() + i, static_cast<typename View::value_type>(record));
  } else {
    detail::require_at<assignment, decltype(view.at(on_device{}, i)), decltype((record))>(on_device{});
    detail::assign_to(view.at(on_device{}, i), record);
  }
}

/// One thread calls this to prefetch `count` elements from `first` on into L2, where columns are contiguous.
template <class View>
WEFT_DEVICE_INLINE void prefetch_records([[maybe_unused]] const View& view,
                                         [[maybe_unused]] std::size_t first,
                                         [[maybe_unused]] unsigned count) {
  if constexpr (instance_of<View, zip_view>) {
    view.across([&](const auto&... branch) { (detail::prefetch_records(branch, first, count), ...); });
  } else if constexpr (is_span<View>) {
    const auto* start = reinterpret_cast<const std::byte*>(view.data() + first);
    const unsigned skipped = (16 - misalignment(start)) % 16;
    const unsigned bytes = count * unsigned{sizeof(typename View::value_type)};
    if (bytes >= skipped + 16)
      hardware::prefetch_run(reinterpret_cast<const quad*>(start + skipped), (bytes - skipped) / 16);
  }
}

}  // namespace weft::inline WEFT_ABI::detail

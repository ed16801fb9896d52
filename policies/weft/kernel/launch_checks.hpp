// Refuses a launch that asks for more than the device has, or whose ranges make no sense.
#pragma once

#include <weft/kernel/index.hpp>
#include <weft/stream/stream_state.hpp>

namespace weft::inline WEFT_ABI::detail {

template <int D>
[[gnu::cold]] std::string to_text(const range<D>& r) {
  std::string text;
  for (int d = 0; d < D; ++d)
    text += (d == 0 ? "" : " x ") + std::to_string(static_cast<std::ptrdiff_t>(r[d]));
  return text;
}

template <int D>
std::size_t checked_size(const range<D>& r) {
  std::size_t size = 1;
  for (int d = 0; d < D; ++d) {
    if (r[d] > PTRDIFF_MAX / max(size, 1))
      call_scope::fail("the range ", to_text(r), " is negative or too large");
    size *= r[d];
  }
  return size;
}

template <int D>
launch_shape checked_shape(const nd_range<D>& space, const device_properties& device) {
  const range<D> global = space.get_global_range();
  const range<D> local = space.get_local_range();
  const std::size_t threads = checked_size(local);
  for (int d = 0; d < D; ++d) {
    if (threads == 0 || global[d] % local[d] != 0)
      call_scope::fail("the group size ", to_text(local), " does not divide the global range ",
                       to_text(global));
  }
  if (threads > device.max_block_threads)
    call_scope::fail("a group of ", threads, " work-items is past the device's limit of ",
                     device.max_block_threads);
  return {checked_size(global) / threads, static_cast<int>(threads)};
}

template <int MaxThreads, class Kernel>
void launch_checked(stream_state& stream, const launch_shape& shape, const Kernel& kernel) {
  if (shape.shared_bytes != 0) {
    const std::size_t room =
        runtime::shared_room<MaxThreads, 1, Kernel>(properties_of(stream.device).shared_bytes);
    if (shape.shared_bytes > room)
      call_scope::fail(shape.shared_bytes, " bytes of local memory are past the device's limit of ", room,
                       " for this kernel");
  }
  if (shape.blocks != 0) stream.launch<MaxThreads>(shape, kernel);
}

}  // namespace weft::inline WEFT_ABI::detail

// The allocator of pinned host memory, which Thrust has removed and programs still use.
#pragma once

#include <thrust/detail/weft/all.hpp>

namespace thrust::system::cuda::inline WEFT_ABI::experimental {

template <class T>
using pinned_allocator = mr::stateless_resource_allocator<
    T, mr::fancy_pointer_resource<universal_host_pinned_memory_resource, void*>>;

}

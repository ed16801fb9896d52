// thrust::get_per_device_resource and per_device_allocator.
#pragma once

#include <thrust/detail/weft/per_device_resource.hpp>

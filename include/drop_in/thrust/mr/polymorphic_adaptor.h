// thrust::mr::polymorphic_adaptor_resource.
#pragma once

#include <thrust/detail/weft/polymorphic_adaptor.hpp>

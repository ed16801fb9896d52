// Reached only from the toolkit's Thrust, which CUB includes. It moves that into `weft_vendor::thrust`.
#pragma once

#pragma push_macro("THRUST_CUB_WRAPPED_NAMESPACE")
#pragma push_macro("THRUST_WRAPPED_NAMESPACE")
#undef THRUST_CUB_WRAPPED_NAMESPACE
#undef THRUST_WRAPPED_NAMESPACE
#define THRUST_NS_PREFIX namespace weft_vendor {
#define THRUST_NS_POSTFIX }
// Unqualified, so that lookup finds the toolkit's from within CUB, and weft's from a program.
#define THRUST_NS_QUALIFIER weft_nearest_thrust
#include_next <thrust/detail/config/namespace.h>
#pragma pop_macro("THRUST_WRAPPED_NAMESPACE")
#pragma pop_macro("THRUST_CUB_WRAPPED_NAMESPACE")

namespace thrust {}
namespace weft_nearest_thrust = thrust;

namespace weft_vendor {
namespace weft_nearest_thrust = thrust;
}

#if defined(THRUST_CUB_WRAPPED_NAMESPACE)
namespace THRUST_CUB_WRAPPED_NAMESPACE::cub {
#elif defined(CUB_WRAPPED_NAMESPACE)
namespace CUB_WRAPPED_NAMESPACE::cub {
#else
namespace cub {
#endif
namespace weft_nearest_thrust = ::weft_vendor::thrust;
}

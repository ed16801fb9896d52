// Ends what enter.hpp began. If the program included the header itself, this then reads the file that
// WEFT_THRUST_OVERLAY names.
#pragma pop_macro("WEFT_INSIDE_THRUST")

#if defined(WEFT_THRUST_OVERLAY) && defined(WEFT_THRUST) && !defined(WEFT_INSIDE_THRUST)
#define WEFT_INSIDE_THRUST
#include <weft/config/hide_macros.hpp>
// The macros are hidden first, since the next header includes standard and vendor headers.
#include <weft/config/annotations.hpp>

WEFT_ALLOW_HOST_CALLS_BEGIN
#include WEFT_THRUST_OVERLAY
WEFT_ALLOW_HOST_CALLS_END

#include <weft/config/restore_macros.hpp>
#undef WEFT_INSIDE_THRUST
#endif

#undef WEFT_THRUST_OVERLAY

// Ends what enter.hpp began. If the program included the header itself, this then reads the file that
// WEFT_THRUST_OVERLAY names.
#pragma pop_macro("WEFT_INSIDE_THRUST")

#if defined(WEFT_THRUST_OVERLAY) && defined(WEFT_THRUST) && !defined(WEFT_INSIDE_THRUST)
#define WEFT_INSIDE_THRUST
#include <weft/config/begin.hpp>
#include WEFT_THRUST_OVERLAY
#include <weft/config/end.hpp>
#undef WEFT_INSIDE_THRUST
#endif

#undef WEFT_THRUST_OVERLAY

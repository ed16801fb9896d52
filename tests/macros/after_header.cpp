// scripts/headers compiles this after foreign_macros.hpp and one public header.
static_assert(FOREIGN_MACROS_NOW == foreign_macros_before);

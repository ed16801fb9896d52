// Ends what begin.hpp began.
#pragma pop_macro("WEFT_INSIDE_HEADER")
#if !defined(WEFT_INSIDE_HEADER)
// The pop is not enough: a header of CUDA 13.0 pushes once more than it pops, which would leave the warnings
// off for the user's own lines, where they tell of a call that a kernel leaves out.
#if defined(WEFT_COMPILER_NVCC)
#pragma nv_diagnostic pop
#pragma nv_diag_default 20011, 20013, 20014, 20015
#pragma GCC diagnostic pop

#elif WEFT_DEVICE_PASS
#pragma clang diagnostic pop
#endif
WEFT_FOREIGN_MACROS(WEFT_POP_MACRO)
#endif

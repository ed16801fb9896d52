// A header that programs include reads this first and end.hpp last. Between the two, other libraries' macros
// with ordinary names are set aside, and nvcc does not warn of calls to host functions. The pairs nest, and
// only the outermost acts, so neither file has a guard.
//
// No header read between the two may define one of those macros, since it would be lost.
#pragma push_macro("WEFT_INSIDE_HEADER")
#if !defined(WEFT_INSIDE_HEADER)
#define WEFT_INSIDE_HEADER

// clang-format off
#define WEFT_FOREIGN_MACROS(F) \
  F(I) F(complex) F(imaginary) F(noreturn) F(major) F(minor) F(MIN) F(MAX) \
  F(emit) F(foreach) F(forever) F(signals) F(slots) \
  F(Above) F(Always) F(Below) F(Bool) F(Complex) F(Convex) F(False) F(None) F(Status) F(Success) F(True) \
  F(index) F(rindex) \
  F(ABSOLUTE) F(CONST) F(DELETE) F(DIFFERENCE) F(ERROR) F(FAR) F(IGNORE) F(IN) F(NEAR) F(OPAQUE) \
  F(OPTIONAL) F(OUT) F(PURE) F(RELATIVE) F(TRANSPARENT) F(VOID) F(Yield) F(far) F(hyper) F(interface) \
  F(max) F(min) F(near) F(pascal) F(small) \
  F(border) F(box) F(clear) F(erase) F(move) F(refresh) F(scroll) F(timeout) \
  F(check) F(require) F(verify)
// clang-format on
#define WEFT_PRAGMA(text) _Pragma(#text)
#define WEFT_PUSH_MACRO(name) WEFT_PRAGMA(push_macro(#name))
#define WEFT_POP_MACRO(name) WEFT_PRAGMA(pop_macro(#name))
WEFT_FOREIGN_MACROS(WEFT_PUSH_MACRO)

// No pragma undefines a macro, so each name stands again here.
// C and POSIX
#undef I
#undef complex
#undef imaginary
#undef noreturn
#undef major
#undef minor
#undef MIN
#undef MAX
// Qt
#undef emit
#undef foreach
#undef forever
#undef signals
#undef slots
// X11
#undef Above
#undef Always
#undef Below
#undef Bool
#undef Complex
#undef Convex
#undef False
#undef None
#undef Status
#undef Success
#undef True
#undef index
#undef rindex
// Windows
#undef ABSOLUTE
#undef CONST
#undef DELETE
#undef DIFFERENCE
#undef ERROR
#undef FAR
#undef IGNORE
#undef IN
#undef NEAR
#undef OPAQUE
#undef OPTIONAL
#undef OUT
#undef PURE
#undef RELATIVE
#undef TRANSPARENT
#undef VOID
#undef Yield
#undef far
#undef hyper
#undef interface
#undef max
#undef min
#undef near
#undef pascal
#undef small
// curses
#undef border
#undef box
#undef clear
#undef erase
#undef move
#undef refresh
#undef scroll
#undef timeout
// Apple's and Unreal's assertions
#undef check
#undef require
#undef verify

#include <weft/config/annotations.hpp>

// WEFT_ANYWHERE code also runs host-only types and callables under `seq` and `par`, which nvcc would warn of.
// In a kernel, support/device_operation.hpp refuses them.
#if defined(WEFT_COMPILER_NVCC)
#pragma nv_diagnostic push
#pragma nv_diag_suppress 20011, 20013, 20014, 20015
// nvcc 12.9 hides the types of an unnamed namespace, and GCC would warn of every lambda that captures one.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wattributes"

#elif WEFT_DEVICE_PASS
// Unrolling is only a hint, which Clang cannot follow for every loop, and nvcc then drops without a word.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wpass-failed"
#endif
#endif

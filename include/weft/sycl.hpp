// The SYCL-style layer, in a namespace where `device` is SYCL's class and not weft's policy. A program that
// is ported from SYCL includes this, and writes `namespace sycl = weft::sycl;`.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/memory/usm.hpp>

// NOLINTNEXTLINE(modernize-concat-nested-namespaces): scripts/names reads the names in this namespace
namespace weft::inline WEFT_ABI {
namespace sycl {

using namespace weft;  // NOLINT(google-build-using-namespace)
using device = device_info;

}  // namespace sycl
}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>

// system_error and its kin, and the translation of weft's errors into them.
#pragma once

#include <string>
#include <system_error>

#include <thrust/detail/weft/vocabulary.hpp>

#include <weft/backend/backend.hpp>

namespace thrust {
namespace system {

using std::errc;
using std::error_category;
using std::error_code;
using std::error_condition;
using std::generic_category;
using std::is_error_code_enum;
using std::is_error_condition_enum;
using std::make_error_code;
using std::make_error_condition;
using std::system_category;

class system_error : public std::system_error {
 public:
  using std::system_error::system_error;
};

inline namespace WEFT_ABI {

/// The category of the GPU runtime's own codes.
inline const error_category& cuda_category() {
  struct category : error_category {
    const char* name() const noexcept override { return ::weft::config::backend_name; }
    std::string message(int code) const override { return ::weft::detail::runtime::describe(code); }
  };
  static const category only;
  return only;
}
inline const error_category& hip_category() { return cuda_category(); }

}  // namespace WEFT_ABI

namespace detail {
using bad_alloc = ::weft::out_of_memory;
}
}  // namespace system

using system::cuda_category;
using system::errc;
using system::error_category;
using system::error_code;
using system::error_condition;
using system::generic_category;
using system::hip_category;
using system::make_error_code;
using system::make_error_condition;
using system::system_category;
using system::system_error;

namespace detail {

/// `work()`, with a failure of the GPU thrown as Thrust throws it.
template <class Work>
auto translating_errors(const Work& work) {
  try {
    return work();
  } catch (const ::weft::device_error& error) {
    throw system_error(error.status(), cuda_category(), error.what());
  }
}

/// `from_host()`, or inside a kernel `in_kernel(argument)`. If the first is a plain lambda and the second a
/// generic one, every pass of a GPU compiler sees the kernels, and only the device's compiles the
/// alternative.
template <class FromHost, class InKernel, class Argument = int>
WEFT_FN auto by_site([[maybe_unused]] const FromHost& from_host, [[maybe_unused]] const InKernel& in_kernel,
                     [[maybe_unused]] Argument argument = {}) {
  if constexpr (::weft::config::device_pass) {
    return in_kernel(argument);
  } else {
    if constexpr (::weft::config::backend == ::weft::backend::emulator) {
      if (wd::runtime::emulating_kernel()) return in_kernel(argument);
    }
    return detail::translating_errors(from_host);
  }
}

}  // namespace detail
}  // namespace thrust

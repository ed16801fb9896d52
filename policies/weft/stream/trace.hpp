// What each call costs: a line on standard error under WEFT_TRACE=1, and a named range in a profiler.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <exception>

#include <weft/backend/backend.hpp>

#if defined(WEFT_NVTX)
#include <nvtx3/nvToolsExt.h>
#endif

namespace weft::inline WEFT_ABI::detail {

/// A call is a named range for NVIDIA's profilers if the program defines WEFT_NVTX. NVTX comes with the
/// toolkit.
#if defined(WEFT_NVTX)
inline constexpr bool names_ranges = true;
inline void enter_range(const char* call) { nvtxRangePushA((std::string("weft::") + call).c_str()); }
inline void leave_range() { nvtxRangePop(); }
#else
inline constexpr bool names_ranges = false;
inline void enter_range(const char* /*call*/) {}
inline void leave_range() {}
#endif

/// Read once, as the program starts.
inline bool tracing = [] {
  const char* set =
      std::getenv("WEFT_TRACE");  // NOLINT(concurrency-mt-unsafe): weft never changes the environment
  return set != nullptr && *set != '\0' && std::string_view(set) != "0";
}();

struct call_costs {
  std::size_t passes = 0, cuts = 0;
  std::size_t uploads = 0, uploaded = 0, downloads = 0, downloaded = 0, scratch = 0;
};

/// Collects the costs of one call for as long as it lives. A nested call counts as part of the outer one.
class call_trace : immovable {
 public:
  template <bool OnHost = !config::device_pass>  // hipcc checks a discarded branch outside a template
  WEFT_ANYWHERE call_trace([[maybe_unused]] const char* call, [[maybe_unused]] const char* where) {
    if constexpr (OnHost) {
      open_ = !std::is_constant_evaluated() && (names_ranges || is_tracing()) && open(call, where);
    }
  }
  WEFT_ANYWHERE ~call_trace() {
    if constexpr (!config::device_pass) {
      if (open_) close();
    }
  }

  template <bool OnHost = !config::device_pass>
  static WEFT_ANYWHERE void add([[maybe_unused]] std::size_t call_costs::* cost,
                                [[maybe_unused]] std::size_t amount = 1) {
    if constexpr (OnHost) {
      if (!std::is_constant_evaluated() && is_tracing() && !runtime::emulating_kernel())
        current().costs.*cost += amount;
    }
  }

 private:
  struct record {
    const char *call = nullptr, *where = nullptr;
    std::int64_t start = 0;
    int exceptions = 0;
    call_costs costs;
  };

  // nvcc refuses to name a host variable in code that a kernel may run, even in a discarded branch.
  static bool is_tracing() { return tracing; }

  static record& current() {
    thread_local record of_this_thread;
    return of_this_thread;
  }

  [[gnu::cold]] static bool open(const char* call, const char* where) {
    if (current().call != nullptr || runtime::emulating_kernel()) return false;
    enter_range(call);
    current() = {call, where, host_nanoseconds(), std::uncaught_exceptions(), {}};
    return true;
  }

  [[gnu::cold]] static void close() {
    leave_range();
    const auto [call, where, start, exceptions, c] = std::exchange(current(), {});
    if (!tracing) return;
    std::fprintf(stderr,
                 "weft::%s on %s: passes %zu, cuts %zu, copies in %zu (%zu B), copies out %zu (%zu B), "
                 "scratch %zu B, %.0f us%s\n",
                 call, where, c.passes, c.cuts, c.uploads, c.uploaded, c.downloads, c.downloaded, c.scratch,
                 static_cast<double>(host_nanoseconds() - start) / 1e3,
                 std::uncaught_exceptions() > exceptions ? ", threw" : "");
  }

  bool open_ = false;
};

}  // namespace weft::inline WEFT_ABI::detail
